"""The rule's attributes and errors. Bazel is slow to start, so one build serves every test."""
import json
import shutil

import pytest
from PIL import Image

from workspace import write

TARGETS = """
load("@spritebake//:defs.bzl", "spritebake_atlas")
load(":copy.bzl", "copy")

copy(name = "made", src = "art/a.png", out = "art/made.png")

PROGRAM = "//:tools/spritebake"
spritebake_atlas("declared", PROGRAM, srcs = ["art/a.png"])
spritebake_atlas("generated", PROGRAM, srcs = ["art/a.png", ":made"])
spritebake_atlas("renamed", PROGRAM, rule = "rules/odd.json", srcs = glob(["odd art/**"]))
spritebake_atlas("lenient", PROGRAM, srcs = ["art/a.png", "art/photo.jpg"])
spritebake_atlas("strict", PROGRAM, srcs = ["art/a.png", "art/photo.jpg"], strict = True)
spritebake_atlas("typo", PROGRAM)
spritebake_atlas("astray", PROGRAM, rule = "astray.json")
spritebake_atlas("mislocked", PROGRAM, lock = "other.lock")
"""
COPY = """
def _impl(ctx):
    ctx.actions.symlink(output = ctx.outputs.out, target_file = ctx.file.src)

copy = rule(_impl, attrs = {"src": attr.label(allow_single_file = True), "out": attr.output()})
"""
ODD_NAME = "-it's a \"$(pot)\" & é"


def paint(path, size=(4, 4)):
    path.parent.mkdir(exist_ok=True)
    Image.new("RGBA", size, "teal").save(path)


@pytest.fixture(scope="module")
def workspace(new_workspace):
    workspace = new_workspace()
    with open(workspace.root / "BUILD.bazel", "a") as build_file:
        build_file.write('exports_files(["tools/spritebake"])\n')
    workspace.spritebake("pin", "props")
    paint(workspace.root / "art_src/props/wall.png", (90, 90))

    package = workspace.root / "more"
    write(package / "BUILD.bazel", TARGETS)
    write(package / "copy.bzl", COPY)
    for name in ["declared", "generated", "lenient", "strict", "mislocked"]:
        write(package / f"rules/{name}.json", '{"kind": "sprites", "source": "art"}')
    write(package / "rules/odd.json", '{"kind": "sprites", "source": "odd art"}')
    write(package / "rules/typo.json", '{"kind": "sprite", "source": "art"}')
    for name in ["astray.json", "other.lock", "art/photo.jpg"]:
        write(package / name, "{}")
    for name in ["art/a.png", "art/undeclared.png", f"odd art/{ODD_NAME}.png"]:
        paint(package / name)
    return workspace


@pytest.fixture(scope="module")
def build(workspace):
    # With no sandbox, only the rule itself keeps the action hermetic.
    return workspace.build("--keep_going", "--spawn_strategy=local", "//:props", "//more:all")


def sprites(workspace, atlas):
    return list(json.loads(workspace.output(f"more/out/{atlas}")["manifest.json"])["sprites"])


def test_only_the_sound_targets_are_built(build):
    assert build.status == 1
    assert build.baked == ["declared", "generated", "lenient", "props", "renamed"], build.messages


def test_a_lock_beside_the_rule_is_used(workspace, build):
    assert workspace.output("out/props") == workspace.plain_bake("props")
    shutil.move(workspace.root / "rules/props.lock", workspace.folder)
    assert workspace.output("out/props")["page-0.png"] != workspace.plain_bake("props")["page-0.png"]


def test_undeclared_art_is_not_seen(workspace, build):
    assert sprites(workspace, "declared") == ["a"]


def test_generated_art_lies_beside_the_rest(workspace, build):
    assert sprites(workspace, "generated") == ["a", "made"]


def test_names_stay_text(workspace, build):
    assert sprites(workspace, "odd") == [ODD_NAME]


def test_no_cache_or_copy_is_left(workspace, build):
    execution_root = (workspace.root / "bazel-game").resolve(strict=True)
    assert [*execution_root.glob("spritebake.*"), *workspace.folder.rglob(".spritebake")] == []


@pytest.mark.parametrize("message", [
    "rules/typo.json:1:10: error:",
    "more/astray.json is not in a folder called rules",
    "more/other.lock; move it to ./more/rules/mislocked.lock",
])
def test_errors_name_the_file(build, message):
    assert message in build.messages
