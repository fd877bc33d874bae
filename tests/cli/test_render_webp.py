"""Animations drawn as WebP files, read back by Pillow."""
import pytest
from PIL import Image

from project import BLUE, GREEN, RED


def frames_of(path):
    """Each frame's pixels and duration."""
    frames = []
    with Image.open(path) as file:
        for number in range(file.n_frames):
            file.seek(number)
            pixels = file.convert("RGBA")
            frames.append((pixels, file.info.get("duration")))
    return frames


def test_frames_keep_their_pixels_and_durations(project):
    project.rule("units", source="art_src/units", frame_ms=70)
    project.run("render", "units", "walk", "-o", "walk.webp", "--scale", "3")
    assert [(image.getcolors(), ms) for image, ms in frames_of(project.root / "walk.webp")] == [
        ([(18 * 30, color)], 70) for color in [RED, GREEN, BLUE]]


def test_a_frame_leaves_nothing_under_the_next(project):
    glass = (10, 20, 30, 128)
    project.paint("art_src/units/walk_2.png", glass, (3, 12))
    project.run("render", "units", "walk", "-o", "walk.webp")
    second = frames_of(project.root / "walk.webp")[1][0]
    assert sorted(second.getcolors()) == [(36, (0, 0, 0, 0)), (36, glass)]


def test_a_static_hat_bounces(empty):
    empty.rule("hats", "hats", source="art")
    empty.paint("art/box.png", RED, (32, 32))
    empty.run("render", "hats", "box", "-o", "box.webp")
    empty.run("bake")
    [wanted] = empty.manifest("hats")["animations"].values()
    frames = frames_of(empty.root / "box.webp")
    assert {image.size for image, _ in frames} == {(32, 34)}
    assert [(image.getbbox()[1] - 1, ms) for image, ms in frames] == [(one.get("dy", 0), one["ms"]) for one in wanted]


@pytest.mark.parametrize("atlas", ["props", "slimes", "cats", "hats", "textures", "characters"])
def test_every_kind_is_drawn_alike_in_both_formats(sample, tmp_path, atlas):
    manifest = sample.manifest(atlas)
    sprite = min(manifest["sprites"].keys() - manifest["animations"].keys())
    for name in ["a.png", "a.webp"]:
        sample.run("render", atlas, sprite, "-o", tmp_path / name)
    [(still, _)] = frames_of(tmp_path / "a.webp")
    with Image.open(tmp_path / "a.png") as png:
        assert png.convert("RGBA").tobytes() == still.tobytes()


def test_a_mistyped_animation_is_suggested(project):
    assert 'did you mean "walk"' in project.run("render", "units", "wlak", "-o", "a.webp", status=1).stderr


def test_a_picture_too_wide_for_webp_is_refused(project):
    for number in (1, 2):
        project.paint(f"art_src/props/line_{number}.png", RED, (8192, 1))
    for name in ["line", "line_1"]:
        assert "16383" in project.run("render", "props", name, "-o", "a.webp", "--scale", "2", status=1).stderr
    assert not (project.root / "a.webp").exists()
