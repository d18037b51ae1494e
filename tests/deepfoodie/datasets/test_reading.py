import pytest

from deepfoodie import storage
from deepfoodie.datasets.options import DataOptions
from deepfoodie.datasets.reading import read_dataset, read_inputs
from deepfoodie.errors import UserError

PIE = {"name": "Mac &amp; cheese", "recipeIngredient": ["1 egg"], "image": "https://x/y.jpg"}
TABLE = "title,ingredients\nPie,egg\nSoup,leek\n"
YELP = {
    "train.csv": "business_id,labels\n10,0 8\n11,\n",
    "train_photo_to_biz_ids.csv": "photo_id,business_id\n1,10\n2,11\n3,12\n",
}
YELP_TEST = {"test_photo_to_biz.csv": "photo_id,business_id\n3,aa\n3,bb\n"}


def outline(dataset):
    return [(dish.id, *dish.labels.get("label", [None]), dish.split) for dish in dataset.dishes]


def test_class_folders(read):
    litter = ("pie/._1.jpg", "__MACOSX/pie/1.jpg", "pie/Thumbs.db", ".cache/x.png")
    outputs = ("runs/a/run.log", "runs/a/model/1.jpg")
    names = {"classes.csv": "id,name\n0,pie\n"}
    dataset = read(names, "pie/1.JPG", "soup/hot/1.heic", "cover.png", *litter, *outputs)
    assert dataset.layout == "class-folders"
    assert outline(dataset) == [
        ("cover", None, None),
        ("pie/1", "pie", None),
        ("soup/hot/1", "soup", None),
    ]


def test_class_folders_below_splits(read):
    assert outline(read({}, "x/Train/pie/1.jpg", "x/val/soup/1.jpg", "x/test_set/1.jpg")) == [
        ("x/Train/pie/1", "pie", "train"),
        ("x/test_set/1", None, "test"),
        ("x/val/soup/1", "soup", "validation"),
    ]


def test_food101(read):
    meta = {"f/meta/train.txt": "pie/1\r\npie/9\r\n", "f/meta/test.txt": "soup/2\n"}
    dataset = read(
        meta | {"f/meta/train.json": {"pie": ["pie/1"]}},
        "f/images/pie/1.jpg",
        "f/images/soup/2.jpg",
    )
    assert outline(dataset) == [("pie/1", "pie", "train"), ("soup/2", "soup", "test")]
    assert [entry.id for entry in dataset.rejected] == ["pie/9"]


def test_texts_beside_images(read, photos_of):
    texts = {
        "texts/pie/1.txt": "Pie \r\nBake.",
        "texts/pie/11.txt": "Tart",
        "texts/soup/1.txt": "Soup",
    }
    photos = ["images/pie/1.jpg", "images/pie/1-2.jpg", "images/pie/1-10.jpg"]
    dataset = read(texts, *photos, "images/pie/11-1.jpg", "images/soup/2-1.jpg")
    assert [row[:2] for row in outline(dataset)] == [
        ("pie/1", "pie"),
        ("pie/11", "pie"),
        ("soup/1", "soup"),
        ("soup/2", "soup"),
    ]
    assert photos_of(dataset) == [photos, ["images/pie/11-1.jpg"], [], ["images/soup/2-1.jpg"]]
    assert (dataset.dishes[0].title, dataset.dishes[0].text) == ("", "Pie\nBake.")


def test_recipe_files(read, photos_of):
    steps = [{"@type": "HowToSection", "name": "Base", "itemListElement": [{"text": "Boil."}]}]
    soup = {"@type": ["Recipe"], "name": "Soup", "recipeInstructions": steps, "keywords": "a, b"}
    files = {
        "a/copy.json": PIE,
        "b/pie.json": PIE,
        "broken.json": '{"name": ',
        "index.json": [{"name": "Pie"}],
        "package.json": {"name": "site"},
        "soup.json": {"@graph": [{"@type": "Person", "name": "Jo"}, soup]},
    }
    dataset = read(files, "b/pie.webp")
    pie, soup = dataset.dishes
    assert (pie.id, pie.title, pie.ingredients) == ("b/pie", "Mac & cheese", ("1 egg",))
    assert (soup.title, soup.text, soup.labels) == ("Soup", "Boil.", {"tags": ("a", "b")})
    assert photos_of(dataset) == [["b/pie.webp"], []]
    assert [entry.id for entry in dataset.rejected] == ["broken", "a/copy"]
    assert photos_of(read({}, at="b/pie.json")) == [["b/pie.webp"]]


def test_one_recipe_file_does_not_hide_a_table(read):
    assert len(read({"example.json": PIE, "all.csv": TABLE}).dishes) == 2


@pytest.mark.parametrize("pattern", ["{}.csv", "recipes_{}.csv", "{}/recipes.csv"])
def test_a_table_for_each_split(read, pattern):
    files = {pattern.format(split): "id,title\n1," + split for split in ("test", "train")}
    dishes = read(files | {"sample_submission.csv": "id,name\n1,x\n"}).dishes
    assert [(dish.title, dish.split) for dish in dishes] == [("train", "train"), ("test", "test")]
    assert dishes[0].id != dishes[1].id


def test_a_lone_train_table_is_no_split(read):
    assert {dish.split for dish in read({"train.csv": TABLE}).dishes} == {None}


def test_a_list_of_names_does_not_hide_a_deeper_table(read):
    assert len(read({"authors.csv": "name\nJo\n", "export/r.csv": TABLE}).dishes) == 2


def test_sidecar_files_are_not_tables(read):
    sidecars = {f"{name}.jpg.json": {"title": name} for name in ("a", "b")}
    assert read(sidecars, "a.jpg", "b.jpg").layout == "photos"


def test_the_table_with_the_recipes_is_chosen(read):
    files = {
        "r.csv": TABLE,
        "tags.csv": "title,tags\nPie,x\n",
        "notes.json": "{",
        "old/r.csv": TABLE,
    }
    assert [dish.ingredients for dish in read(files).dishes] == [("egg",), ("leek",)]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": TABLE, "b.csv": TABLE}, r"a\.csv, b\.csv"),
        ({"a.csv": TABLE, "b.csv": TABLE, "stray.json": PIE}, r"a\.csv, b\.csv"),
        ({"train.csv": TABLE, "test.csv": ""}, r"test\.csv has no rows"),
        ({"r.csv": TABLE + '"', "tags.csv": "title,tags\nPie,x\n"}, r"r\.csv"),
        ({"r.csv": TABLE + '"', "a/1.jpg": "", "b/1.jpg": ""}, r"r\.csv"),
        ({"r.csv": "Gericht,Bild\nPie,1\n", "images/1.jpg": ""}, "'Gericht', 'Bild'"),
        ({"notes.md": ""}, r"notes\.md"),
        ({}, "no file or folder"),
    ],
)
def test_no_lesser_reading_stands_in_for_one_that_failed(read, files, message):
    with pytest.raises(UserError, match=message):
        read(files)


def test_yelp(read, photos_of):
    photos = (
        "train_photos/1.jpg",
        "train_photos/2.jpg",
        "train_photos/._3.jpg",
        "test_photos/3.jpg",
    )
    dataset = read(YELP | YELP_TEST, *photos)
    assert dataset.layout == "yelp"
    assert [(dish.id, dish.group, dish.labels, dish.split) for dish in dataset.dishes] == [
        ("1", "10", {"attributes": ("good_for_lunch", "good_for_kids")}, None),
        ("2", "11", {"attributes": ()}, None),
        ("3", "12", {}, None),
    ]
    assert photos_of(dataset) == [["train_photos/1.jpg"], ["train_photos/2.jpg"], []]
    assert [entry.id for entry in dataset.rejected] == ["3"]


def test_yelps_test_side_is_what_is_predicted(read, photos_of, tmp_path):
    read(YELP | YELP_TEST, "test_photos/3.jpg")
    dataset = read_inputs([str(tmp_path / "data")], DataOptions())
    assert [dish.group for dish in dataset.dishes] == ["aa", "bb"]
    assert photos_of(dataset) == [["test_photos/3.jpg"]] * 2
    assert len({dish.id for dish in dataset.dishes}) == 2


def test_yelps_test_side_is_a_split_when_it_has_labels(read):
    dataset = read(YELP | YELP_TEST | {"test.csv": "business_id,labels\naa,1\n"})
    assert [dish.split for dish in dataset.dishes] == ["train"] * 3 + ["test"] * 2


def test_inputs_of_several_kinds_get_unique_ids(read, tmp_path):
    read(
        {"t/a.csv": "id,title,split\npie,Pie,odd\n"},
        "one/pie.jpg",
        "loose/x/2.png",
        "upload",
        at="one",
    )
    inputs = [str(tmp_path / "data" / name) for name in ("one/pie.jpg", "loose", "upload", "t")]
    options = DataOptions(group="shop", title="Gericht", labels="gone.csv")
    dishes = read_inputs(inputs, options).dishes
    assert [dish.id.partition("-")[0] for dish in dishes] == ["pie", "x/2", "upload", "pie"]
    assert len({dish.id for dish in dishes}) == 4
    assert dishes[-1].title == "Pie"


def test_a_bucket_is_listed_once_and_no_photo_is_touched(monkeypatch):
    table = {"gs://b/d/r.csv": b"title,image\nPie,a\nSoup,gs://b/d/img/b.jpg\nTea,gs://b/c.jpg\n"}
    listings = [["img/a.jpg", "img/b.jpg", "r.csv"]]
    monkeypatch.setattr(storage, "list_files", lambda folder: listings.pop())
    monkeypatch.setattr(storage, "is_folder", {"gs://b/d": True}.__getitem__)
    monkeypatch.setattr(storage, "is_file", {"gs://b/d": False}.__getitem__)
    monkeypatch.setattr(storage, "size", lambda address: len(table[address]))
    monkeypatch.setattr(storage, "read_bytes", table.__getitem__)
    dishes = read_dataset("gs://b/d/", DataOptions()).dishes
    assert [dish.photos for dish in dishes] == [
        ("gs://b/d/img/a.jpg",),
        ("gs://b/d/img/b.jpg",),
        (),
    ]
