import pytest

from deepfoodie.errors import UserError

MAIN = {"main.csv": "id,Title,Image_Name,year\n1,Pie,a,2020\n2,Soup,b,2020\n3,Pie,c,2020\n"}
PHOTOS = ("img/a.jpg", "img/b.jpg", "img/c.jpg")


@pytest.mark.parametrize(
    "side",
    [
        'Image_Name,Tags\nb,[]\na,"[""x"", ""y""]"\nz,[]\n',
        "id,title,tags\n1.0,Pie,x;y\n2,Soup,[]\n",
        "year,image_name,tags\n2020,A.jpg,x\n2020,A.jpg,y\n2020,b.jpg,[]\n",
        "photo,tags\nimg/a.jpg,x|y\nimg/b.jpg,[]\n",
    ],
)
def test_a_dish_that_the_side_table_lacks_is_unlabelled(read, side):
    dataset = read(MAIN | {"side.csv": side}, *PHOTOS, labels="side.csv")
    assert [dish.labels for dish in dataset.dishes] == [{"tags": ("x", "y")}, {"tags": ()}, {}]


def test_any_label_a_split_and_a_group_join_to_photos(read):
    side = "image,Diet,split,shop\na.jpg,vegan,test,s1\n"
    first, second, _ = read({"side.csv": side}, *PHOTOS, labels="side.csv", group="shop").dishes
    assert (first.labels, first.split, first.group) == ({"diet": ("vegan",)}, "test", "s1")
    assert (second.labels, second.split) == ({}, None)


def test_rows_that_were_left_out_do_not_shift_the_join(read):
    files = {"main.csv": "sku,title\nk1,\nk2,Soup\n", "side.csv": "sku,label\nk1,x\nk2,y\n"}
    assert [dish.labels for dish in read(files, labels="side.csv").dishes] == [{"label": ("y",)}]


def test_the_same_name_in_another_folder_is_another_photo(read):
    files = {"side.csv": "id,tags\npie/1,x\ncake/2,y\n"}
    dataset = read(files, "pie/1.jpg", "soup/2.jpg", labels="side.csv")
    assert [dish.labels.get("tags") for dish in dataset.dishes] == [("x",), None]


@pytest.mark.parametrize(
    ("side", "message"),
    [
        ("sku,tags\nq,x\n", "'sku', 'tags'.*'id', 'Title'"),
        ("id,tags\n1,\n", "None holds labels"),
        ("id,tags\n1,x,y\n", "row 2"),
    ],
)
def test_a_side_table_that_does_not_fit(read, side, message):
    with pytest.raises(UserError, match=message):
        read(MAIN | {"side.csv": side}, *PHOTOS, labels="side.csv")
