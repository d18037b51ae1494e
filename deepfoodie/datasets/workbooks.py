"""The sheet of dishes in an xlsx workbook."""

import io
import warnings
import zipfile

from deepfoodie import storage
from deepfoodie.datasets.columns import Request, key_of
from deepfoodie.datasets.grids import from_rows
from deepfoodie.datasets.table import Table
from deepfoodie.datasets.text_files import check_size
from deepfoodie.errors import UserError


def from_workbook(address: str, content: bytes, request: Request) -> Table:
    import openpyxl

    words = request.header_words()
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        check_size(address, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = {}
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs write a wrong size
                if sheet.sheet_state == "visible" or sheet.title == request.options.sheet:
                    sheets[sheet.title] = from_rows(address, iter(sheet.values), words)
    except UserError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise UserError(
            f"{address} is not a readable xlsx workbook ({error}). If it is an archive, unpack it."
        ) from None
    return _choose_sheet(address, sheets, request)


def _choose_sheet(address: str, sheets: dict[str, Table], request: Request) -> Table:
    words, named = request.header_words(), request.options.sheet
    if named in sheets:
        return sheets[named]
    known = {
        title: (bool(table.numbers), len(words & set(map(key_of, table.columns))))
        for title, table in sheets.items()
    }
    best = [title for title in sheets if known[title] == max(known.values())]
    is_main = named and address != storage.absolute(request.options.labels or "")
    if len(best) != 1 or (is_main and len(sheets) > 1):
        raise UserError(
            f"{address} has the sheets {', '.join(map(repr, sheets))}."
            " Choose one with --set data.sheet=NAME."
        )
    return sheets[best[0]]
