"""The kind `hats`, and the commands for hat makers."""
import json
import random

import pytest
from PIL import Image

from project import BLUE, RED, contents, schema

SIZES = {"static": (32, 32), "static-team": (64, 32), "animated": (64, 512), "animated-team": (128, 512)}
TEAMS = {"sea": "#4980c1", "fire": "#ff0204"}
BOUNCE = [{2: 1, 7: 1, 12: 1, 16: -1}.get(frame, 0) for frame in range(19)]
BLACK = (0, 0, 0, 255)


def corner(sheet, number):
    column, row = divmod(number, sheet.height // 32)
    return column * 32, row * 32


def cell(sheet, number):
    x, y = corner(sheet, number)
    return sheet.crop((x, y, x + 32, y + 32))


def noise(kind, rows=range(32)):
    """A faultless sheet with random colours and alphas in a strip of each frame."""
    rng, sheet = random.Random(kind), Image.new("RGBA", SIZES[kind])
    frames, half = (19, 32) if "animated" in kind else (1, 1)
    for number in [*range(frames), *(range(half, half + frames) if "team" in kind else [])]:
        left, top = corner(sheet, number)
        for x, y in ((x, y) for x in range(14, 18) for y in rows):
            color = rng.randbytes(1) * 3 if number >= half else rng.randbytes(3)
            sheet.putpixel((left + x, top + y), (*color, rng.choice([255, rng.randint(1, 255)])))
    return sheet


def over(top, bottom):
    def pixel(s, d):
        ws, wd = s[3] * 255, d[3] * (255 - s[3])
        colors = ((2 * (s[i] * ws + d[i] * wd) + ws + wd) // max(2 * (ws + wd), 1) for i in range(3))
        return (*colors, (ws + wd + 127) // 255)
    result = Image.new("RGBA", top.size)
    result.putdata(list(map(pixel, top.getdata(), bottom.getdata())))
    return result


def finished(sheet, frame, color):
    if color is None:
        return cell(sheet, frame)
    overlay, tint = cell(sheet, frame + (1 if sheet.height == 32 else 32)), bytes.fromhex(color[1:] + "ff")
    overlay.putdata([tuple((c * t + 127) // 255 for c, t in zip(pixel, tint)) for pixel in overlay.getdata()])
    return over(overlay, cell(sheet, frame))


def lowered(image, dy, height=32):
    return image.crop((0, -dy, 32, height - dy))


def baked_sprite(project, manifest, name):
    entry = manifest["sprites"][name]
    image = Image.new("RGBA", entry["size"])
    with Image.open(project.out / "hats" / manifest["pages"][entry["page"]]["file"]) as page:
        image.paste(page.crop((entry["x"], entry["y"], entry["x"] + entry["w"], entry["y"] + entry["h"])),
                    tuple(entry["offset"]))
    return image


def same(a, b):
    return a.size == b.size and a.tobytes() == b.tobytes()


def rule(project, **keys):
    project.rule("hats", **{"kind": "hats", "source": "Hats", "teams": TEAMS, **keys})


def edit(project, name, place, color):
    image = Image.open(project.root / name).copy()
    image.putpixel(place, color)
    image.save(project.root / name)


def invalidated(project):
    return project.report("bake")["atlases"]["hats"]["invalidated"]


@pytest.fixture
def hats(empty):
    (empty.root / "Hats").mkdir()
    for kind in SIZES:
        noise(kind).save(empty.root / f"Hats/{kind}.png")
    noise("animated", range(4, 32)).save(empty.root / "Idle.png")
    rule(empty)
    return empty


@pytest.mark.parametrize("worn", [False, True])
def test_every_frame_of_every_format(hats, worn):
    rule(hats, **({"on": "Idle.png"} if worn else {}))
    hats.run("bake", "--strict")
    manifest, wearer = hats.manifest("hats"), Image.open(hats.root / "Idle.png")
    schema("manifest").validate(manifest)
    assert len(manifest["sprites"]) == (6 * 19 if worn else 3 + 3 * 19)
    assert manifest["hats"] == {"teams": TEAMS, "worn": worn, "hats": {
        kind: {"format": kind, "teams": list(TEAMS) if "team" in kind else []} for kind in SIZES}}
    for kind in SIZES:
        sheet = noise(kind)
        for name, color in [(f"{kind}/{team}", TEAMS[team]) for team in TEAMS] if "team" in kind else [(kind, None)]:
            assert len(manifest["animations"][name]) == 19
            for frame, step in enumerate(manifest["animations"][name]):
                index, dy = (frame, 0) if "animated" in kind else (0, BOUNCE[frame])
                wanted = finished(sheet, index, color)
                if worn:
                    wanted = over(lowered(wanted, 1 + dy, 38), lowered(cell(wearer, frame), 6, 38))
                    index, dy = frame, 0
                assert (step["sprite"], step["ms"], step.get("dy", 0)) == (f"{name}/{index}", 128, dy)
                assert same(baked_sprite(hats, manifest, step["sprite"]), wanted), step


def test_an_edit_remakes_only_the_sprites_that_read_it(hats):
    hats.run("bake")
    rule(hats, teams={**TEAMS, "sea": "#102030"})
    assert invalidated(hats) == 1 + 19
    edit(hats, "Hats/animated-team.png", (64, 96), BLACK)
    assert invalidated(hats) == len(TEAMS)
    rule(hats, on="Idle.png")
    hats.run("bake")
    edit(hats, "Idle.png", (0, 40), RED)
    assert invalidated(hats) == 6


@pytest.mark.parametrize("kind, place, words", [
    ("static-team", (40, 3), "overlay has colour (1 pixel, from x 40, y 3)"),
    ("animated-team", (96, 64), "overlay has colour"),
    ("animated", (32, 96), "unused cells are not clear (1 pixel, from x 32, y 96)"),
    ("animated-team", (127, 511), "unused cells"),
])
def test_a_warning_is_the_same_from_the_cache(hats, kind, place, words):
    edit(hats, f"Hats/{kind}.png", place, BLUE)
    [warning] = hats.report("bake")["diagnostics"]
    assert warning["file"] == f"Hats/{kind}.png" and words in warning["message"]
    assert hats.report("bake", "--strict", status=1)["diagnostics"][0] == warning
    rule(hats, teams={"other": "#ffffff"})
    again = hats.report("bake")
    assert again["diagnostics"] == [warning] and again["atlases"]["hats"]["jobs_run"] == 0


def test_no_alpha_is_a_warning_and_a_blank_hat_is_not(hats):
    Image.new("RGB", (64, 512), "white").save(hats.root / "Hats/flat.png")
    hats.paint("Hats/deep/Blank Hat.PNG", (9, 8, 7, 0), (128, 512))
    unused, flat = hats.report("bake")["diagnostics"]
    assert unused["file"] == flat["file"] == "Hats/flat.png"
    assert "unused cells" in unused["message"] and "no alpha channel" in flat["message"]
    assert hats.manifest("hats")["sprites"]["deep/Blank Hat/sea/18"]["w"] == 0


def test_one_run_reports_every_mistake(hats):
    hats.paint("Hats/odd.png", RED, (8, 8))
    hats.write("Hats/text.png", "a hat")
    rule(hats, on="Hats/static.png", teams={"a/b": "#000000", "c": "red"})
    found = hats.report("bake", status=1)["diagnostics"]
    assert [one["file"] for one in found] == ["Hats/odd.png", "Hats/static.png", "Hats/text.png",
                                              "rules/hats.json", "rules/hats.json"]
    assert all(f"{w}x{h}" in found[0]["message"] for w, h in SIZES.values())
    assert "a wearer is 64x512" in found[1]["message"]


@pytest.mark.parametrize("valid, keys", [
    (True, {"on": "Idle.png", "export": ["hedgewars"]}), (False, {"teams": {}}), (False, {"teams": ["red"]}),
    (False, {"teams": {"": "#000000"}}), (False, {"export": ["hedgewar"]}), (False, {"on": 1})])
def test_the_schema_agrees_with_the_program(hats, valid, keys):
    rule(hats, **keys)
    hats.run("check", status=0 if valid else 1)
    assert schema("rule").is_valid(json.loads((hats.root / "rules/hats.json").read_text())) == valid


def test_the_export_is_rgba_with_icons_in_the_first_colour(hats):
    indexed = Image.new("P", (32, 32))
    indexed.putpalette([0, 0, 0, *RED[:3]])
    indexed.putpixel((3, 4), 1)
    indexed.save(hats.root / "Hats/indexed.png", transparency=0)
    rule(hats, on="Idle.png", export=["hedgewars"])
    hats.run("bake", "--strict")
    for name in [*SIZES, "indexed"]:
        source = Image.open(hats.root / f"Hats/{name}.png").convert("RGBA")
        exported = Image.open(hats.out / f"hats/Data/Graphics/Hats/{name}.png")
        assert exported.mode == "RGBA" and same(exported, source)
        icon = finished(source, 0, TEAMS["sea"] if "team" in name else None)
        assert same(Image.open(hats.out / f"hats/icons/{name}.png"), icon)


def add_hats(project, names):
    for name in names:
        project.write(f"Hats/{name}.png", (project.root / "Hats/static.png").read_bytes())
    rule(project, export=["hedgewars"])


def test_hats_in_subfolders_are_exported_where_the_game_looks(hats):
    exported = {"zoo/fox": "zoo_fox", "zoo/sea/fox": "zoo_sea_fox", "Reserved/mine": "Reserved/mine",
                "Reserved/old/mine": "Reserved/old_mine", "zoo/Reserved/fox": "zoo_Reserved_fox"}
    add_hats(hats, exported)
    hats.run("bake", "--strict")
    assert set(contents(hats.out / "hats/Data/Graphics/Hats")) == {
        f"{name}.png" for name in [*SIZES, *exported.values()]}
    assert set(contents(hats.out / "hats/icons")) == {f"{name}.png" for name in [*SIZES, *exported]}
    assert "zoo/fox/0" in hats.manifest("hats")["sprites"]


def test_hats_that_would_be_exported_as_one_file_are_errors(hats):
    add_hats(hats, ["zoo/fox", "zoo_fox", "zoo/owl", "zoo_owl"])
    errors = hats.report("bake", status=1)["diagnostics"]
    for error, animal in zip(errors, ["fox", "owl"], strict=True):
        said = f"{error['file']} {error['message']}".split()
        assert {f"Hats/zoo/{animal}.png", f"Hats/zoo_{animal}.png", f"Data/Graphics/Hats/zoo_{animal}.png"} <= set(said)
    rule(hats)
    hats.run("bake", "--strict")


@pytest.mark.parametrize("kind", ["static", "static-team"])
@pytest.mark.parametrize("rows, warnings", [(range(1, 31), 0), (range(32), 2)])
def test_animate_applies_the_bounce_within_each_cell(empty, kind, rows, warnings):
    still = noise(kind, rows)
    still.save(empty.root / "in.png")
    assert empty.run("hat", "animate", "in.png", "-o", "new/out.png").stderr.count("cuts off") == warnings
    wanted = Image.new("RGBA", (still.width * 2, 512))
    for half in range(still.width // 32):
        for frame, dy in enumerate(BOUNCE):
            wanted.paste(lowered(cell(still, half), dy), corner(wanted, 32 * half + frame))
    assert same(Image.open(empty.root / "new/out.png"), wanted)


@pytest.mark.parametrize("kind", SIZES)
def test_a_template_marks_the_bounce_and_places_the_wearer(empty, kind):
    wearer = Image.new("RGBA", (64, 512))
    for frame in range(32):
        x, y = corner(wearer, frame)
        wearer.putpixel((x + frame, y + 10), RED)
    wearer.save(empty.root / "Idle.png")
    empty.run("hat", "template", kind, "--on", "Idle.png", "-o", "guide.png")
    guide, half = Image.open(empty.root / "guide.png"), 32 if "animated" in kind else 1
    assert guide.size == SIZES[kind]
    for number in range(guide.width * guide.height // 1024):
        field, frame = cell(guide, number), number % half
        if frame >= 19:
            assert set(field.getdata()) == {BLACK}
            continue
        ground, figure = field.getpixel((0, 0)), field.getpixel((frame, 15))
        assert (ground[1] > ground[0]) - (ground[1] < ground[0]) == BOUNCE[frame]
        assert figure != ground and (len(set(figure[:3])) == 1 if number >= half else figure == RED)


@pytest.mark.parametrize("arguments, status, words", [
    (["animate", "Hats/animated.png", "-o", "x.png"], 1, "animated already"),
    (["animate", "missing.png", "-o", "x.png"], 1, "missing.png"),
    (["animate", "rules/hats.json", "-o", "x.png"], 1, "rules/hats.json: error"),
    (["animate", "Hats/static.png", "-o", "./Hats/static.png"], 2, "would be lost"),
    (["animate", "Hats/static.png", "-o", "x.gif"], 2, ".png"),
    (["template", "animatd", "-o", "x.png"], 2, 'did you mean "animated"'),
    (["template", "static", "--on", "Hats/static.png", "-o", "x.png"], 1, "64x512"),
    (["animat"], 2, 'did you mean "animate"'),
])
def test_a_refused_command_writes_nothing(hats, arguments, status, words):
    assert words in hats.run("hat", *arguments, status=status).stderr
    assert not list(hats.root.glob("x.*"))
    assert same(Image.open(hats.root / "Hats/static.png"), noise("static"))
