import gzip
import io
import json

import openpyxl
import pandas as pd
import pytest

from deepfoodie.datasets import text_files
from deepfoodie.datasets.dish import Dish
from deepfoodie.errors import UserError

RECORDS = [
    {
        "ID": 1,
        "Name": "Crème brûlée",
        "Ingredients": ["½ cup sugar, fine", "2 eggs"],
        "Cuisine": "French",
    },
    {"ID": 2, "Name": "Pad Thai; quick", "Ingredients": ['1" ginger'], "Cuisine": None},
]
DISHES = [
    Dish("1", "Crème brûlée", ("½ cup sugar, fine", "2 eggs"), labels={"cuisine": ("French",)}),
    Dish("2", "Pad Thai; quick", ('1" ginger',)),
]
FRAME = pd.DataFrame(RECORDS)
CSV = FRAME.to_csv(index=False)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([str(cell) if isinstance(cell, list) else cell for cell in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


ROWS = [list(RECORDS[0]), *(record.values() for record in RECORDS)]
FILES = {
    "plain.csv": CSV,
    "indexed.csv": FRAME.to_csv(),
    "UPPER.CSV": CSV.replace("ID,Name,Ingredients,Cuisine", "id, RECIPE NAME ,INGREDIENTS,cuisine"),
    "semicolons.csv": "sep=;\n" + FRAME.to_csv(sep=";", index=False),
    "titled.csv": f"Recipes\nExported, by hand\n\n{CSV}\n,,,\n",
    "joined.csv": FRAME[:1].to_csv(index=False) + FRAME[1:].to_csv(index=False),
    "excel.csv": CSV.replace("\n", "\r\n").encode("cp1252"),
    "marked.csv": CSV.encode("utf-8-sig"),
    "unicode.tsv": FRAME.to_csv(sep="\t", index=False).encode("utf-16"),
    "zipped.csv.gz": gzip.compress(CSV.encode()),
    "book.xlsx": workbook(Notes=[["Read me"]], Dishes=[["Our recipes"], [], *ROWS]),
    "columns.parquet": FRAME.to_parquet(),
    "list.json": RECORDS,
    "wrapped.json": {"count": 2, "recipes": RECORDS},
    "by_id.json": {r["ID"]: {k: v for k, v in r.items() if k != "ID"} for r in RECORDS},
    "pandas.json": FRAME.to_json(),
    "pandas_split.json": FRAME.to_json(orient="split"),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, RECORDS)),
    "lines.json.gz": gzip.compress("\n".join(map(json.dumps, RECORDS)).encode()),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_dishes(read, name):
    for dataset in read({name: FILES[name]}), read({}, at=name):
        assert (dataset.dishes, dataset.rejected) == (DISHES, [])


def test_a_quote_in_unquoted_tsv_is_a_character(read):
    dishes = read({"a.tsv": 'id\ttitle\n1\t"Best" pie\n2\tsoup\n'}).dishes
    assert [dish.title for dish in dishes] == ['"Best" pie', "soup"]


def test_utf8_rich_in_symbols_is_not_taken_for_another_encoding(read):
    line = "1 (3½–4-lb.) chicken ¾ ¼ ½ ⅓"
    assert read({"a.csv": f"id,ingredients\n1,{line}"}).dishes[0].ingredients == (line,)


def test_other_encodings_must_be_named(read):
    files = {"a.csv": "id,title\n1,Борщ украинский\n".encode("cp1251")}
    with pytest.raises(UserError, match=r"data\.encoding"):
        read(files)
    assert read(files, encoding="cp1251").dishes[0].title == "Борщ украинский"


@pytest.mark.parametrize(
    ("name", "content", "where"),
    [
        ("a.csv", "id,title\n1,pie\n2,soup, hot\n", "a.csv row 3"),
        ("a.jsonl", '{"id": 1, "title": "pie"}\n{"id": 2, "ti', "a.jsonl row 2"),
    ],
)
def test_a_bad_row_is_rejected_alone(read, name, content, where):
    dataset = read({name: content})
    assert [dish.id for dish in dataset.dishes] == ["1"]
    assert [entry.id for entry in dataset.rejected] == [where]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'id,title\n1,"pie\n2,soup\n', "starts on line 2"),
        ("a.csv", "id,title\n1," + "x" * 1_000_001, "1,000,000 characters"),
        ("a.csv", "", "no rows"),
        ("a.csv", "Gericht,Zutaten\nSuppe,Salz\n", "'Gericht', 'Zutaten'"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-20], "damaged gzip"),
        ("a.xlsx", FILES["book.xlsx"][:500], "not a readable xlsx"),
        ("a.xlsx", workbook(May=ROWS, June=ROWS), "'May', 'June'"),
        ("a.parquet", FILES["columns.parquet"][:200], "damaged Parquet"),
        ("a.json", json.dumps(RECORDS)[:-9], "not valid JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_a_bad_file_gets_its_cause(read, name, content, message):
    with pytest.raises(UserError, match=message):
        read({name: content})


def test_a_sheet_can_be_chosen(read):
    assert read({"a.xlsx": workbook(May=ROWS[:2], June=ROWS)}, sheet="June").dishes == DISHES


def test_the_size_limit_holds_for_unzipped_content(read, monkeypatch):
    monkeypatch.setattr(text_files, "MAX_TABLE_BYTES", 1000)
    with pytest.raises(UserError, match="over the limit"):
        read({"a.csv.gz": gzip.compress(b"title\n" + b"pie\n" * 1000)})
