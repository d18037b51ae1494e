"""What each container runs: one component, between Vertex's ExecutorInput and ExecutorOutput.

TFX's own entry point reads gs:// with TensorFlow's client and knows only TFX's artifact types.
"""

import json
import logging
import signal
import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pkgutil import resolve_name
from typing import Any

from beam_jobs.runners import DATAFLOW, runner_of
from deepfoodie import storage
from deepfoodie.errors import UserError
from pipelines.tfx_install import ensure_tfx
from pipelines.vertex.cloud import Cloud
from pipelines.vertex.custom_job import run_custom_job
from pipelines.vertex.delivery import Metadata, claim_early, deliver, show_evaluation
from pipelines.vertex.kept_models import models_kept_in

LOAD_MODELS = ("SelectBackbone", "Encode", "FineTune")


def failure_address(root: str, job: str, step: str) -> str:
    """Vertex reports only an exit status, so a step leaves its own words here for `submit`."""
    return storage.join(root, "failures", job.rpartition("/")[2], f"{step}.txt")


def main(arguments: list[str]) -> None:
    options = parse_arguments(arguments)
    failure = failure_address(options.root, options.job, options.step)
    try:
        if options.custom_job:
            own = [word for word in arguments if not word.startswith("--custom-job=")]
            cloud = Cloud(options.project, options.region, options.endpoint)
            name = f"{options.job}-{options.step}"
            run_custom_job(options.custom_job, name, own, options.service_account, cloud)
        else:
            _run_step(options)
    except Exception as error:
        said = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        logging.error("%s", said, exc_info=not isinstance(error, UserError))
        # A CustomJob knows the cause better than the step that waited for it.
        if not (options.custom_job and storage.is_file(failure)):
            storage.write_bytes(failure, said.encode(errors="replace"))
        sys.exit(2 if isinstance(error, UserError) else 1)


def parse_arguments(arguments: list[str]) -> Namespace:
    parser = ArgumentParser(description=__doc__)
    for name in ("step", "executor", "root", "project", "region", "service-account"):
        parser.add_argument(f"--{name}", required=True)
    parser.add_argument("--job", required=True, type=lambda name: name.rpartition("/")[2])
    parser.add_argument("--input", required=True, type=json.loads)
    parser.add_argument("--dataflow", action="append", default=[])
    parser.add_argument("--custom-job")
    parser.add_argument("--endpoint")
    parser.add_argument("--needs-gpu", action="store_true")
    return parser.parse_args(arguments)


def _run_step(options: Namespace) -> None:
    given, asked = options.input["inputs"], options.input["outputs"]
    parameters = given["parameterValues"]
    inputs, outputs = (
        {key: held["artifacts"][0] for key, held in side.get("artifacts", {}).items()}
        for side in (given, asked)
    )
    addresses = {key: storage.absolute(held["uri"]) for key, held in (inputs | outputs).items()}
    settings = json.loads(parameters["settings"])
    if "runner" in parameters:
        settings["beam"] = beam_flags(options, parameters["runner"], settings["beam"])
    if options.needs_gpu:
        _check_gpu()
    out = parameters.get("out", "").replace("{job}", options.job)
    if options.step == "Ingest":
        claim_early(out)

    with models_kept_in(settings["cache"]) if options.step in LOAD_MODELS else nullcontext():
        _execute(options.executor, addresses, parameters | {"settings": json.dumps(settings)})
    shown: Metadata = {}
    if options.step == "Evaluate":
        shown = show_evaluation(addresses)
    elif options.step == "Push":
        shown = deliver(addresses, out, parameters.get("push_to"))
    artifacts = {
        key: {
            "artifacts": [
                {"name": held["name"], "uri": held["uri"], "metadata": shown.get(key, {})}
            ]
        }
        for key, held in outputs.items()
    }
    storage.write_json(asked["outputFile"], {"artifacts": artifacts})


def beam_flags(options: Namespace, runner: str, own: list[str]) -> list[str]:
    """Of two values for a flag Beam takes the last, so the user's own come after ours."""
    flags = [*own, f"--runner={runner}"]
    if runner_of(flags) != DATAFLOW:
        return flags
    place = [f"--project={options.project}", f"--region={options.region}"]
    place += [f"--service_account_email={options.service_account}"] * bool(options.service_account)
    name = f"--job_name={options.job}-{options.step.lower()}"
    return [*options.dataflow, *place, name, *flags]


def _check_gpu() -> None:
    import tensorflow as tf

    if not tf.config.list_physical_devices("GPU"):
        raise UserError(
            "TensorFlow sees no GPU. Build the training image from the Dockerfile's gpu target."
        )


def _execute(executor: str, addresses: dict[str, str], parameters: dict[str, Any]) -> None:
    ensure_tfx()
    spec = resolve_name(executor.removesuffix("_Executor")).SPEC_CLASS

    def artifacts(channels: dict[str, Any]) -> dict[str, list[Any]]:
        made = {key: channel.type() for key, channel in channels.items() if key in addresses}
        for key, artifact in made.items():
            artifact.uri = addresses[key]
        return {key: [artifact] for key, artifact in made.items()}

    resolve_name(executor)().Do(artifacts(spec.INPUTS), artifacts(spec.OUTPUTS), parameters)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(name)s: %(message)s")
    # A cancelled step is sent SIGTERM. As an interrupt, it cancels the jobs that the step started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    main(sys.argv[1:])
