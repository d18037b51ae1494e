"""A look at the photos before any training, so that broken ones show up at once."""

import math
import os
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from deepfoodie import storage
from deepfoodie.datasets.collection import KEPT, LEFT_OUT, has_content, photo_problem
from deepfoodie.datasets.dish import Dataset, Rejection
from deepfoodie.photos.decoding import PhotoError, decode, read_photo


@dataclass(frozen=True)
class Inspection:
    dataset: Dataset
    """Without the photos that proved to be broken."""
    unchecked_photos: int


def check_photos(dataset: Dataset, seconds: float = math.inf) -> Inspection:
    """Decodes photos at their smallest size until the time is up."""
    addresses = list(dict.fromkeys(photo for dish in dataset.dishes for photo in dish.photos))
    faults = _faults(addresses, time.monotonic() + seconds)
    dishes, rejected = [], list(dataset.rejected)
    for dish in dataset.dishes:
        if broken := [photo for photo in dish.photos if faults.get(photo)]:
            dish = replace(dish, photos=tuple(p for p in dish.photos if p not in broken))
        fate = KEPT if has_content(dish) else LEFT_OUT
        for photo in broken:
            problem = photo_problem(photo.rpartition("/")[2], faults[photo])
            rejected.append(Rejection(dish.id, f"{problem}; {fate}"))
        if fate == KEPT:
            dishes.append(dish)
    unchecked = sum(photo not in faults for dish in dishes for photo in dish.photos)
    return Inspection(replace(dataset, dishes=dishes, rejected=rejected), unchecked)


def _faults(addresses: list[str], deadline: float) -> dict[str, str | None]:
    """The reason why each checked photo is unusable, or None."""
    faults: dict[str, str | None] = {}

    def check(share: Iterable[str]) -> None:
        for address in share:
            if time.monotonic() >= deadline:
                return
            try:
                decode(read_photo(address), min_side=16)
                faults[address] = None
            except PhotoError as error:
                faults[address] = str(error)

    waits_on_network = any(map(storage.is_remote, addresses[:1]))
    threads = 8 if waits_on_network else min(os.cpu_count() or 1, 4)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(check, (addresses[start::threads] for start in range(threads))))
    return faults
