"""Settings of `compile` and `submit`."""

import re

from pydantic import Field, ValidationInfo, field_validator

from deepfoodie.options import Options

_FOLDER = (r"gs://[a-z0-9][-a-z0-9_.]*(/[^/\s]+)*/?", "gs://my-bucket/deepfoodie")
_IMAGE = (
    r"[a-z0-9][-a-z0-9._/]*(:\w[-\w.]{0,127})?(@sha256:[0-9a-f]{64})?",
    "us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1",
)
FORMS = {
    "root": _FOLDER,
    "out": _FOLDER,
    "push_to": _FOLDER,
    "image": _IMAGE,
    "training_image": _IMAGE,
    "name": (r"[a-z][-a-z0-9]{0,62}", "dish-tagger: lower-case letters, digits and dashes"),
    "project": (r"([-a-z0-9.]+:)?[a-z][-a-z0-9]{4,28}[a-z0-9]", "my-project: its id, not number"),
    "region": (r"[a-z]+-[a-z]+\d+", "us-central1"),
    "service_account": (
        r"[-\w.]+@[-\w.]+\.gserviceaccount\.com",
        "deepfoodie@my-project.iam.gserviceaccount.com",
    ),
}


class VertexOptions(Options):
    root: str | None = None
    """The gs:// folder for the steps' artifacts, uploads and the cache. The same as `--root`."""
    image: str | None = None
    """The image of the steps and of Dataflow's workers. The same as `--image`."""
    accelerator: str = "none"
    """For FineTune, such as `l4`, `a100-4` or `tpu-v5e-8`. The same as `--accelerator`."""
    training_image: str | None = None
    """FineTune's image on an accelerator. By default `image`, with -gpu or -tpu after its tag."""
    out: str | None = None
    """The run's folder, where `{job}` is the job's id. By default ROOT/runs/{job}."""
    push_to: str | None = None
    """A gs:// folder that gets the model if it is good enough. The same as `--push-to`."""
    name: str = "deepfoodie"
    """The pipeline's name, with which each job's id starts."""
    project: str | None = None
    """The project's id. By default GOOGLE_CLOUD_PROJECT, or else the image's project."""
    region: str | None = None
    """By default the image's region, or else us-central1."""
    service_account: str | None = None
    """The account that the steps, Dataflow's workers and the training job run as."""
    labels: dict[str, str] = Field({}, max_length=60)
    """Billing labels for the job and for all that it starts."""
    step_size: float = Field(1, ge=0.5, le=6)
    """Multiplies each step's CPUs and memory."""
    max_workers: int = Field(16, ge=1, le=1000)
    """The most Dataflow workers."""
    endpoint: str | None = None
    """Vertex AI's address, in place of the region's. One on http:// is sent no credentials."""

    @field_validator(*FORMS)
    @classmethod
    def _well_formed(cls, value: str | None, field: ValidationInfo) -> str | None:
        pattern, example = FORMS[str(field.field_name)]
        if value is not None and not re.fullmatch(pattern, value, re.ASCII):
            raise ValueError(f"{value!r} must look like {example}.")
        return value and value.rstrip("/")

    @field_validator("labels")
    @classmethod
    def _allowed(cls, labels: dict[str, str]) -> dict[str, str]:
        for key, value in labels.items():
            if not re.fullmatch(r"[a-z][-a-z0-9_]{0,62}=[-a-z0-9_]{0,63}", f"{key}={value}"):
                raise ValueError(
                    f"{key}={value} is no label. Use at most 63 lower-case letters, digits, - and _"
                    " on each side, starting with a letter."
                )
        return labels
