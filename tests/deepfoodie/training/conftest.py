import numpy as np
import pytest

from deepfoodie.config import load_config
from deepfoodie.examples import Example
from deepfoodie.preparation.targets import Target
from deepfoodie.training.data import TrainingData
from deepfoodie.training.fitting import Workbench

FOODS = {"soup": ("leek", "broth"), "cake": ("sugar", "flour"), "salad": ("lettuce", "vinegar")}


@pytest.fixture(scope="session")
def toy_bench():
    """Dishes of three classes that every modality gives away, with made-up photo vectors."""

    def make(kind="single", grouped=False, count=150, settings=()):
        chance, names = np.random.default_rng(0), list(FOODS)
        looks, dishes, vectors, sift = chance.normal(size=(3, 24)), [], {}, {}
        for number in range(count):
            own = [number % 3, *([int(chance.integers(3))] * (kind == "multi"))]
            labels = tuple(dict.fromkeys(names[index] for index in own))
            foods = (*(food for label in labels for food in FOODS[label]), "salt")
            keys = tuple(f"{number}-{place}" for place in range(len(own)))
            for key, index in zip(keys, own, strict=True):
                vectors[key] = (looks[index] + chance.normal(size=24) / 2).astype(np.float32)
                patches = 80 * (np.arange(128) % 3 == index) + chance.integers(1, 40, (4, 128))
                sift[key] = patches.astype(np.uint8).ravel()
            dish = Example(
                f"dish {number}",
                title=" and ".join(labels),
                lines=foods,
                foods=foods,
                text=f"A {' '.join(labels)}\nMix {' with '.join(foods)}.",
                photos=keys,
                labels=labels,
                group=f"place {number}" if grouped else "",
                split={0: "test", 1: "validation"}.get(number % 5, "train"),
                family=str(number),
            )
            dishes.append(dish)
        target = Target("course", kind, ["photo", "title", "ingredients", "text"], grouped, names)
        frozen = dict.fromkeys(("small-cnn", "vgg16", "resnet50", "own.onnx"), vectors)
        data = TrainingData(target, dishes, vectors=frozen | {"sift": sift, "sift-dense": sift})
        config = load_config(settings=["methods.sentences=null", *settings])
        return Workbench(data, data.split, config)

    return make
