"""The templates, and the words and number formats that they share. Nothing heavy is imported."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

MEASURES = {
    "accuracy": "accuracy",
    "top3": "top-3 accuracy",
    "top5": "top-5 accuracy",
    "micro_f1": "micro F1",
    "macro_f1": "macro F1",
    "mean_f1": "mean F1",
    "iou": "IoU",
    "map": "mAP",
    "at_most_0_wrong": "no wrong label",
    "at_most_1_wrong": "at most 1 wrong",
    "at_most_2_wrong": "at most 2 wrong",
    "loss": "loss",
    "calibration_error": "calibration error",
}


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def _count(number: int, one: str, several: str = "") -> str:
    return f"{number:,} {one if number == 1 else several or one + 's'}"


def _listed(words: Iterable[str]) -> str:
    *rest, last = list(words) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def _percent(share: float) -> str:
    """Nearly all is not shown as all, nor a few as none."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("deepfoodie.report"),
        autoescape=True,
        undefined=StrictUndefined,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "score": "{:.3f}".format,
        "signed": lambda gap: f"{gap:+.3f}".replace("-", "−"),
        "percent": _percent,
        "count": _count,
        "listed": _listed,
        "measure": lambda key: MEASURES.get(key, key),
        "sentence": lambda text: text[:1].upper() + text[1:],
    }
    return environment
