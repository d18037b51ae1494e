"""Runs a converted encoder. Its folder holds all that it needs, so it can go in a bundle."""

import json
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
from PIL import Image

from deepfoodie.digests import digest
from deepfoodie.photos.resizing import as_jpeg, pixels

DESCRIPTION, GRAPH, WEIGHTS = "encoder.json", "graph.xml", "graph.bin"
Content = bytes | str
"""A downsized photo, or a text."""

# OpenVINO's binding sets itself up on the first array that it sees, and deadlocks if two threads
# get there at once.
for _shared in (False, True):
    _ = ov.Tensor(np.zeros(1, np.uint8), shared_memory=_shared).data


def probe_photo() -> bytes:
    channels = [Image.radial_gradient("L"), Image.linear_gradient("L")]
    channels.append(Image.effect_mandelbrot((256, 256), (-2, -1.5, 1, 1.5), 50))
    return as_jpeg(Image.merge("RGB", channels).resize((300, 200)))


class FrozenEncoder:
    """Thread-safe."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.description = json.loads((folder / DESCRIPTION).read_bytes())
        self.name: str = self.description["name"]
        self._compiled: dict[str, Any] = {}
        self._compiling = threading.Lock()

    @cached_property
    def precision(self) -> str:
        """OpenVINO takes bf16 where the processor has it. Around int8 that would round twice."""
        if self.description.get("int8"):
            return "f32"
        return ov.Core().get_property("CPU", "INFERENCE_PRECISION_HINT").get_type_name()

    @cached_property
    def key(self) -> str:
        """Differs whenever the vectors may: with the weights, preprocessing or precision."""
        probe = self.inputs("2 eggs" if self.description["kind"] == "text" else probe_photo())
        return f"{digest(self.description['digest'], probe.tobytes())}-{self.precision}"

    def inputs(self, content: Content) -> np.ndarray:
        """What the graph takes, a row for each time that it runs."""
        if isinstance(content, bytes):
            return pixels(content, self.description["size"], self.description["crops"])
        tokens = np.array([self._tokenizer.encode(content.lower()).ids], np.int32)
        if self._token_table is None:
            return tokens
        return self._token_table[tokens].astype(np.float32)

    def encode_one(self, content: Content, aim: str = "LATENCY") -> np.ndarray:
        inputs = self.inputs(content)
        if self.description["kind"] == "sift":
            from deepfoodie.encoders.sift import descriptors

            return descriptors(inputs[0], dense=self.description["dense"])
        request = self._model(aim).create_infer_request()
        return np.mean([request.infer(row[None])[0].ravel() for row in inputs], axis=0)

    def encode(self, contents: Iterable[Content]) -> Iterator[np.ndarray]:
        """In order, one photo a core at a time, while other threads decode the next ones."""
        workers = ov.Core().get_property("CPU", "RANGE_FOR_STREAMS")[1] + 1
        waiting: deque[Future[np.ndarray]] = deque()
        pool = ThreadPoolExecutor(workers)
        try:
            for number, content in enumerate(contents):
                waiting.append(pool.submit(self.encode_one, content, "THROUGHPUT"))
                # The first goes alone, in case the binding has more to set up.
                if not number or len(waiting) > 2 * workers:
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)
        finally:
            pool.shutdown(cancel_futures=True)

    def _model(self, aim: str) -> Any:
        with self._compiling:
            if aim not in self._compiled:
                core = ov.Core()
                settings: dict[str, Any] = {"PERFORMANCE_HINT": aim, "ENABLE_CPU_PINNING": False}
                settings["INFERENCE_PRECISION_HINT"] = self.precision
                if aim == "THROUGHPUT":
                    settings["NUM_STREAMS"] = core.get_property("CPU", "RANGE_FOR_STREAMS")[1]
                self._compiled[aim] = core.compile_model(self.folder / GRAPH, "CPU", settings)
            return self._compiled[aim]

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Padding, Tokenizer, Truncation

        length, pad = self.description["max_tokens"], self.description["padding"]
        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.truncation = Truncation(max_length=length)
        tokenizer.padding = None if pad is None else Padding(length=length, pad_id=pad)
        return tokenizer.compile()

    @cached_property
    def _token_table(self) -> np.ndarray | None:
        file = self.folder / "tokens.npy"
        return np.load(file, mmap_mode="r") if file.exists() else None
