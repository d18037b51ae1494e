"""Writes docs/configuration.md from the config's types."""

import json
from pathlib import Path

from deepfoodie.config import PRESETS, setting_fields

PAGE = Path(__file__).with_name("configuration.md")
INTRODUCTION = """# Configuration

A preset, a YAML file (`--config`) and `--set KEY=VALUE` fill one validated object, in that order.
Named options such as `--target` come last. With `--set`, a list is written `a,b`, a mapping
`{a: b}`, and no value `null`.

```yaml
preset: fast
clustering:
  count: 30
ingredients:
  synonyms: {capsicum: bell pepper}
```

`make generated` writes this page from the code.
"""


def _shown(value):
    if isinstance(value, tuple):
        return f"`{','.join(value)}`" if value else ""
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def page():
    lines = [INTRODUCTION, "## Settings", "", "| Key | Default | Meaning |", "|---|---|---|"]
    for key, field in setting_fields().items():
        meaning = " ".join(field.description.split())
        lines.append(f"| `{key}` | {_shown(field.get_default())} | {meaning} |")
    lines += ["", "## What the presets change", "", "| Preset | Key | Value |", "|---|---|---|"]
    for preset, sections in PRESETS.items():
        for section, values in sections.items():
            lines += [f"| `{preset}` | `{section}.{k}` | {_shown(v)} |" for k, v in values.items()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
