"""`deepfoodie clean`: ingredient lines to canonical foods and allergens."""

import io
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from deepfoodie import storage
from deepfoodie.errors import UserError
from deepfoodie_cli.arguments import AsJson, ConfigFile, Settings
from deepfoodie_cli.terminal import print_json_lines, print_table

LONGEST_LINE = 10_000


def clean(
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="UTF-8 text. Without it, standard input is read."),
    ] = None,
    as_json: AsJson = False,
    config: ConfigFile = None,
    settings: Settings = None,
) -> None:
    """Turn ingredient lines into canonical foods and allergens."""
    from deepfoodie.config import load_config
    from deepfoodie.ingredients.cleaner import Cleaner

    cleaner = Cleaner(load_config(config, settings).ingredients)
    cleaned = map(cleaner.clean_line, _read_lines(file))
    if as_json:
        print_json_lines(map(asdict, cleaned))
        return
    print_table(
        ["Line", "Ingredients", "Allergens", "Understood"],
        (
            [
                c.line,
                ", ".join(c.ingredients),
                ", ".join(c.allergens),
                "yes" if c.understood else "no",
            ]
            for c in cleaned
        ),
    )


def _read_lines(file: str | None) -> list[str]:
    piped = file is None or file == "-"
    source = "Standard input" if piped else file
    content = sys.stdin.buffer.read() if piped else storage.read_bytes(str(file))
    try:
        lines = [
            line.removesuffix("\n") for line in io.TextIOWrapper(io.BytesIO(content), "utf-8-sig")
        ]
    except UnicodeDecodeError:
        raise UserError(
            f"{source} is not UTF-8 text. Save it as UTF-8, a line an ingredient."
        ) from None
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise UserError(
                f"Line {number} has more than {LONGEST_LINE:,} characters. "
                "Put each ingredient on a line of its own."
            )
    return lines
