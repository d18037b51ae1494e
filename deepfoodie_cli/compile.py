"""deepfoodie compile"""

from typing import Annotated

import typer

from deepfoodie import storage
from deepfoodie.errors import UserError
from deepfoodie_cli import arguments
from deepfoodie_cli.terminal import note, say
from deepfoodie_cli.vertex_arguments import (
    Accelerator,
    Data,
    Image,
    Out,
    PushTo,
    Root,
    vertex_settings,
)


def compile(
    data: Data,
    root: Root = None,
    image: Image = None,
    accelerator: Accelerator = None,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="The YAML file to write.")
    ] = "pipeline.yaml",
    out: Out = None,
    push_to: PushTo = None,
    target: arguments.TargetName = None,
    labels: arguments.LabelsFile = None,
    preset: arguments.PresetName = None,
    backbones: arguments.Backbones = None,
    compare: arguments.Compare = None,
    pretrain_on: arguments.PretrainOn = None,
    config: arguments.ConfigFile = None,
    settings: arguments.Settings = None,
) -> None:
    """Write the pipeline as YAML for Vertex AI. Needs no cloud."""
    more = vertex_settings(
        root=root, image=image, accelerator=accelerator, out=out, push_to=push_to
    )
    chosen = arguments.run_config(
        target, labels, preset, backbones, compare, pretrain_on, config, settings, **more
    )
    if storage.absolute(output) in (storage.absolute(data), config and storage.absolute(config)):
        raise UserError(f"{output} is one of the inputs. Give -o another file.")
    from pipelines.vertex.compiling import compile_pipeline, write_pipeline

    address = storage.absolute(data) if storage.is_remote(data) else None
    write_pipeline(compile_pipeline(address, chosen), output)
    if not address:
        note(
            f"Steps cannot reach {data}, so each run must be given a gs:// address as its `data` "
            "parameter. `deepfoodie submit` uploads local data."
        )
    say(f"Wrote {output}.")
