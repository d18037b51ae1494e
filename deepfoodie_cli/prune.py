"""deepfoodie prune"""

from typing import Annotated

import typer

from deepfoodie_cli.terminal import print_table, say


def prune(
    runs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[RUN]...", help="Runs whose step artifacts to list."),
    ] = None,
    days: Annotated[
        float | None, typer.Option(min=0, help="Delete what was last used over this many days ago.")
    ] = None,
) -> None:
    """Show what the cache, or some runs' steps, hold on disk; with --days, free it."""
    from pipelines.pruning import cache_entries, remove, run_entries

    entries = [entry for run in runs for entry in run_entries(run)] if runs else cache_entries()
    print_table(
        ["MB", "days unused", "folder"],
        ([f"{e.size / 1e6:,.0f}", f"{e.idle_days:.0f}", e.folder] for e in entries),
    )
    if days is None:
        say(f"{sum(e.size for e in entries) / 1e6:,.0f} MB in all. Add --days N to delete.")
        return
    old = [entry for entry in entries if entry.idle_days >= days]
    remove(old)
    say(f"Deleted {len(old)} folders, {sum(entry.size for entry in old) / 1e6:,.0f} MB.")
