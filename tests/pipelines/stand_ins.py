"""Google's services on loopback: gcp-storage-emulator, and a Vertex AI that records requests.

Tests import it before pytest loads it as a plugin, hence PYTEST_DONT_REWRITE.
"""

import json
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import portpicker
import pytest
from gcp_storage_emulator.server import create_server

from deepfoodie import storage

ACCOUNT = "deepfoodie@my-project.iam.gserviceaccount.com"


@pytest.fixture(scope="module")
def bucket():
    """The address of an empty bucket, for this process and for those that it starts."""
    port = portpicker.pick_unused_port()
    with (
        create_server("127.0.0.1", port, in_memory=True, default_bucket="food"),
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("STORAGE_EMULATOR_HOST", f"http://127.0.0.1:{port}")
        storage.gcs_client.cache_clear()
        yield "gs://food"
    storage.gcs_client.cache_clear()


@pytest.fixture
def folder(bucket):
    return f"{bucket}/{os.urandom(4).hex()}"


class FakeVertex(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.endpoint = f"http://127.0.0.1:{self.server_port}"
        self.created = []
        """The collection, query and body of each request that made something."""
        self.cancelled, self.images_asked, self.missing_images = [], [], []
        self.refusal = None
        self.answers = []
        """What polls get, in turn: a job, or an HTTP status."""
        self.run_custom_job = self.running = None
        """When the first is set, a CustomJob is really run, and polls follow it."""

    def post(self, path, query, body):
        if path.endswith(":cancel"):
            self.cancelled.append(path)
            return 200, {}
        if self.refusal:
            return self.refusal[0], {"error": {"code": self.refusal[0], "message": self.refusal[1]}}
        self.created.append((path.rpartition("/")[2], query, body))
        if self.run_custom_job and path.endswith("customJobs"):
            self.running = ThreadPoolExecutor(1).submit(self.run_custom_job, body)
        name = f"{path.removeprefix('/v1/')}/{query.get('pipelineJobId', ['42'])[0]}"
        return 200, {**body, "name": name}

    def get(self, path):
        if "/packages/" in path:
            self.images_asked.append(path)
            return 404 if path.endswith(tuple(self.missing_images)) else 200, {}
        if self.running:
            # A slow answer spares the client its pause between polls.
            ended = wait([self.running], timeout=100).done
            return 200, {"state": "JOB_STATE_SUCCEEDED" if ended else "JOB_STATE_RUNNING"}
        answer = self.answers.pop(0)
        if isinstance(answer, int):
            return answer, {"error": {"code": answer, "message": "No."}}
        return 200, {"name": path.removeprefix("/v1/"), **answer}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(*self.server.post(url.path, parse_qs(url.query), json.loads(body)))

    def do_GET(self):
        self.answer(*self.server.get(urlsplit(self.path).path))

    def answer(self, status, content):
        assert "Authorization" not in self.headers
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def vertex_server():
    with FakeVertex() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def vertex(vertex_server, monkeypatch):
    monkeypatch.setattr("pipelines.vertex.cloud.POLL_SECONDS", 0)
    for name in ("created", "cancelled", "images_asked", "missing_images", "answers"):
        setattr(vertex_server, name, [])
    vertex_server.refusal = None
    return vertex_server


def timeless(metrics):
    """The content of metrics.json without its timings."""
    if isinstance(metrics, dict):
        return {key: timeless(value) for key, value in metrics.items() if "second" not in key}
    return list(map(timeless, metrics)) if isinstance(metrics, list) else metrics


def filled_in(arguments, executor_input):
    """A container's arguments, with Vertex's placeholders replaced as Vertex would."""
    values = {
        "$": json.dumps(executor_input),
        "$.pipeline_job_resource_name": "projects/123/locations/us-central1/pipelineJobs/job-1",
        "$.pipeline_google_cloud_project_id": "my-project",
        "$.pipeline_google_cloud_location": "us-central1",
        "$.pipeline_service_account": ACCOUNT,
    }
    return [re.sub(r"\{\{(\$.*?)\}\}", lambda found: values[found[1]], word) for word in arguments]
