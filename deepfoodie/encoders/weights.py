"""Pretrained weights from Hugging Face, fetched once a user."""

from pathlib import Path

from deepfoodie import storage
from deepfoodie.cache import cache_folder
from deepfoodie.digests import digest
from deepfoodie.errors import UserError


def hub_folder(repository: str, *extra_files: str) -> Path:
    """The folder with a model's config and weights. Once they are here, no request is made."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cache = cache_folder("weights")
    for name in ("config.json", "model.safetensors", *extra_files):
        path = try_to_load_from_cache(repository, name, cache_dir=cache)
        try:
            if not isinstance(path, str):
                path = hf_hub_download(repository, name, cache_dir=cache)
            if not _opens(path):
                path = hf_hub_download(repository, name, cache_dir=cache, force_download=True)
        except Exception as error:
            raise unavailable(repository, error) from error
    return Path(str(path)).parent


def _opens(file: str) -> bool:
    """A file that was cut short does not: safetensors checks its header against its length."""
    from safetensors import SafetensorError, safe_open

    try:
        storage.read_json(file) if file.endswith(".json") else safe_open(file, "numpy")
    except (SafetensorError, ValueError):
        return False
    return True


def users_files_digest(name: str) -> str:
    """Of the ONNX file or the preset's folder that a backbone's name points at, if any."""
    if name.startswith("keras-hub:"):
        folder = name.removeprefix("keras-hub:")
        files = [storage.join(folder, file) for file in storage.list_files(folder)]
    elif name.lower().endswith(".onnx"):
        if not storage.is_file(name):
            raise UserError(f"There is no ONNX file {name}. Check the path.")
        # PyTorch saves the weights beside the graph.
        files = [name, *filter(storage.is_file, [f"{name}.data"])]
    else:
        return ""
    return digest(*map(storage.digest, files))


def unavailable(source: str, error: Exception) -> UserError:
    cause = str(error).strip().partition("\n")[0] or type(error).__name__
    return UserError(
        f"The weights of {source} could not be had ({cause}). Check the connection and the disk, "
        f"copy {cache_folder()} from a machine that has them, or choose others with --backbones."
    )
