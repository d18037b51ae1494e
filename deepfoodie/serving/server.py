"""The HTTP API and the web page. docs/serving.md lists the routes."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import anyio
import pydantic_core
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deepfoodie.errors import UserError
from deepfoodie.search.searcher import UnknownDishError
from deepfoodie.serving import messages
from deepfoodie.serving.answers import Answers
from deepfoodie.serving.predictor import Predictor

STATIC = Path(__file__).parent / "static"
POLICY = "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; frame-ancestors 'none'"
# Swagger UI starts from an inline script and sets styles inline.
DOCS_POLICY = f"{POLICY}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"


def create_app(
    model: Predictor,
    hosts: Sequence[str] = ("*",),
    vertex_health: str | None = None,
    vertex_predict: str | None = None,
) -> FastAPI:
    answers = Answers(model)
    answers.warm_up()
    # More at once would only hold more decoded photos in memory.
    turns = anyio.CapacityLimiter(min(os.cpu_count() or 1, 8))
    app = FastAPIOffline(
        title="deepfoodie",
        version=model.model_id,
        description="Send a photo as the body, with other fields in the query, or send JSON.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        responses={"4XX": {"model": messages.Refusal}},
    )
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)
    app.add_middleware(_WithHeaders, model_id=model.model_id)

    def post(path: str, answer: Callable[[dict[str, Any]], BaseModel], **docs: Any) -> None:
        async def route(request: Request) -> Response:
            body = await _body(request)
            reply = await anyio.to_thread.run_sync(
                lambda: answer(_fields(request, body)).model_dump_json(), limiter=turns
            )
            return Response(reply, media_type="application/json")

        app.post(path, name=answer.__name__, description=answer.__doc__, **docs)(route)

    async def health() -> dict[str, str]:
        return {"status": "ok", "model_id": model.model_id}

    if vertex_health:
        app.get(vertex_health, include_in_schema=False)(health)
    if vertex_predict:
        post(vertex_predict, answers.vertex, include_in_schema=False)
    dishes, query = _request(messages.Dishes), _request(messages.Similar)
    post("/predict", answers.predict, response_model=messages.Predictions, openapi_extra=dishes)
    post("/embed", answers.embed, response_model=messages.Embedded, openapi_extra=dishes)
    post("/similar", answers.similar, response_model=messages.Matches, openapi_extra=query)
    app.get("/health")(health)
    app.get("/model")(answers.describe)
    app.get("/clusters")(answers.clusters)
    app.get("/dish")(answers.dish)

    @app.get("/thumbnail", response_class=Response)
    def thumbnail(id: str) -> Response:
        """A catalogue dish's photo, as a small JPEG."""
        searcher = model.search.searcher
        if not (photo := searcher.cell(searcher.row(id), "thumbnail")):
            raise HTTPException(404, "This dish has no photo.")
        return Response(photo, media_type="image/jpeg", headers={"Cache-Control": "max-age=300"})

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    app.mount("/static", StaticFiles(directory=STATIC))

    async def refuse(_: Request, error: Exception) -> Response:
        status, reason = 404 if isinstance(error, UnknownDishError) else 400, str(error)
        if isinstance(error, HTTPException):
            status, reason = error.status_code, error.detail
        elif isinstance(error, RequestValidationError):
            reason = messages.describe_faults(error.errors())
        content = {"error": reason.encode(errors="replace").decode(), "model_id": model.model_id}
        return JSONResponse(content, status, getattr(error, "headers", None))

    for kind in (UserError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, refuse)
    return app


async def _body(request: Request) -> bytes:
    limit = messages.MAX_BODY_BYTES
    too_large = HTTPException(413, f"The request is over the limit of {limit // 10**6} MB.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "Send the photo itself as the body, as curl --data-binary does.")
    body = bytearray()
    async for piece in request.stream():
        if len(body) + len(piece) > limit:
            raise too_large
        body += piece
    return bytes(body)


def _fields(request: Request, body: bytes) -> dict[str, Any]:
    """The query's fields, joined by the body's: those of its JSON, or else the photo that it is."""
    query = request.query_params
    fields: dict[str, Any] = {name: ",".join(query.getlist(name)) for name in query}
    if not body:
        return fields
    given: Any = {"photo": body}
    if body[:64].lstrip().startswith(b"{") or "json" in request.headers.get("content-type", ""):
        try:
            given = pydantic_core.from_json(body, allow_inf_nan=False)
        except ValueError as error:
            raise UserError(f"The body is not valid JSON: {error}.") from None
        if not isinstance(given, dict):
            raise UserError("The body must be a JSON object. /docs describes the request.")
    if twice := fields.keys() & given.keys():
        raise UserError(f"{min(twice)} is in both the query and the body. Give it once.")
    return fields | given


def _request(kind: type[BaseModel]) -> dict[str, Any]:
    """OpenAPI for a body that is JSON or a photo, which FastAPI cannot derive."""
    schema = kind.model_json_schema()
    parts = schema.pop("$defs", {})

    def inline(node: Any) -> Any:
        if isinstance(node, dict):
            if "$ref" in node:
                return inline(parts[node["$ref"].rpartition("/")[2]])
            return {key: inline(value) for key, value in node.items()}
        return list(map(inline, node)) if isinstance(node, list) else node

    content = {
        "application/json": {"schema": inline(schema)},
        "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
    }
    return {"requestBody": {"content": content}}


class _WithHeaders:
    """The policy makes the browser itself refuse any outside request."""

    def __init__(self, app: ASGIApp, model_id: str) -> None:
        self.app, self.model_id = app, model_id

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_docs = scope["path"] == "/docs"
                headers["Content-Security-Policy"] = DOCS_POLICY if is_docs else POLICY
                headers["X-Content-Type-Options"] = "nosniff"
                headers["X-Model-Id"] = self.model_id
                headers.setdefault("Cache-Control", "no-cache")
            await send(message)

        await self.app(scope, receive, with_headers)
