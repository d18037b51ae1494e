import pytest

from deepfoodie.cache import building


def fill(folder, text):
    folder.mkdir()
    (folder / "made").write_text(text)


def test_a_build_that_fails_leaves_nothing(tmp_path):
    with pytest.raises(RuntimeError), building(tmp_path / "entry") as scratch:
        fill(scratch, "half")
        raise RuntimeError
    assert not list(tmp_path.iterdir())


def test_of_two_builds_the_first_to_finish_stays(tmp_path):
    with building(tmp_path / "entry") as slow:
        fill(slow, "slow")
        with building(tmp_path / "entry") as quick:
            fill(quick, "quick")
    assert [file.read_text() for file in tmp_path.glob("*/made")] == ["quick"]
