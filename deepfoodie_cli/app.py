"""The `deepfoodie` command. Heavy imports happen inside each command."""

import importlib
import io
import sys

import typer

from deepfoodie.errors import UserError

COMMANDS = (
    "run",
    "predict",
    "embed",
    "similar",
    "index",
    "serve",
    "clean",
    "inspect",
    "backbones",
    "methods",
    "compile",
    "submit",
    "prune",
)

app = typer.Typer(
    help="Ingredients, labels, similar dishes and clusters from food photos and recipes.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.callback()(lambda: None)
for name in COMMANDS:
    try:
        app.command(name)(getattr(importlib.import_module(f"deepfoodie_cli.{name}"), name))
    except ModuleNotFoundError:
        continue


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except UserError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.strerror}: {error.filename}" if error.filename else str(error))


def _fail(message: str) -> None:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(2)
