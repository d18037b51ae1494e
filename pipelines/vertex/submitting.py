"""Sends the pipeline to Vertex AI, once or on a schedule, and follows it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from deepfoodie import progress, storage
from deepfoodie.config import Config
from deepfoodie.datasets.dish import Dataset
from deepfoodie.datasets.options import DataOptions
from deepfoodie.datasets.reading import read_dataset
from deepfoodie.errors import UserError
from deepfoodie.vertex_options import FORMS, VertexOptions
from pipelines.vertex import checks
from pipelines.vertex.cloud import TIMEOUT_SECONDS, Cloud, state_of, until_ended
from pipelines.vertex.compiling import compile_pipeline, for_vertex
from pipelines.vertex.named_files import DATA_SETS, named_files, with_files_moved
from pipelines.vertex.step import failure_address
from pipelines.vertex.uploads import Upload, plan_upload


@dataclass(frozen=True)
class Submission:
    request: dict[str, Any]
    """A CreatePipelineJobRequest, or a CreateScheduleRequest, as JSON."""
    cloud: Cloud
    root: str
    out: str
    uploads: list[Upload]
    name: str | None = None
    """The job's or the schedule's, unless this is a dry run."""

    @property
    def link(self) -> str:
        kind = "schedules" if "schedule" in self.request else "runs"
        return self.cloud.link(f"pipelines/{kind}", str(self.name))


def submit(data: str, config: Config, cron: str | None = None, dry_run: bool = False) -> Submission:
    """A dry run makes the checks that need no cloud, and contacts nothing."""
    data, config = storage.absolute(data), for_vertex(config)
    cloud, root = _cloud_of(config.vertex), str(config.vertex.root)
    if cron is not None:
        checks.check_cron(cron)
        if not storage.is_remote(data):
            raise UserError(
                "A schedule would train on the same upload for ever. Keep the data in a bucket, "
                "and give its gs:// address."
            )
    for key, address in named_files(config):
        if not storage.is_remote(address) and not storage.exists(storage.absolute(address)):
            raise UserError(f"{key}: there is no {address}. Check the path.")
    if not dry_run:
        checks.check_cloud(config, cloud)
    dataset = _read_offline(data, config) if dry_run else checks.checked_dataset(data, config)
    uploads, remote, config = _plan_uploads(data, dataset, config)

    options = config.vertex.model_copy(update={"project": cloud.project})
    spec = compile_pipeline(remote, config.model_copy(update={"vertex": options}))
    job_id = f"{options.name}-{datetime.now(UTC):%Y%m%d-%H%M%S}-{os.urandom(2).hex()}"
    request = _request(spec, options, cloud, job_id, cron)
    out = str(options.out) if cron else str(options.out).replace("{job}", job_id)
    if dry_run:
        return Submission(request, cloud, root, out, uploads)
    for upload in uploads:
        upload.send()
    if dataset and remote != data:
        uploads[0].check_reads_alike(dataset, checks.checked_dataset(remote, config))
    return Submission(request, cloud, root, out, uploads, _send(request, cloud))


def follow(submission: Submission) -> Iterator[tuple[str, str]]:
    """Each step with each new state, until the job ends. A job that failed raises the cause."""
    cloud, states = submission.cloud, dict[str, str]()
    with cloud.explained("follow the job"):
        for job in until_ended(cloud.client("Pipeline").get_pipeline_job, str(submission.name)):
            # The task without a parent is the pipeline itself.
            tasks = [task for task in job.job_detail.task_details if task.parent_task_id]
            for task in tasks:
                if states.get(task.task_name) != state_of(task):
                    states[task.task_name] = state_of(task)
                    yield task.task_name, state_of(task).lower().replace("_", " ")
    if state_of(job) == "SUCCEEDED":
        return
    lines = [_why(task, submission) for task in tasks if state_of(task) == "FAILED"]
    lines = lines or [f"The job ended as {state_of(job).lower()}. {job.error.message}"]
    raise UserError("\n".join([*lines, f"Logs: {submission.link}"]))


def _why(task: Any, submission: Submission) -> str:
    address = failure_address(submission.root, str(submission.name), task.task_name)
    if storage.is_file(address):
        return f"{task.task_name} failed: {storage.read_bytes(address).decode()}"
    advice = submission.cloud.advice(None, task.error.message)
    return f"{task.task_name} failed: {task.error.message}\n{advice}".strip()


def _cloud_of(options: VertexOptions) -> Cloud:
    image = checks.REGISTRY_IMAGE.fullmatch(str(options.image))
    project = options.project or os.environ.get("GOOGLE_CLOUD_PROJECT")
    if not (project := project or (image["project"] if image else None)):
        raise UserError("Give --project, the id of the Google Cloud project to run in.")
    region = image["location"] if image else ""
    region = region if re.fullmatch(FORMS["region"][0], region) else "us-central1"
    return Cloud(project, options.region or region, options.endpoint)


def _read_offline(data: str, config: Config) -> Dataset | None:
    if storage.is_remote(data):
        return None
    if storage.is_remote(config.data.labels or ""):
        return read_dataset(data, config.data.model_copy(update={"labels": None}))
    return checks.checked_dataset(data, config)


def _plan_uploads(
    data: str, dataset: Dataset | None, config: Config
) -> tuple[list[Upload], str, Config]:
    """The data's own comes first. With them, the data's address and the config as they will be."""
    root, uploads = str(config.vertex.root), list[Upload]()

    def move(key: str, address: str) -> str:
        if storage.is_remote(address := storage.absolute(address)):
            return address
        # Side labels within the data must stay there, or they would be read as dishes too.
        if key == "data.labels" and uploads and uploads[0].holds(address):
            return uploads[0].moved(address)
        dishes = read_dataset(address, DataOptions()) if key == DATA_SETS else None
        uploads.append(plan_upload(address, root, dataset if key == "DATA" else dishes))
        return uploads[-1].moved(address)

    return uploads, move("DATA", data), with_files_moved(config, move)


def _request(
    spec: dict[str, Any], options: VertexOptions, cloud: Cloud, job_id: str, cron: str | None
) -> dict[str, Any]:
    parameters = spec["root"]["inputDefinitions"]["parameters"]
    job = {
        "displayName": options.name,
        "labels": {"pipeline": options.name, **options.labels},
        "serviceAccount": options.service_account or "",
        "runtimeConfig": {
            "gcsOutputDirectory": options.root,
            "parameterValues": {name: own["defaultValue"] for name, own in parameters.items()},
        },
        "pipelineSpec": spec,
    }
    request = {"parent": cloud.parent, "pipelineJob": job}
    if not cron:
        return {"pipelineJobId": job_id, **request}
    # Two runs at once could each take the other's place in `--push-to`.
    limits = {"maxConcurrentRunCount": 1, "maxConcurrentActiveRunCount": 1}
    schedule = {"displayName": options.name, "cron": cron, **limits}
    return {"parent": cloud.parent, "schedule": schedule | {"createPipelineJobRequest": request}}


def _send(request: dict[str, Any], cloud: Cloud) -> str:
    from google.cloud.aiplatform_v1 import CreatePipelineJobRequest, CreateScheduleRequest
    from google.protobuf.json_format import ParseDict

    progress.begin("Submitting")
    with cloud.explained("create the schedule" if "schedule" in request else "start the job"):
        if "schedule" in request:
            message, create = CreateScheduleRequest(), cloud.client("Schedule").create_schedule
        else:
            message, create = (
                CreatePipelineJobRequest(),
                cloud.client("Pipeline").create_pipeline_job,
            )
        ParseDict(request, type(message).pb(message))
        return create(message, timeout=TIMEOUT_SECONDS).name
