from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepfoodie.datasets import photo_finder
from deepfoodie.datasets.collection import Collection
from deepfoodie.datasets.dish import Dish
from deepfoodie.datasets.folder import Folder
from deepfoodie.errors import UserError

KAGGLE = """,Title,Ingredients,Instructions,Image_Name,Cleaned_Ingredients
0,Pie,"['1 apple', '2 eggs']",Bake.,-pie-1.5,['apple']
1,Soup,[],Boil.,#NAME?,['']
2,,['salt'],,gone,['salt']
3,,[],,also-gone,[]
"""


def test_kaggles_recipes(read, photos_of):
    dataset = read({"r.csv": KAGGLE}, "Food/Food/-pie-1.5.jpg", "Food/Food/._gone.jpg")
    pie, soup, salt = dataset.dishes
    assert (pie.id, pie.ingredients, pie.text) == ("-pie-1.5", ("1 apple", "2 eggs"), "Bake.")
    assert photos_of(dataset) == [["Food/Food/-pie-1.5.jpg"], [], []]
    assert [(entry.id, entry.reason.split("; ")[-1]) for entry in dataset.rejected] == [
        (soup.id, "the dish is kept without it"),
        (salt.id, "the dish is kept without it"),
        ("also-gone", "the dish is left out"),
    ]


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("pie", ["img/Pie.JPG"]),
        ("pie.png", ["img/Pie.JPG"]),
        (".\\img\\Pie.JPG", ["img/Pie.JPG"]),
        ("C:\\Users\\me\\img\\Pie.JPG", ["img/Pie.JPG"]),
        ("/srv/old/img/Pie.JPG", ["img/Pie.JPG"]),
        ("crème", ["img/cre\u0300me.webp"]),
        ("a, b.jpg", ["img/a, b.jpg"]),
        ("pie; cake/1", ["img/Pie.JPG", "img/cake/1.jpg"]),
        ("['pie', 'Pie.JPG', 'tart/1']", ["img/Pie.JPG", "img/tart/1.jpg"]),
        ("blob", ["img/blob"]),
        ("1.jpg", []),
        ("soup/2.jpg", []),
        ("https://example.com/img/Pie.JPG", []),
    ],
)
def test_photos_by_the_names_that_tables_give(read, photos_of, name, found):
    files = [
        "Pie.JPG",
        "cre\u0300me.webp",
        "a, b.jpg",
        "blob",
        "cake/1.jpg",
        "cake/2.jpg",
        "tart/1.jpg",
    ]
    dataset = read({"a.json": [{"title": "x", "image": name}]}, *(f"img/{f}" for f in files))
    assert photos_of(dataset) == [found]
    assert len(dataset.rejected) == (not found)


def test_the_column_that_lists_all_photos_wins(read, photos_of):
    table = 'Image_Name,image_url,Image_Files\na,http://x/a,"[""a.jpg"", ""b.jpg""]"\nc,,\n'
    dataset = read({"a.csv": table}, "a.jpg", "b.jpg", "c.jpg")
    assert photos_of(dataset) == [["a.jpg", "b.jpg"], ["c.jpg"]]
    assert dataset.columns == {"photos": "Image_Files"}


def test_numbered_columns_add_up(read, photos_of):
    table = "ingredient1,ingredient2,photo1,photo2\negg,ham,a,b\n"
    dataset = read({"a.csv": table}, "a.jpg", "b.jpg")
    assert dataset.dishes[0].ingredients == ("egg", "ham")
    assert photos_of(dataset) == [["a.jpg", "b.jpg"]]


def test_photos_named_by_id_beside_the_tables_folder(read, photos_of):
    dataset = read({"tables/a.csv": "id,label\n7,pie\n"}, "images/7.jpg")
    assert photos_of(dataset) == [["images/7.jpg"]]


@pytest.mark.parametrize("name", ["../private.jpg", "{}/private.jpg", "link.jpg"])
def test_a_photo_outside_the_folder_needs_permission(read, tmp_path, name):
    (tmp_path / "private.jpg").touch()
    (tmp_path / "data").mkdir()
    (tmp_path / "data/link.jpg").symlink_to(tmp_path / "private.jpg")
    files = {"a.csv": f"title,photo\nPie,{name.format(tmp_path)}\n"}
    barred = read(files)
    assert barred.dishes[0].photos == ()
    assert "outside" in barred.rejected[0].reason
    (photo,) = read(files, allow_outside=True).dishes[0].photos
    assert (tmp_path / "private.jpg").samefile(photo)


def test_labels(read):
    table = """title,Cuisine,Tags,category,label,restaurant
a,Thai,"quick, hot","Soups, Stews",,x
b,thai.,[],,,x
c,Thai,,n/a,,y
"""
    dataset = read({"a.csv": table})
    assert [dish.labels for dish in dataset.dishes] == [
        {"cuisine": ("Thai",), "tags": ("quick", "hot"), "category": ("Soups, Stews",)},
        {"cuisine": ("Thai",), "tags": ()},
        {"cuisine": ("Thai",)},
    ]
    assert {dish.group for dish in dataset.dishes} == {None}


def test_any_column_can_play_any_role(read):
    files = {
        "a.csv": "Nr,Gericht,Zutaten,Lokal,Teil,Meal_Type,name\n"
        "4,Suppe,Salz|Ei,Adler,Val,Mittag,Jo\n"
    }
    named = {"id": "nr", "title": "Gericht", "ingredients": "Zutaten", "group": "Lokal"}
    dataset = read(files, target="meal type", split="Teil", **named)
    labels = {"meal type": ("Mittag",)}
    assert dataset.dishes == [
        Dish("4", "Suppe", ("Salz", "Ei"), "", (), labels, "Adler", "validation")
    ]


def test_a_target_is_never_also_an_input(read):
    (dish,) = read({"a.csv": "name,ingredients\nPie,egg\n"}, target="name").dishes
    assert (dish.title, dish.labels) == ("", {"name": ("Pie",)})


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("ingredients_en,ingredients_fr\negg,oeuf\n", {}, "'ingredients_en', 'ingredients_fr'"),
        ("Title,title\na,b\n", {}, r"data\.title"),
        ("title,x\na,b\n", {"group": "shop"}, "no column 'shop'.*'title', 'x'"),
        ("title,split\na,train\nb,tset\n", {}, "row 3.*'tset'"),
    ],
)
def test_doubt_is_put_to_the_user(read, table, options, message):
    with pytest.raises(UserError, match=message):
        read({"a.csv": table}, **options)


def test_a_column_can_be_passed_over(read):
    assert read({"a.csv": "title,split\na,banana\n"}, split="").dishes[0].split is None


def test_an_overlong_line_takes_the_whole_list_with_it(read):
    dataset = read({"a.json": [{"title": "Pie", "ingredients": ["egg", "peanut " * 1000]}]})
    assert dataset.dishes[0].ingredients == ()
    assert "over the limit of 5,000" in dataset.rejected[0].reason


DISHES = st.builds(Dish, st.sampled_from(["", "a", "a-2", "b"]), st.sampled_from(["pie", "soup"]))


@settings(derandomize=True, deadline=None)
@given(st.lists(DISHES, max_size=8), st.data())
def test_ids_are_unique_and_stable_when_rows_move(dishes, data):
    def identified(rows):
        collection = Collection("table")
        for dish in rows:
            collection.add(dish)
        return {dish.id: dish.title for dish in collection.finish().dishes}

    assert len(identified(dishes)) == len(dishes)
    assert identified(dishes) == identified(data.draw(st.permutations(dishes)))


def test_photos_that_share_a_name_are_found_without_comparing_them_all(tmp_path, monkeypatch):
    files = sorted(f"dishes/{number}/photos/1.jpg" for number in range(500))
    compared = Mock(wraps=photo_finder.folded)
    monkeypatch.setattr(photo_finder, "folded", compared)
    finder = photo_finder.PhotoFinder(Folder(str(tmp_path), files), allow_outside=False)
    for file in files:
        for name in (file, file.removeprefix("dishes/").upper(), f"C:\\export\\{file}"):
            assert finder.find(name) == f"{tmp_path}/{file}"
    assert compared.call_count < 20 * len(files)
