"""The bytes and the text of the user's tables, recipes and lists."""

import gzip
import io
import zlib

import charset_normalizer

from deepfoodie import storage
from deepfoodie.datasets.columns import Request
from deepfoodie.errors import UserError

MAX_TABLE_BYTES = 1_000_000_000


def read_text(address: str, request: Request) -> str:
    return as_text(address, read_content(address), request)


def read_content(address: str) -> bytes:
    """The file's bytes, unzipped if they are gzipped."""
    check_size(address, storage.size(address))
    content = storage.read_bytes(address)
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        with gzip.open(io.BytesIO(content)) as file:
            # Seeking measures the content without holding it.
            check_size(address, file.seek(MAX_TABLE_BYTES + 1))
        return gzip.decompress(content)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"{address} is a damaged gzip file ({error}). Copy it again.") from None


def as_text(address: str, content: bytes, request: Request) -> str:
    named = request.options.encoding
    encodings = [named] if named else ["utf_8", "utf_16", "cp1252"]
    matches = charset_normalizer.from_bytes(content, cp_isolation=encodings)
    if not matches:
        raise UserError(
            f"{address} is not text in {named or 'UTF-8, UTF-16 or Windows-1252'}."
            " Save it as UTF-8, or name its encoding with --set data.encoding=NAME."
        )
    # Its own ranking can put Windows-1252 first for UTF-8 that is rich in fractions and dashes.
    return str(min(matches, key=lambda match: match.encoding == "cp1252"))


def check_size(address: str, size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise UserError(
            f"{address} is over the limit of {MAX_TABLE_BYTES / 1e9:g} GB a table, unzipped."
            " Use fewer rows or columns."
        )
