"""What the jobs share. A task is one shard, so photos never pass through a shuffle."""

from collections.abc import Iterable, Sequence
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions


def new_pipeline(arguments: Sequence[str]) -> beam.Pipeline:
    # DirectRunner would download Prism; FnApiRunner is its engine that runs in this process.
    named = any(argument.startswith("--runner") for argument in arguments)
    flags = [*arguments, *([] if named else ["--runner=FnApiRunner"])]
    flags = ["--runner=FnApiRunner" if f == "--runner=DirectRunner" else f for f in flags]
    return beam.Pipeline(options=PipelineOptions(flags, save_main_session=False))


def spread(pipeline: beam.Pipeline, name: str, tasks: Iterable[Any]) -> Any:
    """Without the reshuffle, a runner would give every task to one worker."""
    return (
        pipeline
        | name >> beam.Create(list(tasks), reshuffle=False)
        | f"{name}/Spread" >> beam.Reshuffle()
    )
