"""deepfoodie predict"""

import atexit
import gc
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from deepfoodie.errors import UserError
from deepfoodie_cli import arguments
from deepfoodie_cli.terminal import note, print_json_lines, print_table

if TYPE_CHECKING:
    from deepfoodie.serving.predictor import Prediction


def predict(
    run: arguments.RunFolder,
    inputs: arguments.Inputs,
    use: arguments.Use = None,
    as_json: arguments.AsJson = False,
    output: Annotated[
        str | None, typer.Option("-o", "--output", metavar="FILE.csv", help="Write a table.")
    ] = None,
) -> None:
    """Name each dish's ingredients or labels, and its cluster."""
    # Collecting among the imports, and again at exit, is a seventh of one photo's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    import deepfoodie
    from deepfoodie.serving.tables import check_output, write_predictions
    from deepfoodie_cli.progress_bars import showing_progress

    if output:
        check_output(output, inputs)
    model = deepfoodie.load(run)
    if as_json and not output:
        print_json_lines(map(vars, _checked(model.predict_each(inputs, use))))
        return
    with showing_progress():
        predictions = list(_checked(model.predict_each(inputs, use)))
    if output:
        write_predictions(output, predictions, model.bundle.target)
        note(f"Wrote {len(predictions):,} rows to {output}.")
    if as_json:
        print_json_lines(map(vars, predictions))
    elif not output:
        single = model.bundle.target.kind == "single"
        heading = (
            "likely contains"
            if model.bundle.target.name == "ingredients"
            else model.bundle.target.name
        )
        print_table(
            ["id", heading, "cluster"],
            ([p.id, _describe(p, single), p.cluster_name or ""] for p in predictions),
        )


def _checked(predictions: Iterable["Prediction"]) -> Iterator["Prediction"]:
    """A dish without an answer keeps its record, but no answer at all is an error."""
    waiting, answered = [], False
    for prediction in predictions:
        waiting.append(prediction)
        if answered := answered or bool(prediction.used):
            for ready in waiting:
                for problem in ready.problems:
                    note(f"{ready.id}: {problem}")
            yield from waiting
            waiting = []
    if not answered:
        causes = [
            f"{prediction.id}: {'; '.join(prediction.problems)}" for prediction in waiting[:3]
        ]
        raise UserError(f"There is nothing to predict from. {'. '.join(causes)}")


def _describe(prediction: "Prediction", single: bool) -> str:
    labels = list(prediction.scores)[:3] if single else prediction.labels
    lines = [", ".join(f"{label} {prediction.scores[label]:.0%}" for label in labels)]
    if prediction.likely_allergens:
        lines.append(f"likely allergens: {', '.join(prediction.likely_allergens)}")
    if prediction.gates:
        lines.append(
            "gate: " + ", ".join(f"{name} {share:.0%}" for name, share in prediction.gates.items())
        )
    lines += [
        f"{label}: see {photos[0].rpartition('/')[2]}"
        for label, photos in prediction.evidence.items()
    ]
    return "\n".join(lines)
