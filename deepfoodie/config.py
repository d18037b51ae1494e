"""The one typed config. A preset, a YAML file and `--set` fill it, in that order."""

import difflib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, Field, ValidationError

from deepfoodie.clustering.options import ClusteringOptions
from deepfoodie.datasets.options import DataOptions
from deepfoodie.encoders.backbones import find_backbone
from deepfoodie.errors import UserError
from deepfoodie.evaluation.options import EvaluationOptions
from deepfoodie.ingredients.options import IngredientOptions
from deepfoodie.options import Names, Options
from deepfoodie.preparation.options import (
    AugmentOptions,
    IngestOptions,
    TargetOptions,
    VocabularyOptions,
)
from deepfoodie.training.methods import Preset
from deepfoodie.training.options import (
    ALL_BACKBONES,
    FAST_BACKBONES,
    EncodingOptions,
    MethodOptions,
    SelectionOptions,
    TrainingOptions,
)
from deepfoodie.vertex_options import VertexOptions

PRESETS: dict[str, dict[str, Any]] = {
    "fast": {
        "selection": {"candidates": FAST_BACKBONES},
        "encoding": {"view_budget": 128},
        "methods": {"sentences": None},
    },
    "balanced": {},
    "best": {
        "selection": {"candidates": ALL_BACKBONES, "first_round": 320, "last_round": 5120},
        "augment": {"views": 3},
        "encoding": {"view_budget": 20_000},
    },
}


class Config(Options):
    preset: Preset = "balanced"
    """Sets the defaults of the other settings, and how many methods are tried."""
    seed: int = Field(0, ge=0, lt=2**31)
    """For splits, augmentation and training."""
    cache: str | None = None
    """Where the feature store is, locally or on GCS. By default, DEEPFOODIE_CACHE."""
    beam: Names = ("--runner=FnApiRunner",)
    """Options for Beam's runner."""
    drawn: bool = False
    """Marks the data as drawn, not real, in the report. A run on the built-in sample sets it."""
    data: DataOptions = DataOptions()
    target: TargetOptions = TargetOptions()
    ingest: IngestOptions = IngestOptions()
    ingredients: IngredientOptions = IngredientOptions()
    vocabulary: VocabularyOptions = VocabularyOptions()
    augment: AugmentOptions = AugmentOptions()
    selection: SelectionOptions = SelectionOptions()
    methods: MethodOptions = MethodOptions()
    encoding: EncodingOptions = EncodingOptions()
    training: TrainingOptions = TrainingOptions()
    clustering: ClusteringOptions = ClusteringOptions()
    evaluation: EvaluationOptions = EvaluationOptions()
    vertex: VertexOptions = VertexOptions()

    @property
    def candidates(self) -> tuple[str, ...]:
        return self.selection.backbones or self.selection.candidates

    def with_room_for_backbones(self) -> "Config":
        """Stored photos are at least as large as any candidate's input."""
        size = max(self.ingest.photo_size, *(find_backbone(name).size for name in self.candidates))
        return self.model_copy(
            update={"ingest": self.ingest.model_copy(update={"photo_size": size})}
        )

    def part(self, *sections: str) -> str:
        """As JSON, the sections that one step depends on."""
        return self.model_dump_json(include=set(sections))

    @classmethod
    def from_part(cls, text: str) -> "Config":
        """Using a section that is not in the part fails, so no step misses one in its cache key."""
        config = cls.model_validate_json(text)
        for section in set(cls.model_fields) - config.model_fields_set:
            del config.__dict__[section]
        return config


def load_config(
    file: str | Path | None = None,
    settings: Iterable[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> Config:
    """`settings` are `key=value` texts. `overrides` has dotted keys; None leaves a key alone."""
    chosen = _read_yaml(Path(file)) if file else {}
    for setting in settings or ():
        chosen = _merged(chosen, _nested(*_parse_setting(setting)))
    for key, value in (overrides or {}).items():
        if value is not None:
            chosen = _merged(chosen, _nested(key, value))
    preset = PRESETS.get(str(chosen.get("preset", "balanced")), {})
    try:
        return Config.model_validate(_merged(preset, chosen))
    except ValidationError as error:
        raise UserError("\n".join(map(_explain, error.errors()))) from None


def setting_fields(model: type[BaseModel] = Config, prefix: str = "") -> dict[str, Any]:
    """Every dotted key with its pydantic field."""
    fields: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        if isinstance(field.default, BaseModel):
            fields |= setting_fields(type(field.default), f"{prefix}{name}.")
        else:
            fields[prefix + name] = field
    return fields


def _read_yaml(file: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(file.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise UserError(f"{file} is not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise UserError(f"{file} must hold settings, such as `preset: fast`.")
    return content


def _parse_setting(setting: str) -> tuple[str, Any]:
    key, equals, text = setting.partition("=")
    if not equals:
        raise UserError(f"--set takes key=value, such as clustering.count=30, not {setting!r}.")
    if not text.startswith(("[", "{")):
        # Pydantic turns the text into the field's type, so a column may be called "no" or "2024".
        return key.strip(), None if text == "null" else text
    try:
        return key.strip(), yaml.safe_load(text)
    except yaml.YAMLError:
        raise UserError(f"--set {key}: {text!r} is not a valid list or mapping.") from None


def _nested(key: str, value: Any) -> dict[str, Any]:
    first, _, rest = key.partition(".")
    return {first: _nested(rest, value) if rest else value}


def _merged(base: Mapping[str, Any], top: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in top.items():
        both = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = _merged(merged[key], value) if both else value
    return merged


def _explain(problem: Any) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        close = difflib.get_close_matches(key, setting_fields(), n=3, cutoff=0.4)
        return f"There is no setting {key}." + (f" Close ones: {', '.join(close)}." * bool(close))
    if problem["type"] == "model_type":
        inner = [name for name in setting_fields() if name.startswith(f"{key}.")]
        return f"{key} is a section. Set one of {', '.join(inner)}."
    if problem["type"] == "value_error":
        return f"{key}: {problem['ctx']['error']}".removeprefix(": ")
    return f"{key}: {problem['msg']}, not {problem['input']!r}."
