"""deepfoodie methods"""

from deepfoodie_cli import arguments
from deepfoodie_cli.terminal import print_json_lines, print_table


def methods(as_json: arguments.AsJson = False) -> None:
    """List the methods that --compare takes."""
    from deepfoodie.training.methods import METHODS

    columns = ("name", "about", "reads", "needs", "presets")
    records = [
        {column: getattr(method, column) for column in columns} for method in METHODS.values()
    ]
    if as_json:
        print_json_lines(records)
    else:
        print_table(
            columns,
            ([v if isinstance(v, str) else ", ".join(v) for v in r.values()] for r in records),
        )
