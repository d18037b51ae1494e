"""What can be known to fail before a job is paid for."""

import re
from urllib.parse import quote

from deepfoodie import progress, storage
from deepfoodie.config import Config
from deepfoodie.datasets.dish import Dataset
from deepfoodie.datasets.reading import read_dataset
from deepfoodie.errors import UserError
from deepfoodie.preparation.targets import choose_target
from deepfoodie.serving.promotion import find_incumbent
from deepfoodie.training.planning import check_plan
from pipelines.run_folder import MARKER
from pipelines.vertex.cloud import TIMEOUT_SECONDS, Cloud
from pipelines.vertex.machines import training_image
from pipelines.vertex.named_files import named_files

REGISTRY_IMAGE = re.compile(
    r"(?P<location>[-a-z0-9]+)-docker\.pkg\.dev/(?P<project>[^/.]+)/(?P<repository>[^/]+)/"
    r"(?P<package>[^:@]+)(:(?P<tag>[^@]+))?(@(?P<digest>.+))?"
)
_CRON_RANGES = ((0, 59), (0, 23), (1, 31), (1, 12), (0, 7))


def checked_dataset(data: str, config: Config) -> Dataset:
    progress.begin("Reading the data")
    dataset = read_dataset(data, config.data, config.target.name)
    check_plan(choose_target(dataset, config.target, bool(config.data.labels)), config)
    return dataset


def check_cron(cron: str) -> None:
    fields = re.sub(r"^(CRON_)?TZ=\S+ ", "", cron).split()
    if len(fields) != len(_CRON_RANGES) or not all(
        re.fullmatch(r"[-\w*?,/]+", field)
        and all(low <= int(number) <= high for number in re.findall(r"(?<![/\d])\d+", field))
        for field, (low, high) in zip(fields, _CRON_RANGES, strict=True)
    ):
        raise UserError(
            f"--cron {cron!r} is not minute, hour, day, month and weekday. "
            "For Mondays at three, give '0 3 * * 1' or 'TZ=Europe/Paris 0 3 * * 1'."
        )


def check_cloud(config: Config, cloud: Cloud) -> None:
    options, out = config.vertex, str(config.vertex.out)
    progress.begin("Checking the bucket and the image")
    for address in filter(None, (options.root, out, options.push_to, config.cache)):
        try:
            storage.is_folder(address)
        except FileNotFoundError:
            raise UserError(
                f"The bucket of {address} does not exist. Check its name, or create it."
            ) from None
        except PermissionError:
            raise UserError(
                f"You may not list {address}. Get roles/storage.objectUser on its bucket."
            ) from None
    if storage.exists(out) and not storage.is_file(storage.join(out, MARKER)):
        raise UserError(f"{out} holds files that are not a run's. Give --out a new folder.")
    if options.push_to:
        find_incumbent(options.push_to)
    for key, address in named_files(config):
        if storage.is_remote(address) and not storage.exists(address):
            raise UserError(f"{key}: there is no {address}. Check the address.")
    for image in dict.fromkeys([str(options.image), training_image(options)]):
        _check_image(image, cloud)


def _check_image(image: str, cloud: Cloud) -> None:
    from google.auth.transport.requests import AuthorizedSession

    if not (parts := REGISTRY_IMAGE.fullmatch(image)):
        progress.tell(f"{image} is not in Artifact Registry, so it was not checked.")
        return
    host = cloud.endpoint if cloud.is_stand_in else "https://artifactregistry.googleapis.com"
    place = "projects/{project}/locations/{location}/repositories/{repository}".format_map(parts)
    version = (
        f"versions/{parts['digest']}" if parts["digest"] else f"tags/{parts['tag'] or 'latest'}"
    )
    url = f"{host}/v1/{place}/packages/{quote(parts['package'], safe='')}/{version}"
    with cloud.explained("look for the image"), AuthorizedSession(cloud.credentials()) as session:
        answer = session.get(url, timeout=TIMEOUT_SECONDS)
    if answer.status_code == 404:
        raise UserError(f"There is no image {image}. Build it with infra/cloudbuild.yaml.")
    if not answer.ok:
        # The job pulls it as another account, which may well be allowed to.
        progress.tell(f"{image} could not be checked ({answer.status_code} {answer.reason}).")
