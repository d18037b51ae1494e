"""What the jobs share. A task is one shard, so photos never pass through a shuffle."""

from collections.abc import Iterable, Sequence
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions

from beam_jobs.runners import runner_of


class _Pipeline(beam.Pipeline):
    def __exit__(self, *raised: Any) -> None:
        try:
            super().__exit__(*raised)
        except KeyboardInterrupt:
            # A job on Dataflow would outlive us, and be billed.
            if hasattr(self, "result"):
                self.result.cancel()
            raise


def new_pipeline(arguments: Sequence[str]) -> beam.Pipeline:
    flags = [*arguments, f"--runner={runner_of(arguments)}"]
    return _Pipeline(options=PipelineOptions(flags, save_main_session=False))


def spread(pipeline: beam.Pipeline, name: str, tasks: Iterable[Any]) -> Any:
    """Without the reshuffle, a runner would give every task to one worker."""
    return (
        pipeline
        | name >> beam.Create(list(tasks), reshuffle=False)
        | f"{name}/Spread" >> beam.Reshuffle()
    )
