"""The methods, an entry each: a named choice of encoders, pooling, fusion and head."""
# ruff: noqa: E501 (the table reads best with an entry a line)

from dataclasses import dataclass, field, replace
from typing import Literal

from deepfoodie.preparation.options import MODALITIES, Modality

Preset = Literal["fast", "balanced", "best"]
Depth = Literal["head", "last_stage", "full"]
Loss = Literal["plain", "center", "contrastive-center"]
Need = Literal["one label", "groups", "no groups", "text tower", "titles", "glove", "onnx"]

SELECTED = "selected"
"""As a backbone, the race's winner; as a text encoder, the config's sentence encoder."""
USERS_ONNX = "onnx"
FROZEN_HEAD = "frozen-head"
ALWAYS: tuple[Preset, ...] = ("fast", "balanced", "best")
USUALLY: tuple[Preset, ...] = ("balanced", "best")
PHOTO: tuple[Modality, ...] = ("photo",)
PROSE: tuple[Modality, ...] = ("title", "text")
WORDS: tuple[Modality, ...] = ("title", "ingredients", "text")


@dataclass(frozen=True)
class Recipe:
    """How a network is built and trained."""

    fusion: Literal["concat", "gated", "add"] = "concat"
    sequence: Literal["mean", "cnn", "bilstm"] = "mean"
    """How it reads tokens."""
    hidden: int = 512
    """The width of the layer between each input and the embedding, or 0 for none."""
    dropout: float = 0.3
    learning_rate: float = 2e-3
    batch: int = 128
    epochs: int = 30
    depth: Depth = "head"
    loss: Loss = "plain"
    loss_weight: float | None = None
    """Of a center loss. None takes its usual one."""
    pretrained: bool = False
    """On the data of `--pretrain-on`."""


TUNING = Recipe(hidden=0, batch=32, epochs=10, learning_rate=1e-4, depth="full")


@dataclass(frozen=True)
class Method:
    name: str
    about: str
    head: str
    reads: tuple[Modality, ...] = MODALITIES
    backbone: str = SELECTED
    text: tuple[str, ...] = ("tfidf",)
    pooling: str = "mean"
    recipe: Recipe = field(default_factory=Recipe)
    sets: Literal["each", "with photo", "alone", "joined", "together"] = "each"
    """Of the modalities that it reads: each alone and then joined, those sets that have the
    photo, only alone, only joined, or whichever there are as one."""
    needs: tuple[Need, ...] = ()
    presets: tuple[Preset, ...] = ()
    """The presets that train it unasked."""

    @property
    def is_deep(self) -> bool:
        """Its backbone is trained too."""
        return self.recipe.depth != "head"

    @property
    def id(self) -> str:
        """Unique in a plan, where `reads` and `backbone` have been filled in."""
        backbone = [self.backbone] if "photo" in self.reads else []
        return "/".join([self.name, "+".join(self.reads), *backbone])


def _on_text(name: str, about: str, head: str, text: str, recipe: Recipe | None = None) -> Method:
    reads: tuple[Modality, ...] = ("ingredients",) if text == "whole-lines" else WORDS
    needs: tuple[Need, ...] = () if head in ("network", "ridge") else ("one label",)
    return Method(
        name,
        about,
        head,
        reads,
        text=(text,),
        recipe=recipe or Recipe(),
        sets="together",
        needs=needs,
    )


def _resnet18(name: str, about: str, loss: Loss) -> Method:
    recipe = replace(TUNING, loss=loss)
    return Method(
        name, about, "network", PHOTO, "resnet18", recipe=recipe, needs=("one label", "no groups")
    )


_GATED = Recipe(fusion="gated", hidden=0, epochs=60)
_PUBLISHED = Recipe(hidden=0, dropout=0, learning_rate=3e-5, batch=32, epochs=15, depth="full")

_ENTRIES = (
    Method("ridge", "A closed-form linear probe", "ridge", presets=ALWAYS),
    Method("kernel", "Ridge on a Gaussian kernel", "kernel", sets="with photo", presets=USUALLY),
    Method("mlp", "A network with a 256-wide embedding", "network", text=("tfidf-common",), sets="with photo", presets=ALWAYS),
    Method("gated", "A gated multimodal unit on our encoders", "network", text=("tfidf-common",), recipe=_GATED, sets="joined", presets=USUALLY),
    Method("tfidf-svm", "A linear SVM on TF-IDF, with pairs of foods", "linear-svm", WORDS, text=("tfidf-pairs",), sets="together", needs=("one label",), presets=ALWAYS),
    Method("sentence-ridge", "A probe on a pretrained sentence encoder", "ridge", PROSE, text=(SELECTED,), sets="alone", presets=ALWAYS),
    Method("zero-shot", "The labels' names through the backbone's text tower", "label-names", PHOTO, needs=("text tower", "no groups"), presets=ALWAYS),
    Method("via-title", "Guesses the title's vector from the photo, and reads that", "via-title", PHOTO, needs=("text tower", "titles", "no groups"), presets=USUALLY),
    Method("name-match", "How much a text looks like each label's name", "label-names", PROSE, sets="alone", presets=ALWAYS),
    Method("max-ridge", "A probe on each feature's maximum over the photos", "ridge", PHOTO, pooling="max", needs=("groups",), presets=ALWAYS),
    Method("fisher-ridge", "A probe on Fisher vectors of the photos", "ridge", PHOTO, pooling="fisher", needs=("groups",), presets=USUALLY),
    Method("attention", "Each label learns which photos to look at", "attention", PHOTO, pooling="attention", needs=("groups",), presets=ALWAYS),
    Method(FROZEN_HEAD, "The head on frozen features that fine-tuning starts from", "network", PHOTO, recipe=Recipe(hidden=0), needs=("no groups",)),
    # DeepFoodie (Tiwari and Singh)
    Method("deepfoodie-resnet50", "DeepFoodie: ResNet-50, all of it trained", "network", PHOTO, "resnet50", recipe=_PUBLISHED, needs=("no groups",)),
    Method("deepfoodie-glove-title", "DeepFoodie: the title's GloVe vectors through a BiLSTM, added to the photo's", "network", ("photo", "title"), "resnet50", ("glove",), recipe=Recipe(fusion="add", sequence="bilstm", hidden=0), sets="joined", needs=("glove",)),
    # Cuisine from ingredients (skckompella)
    _on_text("naive-bayes", "Naive Bayes on word counts", "naive-bayes", "words"),
    _on_text("linear-svm", "A linear SVM on word counts", "linear-svm", "words"),
    _on_text("logistic", "Logistic regression on word counts", "logistic", "words"),
    _on_text("naive-bayes-whole", "Naive Bayes on whole ingredients", "naive-bayes", "whole-lines"),
    _on_text("linear-svm-whole", "A linear SVM on whole ingredients", "linear-svm", "whole-lines"),
    _on_text("logistic-whole", "Logistic regression on whole ingredients", "logistic", "whole-lines"),
    _on_text("text-mlp", "Learned word embeddings into three layers", "network", "embeddings"),
    _on_text("text-cnn", "Learned word embeddings into a convolution", "network", "embeddings", Recipe(sequence="cnn", hidden=0, epochs=12)),
    # A gated multimodal unit (xkaple01)
    Method("gmu", "VGG16 and doc2vec through a gated multimodal unit", "network", backbone="vgg16", text=("doc2vec-dbow",), recipe=_GATED),
    _on_text("doc2vec-dm", "Distributed-memory doc2vec into two layers", "network", "doc2vec-dm", _GATED),
    _on_text("doc2vec-dbow", "Bag-of-words doc2vec into two layers", "network", "doc2vec-dbow", _GATED),
    # Contrastive-center loss (samtwl)
    _resnet18("resnet18-finetune", "ResNet-18, all of it trained", "plain"),
    _resnet18("center-loss", "The same with center loss (Wen et al., 2016)", "center"),
    _resnet18("contrastive-center", "The same with contrastive-center loss (Qi and Su, 2017)", "contrastive-center"),
    # Restaurant attributes (akshaym96)
    Method("sift-forest", "SIFT words into a random forest a label", "forest", PHOTO, "sift", pooling="visual-words"),
    Method("sift-ensemble", "Dense SIFT words into a vote of five classifiers", "vote", PHOTO, "sift-dense", pooling="visual-words"),
    Method("vgg-fisher-svm", "Fisher vectors of VGG16 into an SVM a label", "linear-svm", PHOTO, "vgg16", pooling="fisher", needs=("groups",)),
    Method("resnet-svm", "ResNet-50 into an SVM a label", "linear-svm", PHOTO, "resnet50"),
    Method("alexnet-ovr", "AlexNet, as your ONNX file, one label against the rest", "linear-svm", PHOTO, USERS_ONNX, needs=("onnx",)),
)  # fmt: skip
METHODS = {method.name: method for method in _ENTRIES}
