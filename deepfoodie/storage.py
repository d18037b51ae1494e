"""Files by address, local or gs://. No other module tells the two apart."""

import hashlib
import json
import mimetypes
import os
import posixpath
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from deepfoodie.errors import UserError

GCS = "gs://"
SIGN_IN = "Run `gcloud auth application-default login`."
TRANSFERS = 8


def is_remote(address: str) -> bool:
    return address.startswith(GCS)


def absolute(address: str | os.PathLike[str]) -> str:
    address = os.fspath(address)
    if is_remote(address):
        return address.rstrip("/")
    return os.path.abspath(Path(address).expanduser())  # noqa: PTH100 (links stay links)


def join(address: str, *names: str) -> str:
    return posixpath.join(address, *names)


def is_within(address: str, folder: str) -> bool:
    """Both must be absolute. A folder is within itself."""
    return join(address, "").startswith(join(folder, ""))


@cache
def gcs_client() -> Any:
    from google.auth.exceptions import DefaultCredentialsError
    from google.cloud import storage

    try:
        # Objects belong to a bucket, so a user's credentials need not name a project.
        return storage.Client(project=None)
    except DefaultCredentialsError as error:
        raise UserError(f"A gs:// address needs Google credentials. {SIGN_IN}") from error


def _bucket_and_name(address: str) -> tuple[Any, str]:
    bucket, _, name = address.removeprefix(GCS).partition("/")
    if not (bucket[:1].isalnum() and bucket[-1].isalnum()):
        raise UserError(f"{address} names no bucket. Write gs://BUCKET/FOLDER.")
    return gcs_client().bucket(bucket), name


def _blob(address: str) -> Any:
    bucket, name = _bucket_and_name(address)
    return bucket.blob(name)


@contextmanager
def _as_os_errors(address: str) -> Iterator[None]:
    from google.api_core import exceptions
    from google.auth.exceptions import RefreshError

    try:
        yield
    except exceptions.NotFound as error:
        raise FileNotFoundError(2, "No such file or bucket", address) from error
    except (exceptions.Forbidden, exceptions.Unauthorized) as error:
        raise PermissionError(13, "Permission denied", address) from error
    except RefreshError as error:
        raise UserError(f"Your Google credentials have expired. {SIGN_IN}") from error


def is_file(address: str) -> bool:
    if not is_remote(address):
        return Path(address).is_file()
    with _as_os_errors(address):
        return bool(_bucket_and_name(address)[1]) and _blob(address).exists()


def is_folder(address: str) -> bool:
    if not is_remote(address):
        return Path(address).is_dir()
    bucket, name = _bucket_and_name(address.rstrip("/") + "/")
    with _as_os_errors(address):
        return not name or any(True for _ in bucket.list_blobs(prefix=name, max_results=1))


def exists(address: str) -> bool:
    return is_file(address) or is_folder(address)


def list_files(folder: str) -> list[str]:
    """Every file below a folder, as sorted relative paths. A missing folder has none."""
    if is_remote(folder):
        bucket, prefix = _bucket_and_name(folder.rstrip("/") + "/")
        with _as_os_errors(folder):
            blobs = bucket.list_blobs(prefix=prefix, fields="items(name),nextPageToken")
            names = [blob.name.removeprefix(prefix) for blob in blobs]
        # An object may have any name: that of a folder, or one that a copy would follow outside.
        return sorted(name for name in names if {"", ".."}.isdisjoint(name.split("/")))
    start, found = len(join(folder, "")), []
    for parent, folders, files in os.walk(folder, followlinks=True):
        found += [join(parent, name)[start:] for name in files]
        folders[:] = [name for name in folders if not _leads_back(Path(parent, name))]
    return sorted(found)


def _leads_back(folder: Path) -> bool:
    """A link to a folder that the walk has come through would never end."""
    if not folder.is_symlink():
        return False
    return any(parent.resolve().is_relative_to(folder.resolve()) for parent in folder.parents)


def size(address: str) -> int:
    if not is_remote(address):
        return Path(address).stat().st_size
    with _as_os_errors(address):
        blob = _blob(address)
        blob.reload()
        return blob.size


def digest(address: str) -> str:
    """Changes whenever the file's content does. GCS answers without a download."""
    if is_remote(address):
        with _as_os_errors(address):
            blob = _blob(address)
            blob.reload()
            return blob.md5_hash or f"{blob.crc32c}{blob.size}"
    with Path(address).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_bytes(address: str) -> bytes:
    if not is_remote(address):
        return Path(address).read_bytes()
    with _as_os_errors(address):
        return _blob(address).download_as_bytes()


@contextmanager
def writing(address: str) -> Iterator[IO[bytes]]:
    """A file that appears at the address whole, or not at all."""
    if is_remote(address):
        with tempfile.TemporaryFile() as file, _as_os_errors(address):
            yield file
            length, kind = file.seek(0, os.SEEK_END), mimetypes.guess_type(address)[0]
            _blob(address).upload_from_file(file, size=length, rewind=True, content_type=kind)
        return
    path = Path(address)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(address: str, content: bytes) -> None:
    with writing(address) as file:
        file.write(content)


def read_json(address: str) -> Any:
    return json.loads(read_bytes(address))


def write_json(address: str, content: Any) -> None:
    write_bytes(address, json.dumps(content, indent=1, allow_nan=False).encode())


def copy_file(source: str, destination: str) -> None:
    if is_remote(source) and is_remote(destination):
        original, copy = _blob(source), _blob(destination)
        with _as_os_errors(f"{source} or {destination}"):
            # The bytes stay within GCS, which may take several calls over a large object.
            token = copy.rewrite(original)[0]
            while token:
                token = copy.rewrite(original, token)[0]
        return
    if is_remote(source):
        with writing(destination) as file, _as_os_errors(source):
            _blob(source).download_to_file(file)
        return
    with Path(source).open("rb") as content, writing(destination) as file:
        shutil.copyfileobj(content, file)


def for_each(transfer: Callable[[str], object], names: Iterable[str]) -> None:
    """Several at a time, since each waits on the network. The first failure stops the rest."""
    with ThreadPoolExecutor(TRANSFERS) as pool:
        list(pool.map(transfer, names))


def copy_folder(source: str, destination: str, last: str | None = None) -> None:
    """GCS cannot rename a folder, so readers wait for the file named `last`."""

    def copy(name: str) -> None:
        copy_file(join(source, name), join(destination, name))

    names = list_files(source)
    for_each(copy, [name for name in names if name != last])
    if last in names:
        copy(last)


def link_folder(source: str, destination: str) -> None:
    """A copy of files that nobody edits, which takes no space on the same disk."""
    if not is_remote(source) and not is_remote(destination):
        with suppress(OSError):
            shutil.copytree(source, destination, copy_function=os.link, dirs_exist_ok=True)
            return
    copy_folder(source, destination)


def replace_folder(source: str, destination: str, last: str) -> None:
    """Readers that wait for the file named `last` never see a mix of the old and the new."""
    if is_remote(destination):
        delete(join(destination, last))
        delete(destination)
        copy_folder(source, destination, last)
        return
    path = Path(destination)
    new, old = (path.with_name(f".{path.name}.{age}") for age in ("new", "old"))
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    link_folder(source, str(new))
    if path.exists():
        path.rename(old)
    new.rename(path)
    shutil.rmtree(old, ignore_errors=True)


def delete(address: str) -> None:
    """Removes a file or a folder, if it is there."""
    if is_remote(address):
        below = [join(address, name) for name in list_files(address)]
        with _as_os_errors(address):
            for_each(lambda file: _blob(file).delete(), below + [address] * is_file(address))
    elif is_folder(address):
        shutil.rmtree(address)
    else:
        Path(address).unlink(missing_ok=True)


def empty(folder: str) -> None:
    delete(folder)
    if not is_remote(folder):
        Path(folder).mkdir(parents=True)


@contextmanager
def local_copy(address: str) -> Iterator[Path]:
    """The file or folder on this machine's disk, for libraries that need a path."""
    if not is_remote(address):
        yield Path(address)
        return
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, posixpath.basename(address.rstrip("/")))
        (copy_file if is_file(address) else copy_folder)(address, str(copy))
        yield copy


@contextmanager
def local_output(folder: str, last: str | None = None) -> Iterator[Path]:
    """A local folder to fill, whose files end up at the address."""
    if not is_remote(folder):
        Path(folder).mkdir(parents=True, exist_ok=True)
        yield Path(folder)
        return
    with tempfile.TemporaryDirectory() as scratch:
        yield Path(scratch)
        copy_folder(scratch, folder, last)
