"""Photoshop, OpenRaster and Krita files."""
import struct

import numpy as np
import pytest

from paintings import RAW, RUN_LENGTH, ZIPPED, ZIPPED_STEPS, Layer, Photoshop, flat, openraster, png, zipped
from project import BLUE, GREEN, RED, noise
from watching import until, watching

CLEAR, GREY = (0, 0, 0, 0), (128, 128, 128, 255)


def bake(project, files, status=0, **keys):
    for name, content in files.items():
        project.write(f"art/{name}", content)
    project.rule("a", source="art", **{"atlas": {"trim": False}} | keys)
    return project.run("bake", "--strict", status=status).stderr


def drawn(project, layers):
    """What we draw of these layers, on a canvas of four pixels."""
    bake(project, {"p.psd": Photoshop().file((4, 1), layers)})
    return project.pixels("a", "p")


def strip(name, color, first=0, count=4, **more):
    return Layer(name, flat(color, (count, 1)), (first, 0), **more)


@pytest.mark.parametrize("big", [False, True])
@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("compression", [RAW, RUN_LENGTH, ZIPPED, ZIPPED_STEPS])
def test_every_storage_gives_the_picture_and_the_layers(empty, compression, depth, big):
    art = noise((13, 6), 1)
    art[2:4] = RED
    layers = [Layer("ink 🖌", art[:, 2:], (2, 0))]
    file = Photoshop(compression, depth, big).file((13, 6), layers + [Layer("other", art)], art)
    bake(empty, {"whole.psd": file, "cut.PSB": file}, sheets=[{"match": "cut", "by": "layers"}], atlas={})
    assert np.array_equal(empty.stored("a", "whole"), art)
    assert np.array_equal(empty.stored("a", "cut/ink 🖌"), art[:, 2:])


def test_a_grey_file_is_grey_in_all_channels(empty):
    bake(empty, {"p.psd": Photoshop(grey=True).file((4, 4), [Layer("a", flat(GREY))], flat(GREY))})
    assert empty.colors("a", "p") == {GREY}


@pytest.mark.parametrize("matte", [True, False])
def test_the_white_behind_a_translucent_picture_is_taken_out_if_it_is_there(empty, matte):
    glass = flat((10, 200, 90, 128))
    bake(empty, {"p.psd": Photoshop().file((4, 4), [Layer("a", glass)], glass, matte)})
    assert np.abs(empty.stored("a", "p").astype(int) - glass).max() <= 1


def test_the_stored_picture_wins_while_the_visible_layers_are_asked_for(empty):
    layers = [Layer("a", flat(RED), blocks={b"lfx2": b"enabbool\1"}), Layer("sketch", flat(BLUE), visible=False)]
    bake(empty, {"p.psd": Photoshop().file((4, 4), layers, flat(GREEN))}, layers={"hide": "sketch"})
    assert empty.colors("a", "p") == {GREEN}


def test_opacity_masks_and_blend_modes(empty):
    mask = (np.array([[0, 255]]), (1, 0), 255)
    assert drawn(empty, [strip("a", RED, mask=mask)]) == [RED, CLEAR, RED, RED]
    assert drawn(empty, [strip("a", RED, opacity=128, blocks={b"iOpa": b"\x80"})])[0] == (*RED[:3], 64)
    assert drawn(empty, [strip("a", RED, 0, 2), strip("b", GREY, 1, 2, mode=b"mul ")]) == [
        RED, (100, 20, 20, 255), GREY, CLEAR]


def test_a_clipped_layer_shows_inside_its_base_and_goes_with_it(empty):
    layers = [strip("floor", GREEN, 0, 1), strip("hat", RED, 1, 2), strip("shade", BLUE, 2, 2, clipped=True)]
    assert drawn(empty, layers) == [GREEN, RED, BLUE, CLEAR]
    bake(empty, {}, layers={"hide": "hat"})
    assert empty.pixels("a", "p") == [GREEN, CLEAR, CLEAR, CLEAR]
    bake(empty, {}, sheets=[{"match": "p", "by": "layers"}])
    assert empty.pixels("a", "p/shade") == [CLEAR, CLEAR, BLUE, CLEAR]


def test_a_group_is_drawn_apart_unless_it_passes_through(empty):
    def picture(mode, **more):
        return drawn(empty, [strip("a", RED), Layer("g", mode=mode, inside=[strip("b", GREY, mode=b"mul ")], **more)])

    assert picture(b"norm")[0] == GREY
    assert picture(b"pass")[0] == (100, 20, 20, 255)
    assert picture(b"pass", opacity=128)[0] == (150, 30, 30, 255)
    assert picture(b"norm", visible=False)[0] == RED


def test_groups_are_folders_of_names(empty):
    layers = [Layer("arm", inside=[strip("left", RED), Layer("hand", inside=[strip("ring", BLUE)])]), strip("x", RED)]
    bake(empty, {"p.psd": Photoshop().file((4, 1), layers)}, sheets=[{"match": "p", "by": "layers"}])
    assert list(empty.manifest("a")["sprites"]) == ["p/arm/hand/ring", "p/arm/left", "p/x"]


@pytest.mark.parametrize("more, fault", [
    ({"blocks": {b"levl": b""}}, "is an adjustment layer"),
    ({"blocks": {b"lfx2": b"enabbool\1"}}, "has layer effects"),
    ({"blocks": {b"vmsk": bytes(8)}}, "has a vector mask"),
    ({"blocks": {b"knko": b"\1"}}, "has advanced blending options"),
    ({"mode": b"diss"}, "has an uncommon blend mode"),
])
def test_what_only_photoshop_draws_is_refused_by_its_layer_until_that_is_hidden(empty, more, fault):
    file = Photoshop().file((4, 1), [strip("a", RED), strip("odd", BLUE, **more)])
    assert f'art/p.psd: error: the layer "odd" {fault}' in bake(empty, {"p.psd": file}, status=1)
    bake(empty, {}, layers={"hide": "odd"})
    assert empty.colors("a", "p") == {RED}


def test_clipping_to_a_group_that_blends_through_is_refused(empty):
    layers = [Layer("g", mode=b"pass", inside=[strip("b", GREY, mode=b"mul ")]), strip("c", RED, clipped=True)]
    assert 'the layer "c" is clipped to a group' in bake(empty, {"p.psd": Photoshop().file((4, 1), layers)}, status=1)


def changed(file, at, data):
    return file[:at] + data + file[at + len(data):]


GOOD = Photoshop().file((4, 4), [Layer("a", flat(RED))], flat(RED))


@pytest.mark.parametrize("name, content, fault", [
    ("p.psd", GOOD[:-9], "cut short"),
    ("p.psd", changed(GOOD, 24, struct.pack(">H", 4)), "mode is CMYK"),
    ("p.psd", changed(GOOD, 22, struct.pack(">H", 32)), "32 bits a channel"),
    ("p.psd", changed(GOOD, 14, struct.pack(">II", 8000, 8000)), "cut short"),
    ("p.psd", changed(GOOD, 14, struct.pack(">II", 30000, 30000)), "past the limit"),
    ("p.psd", png(flat(RED)), "this is a PNG file"),
    ("p.kra", b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
    ("p.kra", zipped({"maindoc.xml": ""}), "no merged picture"),
    ("p.kra", zipped({"mergedimage.png": png(flat(RED)) + bytes(20 << 20)}), "inflates to"),
    ("p.ora", zipped({"stack.xml": " " * (17 << 20)}), "inflates to"),
    ("p.ora", openraster((4, 4), '<layer name="x" src="x.png"/>', {})[:-30], "damaged"),
    ("p.ora", openraster((4, 4), '<layer name="x" src="x.png"/>', {}), 'the layer "x" has no pixels'),
    ("p.ora", openraster((4, 4), '<layer name="x" src="x.png" composite-op="krita:erase"/>', {}), "krita:erase"),
    ("p.ora", openraster((4, 4), "<stack>" * 100 + "</stack>" * 100, {}), "in groups 64 deep"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_file_is_named_with_its_fault(empty, name, content, fault):
    message = bake(empty, {name: content}, status=1)
    assert f"art/{name}: error: " in message and fault in message


def test_openraster_is_drawn_from_its_layers_if_it_has_no_picture_of_its_size(empty):
    stack = ('<layer name="off" src="b.png" visibility="hidden"/>'
             '<stack name="g" opacity="0.5"><layer name="top" src="b.png" x="2"/></stack><layer name="r" src="r.png"/>')
    layers = {"r.png": flat(RED, (3, 1)), "b.png": flat(BLUE, (2, 1))}
    bake(empty, {"none.ora": openraster((4, 1), stack, layers),
                 "other.ora": openraster((4, 1), stack, layers | {"mergedimage.png": flat(GREEN)}),
                 "own.ora": openraster((4, 1), stack, layers | {"mergedimage.png": flat(GREEN, (4, 1))})})
    assert empty.pixels("a", "none") == empty.pixels("a", "other") == [RED, RED, (125, 55, 120, 255), (*BLUE[:3], 128)]
    assert empty.colors("a", "own") == {GREEN}


@pytest.mark.parametrize("keys", [{"layers": {"hide": "x"}}, {"sheets": [{"match": "k", "by": "layers"}]}])
def test_krita_gives_its_picture_and_refuses_its_layers(empty, keys):
    bake(empty, {"k.kra": zipped({"mergedimage.png": flat(RED)})})
    assert empty.colors("a", "k") == {RED}
    assert "save it as OpenRaster" in bake(empty, {}, status=1, **keys)


def test_a_working_file_gives_way_to_its_export_unless_that_is_left_out(empty):
    files = {"hero.psd": GOOD, "hero.png": png(flat(BLUE)), "hero_n.psd": GOOD, "hero_n.png": png(flat(GREEN))}
    bake(empty, files, maps={"normal": {"suffix": "_n"}})
    assert list(empty.manifest("a")["sprites"]) == ["hero"] and empty.colors("a", "hero") == {BLUE}
    assert tuple(empty.stored("a", "hero", "normal")[0, 0]) == GREEN
    bake(empty, {}, exclude="*.psd")
    bake(empty, {}, exclude="*.png")
    assert empty.colors("a", "hero") == {RED}


def test_sheets_and_nine_patches_work_as_for_png(empty):
    patch = np.pad(flat(RED), [(1, 1), (1, 1), (0, 0)])
    patch[0, 2] = patch[3, 0] = (0, 0, 0, 255)
    bake(empty, {"panel.9.psd": Photoshop().file((6, 6), [Layer("a", patch)], patch), "s.psd": GOOD},
         sheets=[{"match": "s", "columns": 2}])
    sprites = empty.manifest("a")["sprites"]
    assert list(sprites) == ["panel", "s/0", "s/1"] and sprites["panel"]["borders"] == [1, 2, 2, 1]


def test_a_file_is_decoded_again_only_if_it_changed(empty):
    bake(empty, {"p.psd": GOOD, "gem.png": png(flat(BLUE))})
    empty.write("art/gem.png", png(flat(GREEN)))
    report = empty.report("bake")["atlases"]["a"]
    assert (report["files_decoded"], report["pages_encoded"], empty.colors("a", "p")) == (1, 1, {RED})


def test_watch_follows_a_save(empty):
    bake(empty, {"p.psd": GOOD})
    with watching(empty):
        empty.write("art/p.psd", Photoshop().file((4, 4), [Layer("a", flat(BLUE))]))
        until(lambda: empty.colors("a", "p") == {BLUE})
