"""Runs the server in this process."""

import ipaddress
import os
import socket
from collections.abc import Callable

import uvicorn

from deepfoodie.errors import UserError
from deepfoodie.serving.bundle import read_bundle
from deepfoodie.serving.predictor import Predictor
from deepfoodie.serving.server import create_app


def listen(run: str, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Until a signal. The port opens only once the model can answer."""
    model = Predictor(read_bundle(run), bulk=False)
    family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    # With the protocol named, asyncio turns off Nagle's delay of 40 ms an answer.
    with socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((host, port))
        except OSError as error:
            raise UserError(
                f"Cannot listen on {name}:{port} ({error.strerror}). Give another --port or --host."
            ) from error
        address, port = listener.getsockname()[:2]
        # Otherwise any web site could reach a private server by pointing its own name at it.
        private = ipaddress.ip_address(address).is_loopback
        app = create_app(
            model,
            hosts=["localhost", "127.0.0.1", "[::1]", name] if private else ["*"],
            vertex_health=os.environ.get("AIP_HEALTH_ROUTE"),
            vertex_predict=os.environ.get("AIP_PREDICT_ROUTE"),
        )
        listener.listen()
        announce(f"http://{name}:{port}")
        uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])
