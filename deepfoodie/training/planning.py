"""From the table of methods to the list that one run trains."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter

from deepfoodie import storage
from deepfoodie.config import Config
from deepfoodie.encoders.backbones import find_backbone
from deepfoodie.errors import UserError
from deepfoodie.preparation.options import MODALITIES, Modality
from deepfoodie.preparation.targets import Target
from deepfoodie.training.methods import METHODS, SELECTED, USERS_ONNX, Method, Need
from deepfoodie.training.variants import asked_variants, companions

MANY_LABELS = 120
_ONE_BY_ONE = ("forest", "vote", "linear-svm")


@dataclass(frozen=True)
class Plan:
    methods: list[Method]
    backbone: str | None = None
    """The race's winner."""
    sentences: str | None = None
    passed_over: dict[str, str] = field(default_factory=dict)
    """Methods that `--compare all` left out, with the reason."""

    def write(self, folder: str) -> None:
        storage.write_bytes(storage.join(folder, "plan.json"), TypeAdapter(Plan).dump_json(self))

    @staticmethod
    def read(folder: str) -> "Plan":
        return TypeAdapter(Plan).validate_json(
            storage.read_bytes(storage.join(folder, "plan.json"))
        )


def modality_sets(modalities: Sequence[Modality]) -> list[tuple[Modality, ...]]:
    """Each alone, all that is written, and all together."""
    written = tuple(modality for modality in modalities if modality != "photo")
    sets = [*((modality,) for modality in modalities), written, tuple(modalities)]
    return list(dict.fromkeys(filter(None, sets)))


def make_plan(target: Target, raced: str | Sequence[str] | None, config: Config) -> Plan:
    """`raced` is the race's winner, or its finalists with the winner first."""
    finalists: list[str | None] = [raced] if raced is None or isinstance(raced, str) else [*raced]
    options, backbone = config.methods, next(iter(finalists), None)
    asked = [name for name in METHODS if name in options.compare or "all" in options.compare]
    usual = [m for m in METHODS.values() if config.preset in m.presets and options.defaults]
    methods, passed_over = [], {}
    for entry in usual:
        made = _fill_in(entry, target, backbone, config)[0]
        methods += [method for method in made if _is_worth_its_time(method, target, config)]
    for name in asked:
        entry = METHODS[name]
        crossed = config.selection.backbones if entry.head not in ("forest", "vote") else None
        usual_one = backbone if entry.backbone == SELECTED else entry.backbone
        backbones: Sequence[str | None] = crossed or [usual_one]
        for own in backbones:
            made, reason = _fill_in(replace(entry, backbone=SELECTED), target, own, config)
            methods += made
        if name not in {method.name for method in methods}:
            if name in options.compare:
                raise UserError(f"The method {name} does not fit this run: {reason}.")
            passed_over[name] = reason
    for entry in asked_variants(config, methods):
        for own in finalists if entry.is_deep and config.preset == "best" else [backbone]:
            made, reason = _fill_in(entry, target, own, config)
            methods += made
            if not made:
                passed_over[entry.name] = reason
    methods += list(companions(methods, config))
    if not methods:
        raise UserError("There is no method to train. Name some with --compare.")
    prose = {"title", "text"} & set(target.modalities)
    unique = list({method.id: method for method in methods}.values())
    return Plan(unique, backbone, options.sentences if prose else None, passed_over)


def check_plan(target: Target, config: Config) -> None:
    """Refuses a method that cannot fit, whichever backbone wins the race."""
    best_case = max(config.candidates, key=lambda name: bool(find_backbone(name).text_tower))
    plan = make_plan(target, best_case if "photo" in target.modalities else None, config)
    if config.training.weights == "none" and not any(method.is_deep for method in plan.methods):
        raise UserError(
            "training.weights=none trains a backbone from scratch, and this run trains none. "
            "With photos of dishes, add --set methods.depth=full."
        )


def _is_worth_its_time(method: Method, target: Target, config: Config) -> bool:
    """With hundreds of labels, a fusion network is the slowest method and adds next to nothing."""
    fuses = method.head == "network" and len(method.reads) > 1
    return not fuses or len(target.labels) <= MANY_LABELS or config.preset == "best"


def _fill_in(
    entry: Method, target: Target, backbone: str | None, config: Config
) -> tuple[list[Method], str]:
    """The entry for each set of modalities that it reads, or why it cannot be trained."""
    options = config.methods
    if backbone == USERS_ONNX:
        backbone = options.onnx
    elif backbone == "vgg16" and options.seven_crops:
        backbone = "vgg16-7crop"
    readable = [modality for modality in target.modalities if modality in entry.reads]
    ways: dict[str, list[tuple[Modality, ...]]] = {
        "each": modality_sets(readable),
        "with photo": [reads for reads in modality_sets(readable) if "photo" in reads],
        "alone": [(modality,) for modality in readable],
        "joined": [tuple(readable)] * (len(readable) > 1),
        "together": [tuple(readable)] * bool(readable),
    }
    if not (sets := ways[entry.sets]):
        joiner = " and " if entry.sets == "joined" else " or "
        wanted = joiner.join(entry.reads)
        if entry.reads == MODALITIES:
            wanted = "two modalities" if entry.sets == "joined" else "photo"
        return [], f"it reads {wanted}, and this run has {', '.join(target.modalities)}"
    unmet: dict[Need, str | bool] = {
        "one label": target.kind != "single" and "it needs one label a dish",
        "groups": not target.grouped and "it needs groups of photos",
        "no groups": target.grouped and "it needs labels that belong to dishes, not to groups",
        "text tower": not (backbone and find_backbone(backbone).text_tower) and "it needs SigLIP",
        "titles": "title" not in target.modalities and "it needs dishes with titles",
        "glove": not options.glove and "it needs --set methods.glove=FILE",
        "onnx": not backbone and "it needs --set methods.onnx=FILE",
    }
    if reasons := [str(unmet[need]) for need in entry.needs if unmet[need]]:
        return [], reasons[0]
    if entry.is_deep and find_backbone(str(backbone)).loader in ("onnx", "sift"):
        return [], f"{backbone} can only be used frozen"
    if SELECTED in entry.text and not options.sentences:
        return [], "it needs --set methods.sentences=minilm"
    if entry.head in _ONE_BY_ONE and target.kind == "multi" and len(target.labels) > MANY_LABELS:
        return [], f"it fits a model a label, and there are over {MANY_LABELS}"
    text = tuple(str(options.sentences) if name == SELECTED else name for name in entry.text)
    return [replace(entry, reads=reads, backbone=backbone or "", text=text) for reads in sets], ""
