"""Which runner Beam's options name. Asking Beam would cost its import."""

from argparse import ArgumentParser
from collections.abc import Sequence

LOCAL, DATAFLOW = "FnApiRunner", "DataflowRunner"


def runner_of(arguments: Sequence[str]) -> str:
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--runner", default=LOCAL)
    runner = parser.parse_known_args(arguments)[0].runner
    # DirectRunner would download Prism; FnApiRunner is its engine that runs on this machine.
    known = {"direct": LOCAL, "fnapi": LOCAL, "dataflow": DATAFLOW}
    return known.get(runner.lower().removesuffix("runner"), runner)
