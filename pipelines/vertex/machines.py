"""What each step runs on."""

import re
from dataclasses import dataclass

from deepfoodie.errors import UserError
from deepfoodie.vertex_options import VertexOptions

STEP_SIZES = {
    "Ingest": (4, 16),
    "CleanIngredients": (2, 8),
    "Transform": (2, 8),
    "Augment": (2, 8),
    "SelectBackbone": (16, 32),
    "Encode": (4, 16),
    "FineTune": (16, 64),
    "Reencode": (4, 16),
    "Cluster": (8, 32),
    "Evaluate": (4, 32),
    "Push": (8, 32),
}
"""CPUs and gigabytes. Beam's steps are small, since Dataflow does their work."""


@dataclass(frozen=True)
class Accelerator:
    gpu: str | None = None
    count: int = 1
    size: tuple[int, int] = (2, 8)
    """The step's CPUs and gigabytes: those of the GPUs' machine, or enough to wait for a job."""
    machine: str | None = None
    """Set when a step cannot ask for it, and a CustomJob must."""
    topology: str | None = None

    @property
    def variant(self) -> str:
        return "gpu" if self.gpu else "tpu"


def _gpus(name: str, kind: str, sizes: dict[int, tuple[int, int]]) -> dict[str, Accelerator]:
    return {f"{name}-{count}": Accelerator(kind, count, size) for count, size in sizes.items()}


def _tpus(name: str, family: str) -> dict[str, Accelerator]:
    return {
        f"tpu-{name}-{chips}": Accelerator(None, chips, machine=f"{family}-{chips}t", topology=grid)
        for chips, grid in ((1, "1x1"), (4, "2x2"), (8, "2x4"))
    }


ACCELERATORS = {
    **_gpus("t4", "NVIDIA_TESLA_T4", {1: (8, 52), 2: (16, 60), 4: (32, 120)}),
    **_gpus("v100", "NVIDIA_TESLA_V100", {1: (8, 52), 2: (16, 60), 4: (32, 120)}),
    **_gpus("l4", "NVIDIA_L4", {1: (12, 48), 2: (24, 96), 4: (48, 192), 8: (96, 384)}),
    **_gpus("a100", "NVIDIA_TESLA_A100", {1: (12, 85), 2: (24, 170), 4: (48, 340)}),
    **_gpus("a100-80gb", "NVIDIA_A100_80GB", {1: (12, 170), 2: (24, 340)}),
    # Its machine has more than the 96 CPUs that a step may ask for.
    "h100-8": Accelerator("NVIDIA_H100_80GB", 8, machine="a3-highgpu-8g"),
    **_tpus("v5e", "ct5lp-hightpu"),
    **_tpus("v6e", "ct6e-standard"),
}


def find_accelerator(name: str) -> Accelerator | None:
    """Takes Google's own names too, such as NVIDIA_TESLA_T4."""
    key = re.sub(r"^(gpu-)?(nvidia-)?(tesla-)?", "", name.lower().replace("_", "-"))
    if key == "none":
        return None
    if found := ACCELERATORS.get(key) or ACCELERATORS.get(f"{key}-1"):
        return found
    raise UserError(f"There is no accelerator {name!r}. Choose none, {', '.join(ACCELERATORS)}.")


def training_image(options: VertexOptions) -> str:
    """The plain image has no libraries for an accelerator, and would leave it idle."""
    image, accelerator = str(options.image), find_accelerator(options.accelerator)
    if not accelerator:
        return image
    if options.training_image:
        return options.training_image
    if "@" in image:
        raise UserError(
            f"An image named by its digest has no -{accelerator.variant} tag to go with it. "
            "Name that one with --set vertex.training_image=IMAGE."
        )
    name, _, tag = image.partition(":")
    return (
        f"{name}:{(tag or 'latest').removesuffix(f'-{accelerator.variant}')}-{accelerator.variant}"
    )
