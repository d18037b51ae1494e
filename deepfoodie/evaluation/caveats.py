"""What a reader should know before trusting the scores: leaks, and classes too small to judge."""

from collections import Counter
from collections.abc import Iterator

from deepfoodie.digests import digest
from deepfoodie.examples import Example
from deepfoodie.training.data import TrainingData
from deepfoodie.training.methods import PROSE

SPELLED_OUT = 0.3


def find_leaks(data: TrainingData) -> Iterator[str]:
    def marks(example: Example) -> set[str]:
        own = {example.family, *example.photos}
        if not example.photos and (example.lines or example.text):
            written = [example.document(m).lower() for m in data.target.modalities if m != "photo"]
            own |= {digest(*written)} if any(written) else set()
        return own

    known = {mark for row in data.split.development for mark in marks(data.examples[row])}
    test = [data.examples[row] for row in data.split.test]
    if copies := [example.id for example in test if not known.isdisjoint(marks(example))]:
        yield (
            f"{len(copies):,} of the {len(test):,} test examples share a photo or their whole text "
            f"with training or validation (such as {', '.join(copies[:3])}), "
            "which flatters the scores."
        )
    for modality in PROSE:
        if modality in data.target.modalities:
            spelled = sum(_spells_label(example, example.document(modality)) for example in test)
            if spelled >= SPELLED_OUT * len(test):
                yield (
                    f"The {modality} spells out a label of {spelled / len(test):.0%} of the test "
                    "examples. Scores that use it hold only for dishes written like these."
                )


def _spells_label(example: Example, document: str) -> bool:
    names = (label.replace("_", " ").lower().removesuffix("s") for label in example.labels or ())
    return any(len(name) > 2 and name in document.lower() for name in names)


def label_notes(data: TrainingData) -> Iterator[str]:
    target = data.target
    if target.left_out:
        yield (
            f"Tags that claim an absence were left out: {', '.join(target.left_out[:12])}. "
            "Set target.absence_tags=true to learn them."
        )
    if target.kind != "single":
        return
    counts = Counter(label for example in data.examples for label in example.labels or ())
    if unseen := sorted(set(counts) - set(target.labels)):
        yield (
            f"{len(unseen)} classes have no training example, so they are never predicted and "
            f"count as wrong: {', '.join(unseen[:12])}."
        )
    if rare := sorted(label for label in target.labels if counts[label] < 5):
        yield f"{len(rare)} classes have under five examples to score: {', '.join(rare[:12])}."
