"""deepfoodie similar"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from deepfoodie.errors import UserError
from deepfoodie_cli import arguments
from deepfoodie_cli.terminal import note, print_json_lines, print_table

if TYPE_CHECKING:
    from deepfoodie.search.searcher import Match

INGREDIENTS_SHOWN = 8


def similar(
    run: arguments.RunFolder,
    photo: Annotated[str | None, typer.Argument(metavar="[PHOTO]", help="A dish's photo.")] = None,
    dish: Annotated[
        str | None, typer.Option("--id", metavar="DISH", help="A dish of the catalogue.")
    ] = None,
    ingredients: Annotated[list[str] | None, typer.Option(help="Foods, as a,b.")] = None,
    text: Annotated[str, typer.Option(help='Such as "something green and spicy".')] = "",
    cluster: Annotated[int | None, typer.Option(help="Only this cluster's dishes.")] = None,
    with_: Annotated[
        list[str] | None,
        typer.Option("--with", help="Only dishes with all these foods or allergen groups."),
    ] = None,
    without: Annotated[
        list[str] | None,
        typer.Option(help="Only dishes whose lines are understood and have none of these."),
    ] = None,
    k: Annotated[int, typer.Option("-k", help="How many dishes.")] = 10,
    every: Annotated[bool, typer.Option("--all", help="Every dish's neighbours.")] = False,
    as_json: arguments.AsJson = False,
    output: Annotated[
        str | None, typer.Option("-o", "--output", metavar="FILE.csv", help="Write a table.")
    ] = None,
) -> None:
    """Find the nearest dishes of the run's catalogue."""
    import deepfoodie
    from deepfoodie.search.queries import Query
    from deepfoodie.serving.tables import check_output

    if every and (photo or dish or ingredients or text or cluster is not None):
        raise UserError("--all takes every dish as a query. Leave out the other query, or --all.")
    if output:
        check_output(output, [photo] if photo else [])
    model = deepfoodie.load(run)
    found: Iterable[tuple[str, list[Match]]]
    if every:
        found = model.similar_to_all(with_=with_ or (), without=without or (), k=k)
    else:
        query = Query(photo, dish, ingredients or (), text, cluster, with_ or (), without or (), k)
        results = model.search.find(query)
        found = [(dish or photo or text, results.matches)]
        if results.without:
            note(f"Left out: dishes with {', '.join(results.without)}, or with unknown lines.")
        if len(results.matches) < k:
            note(f"Only {len(results.matches):,} dishes qualify.")
    if output:
        _write(output, found := list(found) if as_json else found)
    if as_json and every:
        print_json_lines({"id": name, "similar": list(map(vars, own))} for name, own in found)
    elif as_json:
        print_json_lines(map(vars, results.matches))
    elif every and not output:
        rows = ([name, ", ".join(match.id for match in own)] for name, own in found)
        print_table(["id", "similar"], rows)
    elif not output and results.matches:
        print_table(["score", "dish", "ingredients"], map(_row, results.matches))


def _row(match: "Match") -> list[str]:
    more = len(match.ingredients) - INGREDIENTS_SHOWN
    foods = ", ".join(match.ingredients[:INGREDIENTS_SHOWN]) + f" and {more} more" * (more > 0)
    checks = [f"Check for {group}: “{clause}”" for group, clause in match.review.items()]
    name = "\n".join(filter(None, [match.title, match.id, ", ".join(match.labels)]))
    return [f"{match.score:.3f}", name, "\n".join([foods, *checks])]


def _write(output: str, found: Iterable[tuple[str, list["Match"]]]) -> None:
    from deepfoodie.spreadsheet import write_csv

    rows = (
        [name, rank, one.id, one.title, one.score, "; ".join(one.review.values())]
        for name, matches in found
        for rank, one in enumerate(matches, start=1)
    )
    write_csv(output, ["query", "rank", "id", "title", "score", "review"], rows)
    note(f"Wrote {output}.")
