import runpy
from pathlib import Path

import pytest

from deepfoodie.config import Config, load_config
from deepfoodie.errors import UserError


def test_a_preset_a_file_and_settings_apply_in_that_order(tmp_path):
    file = tmp_path / "config.yaml"
    file.write_text("preset: fast\nseed: 3\nencoding: {view_budget: 9}\nclustering: {count: 5}")
    config = load_config(file, ["clustering.count=7", "data.title=no"], {"seed": None})
    assert (config.seed, config.encoding.view_budget, config.clustering.count) == (3, 9, 7)
    assert (config.methods.sentences, config.data.title) == (None, "no")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("clustering.cont=3", "Close ones: clustering.count"),
        ("clustering.count=many", "clustering.count: .*integer.*'many'"),
        ("clustering", "key=value"),
        ("clustering=3", "is a section"),
        ("preset=quick", "'fast'"),
        ("selection.backbones=resnet19", "no backbone 'resnet19'"),
        ("methods.compare=magic", "no method 'magic'"),
    ],
)
def test_a_mistake_is_named(setting, message):
    with pytest.raises(UserError, match=message):
        load_config(settings=[setting])


def test_a_step_cannot_read_a_section_that_its_cache_key_lacks():
    config = Config.from_part(load_config(settings=["seed=4"]).part("seed"))
    assert config.seed == 4
    with pytest.raises(AttributeError):
        _ = config.clustering


def test_the_reference_is_current():
    writer = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "write_configuration.py"))
    assert writer["PAGE"].read_text(encoding="utf-8") == writer["page"](), "run `make generated`"
