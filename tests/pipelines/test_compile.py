import json
import re
from pathlib import Path

import pytest
import yaml

from beam_jobs.runners import runner_of
from deepfoodie.config import load_config
from deepfoodie.errors import UserError
from pipelines.remote_root import reachable_by_workers
from pipelines.vertex.compiling import compile_pipeline, for_vertex, write_pipeline
from pipelines.vertex.machines import ACCELERATORS, find_accelerator, training_image

EXAMPLE = Path(__file__).parents[2] / "infra" / "pipeline.example.yaml"
DATA, ROOT = "gs://my-bucket/dishes", "gs://my-bucket/deepfoodie"
IMAGE = "us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1"
REGENERATE = (
    f"deepfoodie compile {DATA} --root {ROOT} --image {IMAGE} --accelerator tpu-v5e-8 "
    "-o infra/pipeline.example.yaml"
)


def config_with(*settings):
    return load_config(settings=[f"vertex.root={ROOT}", f"vertex.image={IMAGE}", *settings])


def container(spec, step):
    return spec["deploymentSpec"]["executors"][f"{step}_executor"]["container"]


@pytest.fixture(scope="module")
def example():
    return yaml.safe_load(EXAMPLE.read_text())


def test_the_example_is_current(tmp_path):
    spec = compile_pipeline(DATA, config_with("vertex.accelerator=tpu-v5e-8"))
    write_pipeline(spec, str(tmp_path / "pipeline.yaml"))
    is_current = (tmp_path / "pipeline.yaml").read_text() == EXAMPLE.read_text()
    assert is_current, f"Run: {REGENERATE}"


def test_kfp_loads_it_with_its_defaults():
    from kfp.components import load_component_from_file

    inputs = load_component_from_file(str(EXAMPLE)).component_spec.inputs
    assert {name: own.default for name, own in inputs.items()} == {
        "data": DATA,
        "out": f"{ROOT}/runs/{{job}}",
        "push_to": "",
        "runner": "DataflowRunner",
    }


def test_no_step_is_cached_and_each_has_its_size(example):
    tasks = example["root"]["dag"]["tasks"]
    assert len(tasks) == 11 and example["defaultPipelineRoot"] == ROOT
    for name, task in tasks.items():
        assert task["cachingOptions"] == {"enableCache": False}
        assert container(example, name)["resources"]["memoryLimit"] >= 8
    on_dataflow = {name for name, task in tasks.items() if "runner" in task["inputs"]["parameters"]}
    assert on_dataflow == {
        "Ingest",
        "CleanIngredients",
        "Transform",
        "Augment",
        "Encode",
        "Reencode",
    }


def test_a_gpu_goes_to_the_training_step_alone():
    from google.protobuf.json_format import ParseDict
    from kfp.pipeline_spec.pipeline_spec_pb2 import PipelineDeploymentConfig, PipelineSpec

    spec = compile_pipeline(None, config_with("vertex.accelerator=l4-2"))
    assert not ParseDict(spec, PipelineSpec()).root.input_definitions.parameters["data"].is_optional
    executors = ParseDict(spec["deploymentSpec"], PipelineDeploymentConfig()).executors
    training = executors.pop("FineTune_executor").container
    assert (training.image, training.resources.accelerator.count) == (f"{IMAGE}-gpu", 2)
    for other in executors.values():
        assert (other.container.image, other.container.resources.accelerator.count) == (IMAGE, 0)


def test_every_gpu_is_one_that_google_names():
    from google.cloud.aiplatform_v1 import AcceleratorType

    assert {own.gpu for own in ACCELERATORS.values()} - {None} <= set(AcceleratorType.__members__)
    assert find_accelerator("NVIDIA_TESLA_T4") == find_accelerator("t4") == ACCELERATORS["t4-1"]
    assert find_accelerator("NVIDIA_A100_80GB") == ACCELERATORS["a100-80gb-1"]


@pytest.mark.parametrize(
    ("settings", "depth"),
    [
        ([], "head"),
        (["vertex.accelerator=t4"], "full"),
        (["vertex.accelerator=t4", "methods.depth=head"], "head"),
        (["vertex.accelerator=tpu-v5e-8", "preset=fast"], "full"),
    ],
)
def test_an_accelerator_fine_tunes_unless_told_not_to(settings, depth):
    assert for_vertex(for_vertex(config_with(*settings))).methods.depth == depth


@pytest.mark.parametrize(
    ("settings", "runner"),
    [
        ([], "DataflowRunner"),
        (["beam=--machine_type=c3-standard-8"], "DataflowRunner"),
        (["beam=--runner=DirectRunner"], "FnApiRunner"),
    ],
)
def test_dataflow_is_used_unless_another_runner_is_named(settings, runner):
    assert runner_of(for_vertex(config_with(*settings)).beam) == runner


def test_the_training_image_follows_the_accelerator():
    options = config_with("vertex.accelerator=tpu-v6e-4", "vertex.image=gcr.io/p/i").vertex
    assert training_image(options) == "gcr.io/p/i:latest-tpu"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["vertex.root=null"], "Give --root"),
        (["vertex.root=/tmp/root"], "must look like gs://"),
        (["vertex.root=gs://my-bucket/dishes/root"], "inside the data"),
        (["vertex.push_to=models"], "must look like gs://"),
        (["vertex.out=gs://b/m", "vertex.push_to=gs://b/m/"], "must differ"),
        (["vertex.image=My Image"], "must look like"),
        (["vertex.name=My_Pipeline"], "lower-case"),
        (["vertex.project=123456789"], "its id"),
        (["vertex.labels.Team=x"], "is no label"),
        (["vertex.accelerator=tpu-v9"], "tpu-v5e-8"),
        (["vertex.accelerator=t4", f"vertex.image=a/b@sha256:{'0' * 64}"], "training_image"),
        (["cache=/var/cache"], "cache: steps cannot reach"),
        (["data.labels=tags.csv"], "data.labels: steps cannot reach tags.csv"),
        (["methods.glove=g.txt"], "methods.glove: steps cannot reach"),
        (["methods.onnx=a.onnx"], "methods.onnx: steps cannot reach"),
        (["methods.pretrain_on=gs://b/a,near"], "methods.pretrain_on: steps cannot reach near"),
        (["evaluation.splits=s.json"], "evaluation.splits: steps cannot reach"),
        (["selection.backbones=resnet18,own.onnx"], "steps cannot reach own.onnx"),
    ],
)
def test_what_cannot_work_is_refused(settings, message):
    with pytest.raises(UserError, match=re.escape(message)):
        compile_pipeline(DATA, config_with(*settings))


def test_a_launch_from_here_on_dataflow_needs_gcs():
    config = load_config(settings=["beam=--runner=DataflowRunner"])
    assert reachable_by_workers(DATA, "gs://b/run", config).cache == "gs://b/run/cache"
    with pytest.raises(UserError, match="Give --out a gs://"):
        reachable_by_workers(DATA, "/runs/latest", config)


def test_beam_builds_a_dataflow_job_from_the_compiled_flags(example, monkeypatch):
    import apache_beam as beam
    from apache_beam.runners.dataflow.internal.apiclient import Environment

    from beam_jobs.sharding import new_pipeline, spread
    from pipelines.vertex.step import beam_flags, parse_arguments
    from tests.pipelines.stand_ins import ACCOUNT, filled_in

    # A dry run stops before either client is made. This makes sure of it.
    monkeypatch.delattr("apache_beam.runners.dataflow.internal.apiclient.DataflowApplicationClient")
    monkeypatch.delattr("apache_beam.io.gcp.gcsio.GcsIO")
    options = parse_arguments(filled_in(container(example, "Encode")["args"], {}))
    flags = beam_flags(options, "DataflowRunner", ["--max_num_workers=3", "--dry_run=true"])
    pipeline = new_pipeline([*flags, "--no_auth"])
    _ = spread(pipeline, "Shards", range(3)) | beam.Map(json.dumps)
    job = pipeline.run().job
    environment = Environment([], job.options, "8", f"{ROOT}/tmp/job", job.proto_pipeline).proto
    (pool,) = environment.worker_pools
    assert (job.proto.name, environment.service_account_email) == ("job-1-encode", ACCOUNT)
    assert {image.container_image for image in pool.sdk_harness_container_images} == {IMAGE}
    assert pool.autoscaling_settings.max_num_workers == 3
