"""deepfoodie serve"""

import os
from typing import Annotated

import typer

from deepfoodie_cli.terminal import note


def serve(
    run: Annotated[
        str,
        typer.Argument(
            metavar="RUN", envvar="AIP_STORAGE_URI", help="A run's folder, or its model/."
        ),
    ],
    port: Annotated[
        int, typer.Option(envvar="AIP_HTTP_PORT", min=0, max=65535, help="0 takes a free one.")
    ] = 8000,
    host: Annotated[
        str | None,
        typer.Option(help="The address to listen on: 127.0.0.1, or on Vertex AI 0.0.0.0."),
    ] = None,
) -> None:
    """Serve the model as an HTTP API and a web page."""
    from deepfoodie.serving.listening import listen

    host = host or ("0.0.0.0" if "AIP_HTTP_PORT" in os.environ else "127.0.0.1")
    listen(run, host, port, lambda url: note(f"Serving {run} at {url} (API: {url}/docs)"))
