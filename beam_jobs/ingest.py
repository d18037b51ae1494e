"""Stores each photo once, downsized; finds copies; and splits the dishes."""

import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from posixpath import basename
from typing import Any

import apache_beam as beam
import numpy as np

from beam_jobs.sharding import new_pipeline, spread
from deepfoodie import progress, storage
from deepfoodie.config import Config
from deepfoodie.datasets.collection import KEPT, LEFT_OUT, photo_problem
from deepfoodie.datasets.reading import read_dataset
from deepfoodie.digests import digest
from deepfoodie.photos.copies import BANDS, near_pairs, signature
from deepfoodie.photos.decoding import PhotoError, read_photo
from deepfoodie.photos.resizing import downsize
from deepfoodie.preparation import shards
from deepfoodie.preparation.splits import Family, Member, Splitter, families
from deepfoodie.preparation.targets import choose_target
from deepfoodie.spreadsheet import write_csv
from deepfoodie.threads import on_all_cores

Signatures = tuple[list[Member], np.ndarray]
PARTS_A_BAND = 4


def ingest(data: str, output: str, config: Config) -> None:
    dataset = read_dataset(data, config.data, config.target.name)
    target = choose_target(dataset, config.target, side_labels=bool(config.data.labels))
    splitter = Splitter.of(dataset.dishes, target, config.ingest, config.seed)
    staging = storage.join(output, "staging")
    photos = count = 0
    for count, shard in enumerate(shards.into_shards(dataset.dishes, target), start=1):
        shards.write_shard(storage.join(staging, "read"), count - 1, shard)
        photos += sum(len(dish.photos) for dish in shard)
    rejected = [[rejection.id, rejection.reason] for rejection in dataset.rejected]
    summary: dict[str, Any] = {"layout": dataset.layout, "columns": dataset.columns}
    del dataset

    progress.begin("Reading photos", photos)
    with new_pipeline(config.beam) as pipeline:
        stored = spread(pipeline, "Shards", range(count)) | beam.Map(
            _store_photos, output, config.ingest.photo_size
        )
        copies = (
            stored
            | beam.FlatMapTuple(_by_band)
            | beam.GroupByKey()
            | beam.FlatMapTuple(_copies)
            | beam.Distinct()
            | beam.combiners.ToList()
            | beam.FlatMap(lambda pairs: families(pairs).items())
        )
        _ = stored | beam.Keys() | beam.Map(_split, output, splitter, beam.pvalue.AsDict(copies))

    counts: Counter[str] = Counter()
    for number in range(count):
        rejected += storage.read_json(shards.shard_address(staging, number, "rejected.json"))
        counts.update(storage.read_json(shards.shard_address(staging, number, "counts.json")))
    storage.delete(staging)
    write_csv(storage.join(output, "rejected.csv"), ("id", "reason"), rejected)
    shards.write_target(output, target)
    summary |= {"counts": counts, "rejected": len(rejected), "first_rejected": rejected[:50]}
    shards.write_summary(output, summary | {"given_splits": sorted(splitter.given)})


def _store_photos(number: int, output: str, side: int) -> tuple[int, Signatures]:
    def load(address: str) -> tuple[bytes, np.ndarray] | PhotoError:
        progress.advance()
        try:
            photo, image = downsize(read_photo(address), side)
        except PhotoError as error:
            return error
        return photo, signature(image)

    staging = storage.join(output, "staging")
    dishes = shards.read_shard(storage.join(staging, "read"), number)
    addresses = list(dict.fromkeys(address for dish in dishes for address in dish.photos))
    loaded = dict(zip(addresses, on_all_cores(load, addresses), strict=True))
    members: list[Member] = []
    kept, rejected, photos, signatures = [], [], {}, []
    for dish in dishes:
        results, dish.photos = [(address, loaded[address]) for address in dish.photos], []
        problems = []
        for address, result in results:
            if isinstance(result, PhotoError):
                problems.append(photo_problem(basename(address), result))
                continue
            dish.photos.append(key := digest(result[0]))
            photos[key] = result[0]
            # A chain's branches share photos, which would tie all groups into one split.
            if not dish.group:
                members.append((dish.family, dish.split or ""))
                signatures.append(result[1])
        if is_usable := bool(dish.photos or dish.title or dish.lines or dish.text):
            kept.append(dish)
        elif not problems:
            problems = ["it has nothing that this run reads"]
        rejected += [[dish.id, f"{why}; {KEPT if is_usable else LEFT_OUT}"] for why in problems]
    if photos:
        address = shards.shard_address(output, number, "photos.zip")
        with storage.writing(address) as file, zipfile.ZipFile(file, "w") as archive:
            for key, photo in photos.items():
                archive.writestr(zipfile.ZipInfo(key), photo)
    shards.write_shard(storage.join(staging, "stored"), number, kept)
    storage.write_json(shards.shard_address(staging, number, "rejected.json"), rejected)
    return number, (members, np.array(signatures, np.uint16).reshape(-1, BANDS))


def _by_band(_: int, found: Signatures) -> Iterator[tuple[tuple[int, int], Signatures]]:
    members, signatures = found
    for band in range(BANDS):
        parts = signatures[:, band] % PARTS_A_BAND
        for part in np.unique(parts).tolist():
            rows = np.flatnonzero(parts == part)
            yield (band, part), ([members[row] for row in rows], signatures[rows])


def _copies(key: tuple[int, int], found: Iterable[Signatures]) -> Iterator[tuple[Member, Member]]:
    pieces = sorted(found, key=lambda piece: piece[0][0])
    members = [member for some, _ in pieces for member in some]
    for first, second in near_pairs(np.concatenate([rows for _, rows in pieces]), band=key[0]):
        if members[first] != members[second]:
            yield min(members[first], members[second]), max(members[first], members[second])


def _split(number: int, output: str, splitter: Splitter, copies: dict[str, Family]) -> None:
    staging = storage.join(output, "staging")
    dishes = shards.read_shard(storage.join(staging, "stored"), number)
    counts: Counter[Any] = Counter()
    for dish in dishes:
        family = copies.get(dish.family)
        dish.split = splitter.split(dish.family, dish.split, family)
        dish.family = family.key if family else dish.family
        counts.update({"dishes": 1, dish.split: 1, "photos": len(dish.photos)})
    shards.write_shard(output, number, dishes)
    storage.write_json(shards.shard_address(staging, number, "counts.json"), counts)
