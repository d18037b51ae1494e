"""What changed since the run that this one replaces.

The section is added when a report is published, since earlier results as a step's input would
spoil the cache.
"""

import json
import re
from typing import Any

from deepfoodie import storage
from deepfoodie.report.rendering import render

_SECTION = re.compile(rb"<!--changes-->.*?<!--/changes-->", re.DOTALL)


def report_with_changes(result: str, out: str) -> bytes:
    """The report in the folder `result`, told against the run that `out` still holds."""
    report, metrics = _read(result, "report.html"), _read(result, "metrics.json")
    earlier = _read(out, "metrics.json")
    if earlier == metrics:
        kept = _SECTION.search(_read(out, "report.html"))
        return _SECTION.sub(lambda empty: (kept or empty)[0], report)
    if not earlier:
        return report
    try:
        section = render("changes.html", **compare(json.loads(earlier), json.loads(metrics)))
    except (ValueError, LookupError, TypeError):  # edited by hand, or another version's
        section = render("changes.html", before=None)
    marked = f"<!--changes-->{section}<!--/changes-->".encode(errors="replace")
    return _SECTION.sub(lambda _: marked, report)


def compare(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    """`obstacle` says why the two runs' scores must not be subtracted."""
    old, new = (dict.fromkeys(run["target"]["labels"]) for run in (before, after))
    obstacles = {
        "target": any(before["target"][key] != after["target"][key] for key in ("name", "kind"))
        or before["measure"] != after["measure"],
        "dishes": before.get("test_digest") != after["test_digest"],
        # With several labels, a label outside the vocabulary is not scored at all.
        "labels": after["target"]["kind"] == "multi" and old.keys() != new.keys(),
    }
    return {
        "before": _summary(before),
        "after": _summary(after),
        "obstacle": next((name for name, stands in obstacles.items() if stands), None),
        "added": [label for label in new if label not in old],
        "removed": [label for label in old if label not in new],
    }


def _summary(metrics: dict[str, Any]) -> dict[str, Any]:
    winners = [method for method in metrics["methods"] if method["chosen"]]
    return {
        "target": metrics["target"]["name"],
        "labels": len(metrics["target"]["labels"]),
        "dishes": metrics["data"]["counts"]["dishes"],
        "tested": metrics["test_dishes"],
        "backbone": winners[0]["backbone"],
        "winner": metrics["winner"],
        "measure": metrics["measure"],
        "scores": {
            " + ".join(method["modalities"]): [
                float(method["metrics"][metrics["measure"]][key])
                for key in ("value", "low", "high")
            ]
            for method in winners
        },
    }


def _read(folder: str, name: str) -> bytes:
    address = storage.join(folder, name)
    return storage.read_bytes(address) if storage.is_file(address) else b""
