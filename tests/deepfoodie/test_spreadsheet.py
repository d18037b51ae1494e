import csv

import pytest

from deepfoodie.spreadsheet import unescaped, write_csv


def test_formulas_become_text_and_numbers_stay_numbers(tmp_path):
    texts = ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1", " =1", 'crème, "brûlée"\n', "'tis"]
    write_csv(str(tmp_path / "a.csv"), ["=name", "score"], ((text, -0.5) for text in texts))
    with (tmp_path / "a.csv").open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == ["'=name", "score"]
    assert [row[0] for row in rows] == [f"'{text}" for text in texts[:6]] + texts[6:]
    assert [unescaped(row[0]) for row in rows] == texts
    assert {row[1] for row in rows} == {"-0.5"}


def test_a_failure_leaves_the_old_file(tmp_path):
    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(ZeroDivisionError):
        write_csv(str(tmp_path / "a.csv"), ["x"], ([1 / n] for n in (1, 0)))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
