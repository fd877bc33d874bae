"""Writes pictures and JSON tables."""
import json
from pathlib import Path

from PIL import Image

from .shapes import Pixels

LINE_WIDTH = 100


def write_png(path: Path, pixels: Pixels) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels, "RGBA").save(path, optimize=True)


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_format(value, "", 0) + "\n", encoding="utf-8")


def _format(value: object, indent: str, column: int) -> str:
    """JSON laid out for people to edit: whatever fits on its line stays on it."""
    flat, inner = json.dumps(value), indent + "  "
    if indent and column + len(flat) <= LINE_WIDTH:
        return flat
    if isinstance(value, dict):
        heads = {key: f"{inner}{json.dumps(key)}: " for key in value}
        lines = [head + _format(value[key], inner, len(head)) for key, head in heads.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _format(item, inner, len(inner)) for item in value) + f"\n{indent}]"
    return flat
