"""Altair charts as inline SVG, drawn at a phone's width so that they only ever grow."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
import vl_convert
from markupsafe import Markup

WIDTH = 340
ACCENT, SECOND, MUTED, INK = "#1d6b52", "#c2571a", "#6b6a63", "#22211e"
COLOURS = (
    "#3b78b5", "#e8842c", "#3d9a50", "#d1494e", "#8f6bbd", "#96624f", "#dc74b8", "#b0a521",
    "#25a9b8", "#6f7b86", "#1d3f8f", "#a8321f", "#8cc63f", "#f0b429", "#5b2a86", "#0f6b5c",
    "#f29a8e", "#8fb8e8", "#b3136b", "#5a5410",
)  # fmt: skip
_THEME = {
    "font": "Helvetica, Arial, sans-serif",
    "background": "transparent",
    "padding": 4,
    "aria": False,
    "view": {"stroke": None},
    "text": {"fontSize": 11.5, "color": INK},
    "axis": {
        "labelColor": MUTED, "titleColor": MUTED, "titleFontWeight": "normal",
        "gridColor": "#ebe8e0", "domain": False, "ticks": False, "labelPadding": 5,
    },
    "legend": {"orient": "bottom", "title": None, "labelFontSize": 11, "columns": 3, "offset": 8},
}  # fmt: skip
Rows = Sequence[Mapping[str, Any]]


def colour(cluster: int) -> str:
    return COLOURS[cluster % len(COLOURS)]


def intervals(rows: Rows, title: str) -> Markup:
    """A row has a `name`, whether it is `marked`, a `value`, a `low` and a `high`."""
    placed = [
        {**row, "row": number, "colour": ACCENT if row["marked"] else MUTED}
        for number, row in enumerate(rows)
    ]
    scale = alt.Scale(domain=[len(rows) - 0.6, -0.75], nice=False)
    base = _chart(placed).encode(y=alt.Y("row:Q", axis=None, scale=scale))
    x = alt.X("value:Q", title=title).scale(zero=False, nice=5).axis(tickCount=5, grid=False)
    painted = base.encode(color=alt.Color("colour:N", scale=None))
    layers = [
        base.mark_rule(color="#e2ded4"),
        painted.mark_rule(strokeWidth=8, opacity=0.35).encode(x="low:Q", x2="high:Q"),
        painted.mark_circle(size=45, opacity=1).encode(x=x),
        base.mark_text(align="left", dy=-13, limit=WIDTH - 60).encode(
            x=alt.value(0), text="name:N"
        ),
        base.mark_text(align="right", dy=-13, fontWeight="bold").encode(
            x=alt.value(WIDTH - 10), text=alt.Text("value:Q", format=".3f")
        ),
    ]
    return _svg(alt.layer(*layers).properties(width=WIDTH - 10, height=38 * len(rows)))


def lines(series: Mapping[str, Mapping[Any, float]], across: str, up: str) -> Markup:
    rows: Rows = [
        {"name": name, "x": int(x), "y": y} for name, own in series.items() for x, y in own.items()
    ]
    steps = sorted({row["x"] for row in rows})
    ticks = {"values": steps} if len(steps) < 7 else {"tickCount": 6}
    palette = alt.Scale(domain=list(series), range=[ACCENT, SECOND, *COLOURS[:1], *COLOURS[4:]])
    legend = alt.Legend(symbolType="stroke") if len(series) > 1 else None
    chart = _chart(rows).mark_line(point={"size": 22} if len(steps) < 25 else False)
    return _svg(
        chart.encode(
            alt.X("x:Q", title=across)
            .scale(zero=False, nice=False, padding=8)
            .axis(format=",d", grid=False, **ticks),
            alt.Y("y:Q", title=up).scale(zero=False, nice=4).axis(tickCount=4),
            alt.Color("name:N", scale=palette, legend=legend),
        ).properties(width=WIDTH - 50, height=160)
    )


def loss_curves(curves: Mapping[str, Sequence[float]]) -> Markup:
    series = {side: dict(enumerate(losses, start=1)) for side, losses in curves.items() if losses}
    return lines(series, "epoch", "loss")


def labels_by_size(labels: Rows, noun: str) -> Markup:
    rows = [{"x": max(label["train_dishes"], 1), "y": label["f1"]} for label in labels]
    chart = _chart(rows).mark_circle(color=ACCENT, size=28, opacity=0.5)
    return _svg(
        chart.encode(
            alt.X("x:Q", title=f"training {noun} with the label")
            .scale(type="log", nice=False, padding=8)
            .axis(tickCount=4, grid=False, format=",d"),
            alt.Y("y:Q", title="F1").scale(domain=[0, 1]).axis(tickCount=5),
        ).properties(width=WIDTH - 50, height=230)
    )


def dish_map(places: np.ndarray, clusters: np.ndarray) -> Markup:
    """Each cluster's number stands on its most central dot."""

    def point(place: np.ndarray, cluster: int) -> dict[str, Any]:
        x, y = place.astype(float).round(2).tolist()
        return {"x": x, "y": y, "colour": colour(cluster), "cluster": cluster}

    centres = []
    for cluster in np.unique(clusters).tolist():
        own = places[clusters == cluster]
        centres.append(point(own[np.abs(own - np.median(own, 0)).sum(1).argmin()], cluster))
    scale = alt.Scale(zero=False, nice=False, padding=10)
    axes = alt.X("x:Q", axis=None, scale=scale), alt.Y("y:Q", axis=None, scale=scale)
    dots = _chart(list(map(point, places, clusters.tolist()))).mark_circle(size=16, opacity=0.7)
    names = _chart(centres).encode(*axes)
    chart = alt.layer(
        dots.encode(*axes, alt.Color("colour:N", scale=None)),
        names.mark_point(size=210, fill="white", opacity=0.9, strokeWidth=1).encode(
            stroke=alt.Stroke("colour:N", scale=None)
        ),
        names.mark_text(fontSize=8.5, fontWeight="bold", dy=0.5).encode(text="cluster:N"),
    )
    return _svg(chart.properties(width=400, height=400))


def _chart(rows: Rows) -> alt.Chart:
    return alt.Chart({"values": list(rows)})


def _svg(chart: Any) -> Markup:
    """Vega escapes the texts that it draws."""
    spec = chart.to_dict(validate=False) | {"config": _THEME}
    return Markup(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))
