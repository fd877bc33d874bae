"""The compiler reads the header, and a program prints its constants for us to cut the sprites out with."""
import json
import re
import subprocess

import pytest
from PIL import Image

from awkward import FRAME_MS, WALK, assert_same_picture, bake, snippet
from native import MORE_SPRITES, ODD_WALK, SETTINGS, bake_hats
from project import TIMEOUT
from run_time import bake_flag

PRINTER = r"""
#include <cstdio>

#include "hats/atlas.hpp"
#include "int-9/atlas.hpp"
#include "units/atlas.hpp"

using namespace atlas_units;
using spritebake::baked::find;
static_assert(sprites[sprite_9_lives].name == "9 lives" && find(sprites, "end") == &sprites[sprite_end]);
static_assert(!find(sprites, "nobody") && !find(atlas_int_9::animations, "walk") && atlas_int_9::pages.empty());
static_assert(sprites[sprite_wide].pivot_x == 0.25 && sprites[sprite_wide].pivot_y == 1);
static_assert(sprites[sprite_panel].left == 1 && sprites[sprite_panel].top == 2 && sprites[sprite_panel].bottom == 4);

void print_name(std::string_view name) {
  std::printf("[[");
  for (const unsigned char c : name) std::printf("%d, ", c);
  std::printf("0]");
}

template <class Animations>
void print_animations(const Animations& list) {
  for (const auto& animation : list) {
    print_name(animation.name);
    for (const auto& f : animation) std::printf(", [%zu, %d, %d, %d]", f.sprite, f.ms, f.dx, f.dy);
    std::puts("]");
  }
}

int main() {
  for (const auto& s : sprites) {
    if (find(sprites, s.name) != &s) return 1;
    print_name(s.name);
    std::printf(", \"%s\", %d, %d, %d, %d, %d, [%d, %d], [%d, %d]]\n", s.page < 0 ? "" : pages[s.page].file, s.x, s.y,
                s.w, s.h, s.rotated, s.offset_x, s.offset_y, s.width, s.height);
  }
  print_animations(animations);
  print_animations(atlas_hats::animations);
}
"""


def compile_and_run(project, source, standard="c++17"):
    project.write("main.cpp", source)
    subprocess.run(["c++", f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Iout", "main.cpp"],
                   cwd=project.root, check=True, timeout=TIMEOUT)
    return subprocess.check_output([project.root / "a.out"], text=True, timeout=TIMEOUT)


@pytest.mark.parametrize("atlas, standard", [({}, "c++17"), ({"rotate": True}, "c++20")], ids=str)
def test_the_constants_cut_out_the_sources(empty, atlas, standard):
    folder = bake(empty, "cpp", atlas, MORE_SPRITES, settings=SETTINGS)
    hats = bake_hats(empty, "cpp")
    empty.paint("clear/nothing.png", (0, 0, 0, 0))
    empty.rule("int-9", source="clear", export=["cpp"])
    empty.run("bake")
    lines = map(json.loads, compile_and_run(empty, PRINTER, standard).splitlines())
    rows = [(bytes(name[:-1]).decode(), rest) for name, *rest in lines]

    sprites, animations = rows[:len(MORE_SPRITES)], dict(rows[len(MORE_SPRITES):])
    names = [name for name, _ in sprites]
    assert names == sorted(MORE_SPRITES)
    for name, (file, x, y, w, h, rotated, offset, size) in sprites:
        picture = Image.new("RGBA", size)
        if file:
            page = Image.open(folder / file).convert("RGBA")
            box = page.crop((x, y, x + h, y + w) if rotated else (x, y, x + w, y + h))
            picture.paste(box.rotate(90 * rotated, expand=True), offset)
        assert_same_picture(picture, MORE_SPRITES[name], name)

    assert animations["walk"] == [[names.index(name), FRAME_MS, 0, 0] for name in WALK]
    assert len(animations[ODD_WALK]) == 2
    hat_names = sorted(hats["sprites"])
    for name, frames in hats["animations"].items():
        assert animations[name] == [[hat_names.index(f["sprite"]), f["ms"], 0, f.get("dy", 0)] for f in frames]
    assert len(re.findall(r"size_t sprite_\w+ =", (folder / "atlas.hpp").read_text("ascii"))) == len(names)


def test_the_manuals_program_runs(empty):
    bake(empty, "cpp")
    baked = empty.manifest("units")["sprites"]
    assert compile_and_run(empty, snippet("engines/cpp.md", "cpp")).splitlines() == [
        "page-{page}.png: 3x7 at {x},{y}".format(**baked["shape"]),
        *(f"page {baked[name]['page']} for {FRAME_MS} ms" for name in WALK)]


def test_the_header_has_meshes_and_marks_and_the_runtime_recolours(empty):
    art, baked = bake_flag(empty, {"format": "cpp", "composer": True}, mesh=True)
    rule = json.loads((empty.root / "rules/flag.json").read_text())
    empty.rule("flag", **rule, settings=[{"match": "flag", "boxes": {"hit": [1, 2, 3, 4]}, "points": {"tip": [5, 6]}}])
    empty.run("bake")
    manifest = empty.manifest("flag")

    def color(text):
        return "{%s}" % ", ".join(map(str, bytes.fromhex(text[1:])))

    night = manifest["variants"]["night"]
    swaps = ", ".join(f"{{{color(old)}, {color(new)}}}" for old, new in night["swap"].items())
    empty.write("main.cpp", f"""#include <cstdio>
        #include "out/flag/atlas.hpp"
        #include "out/flag/spritebake_look.hpp"
        constexpr auto& flag = atlas_flag::sprites[0];
        static_assert(flag.boxes.begin()->name == "hit" && flag.boxes.begin()->h == 4 && flag.points.begin()->y == 6);
        static_assert(flag.vertices.size == {len(manifest["sprites"]["flag"]["mesh"]["vertices"]) // 2});
        static_assert(flag.triangles.size == flag.vertices.size - 2 && flag.vertices.items[2].u == 1);
        int main() {{
          std::uint8_t pixels[] = {{{", ".join(map(str, art.ravel()))}}};
          spritebake::runtime::recolor(pixels, sizeof pixels / 4, {{{{{swaps}}}, {color(night["tint"])}}});
          std::fwrite(pixels, 1, sizeof pixels, stdout);
        }}""")
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Wconversion", "-Werror"]
    subprocess.run(["c++", *flags, "main.cpp", "-o", "main"], cwd=empty.root, check=True, timeout=TIMEOUT)
    assert subprocess.check_output([empty.root / "main"]) == baked["night"].tobytes()
