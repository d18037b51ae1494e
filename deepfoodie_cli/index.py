"""deepfoodie index"""

from typing import Annotated

import typer

from deepfoodie_cli import arguments
from deepfoodie_cli.terminal import note, print_json_lines, say

PROBLEMS_SHOWN = 20


def index(
    run: arguments.RunFolder,
    data: Annotated[
        str | None, typer.Argument(metavar="[DATA]", help="Dishes to add, or to replace by id.")
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Dishes to take out, as a,b.")
    ] = None,
    remove_missing: Annotated[
        bool, typer.Option("--remove-missing", help="Take out every dish that DATA lacks.")
    ] = False,
    as_json: arguments.AsJson = False,
) -> None:
    """Bring the run's catalogue up to date, without retraining."""
    from deepfoodie.search.indexing import update_catalogue
    from deepfoodie_cli.progress_bars import showing_progress

    with showing_progress():
        changes = update_catalogue(run, data, remove or (), remove_missing)
    if as_json:
        problems = [{"id": name, "reason": reason} for name, reason in changes.problems]
        print_json_lines([vars(changes) | {"problems": problems}])
        return
    for name, problem in changes.problems[:PROBLEMS_SHOWN]:
        note(f"{name}: {problem}")
    if (more := len(changes.problems) - PROBLEMS_SHOWN) > 0:
        note(f"And {more:,} more, which --json lists.")
    say(
        f"{len(changes.added):,} added, {len(changes.replaced):,} replaced, "
        f"{len(changes.removed):,} removed, {changes.unchanged:,} unchanged. "
        f"The catalogue has {changes.dishes:,} dishes."
    )
