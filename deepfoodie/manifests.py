"""A folder counts as whole only when its manifest, which is written last, agrees with it."""

import zlib
from pathlib import Path

from deepfoodie import storage

MANIFEST = "MANIFEST.json"


def write_manifest(folder: str, with_content: bool = False) -> None:
    """`with_content` adds checksums, for a local folder that is kept for long."""
    files = {
        name: _describe(storage.join(folder, name), with_content)
        for name in storage.list_files(folder)
        if name != MANIFEST
    }
    storage.write_json(storage.join(folder, MANIFEST), files)


def is_whole(folder: str, check_content: bool = False) -> bool:
    try:
        files = storage.read_json(storage.join(folder, MANIFEST))
        if storage.is_remote(folder):
            # An object on GCS is never half-written, so one listing is enough.
            return set(files) <= set(storage.list_files(folder))
        found = (_describe(storage.join(folder, name), check_content) for name in files)
        return all(now == then[: len(now)] for now, then in zip(found, files.values(), strict=True))
    except (OSError, ValueError):
        return False


def _describe(address: str, with_content: bool) -> list[int]:
    if not with_content:
        return [storage.size(address)]
    checksum = 0
    with Path(address).open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return [storage.size(address), checksum]
