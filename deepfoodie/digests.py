"""Names for content."""

import hashlib


def digest(*parts: str | bytes) -> str:
    state = hashlib.sha256()
    for part in parts:
        content = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        state.update(len(content).to_bytes(8) + content)
    return state.hexdigest()[:24]


def fraction(*parts: str) -> float:
    """A number from 0 to 1 that looks random and never changes."""
    return int(digest(*parts)[:12], 16) / 16**12
