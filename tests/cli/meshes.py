"""Art that nests, and what a manifest's meshes cover."""
import numpy as np


def wedge(seed, side=24):
    """A triangle in one corner of its box, with colours that no other seed has."""
    dice = np.random.default_rng(seed)
    w, h = dice.integers(side // 2, side, 2)
    y, x = np.indices((h, w))
    pixels = np.full((h, w, 4), 255, np.uint8)
    pixels[..., :3] = dice.integers(0, 256, 3)
    pixels[..., 0] ^= (x * 5 + y).astype(np.uint8) & 15
    pixels[x * h + y * w >= w * h] = 0
    return np.pad(np.rot90(pixels, seed % 4), [(1, 2), (3, 1), (0, 0)])


def save_wedges(project, count=24, folder="art"):
    art = {f"w{seed}x": wedge(seed) for seed in range(count)}
    for name, pixels in art.items():
        project.save(f"{folder}/{name}.png", pixels)
    return art


def under_mesh(sprite):
    """For each pixel of the trimmed box, whether a triangle holds its middle or a point near one of its corners."""
    mesh = sprite["mesh"]
    triangles = (np.reshape(mesh["vertices"], (-1, 2)) - sprite["offset"])[np.reshape(mesh["triangles"], (-1, 3))]
    y, x = np.indices((sprite["h"], sprite["w"]))
    under = np.zeros(x.shape, bool)
    for dx, dy in (0.5, 0.5), (0.02, 0.02), (0.98, 0.02), (0.02, 0.98), (0.98, 0.98):
        for a, b, c in triangles:
            under |= np.all([(q[0] - p[0]) * (y + dy - p[1]) >= (q[1] - p[1]) * (x + dx - p[0])
                             for p, q in ((a, b), (b, c), (c, a))], 0)
    return under


def boxes_overlap(manifest):
    def box(sprite):
        w, h = (sprite["h"], sprite["w"]) if sprite.get("rotated") else (sprite["w"], sprite["h"])
        return sprite["page"], sprite["x"], sprite["y"], sprite["x"] + w, sprite["y"] + h

    boxes = sorted({box(sprite) for sprite in manifest["sprites"].values() if sprite["w"]})
    return any(a[0] == b[0] and b[1] < a[3] and a[2] < b[4] and b[2] < a[4]
               for at, a in enumerate(boxes) for b in boxes[at + 1:])
