"""Options that `compile` and `submit` share."""

from typing import Annotated

import typer

Data = Annotated[str, typer.Argument(metavar="DATA", help="A table or a folder.")]
Root = Annotated[
    str | None, typer.Option(metavar="gs://…", help="The folder for artifacts and the cache.")
]
Image = Annotated[str | None, typer.Option(help="The image that infra/Dockerfile builds.")]
Accelerator = Annotated[
    str | None, typer.Option(help="For training: none, a GPU such as l4 or a100-4, or tpu-v5e-8.")
]
Out = Annotated[
    str | None, typer.Option(metavar="RUN", help="The run's folder. By default ROOT/runs/JOB.")
]
PushTo = Annotated[
    str | None, typer.Option(metavar="gs://…", help="Gets the model, if it is good enough.")
]


def vertex_settings(**vertex: str | None) -> dict[str, str | None]:
    return {f"vertex.{name}": value for name, value in vertex.items()}
