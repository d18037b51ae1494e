"""The feature store: vectors by content, encoder and precision, in files that never change."""

import io
import logging
import time
import zipfile
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from deepfoodie import progress, storage
from deepfoodie.cache import cache_folder
from deepfoodie.digests import digest
from deepfoodie.encoders.frozen import Content, FrozenEncoder

SAVE_EVERY_SECONDS = 15


class FeatureStore:
    def __init__(self, encoder_key: str, root: str | None = None) -> None:
        self.root = storage.absolute(root or cache_folder())
        self.folder = storage.join(self.root, "features", encoder_key)
        self._keys: dict[str, list[bytes]] = {}
        """Of the files that have been read, so that a later search opens only those it needs."""

    def find(self, keys: Iterable[str]) -> dict[str, np.ndarray]:
        """The vectors that are here. A damaged file is dropped, so that its photos are redone."""
        wanted = {key.encode() for key in keys}
        found: dict[str, np.ndarray] = {}
        for name in storage.list_files(self.folder):
            if len(found) == len(wanted):
                break
            if not name.endswith(".npz") or (
                name in self._keys and wanted.isdisjoint(self._keys[name])
            ):
                continue
            address = storage.join(self.folder, name)
            try:
                with storage.local_copy(address) as file, np.load(file) as pack:
                    here = self._keys[name] = pack["keys"].tolist()
                    if rows := [row for row, key in enumerate(here) if key in wanted]:
                        names = [here[row].decode() for row in rows]
                        found |= zip(names, pack["vectors"][rows], strict=True)
            except (zipfile.BadZipFile, ValueError, EOFError, KeyError):
                logging.warning("Dropping the damaged %s", address)
                storage.delete(address)
        return found

    def find_or_encode(
        self, encoder: FrozenEncoder, contents: Mapping[str, Content]
    ) -> dict[str, np.ndarray]:
        found = self.find(contents)
        return found | self.encode(encoder, [c for c in contents.items() if c[0] not in found])

    def add(self, vectors: Mapping[str, np.ndarray]) -> None:
        if vectors:
            file = io.BytesIO()
            np.savez(file, keys=np.array(list(vectors), "S"), vectors=np.stack([*vectors.values()]))
            storage.write_bytes(
                storage.join(self.folder, f"{digest(*vectors)}.npz"), file.getvalue()
            )

    def encode(
        self, encoder: FrozenEncoder, contents: Iterable[tuple[str, Content]]
    ) -> dict[str, np.ndarray]:
        """Encodes and stores as it goes, so that an interrupted run loses only seconds."""
        keys: list[str] = []

        def noted() -> Iterator[Content]:
            for key, content in contents:
                keys.append(key)
                yield content

        done: dict[str, np.ndarray] = {}
        unsaved: dict[str, np.ndarray] = {}
        saved_at = time.monotonic()
        try:
            for number, vector in enumerate(encoder.encode(noted())):
                done[keys[number]] = unsaved[keys[number]] = vector
                progress.advance()
                if time.monotonic() - saved_at > SAVE_EVERY_SECONDS:
                    self.add(unsaved)
                    unsaved, saved_at = {}, time.monotonic()
        finally:
            self.add(unsaved)
        return done
