"""A method whose backbone is trained too: from its head on frozen features to a new encoder."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

import numpy as np

from deepfoodie import archive, progress, storage
from deepfoodie.cache import cache_folder
from deepfoodie.digests import digest
from deepfoodie.encoders.backbones import find_backbone
from deepfoodie.encoders.frozen import FrozenEncoder
from deepfoodie.encoders.library import save_photo_encoder
from deepfoodie.errors import UserError
from deepfoodie.examples import Batch
from deepfoodie.manifests import is_whole, write_manifest
from deepfoodie.training.data import TrainingData
from deepfoodie.training.deep import Start, tune
from deepfoodie.training.devices import has_bfloat16
from deepfoodie.training.features import photo_vectors
from deepfoodie.training.feeds import Feed, PhotoFeed
from deepfoodie.training.fitting import Workbench
from deepfoodie.training.methods import FROZEN_HEAD, METHODS, Method
from deepfoodie.training.model import Member
from deepfoodie.training.network_head import NetworkHead
from deepfoodie.training.readers import FrozenReader
from deepfoodie.training.trainer import train_head

_TRAINING_CODE = ("architecture", "center_losses", "deep", "feeds", "finetuning", "trainer")


@dataclass(frozen=True)
class Result:
    """A finished fine-tuning. It stays in the cache, so that no later run has to repeat it."""

    folder: str

    @property
    def encoder(self) -> str:
        return storage.join(self.folder, "encoder")

    def member(self) -> Member:
        with storage.local_copy(storage.join(self.folder, "member")) as folder:
            return archive.load(folder / "parts")

    def backbone_weights(self) -> list[np.ndarray]:
        with storage.local_copy(storage.join(self.folder, "backbone.npz")) as file:
            return list(np.load(file).values())

    def batch(self, data: TrainingData, rows: np.ndarray, cache: str | None) -> Batch:
        """The rows with the vectors that the bundle's encoder gives. Reencode finds them stored."""
        examples = data.batch.take(rows).examples
        keys = {key for example in examples for key in example.photos}
        with storage.local_copy(self.encoder) as folder:
            encoder = FrozenEncoder(folder)
            return Batch(examples, {encoder.name: photo_vectors(encoder, keys, data, cache)})


def fine_tune(method: Method, bench: Workbench, earlier: Result | None = None) -> Result:
    """`earlier` is a pre-training to go on from."""
    key = _key(method, bench, earlier)
    root = storage.join(storage.absolute(bench.config.cache or cache_folder()), "checkpoints")
    result, checkpoint = Result(storage.join(root, key)), storage.join(root, f"{key}.npz")
    if is_whole(result.folder):
        return result

    progress.tell(f"  Fine-tuning {method.id}")
    row, options = find_backbone(method.backbone), bench.config.training
    if earlier:
        bench = _on_features_of(earlier, method, bench)
    (reader,) = bench.readers(method)
    assert isinstance(reader, FrozenReader)
    if from_scratch := options.weights == "none" and not earlier:
        reader = replace(reader, centre=np.zeros_like(reader.centre), spread=1.0)
    problem = bench.problem(method, [reader], bench.split.train)
    start = Start(
        row,
        reader,
        None if from_scratch else _head_weights(method, bench),
        earlier.backbone_weights() if earlier else None,
        published=options.weights != "none",
    )
    bfloat16 = has_bfloat16() if options.precision == "auto" else options.precision == "bfloat16"
    with _staged(list(bench.data.files)) as files:

        def feeds(batch: int, size: int) -> tuple[Feed, Feed]:
            return (
                _feed(files, bench.data, bench.split.train, size, batch, problem.seed),
                _feed(files, bench.data, bench.split.validation, size, batch, None),
            )

        tuned = tune(start, problem, feeds, checkpoint, bfloat16, bool(options.learning_rate))

    name = f"{method.backbone}-tuned-{key[:8]}"
    head = NetworkHead.of(tuned.head, [0], False, problem.inputs, tuned.curves)
    with storage.local_output(result.folder) as folder:
        shutil.rmtree(folder / "encoder", ignore_errors=True)  # a bundle may link to its files
        (folder / "encoder").mkdir()
        save_photo_encoder(tuned.backbone, row, name, folder / "encoder")
        member = Member(method.id, [replace(reader, encoder=name)], head)
        archive.save(member, folder / "member" / "parts")
        if method.recipe.pretrained and not earlier:
            np.savez(folder / "backbone.npz", *tuned.backbone.get_weights())
    write_manifest(result.folder)
    storage.delete(checkpoint)
    return result


def _head_weights(method: Method, bench: Workbench) -> list[np.ndarray]:
    """Those of the entrant `frozen-head`, so that the report shows what fine-tuning adds."""
    frozen = replace(method, name=FROZEN_HEAD, recipe=METHODS[FROZEN_HEAD].recipe)
    readers = bench.readers(frozen)
    held = bench.problem(frozen, readers, bench.split.validation)
    head, _ = train_head(replace(bench.problem(frozen, readers, bench.split.train), held=held))
    return head.get_weights()


def _on_features_of(earlier: Result, method: Method, bench: Workbench) -> Workbench:
    """The test rows keep their old vectors, which nothing is fitted to."""
    data, rows = bench.data, bench.data.with_views(bench.split.development)
    (new,) = earlier.batch(data, rows, bench.config.cache).vectors.values()
    vectors = {**data.vectors[method.backbone], **new}
    return Workbench(replace(data, vectors={method.backbone: vectors}), bench.split, bench.config)


def _feed(
    files: Sequence[str],
    data: TrainingData,
    rows: np.ndarray,
    size: int,
    batch: int,
    seed: int | None,
) -> PhotoFeed:
    several = data.target.kind != "single"
    usable = [
        row for row in rows if data.examples[row].photos and (several or data.truth[row].any())
    ]
    if not usable:
        side = "validation" if seed is None else "training"
        raise UserError(
            f"Fine-tuning needs labelled photos in the {side} split, and there are none. "
            "Add photos, or leave methods.depth at head."
        )
    dishes = [data.examples[row] for row in usable]
    return PhotoFeed(files, dishes, data.truth[usable], size, batch, seed)


@contextmanager
def _staged(addresses: Sequence[str]) -> Iterator[list[str]]:
    """TensorFlow has its own client for gs://, which ignores the settings of ours."""
    with ExitStack() as copies:
        yield [str(copies.enter_context(storage.local_copy(address))) for address in addresses]


def _key(method: Method, bench: Workbench, earlier: Result | None) -> str:
    data, split, config = bench.data, bench.split, bench.config
    vectors = data.vectors[method.backbone]
    code = [Path(__file__).with_name(f"{name}.py").read_bytes() for name in _TRAINING_CODE]
    return digest(
        *map(storage.digest, data.files),
        *(
            repr([data.examples[row].id for row in rows])
            for rows in (split.train, split.validation)
        ),
        repr((data.target.labels, len(data.views), method.id, bench.recipe(method), config.seed)),
        config.training.model_dump_json(),
        # One vector stands for the published weights, which a preset's name does not pin.
        np.round(vectors[min(vectors)], 1).tobytes(),
        Path(earlier.folder).name if earlier else "",
        metadata.version("keras"),
        *code,
    )
