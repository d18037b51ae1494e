"""The jobs give the same records on two worker processes as on one."""

import numpy as np
import pytest

from deepfoodie import storage
from deepfoodie.config import load_config

TWO_PROCESSES = "beam=--direct_running_mode=multi_processing,--direct_num_workers=2"


def run_jobs(data, folder, settings):
    from beam_jobs.augment import write_dataset
    from beam_jobs.clean import clean
    from beam_jobs.encode import encode_planned
    from beam_jobs.ingest import ingest
    from beam_jobs.transform import build_vocabulary
    from deepfoodie.preparation.shards import read_target
    from deepfoodie.training.planning import make_plan

    config = load_config(settings=[*settings, f"cache={folder}/cache"])
    dishes, cleaned, vocabulary, records, plan, features = (
        str(folder / name)
        for name in ("dishes", "cleaned", "vocabulary", "records", "plan", "features")
    )
    ingest(str(data), dishes, config)
    clean(dishes, cleaned, config)
    build_vocabulary(cleaned, vocabulary, config)
    write_dataset(cleaned, dishes, vocabulary, records, config)
    make_plan(read_target(records), "small-cnn", config).write(plan)
    encode_planned(records, plan, features, config)


@pytest.mark.slow
def test_two_processes_write_what_one_does(sample_data, tiny_settings, tmp_path, monkeypatch):
    from deepfoodie.training.features import load_features

    monkeypatch.setattr("deepfoodie.preparation.shards.PHOTOS_A_SHARD", 40)
    one, two = tmp_path / "one", tmp_path / "two"
    run_jobs(sample_data, one, tiny_settings)
    # From here on, only another process can encode.
    monkeypatch.delattr("deepfoodie.encoders.store.FeatureStore.encode")
    run_jobs(sample_data, two, [*tiny_settings, TWO_PROCESSES])

    assert len(list(two.glob("records/train-*"))) >= 4
    for step in ("dishes", "cleaned", "records"):
        first, second = (
            {n: storage.digest(f"{own / step}/{n}") for n in storage.list_files(str(own / step))}
            for own in (one, two)
        )
        assert first == second
    first, second = (load_features(str(own / "features"))["small-cnn"] for own in (one, two))
    assert list(first) == list(second) and len(first) > 160
    np.testing.assert_array_equal(list(first.values()), list(second.values()))


def test_an_interrupt_cancels_the_job(monkeypatch):
    from beam_jobs.sharding import new_pipeline

    class Job:
        cancelled = False

        def wait_until_finish(self):
            raise KeyboardInterrupt

        def cancel(self):
            self.cancelled = True

    pipeline, job = new_pipeline([]), Job()
    monkeypatch.setattr(pipeline, "run", lambda: job)
    with pytest.raises(KeyboardInterrupt), pipeline:
        pass
    assert job.cancelled
