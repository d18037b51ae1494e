"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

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
