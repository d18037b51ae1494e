import numpy as np
import pytest

from deepfoodie.clustering.options import ClusteringOptions
from deepfoodie.clustering.space import WIDTH
from deepfoodie.clustering.towers import fit_towers
from deepfoodie.examples import Example
from deepfoodie.preparation.targets import Target
from deepfoodie.training.data import TrainingData
from deepfoodie.training.readers import fit_reader

FOODS = [first + second + "a" for first in "bcdfgh" for second in "aeiou"]


def embed(has_photo, has_recipe):
    """Photos that show their three foods, of which the label tells one. The first 60 are new."""
    chance = np.random.default_rng(0)
    looks, dishes, vectors = chance.normal(size=(len(FOODS), 48)), [], {}
    for number in range(600):
        own = [number % 3, *chance.choice(range(3, len(FOODS)), 2, replace=False)]
        foods = tuple(FOODS[index] for index in own)
        vectors[str(number)] = (looks[own].sum(0) + chance.normal(size=48) / 4).astype(np.float32)
        split = "test" if number < 60 else "validation" if number < 120 else "train"
        photos = (str(number),) * (number < 60 or has_photo(number))
        lines = foods * (number < 60 or has_recipe(number))
        dishes.append(Example(str(number), "", lines, lines, "", photos, foods[:1], split=split))
    target = Target("main", "single", ["photo", "ingredients"], labels=FOODS[:3])
    data = TrainingData(target, dishes, vectors={"seen": vectors})
    train, test = (data.batch.take(rows) for rows in (data.split.train, data.split.test))
    readers = [[fit_reader(train, "photo", "seen")], [fit_reader(train, "ingredients", "tfidf")]]
    towers, _ = fit_towers(readers, data, ClusteringOptions(epochs=2), 0)
    return [tower.embed(test) for tower in towers]


@pytest.fixture(scope="module")
def embedded():
    return embed(lambda number: number % 10 > 0, lambda _: True)


@pytest.mark.parametrize("has_photo", [lambda n: n % 2 == 0, lambda n: n > 300])
def test_photos_and_recipes_of_different_dishes_meet_by_their_labels(has_photo):
    photos, recipes = embed(has_photo, lambda number: not has_photo(number))
    assert ((photos @ recipes.T).argmax(1) % 3 == np.arange(60) % 3).mean() > 0.9


def test_a_new_photo_finds_its_own_recipe_beyond_its_label(embedded):
    photos, recipes = embedded
    assert photos.shape == recipes.shape == (60, WIDTH)
    assert ((photos @ recipes.T).argmax(1) == np.arange(60)).mean() > 0.8


def test_a_new_photo_is_nearest_to_one_with_its_label(embedded):
    likeness = embedded[0] @ embedded[0].T - 2 * np.eye(60)
    assert (likeness.argmax(1) % 3 == np.arange(60) % 3).mean() > 0.95
