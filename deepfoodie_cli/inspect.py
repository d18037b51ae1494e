"""`deepfoodie inspect`"""

import math
from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deepfoodie_cli.arguments import AsJson, ConfigFile, LabelsFile, Settings

if TYPE_CHECKING:
    from deepfoodie.datasets.dish import Dish
    from deepfoodie.datasets.inspection import Inspection

_PHOTO_SECONDS = 6
_REJECTIONS_SHOWN = 10


def inspect(
    data: Annotated[str, typer.Argument(metavar="DATA", help="A table or a folder of dishes.")],
    as_json: AsJson = False,
    dishes: Annotated[bool, typer.Option("--dishes", help="List every dish as read.")] = False,
    all_photos: Annotated[
        bool, typer.Option("--all-photos", help="Check every photo, however long that takes.")
    ] = False,
    target: Annotated[
        str | None, typer.Option("--target", help="A column to read as a label.")
    ] = None,
    labels: LabelsFile = None,
    config: ConfigFile = None,
    settings: Settings = None,
) -> None:
    """Show how the data is read, before any training."""
    from deepfoodie.config import load_config
    from deepfoodie.datasets.inspection import check_photos
    from deepfoodie.datasets.reading import read_dataset
    from deepfoodie_cli import terminal

    chosen = load_config(config, settings, {"data.labels": labels, "target.name": target})
    dataset = read_dataset(data, chosen.data, chosen.target.name)
    found = check_photos(dataset, math.inf if all_photos else _PHOTO_SECONDS)
    if as_json:
        records = map(_dish_record, found.dataset.dishes) if dishes else [_summary(found)]
        terminal.print_json_lines(records)
    elif dishes:
        terminal.say("\n\n".join(map(_dish_paragraph, found.dataset.dishes)))
    else:
        _print_summary(_summary(found))
    if found.unchecked_photos:
        terminal.note(
            f"{found.unchecked_photos:,} photos were not checked for damage in the"
            f" {_PHOTO_SECONDS} seconds allowed. --all-photos checks them all, as `run` does."
        )


def _dish_record(dish: "Dish") -> dict[str, Any]:
    fields = ("id", "title", "ingredients", "text", "photos", "labels", "group", "split")
    return {name: getattr(dish, name) for name in fields}


def _dish_paragraph(dish: "Dish") -> str:
    facts = {"photos": dish.photos, **dish.labels, "group": [dish.group], "split": [dish.split]}
    lines = [f"{name}: {', '.join(map(str, v))}" for name, v in facts.items() if any(v)]
    lines += [f"- {line}" for line in dish.ingredients]
    return "\n  ".join([f"{dish.id}  {dish.title}".strip(), *lines])


def _summary(found: "Inspection") -> dict[str, Any]:
    dishes = found.dataset.dishes
    return {
        "layout": found.dataset.layout,
        "dishes": len(dishes),
        "photos": sum(len(dish.photos) for dish in dishes),
        "unchecked_photos": found.unchecked_photos,
        "ingredient_lists": sum(bool(dish.ingredients) for dish in dishes),
        "groups": len({dish.group for dish in dishes} - {None}),
        "splits": Counter(dish.split for dish in dishes if dish.split),
        "labels": {
            name: {
                "dishes": sum(name in dish.labels for dish in dishes),
                "values": len({value for dish in dishes for value in dish.labels.get(name, ())}),
            }
            for name in found.dataset.label_names
        },
        "columns": found.dataset.columns,
        "rejected": [{"id": entry.id, "reason": entry.reason} for entry in found.dataset.rejected],
    }


def _print_summary(summary: dict[str, Any]) -> None:
    from deepfoodie_cli.terminal import print_table, say

    rows = [
        (name.replace("_", " "), f"{summary[name]:,}")
        for name in ("dishes", "photos", "ingredient_lists", "groups")
        if summary[name] or name in ("dishes", "photos")
    ]
    rows += [(f"{split} split", f"{count:,}") for split, count in summary["splits"].items()]
    rows += [
        (f"target {name!r}", f"{label['values']:,} values, on {label['dishes']:,} dishes")
        for name, label in summary["labels"].items()
    ]
    print_table(("Layout", summary["layout"]), rows)
    if columns := summary["columns"].items():
        say("")
        names = ((role, c if isinstance(c, str) else ", ".join(c)) for role, c in columns)
        print_table(("Role", "Column"), names)
    if rejected := summary["rejected"]:
        say("")
        shown = (entry.values() for entry in rejected[:_REJECTIONS_SHOWN])
        print_table(("Rejected", "Reason"), map(list, shown))
        if len(rejected) > _REJECTIONS_SHOWN:
            say(f"and {len(rejected) - _REJECTIONS_SHOWN:,} more, which --json lists.")
