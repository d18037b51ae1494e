"""What a job hands over: the run's folder, the pushed model, and figures for the console."""

import logging
from dataclasses import asdict
from typing import Any

from deepfoodie import storage
from deepfoodie.errors import UserError
from pipelines.run_folder import claim

PUSH_RECORD = "push.json"
Metadata = dict[str, dict[str, Any]]
"""What the console shows, by output."""


def show_evaluation(addresses: dict[str, str]) -> Metadata:
    report = storage.join(addresses["evaluation"], "report.html")
    storage.copy_file(report, addresses["report"])
    metrics = storage.read_json(storage.join(addresses["evaluation"], "metrics.json"))
    winner = next(method for method in metrics["methods"] if method["id"] == metrics["winner"])
    figures = {
        prefix + name: score["value"]
        for prefix, scores in (("", winner["metrics"]), ("baseline_", metrics["baseline"]))
        for name, score in scores.items()
    }
    return {
        "metrics": figures | {"test_dishes": metrics["test_dishes"]},
        "evaluation": {"winner": metrics["winner"]},
    }


def claim_early(out: str) -> None:
    """A folder that is not ours is refused before the hours of work, not after."""
    if not storage.is_remote(out):
        raise UserError(f"out: {out!r} would be lost with the container. Give a gs:// address.")
    with claim(out):
        logging.info("The run will be in %s", out)


def deliver(addresses: dict[str, str], out: str, push_to: str | None) -> Metadata:
    from deepfoodie.serving.promotion import promote
    from pipelines.publishing import publish

    result, records, verdict = addresses["result"], addresses["records"], {}
    record = storage.join(out, PUSH_RECORD)
    with claim(out):
        storage.delete(record)
        publish(result, records, out)
    if push_to:
        if not storage.is_remote(push_to):
            raise UserError(f"push_to: {push_to!r} is not a gs:// address. The run is in {out}.")
        verdict = asdict(promote(result, addresses["model"], records, push_to))
        verdict["push_to"] = push_to
        storage.write_json(record, verdict)
        logging.info("%s", verdict)
    return {"result": {"run": out, **verdict}}
