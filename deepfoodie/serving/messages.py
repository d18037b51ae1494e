"""The server's requests and answers, with their limits."""

import base64
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from deepfoodie.datasets.cells import tidied
from deepfoodie.datasets.collection import MAX_LINE_CHARACTERS
from deepfoodie.datasets.dish import Dish
from deepfoodie.errors import UserError
from deepfoodie.search.queries import MAX_TEXT, Query
from deepfoodie.search.searcher import Match
from deepfoodie.serving.predictor import Prediction

MAX_BODY_BYTES = 25_000_000
MAX_INSTANCES, MAX_PHOTOS, MAX_LINES, MAX_K = 64, 64, 200, 500
MAX_CHARACTERS = 200_000
"""Of all the words in one request, which the cleaner reads line by line."""
Message = TypeVar("Message", bound=BaseModel)


def _photo_bytes(value: object) -> bytes:
    if isinstance(value, bytes):
        return value
    text = value.get("b64") if isinstance(value, dict) else value
    try:
        letters = "".join(text.rpartition("base64,")[2].split())  # type: ignore[union-attr]
        return base64.b64decode(letters, validate=True)
    except (ValueError, AttributeError):
        raise ValueError("give the photo's bytes in base64, not a path or an address") from None


def _lines(value: object) -> object:
    return value.splitlines() if isinstance(value, str) else value


Photo = Annotated[
    bytes,
    BeforeValidator(_photo_bytes),
    Field(description='Base64, a data URL, or {"b64": ...}.'),
]
Lines = Annotated[
    list[Annotated[str, Field(max_length=MAX_LINE_CHARACTERS)]],
    Field(max_length=MAX_LINES),
    BeforeValidator(_lines),
]


class Strict(BaseModel):
    """A misspelt `without` must not pass for no filter."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Instance(Strict):
    """A dish. Any one part is enough."""

    id: str = ""
    title: str = ""
    ingredients: Lines = []
    text: str = ""
    photo: Photo | None = None
    photos: list[Photo] = Field([], max_length=MAX_PHOTOS)
    group: str | None = None


class Parameters(Strict):
    use: str | list[str] | None = Field(None, description="Of photo, title, ingredients, text.")


class Dishes(Strict):
    model_config = ConfigDict(json_schema_extra={"example": {"instances": [{"title": "Pad thai"}]}})
    instances: list[Instance] = Field(min_length=1, max_length=MAX_INSTANCES)
    parameters: Parameters = Parameters()

    def dishes(self) -> tuple[list[Dish], dict[str, bytes]]:
        """With the photos by the names that the dishes give them. No name is a path."""
        dishes = []
        photos: dict[str, bytes] = {}
        for number, one in enumerate(self.instances):
            own = [one.photo] * (one.photo is not None) + one.photos
            names = {f"{number}.{place}": photo or b"" for place, photo in enumerate(own)}
            photos |= names
            lines = tuple(filter(None, map(tidied, one.ingredients)))
            words = tidied(one.title), lines, one.text.strip()
            dishes.append(Dish(one.id or str(number), *words, tuple(names), group=one.group))
        if len(photos) > MAX_PHOTOS:
            raise UserError(f"A request may hold {MAX_PHOTOS} photos. Send fewer at a time.")
        _check_words([text for d in dishes for text in (d.title, d.text, *d.ingredients)])
        return dishes, photos


class Similar(Strict):
    """The parts that are given count equally. `with` and `without` take foods or allergens."""

    model_config = ConfigDict(json_schema_extra={"example": {"text": "soup", "without": ["egg"]}})
    photo: Photo | None = None
    id: str | None = None
    ingredients: Lines = []
    text: str = Field("", max_length=MAX_TEXT)
    cluster: int | None = None
    with_: Lines = Field([], alias="with")
    without: Lines = []
    k: int = Field(10, ge=1, le=MAX_K)

    def query(self) -> Query:
        _check_words([*self.ingredients, *self.with_, *self.without], MAX_LINE_CHARACTERS)
        return Query(**dict(self))


class VertexParameters(Parameters):
    task: Literal["predict", "embed", "similar"] = "predict"


class VertexRequest(Strict):
    instances: list[dict[str, Any]] = Field(min_length=1, max_length=MAX_INSTANCES)
    parameters: VertexParameters | None = None


class VertexAnswer(BaseModel):
    predictions: list[dict[str, Any]]


class Answer(BaseModel):
    model_config = ConfigDict(protected_namespaces=())
    model_id: str


class Predictions(Answer):
    predictions: list[Prediction]


class Embedding(BaseModel):
    id: str
    vector: list[float]


class Embedded(Answer):
    embeddings: list[Embedding]
    skipped: dict[str, str]


class Matches(Answer):
    results: list[Match]
    without: list[str]


class Refusal(Answer):
    error: str


def validated(kind: type[Message], content: object) -> Message:
    try:
        return kind.model_validate(content)
    except ValidationError as error:
        raise UserError(describe_faults(error.errors())) from None


def describe_faults(faults: Sequence[Any]) -> str:
    causes = (
        f"{'.'.join(map(str, one['loc']))[:100]}: {one['msg'].removeprefix('Value error, ')}"
        for one in faults[:3]
    )
    return f"{'; '.join(causes)}. /docs describes the request."


def _check_words(texts: list[str], limit: int = MAX_CHARACTERS) -> None:
    if sum(map(len, texts)) > limit:
        raise UserError(f"The request's words are over the limit of {limit:,} characters.")
