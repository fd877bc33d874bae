"""Continuous integration must try what a user types."""
import re

from project import REPOSITORY


def test_ci_types_the_readmes_commands_as_they_stand():
    block = (REPOSITORY / "README.md").read_text().split("```sh\n")[1].split("```")[0]
    commands = [line.partition("#")[0].strip() for line in block.splitlines()]
    assert commands == ["scripts/bake", "scripts/test"]
    ci = (REPOSITORY / ".ci/run").read_text()
    for command in [*commands, "scripts/compile-alone"]:
        assert re.search(rf"^ *stage {command}$", ci, re.MULTILINE), command


def test_no_script_behaves_differently_under_ci():
    files = [*REPOSITORY.glob("scripts/*"), *REPOSITORY.glob("cmake/*"), REPOSITORY / "CMakeLists.txt"]
    assert [file.name for file in files if file.is_file() and re.search(r"[${\"]CI\b", file.read_text())] == []
