"""The `deepfoodie` command. Heavy imports happen inside each command."""

import io
import sys
from collections.abc import Callable

import typer

from deepfoodie.errors import UserError
from deepfoodie_cli.backbones import backbones
from deepfoodie_cli.clean import clean
from deepfoodie_cli.compile import compile
from deepfoodie_cli.embed import embed
from deepfoodie_cli.index import index
from deepfoodie_cli.inspect import inspect
from deepfoodie_cli.methods import methods
from deepfoodie_cli.predict import predict
from deepfoodie_cli.prune import prune
from deepfoodie_cli.run import run
from deepfoodie_cli.serve import serve
from deepfoodie_cli.similar import similar
from deepfoodie_cli.submit import submit

COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Train": [run, compile, submit],
    "Use a model": [predict, embed, similar, index, serve],
    "Look around": [inspect, clean, backbones, methods, prune],
}

app = typer.Typer(
    help="Ingredients, labels, similar dishes and clusters from food photos and recipes.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for heading, commands in COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=heading)(command)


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
