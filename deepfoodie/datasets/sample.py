"""The built-in sample: plates drawn from a seed, which look like their untidy ingredient lines."""

import csv
import math
import random
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFilter

SIZE = 224


class Food(NamedTuple):
    color: str
    shape: str
    lines: tuple[str, ...]


FOODS = {
    "tomato": Food(
        "#d8341f", "disc", ("2 ripe tomatoes, sliced", "1 lb. plum tomatoes", "TOMATOES x3")
    ),
    "basil": Food("#2f8a2b", "leaf", ("½ cup basil leaves, torn", "Fresh basil, for serving")),
    "mozzarella": Food(
        "#fffdf2", "disc", ("8 oz. fresh mozzarella", "200g mozzarella cheese, torn")
    ),
    "spaghetti": Food("#e9c766", "strand", ("12 oz. spaghetti", "1 lb dried spaghetti")),
    "olive": Food("#2a2230", "ring", ("¼ cup pitted olives", "12 olives, halved")),
    "mushroom": Food("#8d6e52", "wedge", ("8 oz. mushrooms, sliced", "2 cups chopped mushrooms")),
    "rice": Food("#f6f1e1", "grain", ("2 cups cooked rice", "1,5 cups rice, rinsed")),
    "shrimp": Food("#f79a78", "arc", ("1 lb. large shrimp, peeled", "300 g raw prawns")),
    "scallion": Food("#79c74a", "ring", ("3 scallions, thinly sliced", "2 green onions")),
    "carrot": Food("#f07f13", "stick", ("2 medium carrots, peeled", "1 carrot, cut into sticks")),
    "tofu": Food("#f0e0b4", "cube", ("1 (14-oz.) block firm tofu", "200 g tofu, cubed")),
    "peanut": Food("#b9803d", "grain", ("¼ cup roasted peanuts", "Chopped peanuts (optional)")),
    "lettuce": Food("#a5d663", "leaf", ("1 head lettuce, torn", "4 cups shredded lettuce")),
    "cucumber": Food("#cdeab0", "disc", ("1 cucumber, thinly sliced", "2 small cucumbers")),
    "egg": Food("#ffcf1f", "disc", ("2 large eggs", "1 egg, hard-boiled", "eggs x2")),
    "beet": Food("#7d1044", "cube", ("2 beets, roasted", "1 large beetroot")),
    "avocado": Food("#86a62c", "wedge", ("1 ripe avocado", "2 avocados, sliced")),
    "chocolate": Food("#3d2012", "cube", ("4 oz. chocolate, chopped", "100g chocolate")),
    "strawberry": Food("#ea2c4f", "wedge", ("1 pint strawberries, hulled", "6 strawberries")),
    "blueberry": Food("#35408f", "berry", ("1 cup fresh blueberries", "Blueberries, to serve")),
    "banana": Food("#f7e58c", "ring", ("2 ripe bananas", "1 banana, sliced")),
    "mint": Food("#3fbf83", "leaf", ("Mint sprigs", "2 Tbsp. chopped fresh mint")),
}
COURSES = {
    "pasta": (
        ("spaghetti", "tomato", "basil", "mozzarella", "olive", "mushroom"),
        "2 Tbsp. olive oil",
    ),
    "rice bowl": (
        ("rice", "shrimp", "scallion", "carrot", "tofu", "peanut", "egg"),
        "1 Tbsp. soy sauce",
    ),
    "salad": (("lettuce", "cucumber", "tomato", "egg", "beet", "avocado", "olive"), "Kosher salt"),
    "dessert": (("chocolate", "strawberry", "blueberry", "banana", "mint"), "⅓ cup sugar"),
}
NOT_FOOD = ("For the topping:", "Special equipment: a large skillet", "Garnish:")
TABLES = ("#b08d64", "#d9d4cc", "#47423d", "#8fa5ad", "#c9b79c")


def write_sample(folder: Path, count: int = 320, seed: int = 0) -> Path:
    """A table and its photos, in the layout of Kaggle's Epicurious set."""
    (folder / "photos").mkdir(parents=True, exist_ok=True)
    with (folder / "recipes.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["Title", "Ingredients", "Image_Name", "Category"])
        for number in range(count):
            chance = random.Random(f"{seed}/{number}")
            course = chance.choice(list(COURSES))
            (base, *toppings), unseen = COURSES[course]
            foods = [base, *chance.sample(toppings, chance.randint(2, 3))]
            lines = [chance.choice(FOODS[food].lines) for food in foods] + [unseen]
            if chance.random() < 0.25:
                lines.insert(1, chance.choice(NOT_FOOD))
            style = chance.choice(("Easy", "Weeknight", "Summer", "House", "Sunday"))
            name = f"plate-{number:04}"
            draw_plate(foods, chance).save(folder / "photos" / f"{name}.jpg", quality=90)
            table.writerow([f"{style} {foods[1]} {course}".title(), repr(lines), name, course])
    return folder


def draw_plate(foods: list[str], chance: random.Random) -> Image.Image:
    """The first food is the bed that the others lie on."""
    photo = Image.new("RGB", (2 * SIZE, 2 * SIZE), chance.choice(TABLES))
    pen = ImageDraw.Draw(photo)
    x, y = (SIZE + chance.uniform(-25, 25) for _ in range(2))
    radius = chance.uniform(175, 215)
    pen.circle((x + 7, y + 9), radius, "#33302c")
    pen.circle((x, y), radius, chance.choice(("#eef0f2", "#dde6ee", "#e8e2da")), "#b9bcc0", 4)
    for layer, name in enumerate(foods):
        food = FOODS[name]
        for _ in range((7 if layer else 40) * (6 if food.shape == "grain" else 1)):
            angle, reach = chance.uniform(0, math.tau), 0.72 * radius * math.sqrt(chance.random())
            _draw_piece(
                pen, food, (x + reach * math.cos(angle), y + reach * math.sin(angle)), chance
            )
    return photo.filter(ImageFilter.SMOOTH).reduce(2)


def _draw_piece(
    pen: ImageDraw.ImageDraw, food: Food, at: tuple[float, float], chance: random.Random
) -> None:
    (x, y), size, turn = at, chance.uniform(18, 27), chance.uniform(0, 360)
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    box, edge = (x - size, y - size, x + size, y + size), "#4a4036"

    def outline(length: float, width: float, corners: int) -> list[tuple[float, float]]:
        angles = [math.tau * (corner + 0.5) / corners for corner in range(corners)]
        points = [(length * math.cos(angle), width * math.sin(angle)) for angle in angles]
        return [(x + u * cos - v * sin, y + u * sin + v * cos) for u, v in points]

    polygons = {
        "disc": (size, size, 24),
        "berry": (size / 2, size / 2, 12),
        "leaf": (1.4 * size, 0.6 * size, 12),
        "grain": (9, 4, 8),
        "stick": (2 * size, 8, 4),
        "cube": (size, size, 4),
        "wedge": (size, size, 3),
    }
    if food.shape in polygons:
        pen.polygon(outline(*polygons[food.shape]), food.color, edge)
    elif food.shape == "ring":
        pen.circle(at, 0.7 * size, None, food.color, 8)
    elif food.shape == "arc":
        pen.arc(box, turn, turn + 230, food.color, 14)
    else:
        pen.arc(
            (x - 2 * size, y - 2 * size, x + 2 * size, y + 2 * size),
            turn,
            turn + 170,
            food.color,
            6,
        )
