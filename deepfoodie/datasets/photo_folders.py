"""Dishes from folders of photos: loose, by class, Food-101's, or beside a folder of texts."""

import posixpath
import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from deepfoodie.datasets.cells import split_named, tidied
from deepfoodie.datasets.collection import Collection, photo_problem
from deepfoodie.datasets.columns import Labels, Request
from deepfoodie.datasets.dish import Dish, Split
from deepfoodie.datasets.folder import Folder, without_photo_suffix
from deepfoodie.datasets.text_files import read_text
from deepfoodie.errors import UserError

_Place = tuple[Labels, Split | None]
"""The labels and the split that a folder gives."""
_NO_CLASS = ("images", "photos", "data", "unlabeled", "unlabelled")


def read_photo_folders(folder: Folder) -> Collection:
    places = _places(folder.photos)
    has_classes = any(labels for labels, _ in places.values())
    collection = Collection("class-folders" if has_classes else "photos")
    for file in folder.photos:
        labels, split = places[posixpath.dirname(file)]
        photos = (folder.address_of(file),)
        collection.add(Dish(without_photo_suffix(file), photos=photos, labels=labels, split=split))
    return collection


def read_food101(folder: Folder, request: Request) -> Collection | None:
    images, meta = _part(folder, "images"), _part(folder, "meta")
    lists = {
        file: split
        for file in meta.files
        if (split := split_named(file.lower().removesuffix(".txt")))
    }
    if not lists or not images.photos:
        return None
    splits: dict[str, Split] = {}
    for file, split in lists.items():
        lines = _text(meta, file, request).splitlines()
        if not lines:
            raise UserError(f"{meta.address_of(file)} is empty. List its photos, or remove it.")
        for line in filter(None, lines):
            name = without_photo_suffix(line.replace("\\", "/"))
            if splits.setdefault(name, split) != split:
                raise UserError(
                    f"{meta.address} lists {name} under both {splits[name]} and {split}."
                    " Remove it from one."
                )
    collection = Collection("food-101")
    names = list(map(without_photo_suffix, images.photos))
    for name, file in zip(names, images.photos, strict=True):
        labels: Labels = {"label": (name.partition("/")[0],)} if "/" in name else {}
        photos = (images.address_of(file),)
        collection.add(Dish(name, photos=photos, labels=labels, split=splits.get(name)))
    for name in sorted(splits.keys() - set(names)):
        collection.leave_out(name, photo_problem(name, "the file is missing"))
    return collection


def read_texts_and_images(folder: Folder, request: Request) -> Collection | None:
    """`texts/CLASS/N.txt` goes with `images/CLASS/N.jpg` and `images/CLASS/N-K.jpg`."""
    texts, images = _part(folder, "texts"), _part(folder, "images")
    files = {file[:-4]: file for file in texts.files if file.lower().endswith(".txt")}
    if not files:
        return None
    photos = defaultdict(list)
    for file in images.photos:
        name = without_photo_suffix(file)
        owner = re.sub(r"-\d+$", "", name)
        is_own = name in files or not (owner in files or posixpath.basename(owner).isdigit())
        photos[name if is_own else owner].append(file)

    def read(name: str) -> tuple[str, list[str]]:
        try:
            return _text(texts, files[name], request) if name in files else "", []
        except UserError as error:
            return "", [f"text: {str(error).rstrip('.')}"]

    names = sorted({*files, *photos})
    places = _places(names)
    collection = Collection("texts-and-images")
    with ThreadPoolExecutor(8) as pool:
        for name, (text, problems) in zip(names, pool.map(read, names), strict=True):
            labels, split = places[posixpath.dirname(name)]
            in_order = sorted(photos[name], key=lambda file: (len(file), file))
            shown = tuple(map(images.address_of, in_order))
            dish = Dish(name, text=text, photos=shown, labels=labels, split=split)
            collection.add(dish, problems)
    return collection


def _part(folder: Folder, name: str) -> Folder:
    spellings = (file[: len(name)] for file in folder.files if file.lower().startswith(f"{name}/"))
    return folder.below(next(spellings, name))


def _text(folder: Folder, file: str, request: Request) -> str:
    address = folder.address_of(file)
    lines = tidied(read_text(address, request)).split("\n")
    return "\n".join(map(str.strip, lines))


def _places(files: list[str]) -> dict[str, _Place]:
    """By folder. The class is the first level, splits aside, at which the folders differ."""
    levels: dict[str, list[str]] = {}
    splits: dict[str, Split | None] = {}
    for parent in set(map(posixpath.dirname, files)):
        parts = parent.split("/") if parent else []
        splits[parent] = next(filter(None, map(_split_of_folder, parts)), None)
        levels[parent] = [
            part for part in parts if not (_split_of_folder(part) or part.lower() in _NO_CLASS)
        ]
    if len(set(splits.values())) == 1:  # a lone train/ is not a split
        splits = dict.fromkeys(splits)
    depth = 0
    while len(names := {parts[depth] for parts in levels.values() if len(parts) > depth}) == 1:
        depth += 1
    return {
        parent: ({"label": (parts[depth],)} if names and len(parts) > depth else {}, splits[parent])
        for parent, parts in levels.items()
    }


def _split_of_folder(name: str) -> Split | None:
    word = re.sub(r"(?i)[-_ ]?(set|data|images|photos)$", "", name)
    return split_named(word)
