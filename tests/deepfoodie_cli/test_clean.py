import json

import pytest
import typer
from typer.testing import CliRunner

from deepfoodie.errors import UserError
from deepfoodie_cli.clean import LONGEST_LINE, clean

app = typer.Typer()
app.command()(clean)


def run(*arguments, text=None):
    return CliRunner().invoke(app, arguments, input=text, catch_exceptions=False).stdout


def records(*arguments, text=None):
    return [json.loads(line) for line in run("--json", *arguments, text=text).splitlines()]


def test_a_record_a_line_blank_ones_too():
    eggs, blank, unknown = records(text="2 Eggs\n\n花生\u2028碎\n")
    assert eggs == {
        "line": "2 Eggs",
        "names": ["Eggs"],
        "ingredients": ["egg"],
        "allergens": ["egg"],
        "understood": True,
    }
    assert (blank["line"], blank["ingredients"]) == ("", [])
    assert not unknown["understood"]


def test_a_file_from_windows_reads_like_any_other(tmp_path):
    (tmp_path / "list.txt").write_bytes("\ufeffsalt\r\n2 jalapeños".encode())
    assert records(str(tmp_path / "list.txt")) == records(text="salt\n2 jalapeños\n")


def test_settings_reach_the_cleaner():
    (record,) = records("--set", "ingredients.foods=zorblax", text="1 cup zorblax")
    assert record["understood"]


def test_the_table_shows_markup_as_text():
    assert "[bold]tahini" in run(text="[bold]tahini")


@pytest.mark.parametrize(
    ("content", "cause"), [("é".encode("latin-1"), "UTF-8"), (b"a" * (LONGEST_LINE + 1), "Line 1")]
)
def test_bad_input_names_its_cause(content, cause):
    with pytest.raises(UserError, match=cause):
        run(text=content)
