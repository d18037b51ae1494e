"""Speed and memory of serving: python benchmarks/serving.py RUN PHOTO [--only cold,latency,...]

Run it on a quiet machine. The search part pads the run's catalogue to 100,000 dishes.
With --tags, a CSV of dish ids and JSON lists of tags, it also scores free-text search.
"""

import argparse
import csv
import http.client
import itertools
import json
import re
import resource
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import numpy as np
import psutil
import pyarrow as pa

import deepfoodie
from deepfoodie.datasets.dish import Dish
from deepfoodie.photos.resizing import downsize
from deepfoodie.search import catalogue
from deepfoodie.search.searcher import Searcher
from deepfoodie.training.pooling import unit

COMMAND = [sys.executable, "-m", "deepfoodie_cli"]
DISHES, CLIENTS = 100_000, 16
FILTERS = [
    ("", "peanut"),
    ("", "dairy,gluten,egg"),
    ("chicken", "tree nut"),
    ("tomato,basil", "dairy"),
]


def cold(options):
    def cpu():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    times = []
    for _ in range(5):
        start = time.perf_counter(), cpu()
        command = [*COMMAND, "predict", options.run, options.photo, "--json"]
        subprocess.run(command, check=True, capture_output=True)
        times.append((time.perf_counter() - start[0], cpu() - start[1]))
    wall, used = np.median(times, axis=0)
    print(f"Cold predict of one photo, median of 5: {wall:.2f} s ({used:.2f} s of CPU)")


@contextmanager
def serving(run):
    command = [*COMMAND, "serve", run, "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r"127.0.0.1:(\d+)", server.stderr.readline())[1])
            yield lambda: http.client.HTTPConnection("127.0.0.1", port), psutil.Process(server.pid)
        finally:
            server.terminate()


def post(connection, route, body=b""):
    connection.request("POST", route, body)
    response = connection.getresponse()
    return response.status, response.read()


def latency(options):
    model, photo = deepfoodie.load(options.run), Path(options.photo).read_bytes()
    backbone = model.bundle.encoders[model.bundle.space.encoders[0][1]]
    small = downsize(photo, model.bundle.photo_size)[0]
    with serving(options.run) as (connect, _):
        connection = connect()
        ways = {
            "served": lambda: post(connection, "/predict", photo),
            "in Python": lambda: model.predict(Dish("", photos=("",)), read=lambda _: photo),
            "backbone alone": lambda: backbone.encode_one(small),
        }
        assert ways["served"]()[0] == 200
        # In turns, so that a busy moment falls on all alike.
        times = [[timed(way)[0] for way in ways.values()] for _ in range(options.repeats + 1)]
    medians = dict(zip(ways, np.median(times[1:], axis=0), strict=True))
    for name, median in medians.items():
        print(f"Latency {name}: {median:.1f} ms; served is {medians['served'] / median:.2f}×")


def timed(work, *arguments, clock=time.perf_counter):
    start = clock()
    result = work(*arguments)
    return 1000 * (clock() - start), result


def search(options):
    model, chance = deepfoodie.load(options.run), np.random.default_rng(0)
    real = catalogue.read_catalogue(model.bundle.folder / catalogue.FILE).dishes
    vectors = model.search.searcher.neighbours.vectors

    def blends(rows):
        """Near a real dish, and as crowded as a larger catalogue of the same cooking."""
        others = chance.integers(len(real), size=(2, len(rows)))
        return unit(vectors[rows] + 0.5 * vectors[others[0]] + 0.3 * vectors[others[1]])

    rows = np.arange(DISHES) % len(real)
    made = {
        "id": pa.array(map(str, range(DISHES))),
        "vector": pa.FixedSizeListArray.from_arrays(blends(rows).ravel(), vectors.shape[1]),
        "thumbnail": pa.nulls(DISHES, pa.binary()),
    }
    dishes = real.drop_columns([*made, "photos"]).take(rows)
    for name, column in made.items():
        dishes = dishes.append_column(name, column)
    loading, searcher = timed(Searcher, dishes, model.preparer.cleaner)
    print(f"Loading {DISHES:,} dishes: {loading / 1000:.2f} s")

    def find(vector, with_, without):
        return searcher.search(vector, searcher.filters.select(with_, without), 10)

    for with_, without in FILTERS:
        allowed = np.flatnonzero(searcher.filters.select(with_, without).preferred)
        if not len(allowed):
            continue
        queries = blends(chance.integers(len(real), size=100))
        exact = allowed[np.argsort(-queries @ searcher.neighbours.vectors[allowed].T)[:, :10]]
        start = time.process_time()
        times, found = zip(*(timed(find, query, with_, without) for query in queries), strict=True)
        cpu = 1000 * (time.process_time() - start) / len(queries)
        recall = np.mean(
            [
                np.isin(best, [int(m.id) for m in own])
                for best, own in zip(exact, found, strict=True)
            ]
        )
        print(
            f"Search with [{with_}] without [{without}], {len(allowed):,} allowed: median "
            f"{np.median(times):.1f} ms, 95th percentile {np.percentile(times, 95):.1f} ms, "
            f"{cpu:.1f} ms of CPU, recall@10 {recall:.3f}"
        )


def load(options):
    photo = Path(options.photo).read_bytes()
    with serving(options.run) as (connect, server):
        dish = json.loads(post(connect(), "/similar", photo)[1])["results"][0]["id"]
        calls = [("/predict", photo), ("/embed", photo), ("/similar?without=peanut", photo)]
        calls += [(f"/similar?id={quote(dish)}", b""), ("/similar?text=green+and+spicy", b"")]
        end = time.monotonic() + options.seconds

        def client(number):
            connection, statuses = connect(), Counter()
            for call in itertools.islice(itertools.cycle(calls), number, None):
                if time.monotonic() > end:
                    break
                statuses[post(connection, *call)[0]] += 1
            return statuses

        with ThreadPoolExecutor(CLIENTS) as pool:
            running, memory = pool.map(client, range(CLIENTS)), []
            for _ in range(6):
                time.sleep(options.seconds / 6)
                memory.append(f"{server.memory_info().rss / 1e6:.0f}")
            statuses = sum(running, Counter())
    print(
        f"{CLIENTS} clients for {options.seconds} s: {statuses.total():,} requests, "
        f"{statuses.total() - statuses[200]} errors; MB at each sixth: {', '.join(memory)}"
    )


def text(options):
    """Each tag is a query, and the dishes that carry it are the right answers."""
    if not options.tags:
        return
    model = deepfoodie.load(options.run)
    searcher = model.search.searcher
    with Path(options.tags).open(newline="") as file:
        tags = {name: set(json.loads(own)) for name, own in list(csv.reader(file))[1:]}
    tagged = np.array([bool(tags.get(name)) for name in searcher.ids])
    selection = searcher.filters.select((), ()).within(tagged)
    counts = Counter(tag for name in searcher.ids for tag in tags.get(name, ()))
    scores = {"food": [], "other": []}
    for tag, count in counts.items():
        if 20 <= count <= 800 and "Free" not in tag:
            found = [m for m in model.similar(text=tag, k=100) if tags.get(m.id)][:10]
            title = model.embed(Dish("", title=tag)).vectors[0]
            both = (found, searcher.search(title, selection, 10))
            right = [sum(tag in tags[m.id] for m in matches) / 10 for matches in both]
            scores["food" if searcher.filters.find(tag) else "other"].append(
                [*right, count / tagged.sum()]
            )
    for kind, rows in scores.items():
        ours, alone, chance = np.mean(rows, axis=0)
        print(
            f"Precision@10 of {len(rows)} {kind} tags as text: {ours:.2f}; "
            f"title tower alone {alone:.2f}, chance {chance:.2f}"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cold, latency, search, load, text)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("photo")
    parser.add_argument("--only", default=",".join(parts))
    parser.add_argument("--tags")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--repeats", type=int, default=50)
    options = parser.parse_args()
    for name in options.only.split(","):
        parts[name](options)
