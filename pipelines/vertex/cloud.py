"""Google's clients, and their errors in plain words."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from deepfoodie import storage
from deepfoodie.errors import UserError

POLL_SECONDS, TIMEOUT_SECONDS = 20, 120
_ENDED = ("SUCCEEDED", "FAILED", "CANCELLED", "EXPIRED")


@dataclass(frozen=True)
class Cloud:
    project: str
    region: str
    endpoint: str | None = None

    @property
    def parent(self) -> str:
        return f"projects/{self.project}/locations/{self.region}"

    @property
    def is_stand_in(self) -> bool:
        """Tokens never travel in the clear."""
        return (self.endpoint or "").startswith("http://")

    def credentials(self) -> Any:
        import google.auth
        from google.auth.credentials import AnonymousCredentials

        if self.is_stand_in:
            return AnonymousCredentials()
        return google.auth.default(["https://www.googleapis.com/auth/cloud-platform"])[0]

    def client(self, service: str) -> Any:
        """Not the SDK's PipelineJob class, which creates buckets and grants roles unasked."""
        from google.cloud import aiplatform_v1

        endpoint = self.endpoint or f"{self.region}-aiplatform.googleapis.com"
        return getattr(aiplatform_v1, f"{service}ServiceClient")(
            credentials=self.credentials(),
            transport="rest",
            client_options={"api_endpoint": endpoint},
        )

    def link(self, kind: str, resource: str) -> str:
        page = f"locations/{self.region}/{kind}/{resource.rpartition('/')[2]}"
        return f"https://console.cloud.google.com/vertex-ai/{page}?project={self.project}"

    @contextmanager
    def explained(self, action: str) -> Iterator[None]:
        from google.api_core import exceptions
        from google.auth.exceptions import GoogleAuthError
        from requests import RequestException

        try:
            yield
        except GoogleAuthError as error:
            raise UserError(f"Valid Google credentials are needed. {storage.SIGN_IN}") from error
        except (RequestException, exceptions.RetryError) as error:
            raise UserError(
                f"Google could not be reached to {action}. Check the connection and --region."
            ) from error
        except exceptions.GoogleAPICallError as error:
            # The client puts the request's method and address first.
            said = error.message.partition(": ")[2] or error.message
            advice = self.advice(error.code, said)
            raise UserError(f"Google refused to {action}: {said}\n{advice}") from error

    def advice(self, status: int | None, said: str) -> str:
        said = said.lower()
        if status == 429 or "quota limit" in said or "quota exceeded" in said:
            return (
                f"Ask for more quota in {self.region} at https://console.cloud.google.com/iam-admin"
                f"/quotas?project={self.project}, or choose another --region or --accelerator."
            )
        if "act as" in said or "actas" in said:
            return "Get roles/iam.serviceAccountUser on the service account."
        if "has not been used" in said or "is disabled" in said:
            return f"Enable that API in {self.project}, as infra/terraform does."
        return {
            401: storage.SIGN_IN,
            403: f"Check that the caller has roles/aiplatform.user in {self.project}.",
            404: "Check --project and --region.",
        }.get(status or 0, "" if (status or 0) < 500 else "Try again later.")


def state_of(job: Any) -> str:
    return job.state.name.rpartition("STATE_")[2]


def until_ended(get: Callable[..., Any], name: str) -> Iterator[Any]:
    """The job, again and again. A wait of hours must outlast a broken connection."""
    from google.api_core.exceptions import ServerError, TooManyRequests
    from google.api_core.retry import Retry, if_exception_type
    from google.auth.exceptions import TransportError
    from requests import RequestException

    passing = if_exception_type(ServerError, TooManyRequests, RequestException, TransportError)
    while True:
        yield (job := get(name=name, retry=Retry(passing, timeout=1800), timeout=TIMEOUT_SECONDS))
        if state_of(job) in _ENDED:
            return
        time.sleep(POLL_SECONDS)
