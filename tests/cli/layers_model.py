"""What docs/layers.md says that a layer draws, in numpy. It shares no code with the program and keeps no results."""
import numpy as np
from PIL import Image


def times(a, b):
    return (a * b + 127) // 255


def screen(d, s):
    return d + s - times(d, s)


MODES = {
    "over": lambda d, s: s, "multiply": times, "screen": screen, "darken": np.minimum, "lighten": np.maximum,
    "overlay": lambda d, s: np.where(d < 128, times(2 * d, s), screen(2 * d - 255, s)),
    "add": lambda d, s: np.minimum(d + s, 255), "subtract": lambda d, s: np.maximum(d - s, 0),
}


def placed(pixels, size, offset=(0, 0)):
    canvas = Image.new("RGBA", tuple(size))
    canvas.paste(Image.fromarray(pixels.astype(np.uint8), "RGBA"), tuple(offset))
    return np.array(canvas, int)


def blend(below, pixels, layer, default):
    above = placed(pixels, below.shape[1::-1], layer.get("offset", (0, 0)))
    mode, opacity = layer.get("blend", default), int(layer.get("opacity", 1) * 255 + 0.5)
    d, da, s, sa = below[..., :3], below[..., 3:], above[..., :3], above[..., 3:]
    if mode in ("mask", "erase"):
        return np.dstack([d, times(da, 255 - times(sa if mode == "erase" else 255 - sa, opacity))])
    sa = times(sa, opacity)
    s = (s * (255 - da) + MODES[mode](d, s) * da + 127) // 255
    ws, wd = sa * 255, da * (255 - sa)
    return np.dstack([(s * ws + d * wd + (ws + wd) // 2) // np.maximum(ws + wd, 1), (ws + wd + 127) // 255])


class Model:
    """One sprite of a rule that has a size. `values` holds each axis's value."""

    def __init__(self, root, rule, values):
        self.folder, self.rule, self.values = root / rule["source"], rule, values

    def holds(self, when):
        return all(self.values.get(axis) in np.atleast_1d(wanted).tolist() for axis, wanted in when.items())

    def colors(self, text):
        if isinstance(text, list):
            return [color for one in text for color in self.colors(one)]
        text = text.format(**self.values)
        if text.startswith("#"):
            return [list(bytes.fromhex(text[1:].ljust(8, "f")))]
        palette, entry = text.split(".")
        return self.colors(self.rule["palettes"][palette][entry])

    def number(self, part):
        if isinstance(part, int):
            return part
        value = self.values[part[1:-1]]
        return value if isinstance(value, int) else self.rule["axes"][part[1:-1]].index(value)

    def file(self, name):
        return np.array(Image.open(self.folder / name.format(**self.values)).convert("RGBA"), int)

    def group(self, layers, size=None):
        canvas = np.zeros((*(size or self.rule["size"])[::-1], 4), int)
        for pixels, layer in filter(None, map(self.layer, layers)):
            canvas = blend(canvas, pixels, layer, "over")
        return canvas

    def source(self, layer):
        w, h = layer.get("size", self.rule["size"])
        if "color" in layer:
            return np.full((h, w, 4), self.colors(layer["color"])[0])
        if "group" in layer:
            return self.group(layer["group"], (w, h))
        if "sheet" in layer:
            column, row = map(self.number, layer["cell"])
            return self.file(layer["sheet"])[row * h:row * h + h, column * w:column * w + w]
        if "image" in layer:
            pixels = self.file(layer["image"])
        else:
            pixels = self.group(self.rule["recipes"][layer["recipe"].format(**self.values)])
        return placed(pixels, layer["size"]) if "size" in layer else pixels

    def layer(self, layer):
        if not self.holds(layer.get("when", {})):
            return None
        for override in layer.get("overrides", []):
            if self.holds(override["when"]):
                layer = {**layer, **override}
        if layer.get("hidden"):
            return None
        pixels = self.source(layer)
        if "ramp" in layer:
            shades = np.array(self.colors(layer["ramp"]))
            lightness = (pixels[..., :3] @ [77, 150, 29] + 128) >> 8
            stops = np.linspace(0, 255, len(shades))
            mapped = np.dstack([np.interp(lightness, stops, channel) + 0.5 for channel in shades.T]).astype(int)
            pixels = np.dstack([mapped[..., :3], times(mapped[..., 3], pixels[..., 3])])
        if "tint" in layer:
            pixels = times(pixels, np.array(self.colors(layer["tint"])[0]))
        if mask := "mask" in layer and self.layer(layer["mask"]):
            pixels = blend(pixels, *mask, "mask")
        return (pixels[:, ::-1] if layer.get("mirror") else pixels), layer
