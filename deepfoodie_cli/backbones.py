"""deepfoodie backbones"""

from deepfoodie_cli import arguments
from deepfoodie_cli.terminal import print_json_lines, print_table, say


def backbones(as_json: arguments.AsJson = False) -> None:
    """List the photo encoders that --backbones takes."""
    from deepfoodie.encoders.backbones import BACKBONES

    columns = ("name", "size", "gflops", "loader", "source")
    records = [{column: getattr(row, column) for column in columns} for row in BACKBONES.values()]
    if as_json:
        print_json_lines(records)
    else:
        print_table(columns, (list(record.values()) for record in records))
        say(
            "Also keras-hub:PRESET for any keras-hub image backbone, and the path of an .onnx file."
        )
