"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from deepfoodie.config import Config

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines instead of a table.")]
ConfigFile = Annotated[Path | None, typer.Option("--config", help="A YAML file of settings.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="One setting, such as clustering.count=30."),
]
LabelsFile = Annotated[
    str | None, typer.Option("--labels", help="A side table of labels, joined by a shared column.")
]
RunFolder = Annotated[str, typer.Argument(metavar="RUN", help="A run's folder, or its model/.")]
Inputs = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT...", help="Photos, a folder of photos, or anything that DATA can be."
    ),
]
Use = Annotated[str | None, typer.Option(help="Only these of photo,title,ingredients,text.")]
TargetName = Annotated[
    str | None, typer.Option("--target", help="What to learn: ingredients, or a label of the data.")
]
PresetName = Annotated[
    str | None, typer.Option("--preset", help="fast, balanced (the default) or best.")
]
Backbones = Annotated[str | None, typer.Option(help="The backbones to race, as a,b.")]
Compare = Annotated[str | None, typer.Option(help="More methods to train, as a,b or all.")]
PretrainOn = Annotated[
    list[str] | None,
    typer.Option(metavar="DATA", help="Related data sets to fine-tune on first, as a,b."),
]


def run_config(
    target: str | None,
    labels: str | None,
    preset: str | None,
    backbones: str | None,
    compare: str | None,
    pretrain_on: list[str] | None,
    file: Path | None,
    settings: list[str] | None,
    **more: object,
) -> "Config":
    """The config of `run`'s options, which `compile` and `submit` share."""
    from deepfoodie.config import load_config

    named = {"target.name": target, "data.labels": labels, "preset": preset}
    named |= {"selection.backbones": backbones, "methods.compare": compare}
    named["methods.pretrain_on"] = ",".join(pretrain_on or ()) or None
    return load_config(file, settings, {**named, **more})
