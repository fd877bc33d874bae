"""Bakes Aseprite files, which the sample art's writer makes."""
import importlib.util
import json

from project import REPOSITORY, schema

_spec = importlib.util.spec_from_file_location("aseprite_file", REPOSITORY / "scripts/sample_art/aseprite_file.py")
ase = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(ase)

CLEAR = (0, 0, 0, 0)


def bake(project, file, *options, **keys):
    """Bakes the file as `a` in the untrimmed atlas `all`, and gives that atlas's report."""
    project.write("art/a.aseprite", file)
    project.rule("all", source="art", atlas={"trim": False}, **keys)
    schema("rule").validate(json.loads((project.root / "rules/all.json").read_text()))
    return project.report("bake", *options)["atlases"]["all"]


def picture(project, size, *chunks, **header):
    """The pixels of a file of one frame."""
    bake(project, ase.document(size, chunks, **header), "--strict")
    return project.pixels("all", "a/0")
