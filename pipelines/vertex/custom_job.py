"""Hands a step to a CustomJob, for machines that a pipeline step cannot ask for."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from deepfoodie.errors import UserError
from pipelines.vertex.cloud import TIMEOUT_SECONDS, Cloud, state_of, until_ended

RESOURCE_EXHAUSTED = 8


def run_custom_job(
    template: str, name: str, arguments: Sequence[str], service_account: str, cloud: Cloud
) -> None:
    """`template` is the job as JSON. The job writes the step's outputs itself."""
    from google.api_core.exceptions import GoogleAPICallError
    from google.cloud.aiplatform_v1 import CustomJob

    job = CustomJob.from_json(template)
    job.display_name, job.job_spec.service_account = name[-128:], service_account
    job.job_spec.worker_pool_specs[0].container_spec.args = arguments
    with cloud.explained("run the training job"):
        client = cloud.client("Job")
        job = client.create_custom_job(parent=cloud.parent, custom_job=job, timeout=TIMEOUT_SECONDS)
        link = cloud.link("training", job.name)
        logging.info("Training in %s", link)
        try:
            *_, job = until_ended(client.get_custom_job, job.name)
        except BaseException:
            # Nobody would collect its result, and it would be billed until it ends.
            with suppress(GoogleAPICallError):
                client.cancel_custom_job(name=job.name, timeout=TIMEOUT_SECONDS)
            raise
    if state_of(job) != "SUCCEEDED":
        advice = cloud.advice(429 * (job.error.code == RESOURCE_EXHAUSTED), job.error.message)
        ended = f"The training job ended as {state_of(job).lower()}: {job.error.message}"
        raise UserError("\n".join(filter(None, [ended, advice, link])))
