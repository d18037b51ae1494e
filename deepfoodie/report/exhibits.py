"""Which dishes the report shows. However large the data, they are a bounded few."""

import base64
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import nsmallest

import numpy as np
from PIL import Image, ImageOps
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from deepfoodie.clustering.outcome import Placement
from deepfoodie.digests import fraction
from deepfoodie.evaluation.scores import winner_of
from deepfoodie.examples import Example
from deepfoodie.preparation import tfrecords
from deepfoodie.training.calibration import chosen
from deepfoodie.training.data import TrainingData, first_of_each_family
from deepfoodie.training.outcome import Round

CARDS, PHOTOS_A_CARD, GUESSES = 12, 4, 3
DISHES_A_CLUSTER, CLUSTER_DISHES = 8, 400
MAP_DISHES, FEWEST_TO_MAP = 1200, 8
THUMBNAIL = 168


@dataclass(frozen=True)
class Card:
    """A test example, with what the winner said of it."""

    example: Example
    said: list[tuple[str, float]]
    """The chosen labels; with one label a dish, the likeliest few."""
    missed: list[str]
    """True labels of the vocabulary that it did not choose."""

    @property
    def photos(self) -> tuple[str, ...]:
        photos = self.example.photos
        return photos[: PHOTOS_A_CARD if len(photos) >= PHOTOS_A_CARD else 1]


def cards(ids: Iterable[str], scored: Round, data: TrainingData) -> list[Card]:
    best, labels = winner_of(scored), data.target.labels
    places = {data.examples[row].id: place for place, row in enumerate(scored.rows)}
    made = []
    for place in [places[name] for name in ids][:CARDS]:
        row, own = scored.rows[place], scored.probabilities[best][place]
        picked = chosen(own[None], scored.methods[best]["threshold"])[0]
        count = GUESSES if data.target.kind == "single" else picked.sum()
        said = [(labels[n], float(own[n])) for n in np.argsort(-own, kind="stable")[:count]]
        missed = [labels[n] for n in np.flatnonzero(data.truth[row] & ~picked).tolist()]
        made.append(Card(data.examples[row], said, missed))
    return made


def sampled_ids(scored: Round, data: TrainingData) -> list[str]:
    """Chosen by a hash, so that they are neither the best nor the worst."""
    return nsmallest(CARDS, (data.examples[row].id for row in scored.rows), key=fraction)


def typical_dishes(placement: Placement, dishes: Sequence[Example]) -> list[list[Example]]:
    """For each cluster, the dishes nearest its centre, those with a photo first."""
    centres = placement.space.centres
    count = min(DISHES_A_CLUSTER, max(CLUSTER_DISHES // len(centres), 1))
    bare, found = np.array([not dish.photos for dish in dishes]), []
    for cluster, centre in enumerate(centres):
        rows = np.flatnonzero(placement.clusters == cluster)
        nearest = rows[np.lexsort((-placement.vectors[rows] @ centre, bare[rows]))][: 20 * count]
        found.append([dishes[row] for row in first_of_each_family(dishes, nearest)[:count]])
    return found


def map_places(placement: Placement, seed: int) -> tuple[np.ndarray, np.ndarray] | None:
    """A sample's t-SNE coordinates, and its clusters."""
    rows = np.flatnonzero(placement.vectors.any(1))
    rows = np.random.default_rng(seed).permutation(rows)[:MAP_DISHES]
    vectors = placement.vectors[rows]
    if len(np.unique(vectors, axis=0)) < FEWEST_TO_MAP:
        return None
    perplexity = min(30, (len(rows) - 1) / 3)
    # At this size, more threads spend their time waiting for each other.
    with threadpool_limits(1):
        reduced = PCA(min(50, *vectors.shape), random_state=seed).fit_transform(vectors)
        tsne = TSNE(perplexity=perplexity, max_iter=450, angle=0.8, random_state=seed)
        return tsne.fit_transform(reduced), placement.clusters[rows]


def thumbnails(keys: set[str], data: TrainingData) -> dict[str, str]:
    """Data URIs of square JPEGs, by the photo's key."""
    files = [
        file
        for file, held in data.files.items()
        if any(not keys.isdisjoint(example.photos) for example in held)
    ]
    return {key: _thumbnail(photo) for key, photo in tfrecords.read_photos(files, keys)}


def _thumbnail(photo: bytes) -> str:
    image, file = Image.open(io.BytesIO(photo)), io.BytesIO()
    side = min(THUMBNAIL, *image.size)
    ImageOps.fit(image, (side, side)).save(file, "JPEG", quality=72, optimize=True)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
