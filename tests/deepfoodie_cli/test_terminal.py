from deepfoodie_cli.terminal import print_table


def test_a_long_table_is_aligned_whole_and_harmless(capsys):
    rows = [["豆腐", "a\nb"], ["[red]x\x1b", 2], ["y" * 100, "last"]]
    print_table(["id", "value"], iter(rows * 400))
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 1 + 4 * 400
    assert lines[:5] == [
        "id".ljust(62) + "value",
        "豆腐".ljust(60) + "a",
        " " * 62 + "b",
        "[red]x".ljust(62) + "2",
        "y" * 100 + "  last",
    ]
