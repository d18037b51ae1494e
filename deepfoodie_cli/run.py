"""deepfoodie run"""

from typing import Annotated, Any

import typer

from deepfoodie_cli import arguments
from deepfoodie_cli.terminal import print_json_lines, print_table, say

SHOWN = {
    "accuracy": ("top3", "macro_f1"),
    "micro_f1": ("map", "iou"),
    "mean_f1": ("macro_f1", "map"),
}


def run(
    data: Annotated[
        str | None, typer.Argument(help="A table or a folder. Without it, drawn plates.")
    ] = None,
    out: Annotated[str, typer.Option(metavar="RUN", help="The folder to write.")] = "runs/latest",
    target: arguments.TargetName = None,
    labels: arguments.LabelsFile = None,
    preset: arguments.PresetName = None,
    backbones: arguments.Backbones = None,
    compare: arguments.Compare = None,
    pretrain_on: arguments.PretrainOn = None,
    config: arguments.ConfigFile = None,
    settings: arguments.Settings = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Train on your dishes: a model, clusters and a report."""
    chosen = arguments.run_config(
        target, labels, preset, backbones, compare, pretrain_on, config, settings
    )
    from deepfoodie_cli.progress_bars import showing_progress
    from pipelines import local

    with showing_progress():
        done = local.run(data, out, chosen)
    if as_json:
        print_json_lines([{"run": done.folder, "cached": done.cached, **done.metrics}])
        return
    if cached := [name for name, was_cached in done.cached.items() if was_cached]:
        steps = "every step" if len(cached) == len(done.cached) else ", ".join(cached)
        say(f"From the cache: {steps}.")
    _summarize(done.metrics, compared=bool(chosen.methods.compare))
    say(f"\nReport: {out.rstrip('/')}/report.html\nTry it: deepfoodie predict {out} INPUT")


def _summarize(metrics: dict[str, Any], compared: bool) -> None:
    target, data, main = metrics["target"], metrics["data"], metrics["measure"]
    dishes = f"{data['counts']['dishes']:,} {'drawn ' * metrics['drawn']}dishes"
    tested = f"{metrics['test_dishes']:,} test {'groups' if target['grouped'] else 'dishes'}"
    say(
        f"\nLearned {len(target['labels']):,} labels of {target['name']} from {dishes}, in "
        f"{len(metrics['clustering']['clusters'])} clusters. Scores on {tested}:"
    )

    def row(name: str, scores: dict[str, Any]) -> list[str]:
        first = "{value:.3f} ({low:.3f} to {high:.3f})".format(**scores[main])
        return [name, first, *(f"{scores[other]['value']:.3f}" for other in SHOWN[main])]

    rows = [row(m["id"], m["metrics"]) for m in metrics["methods"] if m["chosen"] or compared]
    print_table(
        ["method", f"{main} (95%)", *SHOWN[main]],
        [*rows, row("label frequencies", metrics["baseline"])],
    )
    for repeat in metrics["repeats"]:
        if repeat["id"].startswith("chosen/"):
            say("{id}: {mean:.3f} ± {deviation:.3f} over the repeated splits".format(**repeat))
    if data["rejected"]:
        say(f"{data['rejected']:,} rows or photos could not be used: see rejected.csv.")
    if (foods := metrics["ingredients"]) and foods["unknown_share"]:
        names = ", ".join(name for name, _ in foods["unknown_foods"][:5])
        say(
            f"Allergens are unknown for {foods['unknown_share']:.1%} of the dishes."
            + f" Commonest unknown foods: {names}." * bool(names)
        )
    for domain in metrics.get("domains", ()):
        closest = ", ".join(domain["closest_classes"][:5])
        say("Similarity to {data}: {similarity:.3f}.".format(**domain) + f" Closest: {closest}.")
    for name, reason in metrics["passed_over"].items():
        say(f"Passed over {name}: {reason}.")
    for message in (*metrics["leaks"], *metrics["notes"]):
        say(message)
