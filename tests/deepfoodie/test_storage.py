import zipfile
from types import SimpleNamespace

import pytest

from deepfoodie import storage
from deepfoodie.errors import UserError
from deepfoodie.manifests import is_whole, write_manifest

pytest_plugins = ["tests.pipelines.stand_ins"]


@pytest.fixture(params=["local", "gcs"])
def place(request, tmp_path, folder):
    return folder if request.param == "gcs" else str(tmp_path / "place")


def fill(folder, *names):
    for name in names:
        storage.write_bytes(f"{folder}/{name}", name.encode())


def test_files_and_folders_are_told_apart(place):
    fill(place, "a/crème brûlée #1?.txt", "a/b/c", "ab")
    assert storage.list_files(f"{place}/a") == ["b/c", "crème brûlée #1?.txt"]
    assert storage.read_bytes(f"{place}/a/crème brûlée #1?.txt").decode().endswith("#1?.txt")
    assert storage.is_folder(f"{place}/a") and not storage.is_file(f"{place}/a")
    assert storage.is_file(f"{place}/ab") and not storage.is_folder(f"{place}/ab")
    assert storage.size(f"{place}/a/b/c") == 5
    assert not storage.exists(f"{place}/none") and storage.list_files(f"{place}/none") == []


def test_deleting_spares_names_that_start_alike(place):
    fill(place, "run/a", "run/b/c", "run2/a", "run.log")
    storage.delete(f"{place}/run")
    storage.delete(f"{place}/never")
    assert storage.list_files(place) == ["run.log", "run2/a"]


@pytest.mark.parametrize("use", [storage.read_bytes, storage.size, storage.digest])
def test_a_missing_file_is_named(place, use):
    with pytest.raises(FileNotFoundError, match="none"):
        use(f"{place}/none")


def test_a_write_that_breaks_off_leaves_the_old_file(place):
    fill(place, "a")
    with pytest.raises(KeyboardInterrupt), storage.writing(f"{place}/a") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert storage.list_files(place) == ["a"] and storage.read_bytes(f"{place}/a") == b"a"


def test_a_writer_may_seek_back(place):
    with storage.writing(f"{place}/a.zip") as file:
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("x", "y")
        file.seek(0)
    with storage.local_copy(f"{place}/a.zip") as path, zipfile.ZipFile(path) as archive:
        assert archive.read("x") == b"y"


def test_the_digest_follows_the_content(place):
    for name, content in (("a", b"1"), ("b", b"1"), ("c", b"2")):
        storage.write_bytes(f"{place}/{name}", content)
    a, b, c = (storage.digest(f"{place}/{name}") for name in "abc")
    assert a == b != c


def test_a_folder_is_whole_only_with_all_its_files(place):
    fill(place, "a", "b/c")
    assert not is_whole(place)
    write_manifest(place)
    assert is_whole(place)
    storage.delete(f"{place}/b/c")
    assert not is_whole(place)


def test_a_replaced_folder_keeps_nothing_old(place, folder):
    fill(f"{folder}/new", "done", "a/b")
    fill(f"{place}/model", "done", "stale")
    storage.replace_folder(f"{folder}/new", f"{place}/model", last="done")
    assert storage.list_files(f"{place}/model") == ["a/b", "done"]
    assert storage.read_bytes(f"{place}/model/a/b") == b"a/b"


def test_a_replacement_that_breaks_off_never_looks_done(folder, monkeypatch):
    fill(f"{folder}/new", "done", "weights")
    fill(f"{folder}/model", "done", "weights")
    copy = storage.copy_file

    def failing(source, destination):
        if source.endswith("weights"):
            raise ConnectionError
        copy(source, destination)

    monkeypatch.setattr(storage, "copy_file", failing)
    with pytest.raises(ConnectionError):
        storage.replace_folder(f"{folder}/new", f"{folder}/model", last="done")
    assert not storage.is_file(f"{folder}/model/done")


def test_an_output_that_fails_uploads_nothing(folder):
    with pytest.raises(ValueError), storage.local_output(folder) as local:
        (local / "a").write_text("a")
        raise ValueError
    assert not storage.exists(folder)


def test_odd_object_names_are_not_files(bucket, monkeypatch):
    # GCS takes these names, but the emulator cannot hold them.
    blobs = [SimpleNamespace(name=f"data/{name}") for name in ("a", "b/", "../c", "/d", "")]
    monkeypatch.setattr(storage.gcs_client(), "list_blobs", lambda *_, **__: blobs)
    assert storage.list_files(f"{bucket}/data") == ["a"]


def test_a_browser_can_open_a_report(folder):
    fill(folder, "report.html")
    name = f"{folder.removeprefix('gs://food/')}/report.html"
    assert storage.gcs_client().bucket("food").get_blob(name).content_type == "text/html"


def test_a_bad_bucket_is_named(bucket):
    with pytest.raises(FileNotFoundError, match="gs://absent"):
        storage.list_files("gs://absent/data")
    with pytest.raises(UserError, match="names no bucket"):
        storage.is_file("gs:///data")
