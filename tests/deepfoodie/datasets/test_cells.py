import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepfoodie.datasets.cells import CellError, items_of, prose_of, tidied, value_of

LINES = ("1 bird's eye chile", "salt, to taste")


@pytest.mark.parametrize(
    "cell",
    [
        list(LINES),
        json.dumps(LINES),
        repr(list(LINES)),
        repr(LINES),
        "\r\n\r\n".join(LINES),
        "<br/>".join(LINES),
        "[\"1 bird's eye chile\"\n 'salt, to taste']",
        'c("1 bird\'s eye chile", "salt, to taste")',
        "['1 bird's eye chile', 'salt, to taste']",
        "[“1 bird's eye chile”, “salt, to\xa0taste”]",
        [{"text": line} for line in LINES],
        [{"quantity": 1.0, "name": "bird's eye chile"}, None, "salt, to taste"],
        [{"title": "Sauce", "items": list(LINES)}],
    ],
)
def test_lists_however_written(cell):
    assert items_of(cell) == LINES


@pytest.mark.parametrize("cell", [None, "", "[]", "['']", [], float("nan")])
def test_empty_lists(cell):
    assert items_of(cell) == ()


@pytest.mark.parametrize("line", ["(optional) salt", "[Sauce] 1 egg", "n/a"])
def test_a_line_is_not_mistaken_for_a_list(line):
    assert items_of(line) == (line,)


def test_a_list_that_is_cut_short_is_not_taken_for_whole():
    with pytest.raises(CellError):
        items_of("['1 egg', '2 cups pean")


def test_commas_in_brackets_and_numbers_do_not_separate():
    assert items_of("1,5 kg flour (white, sifted), egg", ",") == (
        "1,5 kg flour (white, sifted)",
        "egg",
    )


def test_values_and_prose():
    assert [value_of(cell) for cell in (12.0, "12.0", "007", "N/A", "None")] == [
        "12",
        "12",
        "007",
        "",
        "None",
    ]
    assert prose_of("['Mix.', 'Bake.']") == "Mix.\nBake."
    assert items_of('["half an emoji \\ud83d"]')[0].encode() == "half an emoji \ufffd".encode()


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text().map(tidied).filter(bool)), st.sampled_from([repr, json.dumps]))
def test_any_list_survives_being_written_as_text(items, write):
    assert items_of(write(items)) == tuple(items)
