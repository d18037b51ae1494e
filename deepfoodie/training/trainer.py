"""The one Keras trainer, for a head on frozen features and for a whole network alike."""

import io
import math
import zipfile
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from keras import ops

from deepfoodie import progress, storage
from deepfoodie.training.architecture import build_head, term_counts
from deepfoodie.training.center_losses import Centres, class_means
from deepfoodie.training.feeds import ArrayFeed, Feed
from deepfoodie.training.network_head import NetworkHead, as_arrays
from deepfoodie.training.problem import Problem

MIN_STEPS_AN_EPOCH, PATIENCE, CENTRE_SAMPLE = 12, 4, 20_000
Curves = dict[str, list[float]]


class Learner(keras.Model):
    """A head with its loss. With a `reader` from pixels to the head's input, it takes photos."""

    def __init__(self, head: keras.Model, problem: Problem, reader: Any = None) -> None:
        super().__init__()
        embedding = head.get_layer("dish_embedding").output
        self.head = keras.Model(head.inputs, [head.outputs[0], embedding])
        self.reader, self.single, self.recipe = reader, problem.single, problem.recipe
        self.centres = None if self.recipe.loss == "plain" else self._centres(problem)
        self.built = True

    def call(self, inputs: Any, training: bool = False) -> Any:
        if self.reader is not None:
            block = self.reader(inputs, training=training)
            inputs = [block, ops.ones_like(block[:, :1])]
        return self.head(list(inputs), training=training)

    def compute_loss(
        self, x: Any, y: Any, y_pred: Any, sample_weight: Any, training: bool = True
    ) -> Any:
        """A weighted sum, so that the devices' shares add up whichever holds the padding."""
        logits, embeddings = y_pred
        if self.single:
            losses = ops.categorical_crossentropy(y, logits, from_logits=True)
        else:
            losses = ops.mean(ops.binary_crossentropy(y, logits, from_logits=True), axis=1)
        # Validation judges the answers alone.
        if training and self.centres is not None:
            losses += self.centres(embeddings, y)
        return ops.sum(losses * sample_weight)

    def _centres(self, problem: Problem) -> Centres:
        rows = np.arange(0, len(problem.truth), 1 + len(problem.truth) // CENTRE_SAMPLE)
        embeddings = self.head(as_arrays(problem.inputs.take(rows), term_counts(problem)))[1]
        start = class_means(ops.convert_to_numpy(embeddings), problem.truth[rows])
        return Centres(self.recipe.loss, start, self.recipe.loss_weight)


@dataclass
class _Progress:
    curves: Curves
    best_loss: float
    best_weights: list[np.ndarray]
    stale_epochs: int = 0


def train(learner: Learner, feed: Feed, held: Feed, checkpoint: str | None = None) -> Curves:
    """Leaves the learner as it was after its best epoch on `held`.

    With a checkpoint's address, each epoch is saved there, and a later call goes on from it.
    """
    recipe, is_deep = learner.recipe, learner.reader is not None
    total = feed.steps * recipe.epochs
    warm_up = min(feed.steps, total // 5)
    rate = keras.optimizers.schedules.CosineDecay(
        recipe.learning_rate / (warm_up + 1),
        total - warm_up,
        warmup_target=recipe.learning_rate,
        warmup_steps=warm_up,
    )
    learner.compile(
        keras.optimizers.AdamW(rate, weight_decay=0.05, epsilon=1e-9),
        # A head's step takes less time than the call to it.
        steps_per_execution=1 if is_deep else 64,
    )
    learner.optimizer.build(learner.trainable_variables)

    state = _restored(learner, checkpoint) if checkpoint else None
    state = state or _Progress({"train": [], "validation": []}, math.inf, learner.get_weights())
    alive = keras.callbacks.LambdaCallback(on_train_batch_end=lambda *_, **__: progress.advance(0))
    while (epoch := len(state.curves["train"])) < recipe.epochs and state.stale_epochs < PATIENCE:
        fitted = learner.fit(feed.epoch(epoch), verbose=0, shuffle=False, callbacks=[alive])
        held_loss = learner.evaluate(held.epoch(0), verbose=0)
        losses = {"train": fitted.history["loss"][0], "validation": held_loss}
        if not all(map(math.isfinite, losses.values())):
            progress.tell("A network diverged, and keeps its best epoch. Lower its learning rate.")
            break
        for side, loss in losses.items():
            state.curves[side].append(loss)
        state.stale_epochs += 1
        if held_loss < state.best_loss:
            state = _Progress(state.curves, held_loss, learner.get_weights())
        if checkpoint:
            _save(learner, state, checkpoint)
            progress.tell(
                f"  Epoch {epoch + 1} of {recipe.epochs}: validation loss {held_loss:.4f}"
            )
    learner.set_weights(state.best_weights)
    return state.curves


def _moving_parts(learner: Learner) -> list[Any]:
    """The weights, dropout's random state, and the optimizer's moments and step."""
    parts = (learner.trainable_variables, learner.non_trainable_variables)
    return [variable for part in (*parts, learner.optimizer.variables) for variable in part]


def _save(learner: Learner, state: _Progress, address: str) -> None:
    arrays: dict[str, Any] = {f"now{n}": v.numpy() for n, v in enumerate(_moving_parts(learner))}
    arrays |= {f"best{n}": weights for n, weights in enumerate(state.best_weights)}
    arrays |= {**state.curves, "loss": state.best_loss, "stale": state.stale_epochs}
    with storage.writing(address) as file:
        np.savez(file, **arrays)


def _restored(learner: Learner, address: str) -> _Progress | None:
    try:
        saved = dict(np.load(io.BytesIO(storage.read_bytes(address))))
    except (FileNotFoundError, zipfile.BadZipFile, EOFError, ValueError):
        return None
    for number, variable in enumerate(_moving_parts(learner)):
        variable.assign(saved[f"now{number}"])
    curves = {side: saved[side].tolist() for side in ("train", "validation")}
    progress.tell(f"  Going on from the checkpoint after epoch {len(curves['train'])}.")
    best = [saved[f"best{number}"] for number in range(len(learner.weights))]
    return _Progress(curves, float(saved["loss"]), best, int(saved["stale"]))


def train_head(problem: Problem) -> tuple[keras.Model, Curves]:
    """On one device, since a head's step is too small to share out."""
    keras.utils.set_random_seed(problem.seed)
    terms, count = term_counts(problem), len(problem.truth)
    head = build_head(problem, terms)
    batch = np.clip(count // MIN_STEPS_AN_EPOCH, 4, problem.recipe.batch * (1 + (count > 20000)))
    assert problem.held
    feed = ArrayFeed(as_arrays(problem.inputs, terms), problem.truth, int(batch), problem.seed)
    held = ArrayFeed(as_arrays(problem.held.inputs, terms), problem.held.truth, 512)
    return head, train(Learner(head, problem), feed, held)


def fit_network(problem: Problem) -> NetworkHead:
    head, curves = train_head(problem)
    is_gated = len(head.outputs) > 1
    return NetworkHead.of(head, term_counts(problem), is_gated, problem.inputs, curves)
