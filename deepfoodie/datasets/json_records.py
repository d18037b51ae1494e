"""The records in JSON or JSON Lines, in the shapes that exports give them."""

import json
import re
from contextlib import suppress
from typing import Any

from deepfoodie.datasets.columns import key_of
from deepfoodie.errors import UserError


def json_records(address: str, text: str) -> tuple[list[tuple[int, Any]], list[tuple[int, str]]]:
    """Numbered records, and numbered reasons for the lines that are not JSON."""
    try:
        return list(enumerate(_records_in(json.loads(text, strict=False)), 1)), []
    except (ValueError, RecursionError) as error:
        problem = f"{address} is not valid JSON or JSON Lines ({error})."
    records, faults = [], []
    if re.match(r"\s*\[|\s*\{\s*\n", text) is None:
        for number, line in enumerate(re.split(r"\r*\n|\r", text), 1):
            try:
                if line.strip():
                    records.append((number, json.loads(line.rstrip(" ,"), strict=False)))
            except (ValueError, RecursionError) as error:
                faults.append((number, f"it is not valid JSON ({error})"))
    if text.strip() and not any(isinstance(record, dict) for _, record in records):
        raise UserError(problem)
    return records, faults


def _records_in(document: Any) -> list[Any]:
    """A list of records, bare or in a wrapper; records by id; pandas' columns; or one record."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    keys = set(map(key_of, document))
    if {"columns", "data"} <= document.keys() and isinstance(document["columns"], list):
        with suppress(TypeError, ValueError):
            names = list(map(str, document["columns"]))
            return [dict(zip(names, row, strict=True)) for row in document["data"]]
    values = list(document.values())
    is_record = bool(keys & {"ingredients", "ingredient", "image", "imagename", "photo"})
    if values and all(isinstance(value, dict) for value in values):
        if is_record or "title" in keys:
            return [{key: cells.get(row) for key, cells in document.items()} for row in values[0]]
        if len(values) > 1:
            return [{"id": key} | record for key, record in document.items()]
        return _records_in(values[0])
    if is_record and all(isinstance(v, list) and len(v) == len(values[0]) for v in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    lists = [v for v in values if isinstance(v, list) and v and isinstance(v[0], dict)]
    if is_record or not lists:
        return [document]
    return max(lists, key=len)
