"""Dishes from a folder of schema.org Recipe files."""

import html
import json
import posixpath
import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import islice, repeat
from typing import Any, NamedTuple

from deepfoodie import storage
from deepfoodie.datasets import cells
from deepfoodie.datasets.collection import Collection
from deepfoodie.datasets.columns import Request
from deepfoodie.datasets.dish import Dish
from deepfoodie.datasets.folder import Folder, folded, is_url, without_photo_suffix
from deepfoodie.datasets.photo_finder import PhotoFinder
from deepfoodie.datasets.text_files import read_text
from deepfoodie.errors import UserError
from deepfoodie.photos.decoding import PHOTO_SUFFIXES, PhotoError

Recipe = dict[str, Any]
"""With its keys in lower case."""


class _Found(NamedTuple):
    """What is kept of a recipe, whose JSON may hold pages of reviews."""

    dish: Dish
    problems: list[str]
    images: list[str]


_LABELS = {"cuisine": "recipeCuisine", "category": "recipeCategory", "tags": "keywords"}
_SUFFIXES = (".json", ".jsonld")
_MAX_RECIPE_BYTES = 1_000_000  # a larger file, given alone, is a table
_ENTITY = re.compile(r"&#?\w+;")


def read_recipe_file(address: str, request: Request) -> Collection | None:
    """One recipe with the photo beside it, without a listing of the folder that it lies in."""
    parent, name = posixpath.split(address)
    if not name.lower().endswith(_SUFFIXES) or storage.size(address) > _MAX_RECIPE_BYTES:
        return None
    recipes = _read(address, "", request)
    if isinstance(recipes, str) or len(recipes) != 1:
        return None
    stem = posixpath.splitext(name)[0]
    names = [stem + case(suffix) for suffix in PHOTO_SUFFIXES for case in (str.lower, str.upper)]
    names += [image for image in recipes[0].images if ".." not in image and image[0] != "/"]
    photos = islice((file for file in names if storage.is_file(storage.join(parent, file))), 1)
    return read_recipe_files(Folder(parent, [name, *photos]), request)


def read_recipe_files(folder: Folder, request: Request) -> Collection | None:
    """None unless some file is one recipe: a lone file of many is a table."""
    files = [file for file in folder.files if file.lower().endswith(_SUFFIXES)]
    names = [posixpath.splitext(file)[0] for file in files]
    with ThreadPoolExecutor(8) as pool:
        contents = list(pool.map(_read, map(folder.address_of, files), names, repeat(request)))
    if not any(isinstance(recipes, list) and len(recipes) == 1 for recipes in contents):
        return None
    photos = defaultdict(list)
    for file in folder.photos:
        photos[folded(without_photo_suffix(file))].append(folder.address_of(file))
    finder = PhotoFinder(folder, request.options.allow_outside)
    collection = Collection("recipe-files")
    copies: dict[object, list[tuple[Dish, list[str]]]] = defaultdict(list)
    for name, recipes in zip(names, contents, strict=True):
        if isinstance(recipes, str):
            collection.leave_out(name, recipes)
            continue
        beside = tuple(photos[folded(name)][:1]) if len(recipes) == 1 else ()
        for dish, problems, images in recipes:
            identity = (folded(dish.title), dish.ingredients or dish.text)
            shown = beside or _named_photos(images, posixpath.dirname(name), finder)
            copies[identity].append((replace(dish, photos=shown), problems))
    for alike in copies.values():
        (dish, problems), *others = sorted(alike, key=lambda c: (not c[0].photos, len(c[0].id)))
        collection.add(dish, problems)
        for other, _ in others:
            collection.leave_out(other.id, f"the same recipe as {dish.id}")
    labels = sorted({name for dish in collection.dishes for name in dish.labels})
    collection.columns = {
        "title": "name",
        "ingredients": "recipeIngredient",
        "text": "recipeInstructions",
        "labels": [_LABELS.get(name, name) for name in labels],
    }
    return collection


def _local_images(recipe: Recipe) -> list[str]:
    with suppress(cells.CellError):
        return [name for name in cells.values_of(recipe.get("image")) if not is_url(name)]
    return []


def _named_photos(images: list[str], parent: str, finder: PhotoFinder) -> tuple[str, ...]:
    """`image` mostly points into the site that the recipe came from, so a miss is no fault."""
    for name in images:
        with suppress(PhotoError):
            return (finder.find(posixpath.join(parent, name)),)
    return ()


def _read(address: str, name: str, request: Request) -> list[_Found] | str:
    """The file's recipes, or the reason why it cannot be read."""
    try:
        text = read_text(address, request)
        found = _recipes_in(json.loads(text, strict=False), outermost=True)
    except (UserError, ValueError, RecursionError) as error:
        return f"the file is not valid JSON ({error})"
    distinct = found[:1] + [recipe for recipe in found[1:] if recipe != found[0]]
    return [_dish(name, recipe, request) for recipe in distinct]


def _recipes_in(node: Any, outermost: bool = False) -> list[Recipe]:
    if isinstance(node, list):
        return [recipe for item in node for recipe in _recipes_in(item)]
    if not isinstance(node, dict):
        return []
    recipe = {key.lower(): value for key, value in node.items()}
    types = cells.text_of(recipe.get("@type")).lower().split()
    is_typed = any(re.search(r"(^|[/:])recipe$", kind) for kind in types)
    # `ingredients` is the name that schema.org used before `recipeIngredient`.
    is_older = outermost and isinstance(recipe.get("name"), str) and "ingredients" in recipe
    if is_typed or is_older or "recipeingredient" in recipe:
        return [recipe]
    return _recipes_in([recipe.get("@graph"), recipe.get("mainentity"), recipe.get("recipe")])


def _dish(name: str, recipe: Recipe, request: Request) -> _Found:
    problems = []

    def items(key: str, separator: str | None = None) -> tuple[str, ...]:
        try:
            return tuple(map(_unescaped, cells.items_of(recipe.get(key.lower()), separator)))
        except cells.CellError as error:
            problems.append(f"{key}: the value {error}")
            return ()

    named = filter(None, [*(request.named("label") or ()), request.target])
    keys = {key.lower(): key for key in named if key.lower() != "ingredients"} | _LABELS
    labels = {label: values for label, key in keys.items() if (values := items(key, ","))}
    title = _unescaped(cells.text_of(recipe.get("name")))
    lines = items("recipeIngredient") or items("ingredients")
    text = _unescaped(cells.prose_of(recipe.get("recipeinstructions") or recipe.get("description")))
    group = cells.value_of(recipe.get((request.options.group or "").lower())) or None
    dish = Dish(name, title, lines, text, labels=labels, group=group)
    return _Found(dish, problems, _local_images(recipe))


def _unescaped(text: str) -> str:
    """Sites leave HTML entities in their JSON. Whole ones only: "salt&notes" is not one."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
