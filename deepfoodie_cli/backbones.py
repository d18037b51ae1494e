"""deepfoodie backbones"""

from deepfoodie_cli import arguments
from deepfoodie_cli.terminal import print_json_lines, print_table, say


def backbones(as_json: arguments.AsJson = False) -> None:
    """List the photo encoders that --backbones takes."""
    from deepfoodie.encoders.backbones import BACKBONES

    columns = ("name", "size", "gflops", "loader", "source")
    records = [
        {column: getattr(row, column) for column in columns}
        | {"int8_costs_map": row.route and row.route.cost}
        for row in BACKBONES.values()
    ]
    if as_json:
        print_json_lines(records)
    else:
        rows = (["" if cell is None else cell for cell in r.values()] for r in records)
        print_table((*columns, "int8 costs mAP"), rows)
        say(
            "Also keras-hub:PRESET for any keras-hub image backbone, and the path of an .onnx file."
        )
