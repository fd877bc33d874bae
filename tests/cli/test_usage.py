"""Help, wrong usage, and where the folders are."""
import re
import shlex

import pytest

from project import contents


def test_version(empty):
    assert re.fullmatch(r"spritebake \d+\.\d+\.\d+\n", empty.run("--version").stdout)


def commands_of(project, *group):
    """Every command that the help lists, each as a list of words."""
    listing = project.run(*group, "--help").stdout.partition("Subcommands:")[2]
    names = re.findall(r"^  ([a-z]+) ", listing, re.MULTILINE)
    return [words for name in names for words in commands_of(project, *group, name) or [[*group, name]]]


def test_each_command_has_an_example_of_its_own_options(empty):
    commands = commands_of(empty)
    assert ["init"] in commands and ["hat", "animate"] in commands
    for command in commands:
        options, _, example = empty.run(*command, "--help").stdout.partition("Example:")
        assert " ".join(command) in example, command
        for word in shlex.split(example.partition(" | ")[0]):
            assert not word.startswith("-") or re.search(rf"[ ,]{word}[ ,]", options), command


def test_each_mistyped_command_is_suggested(empty):
    for *group, name in commands_of(empty):
        for typed in [name[0] + name[2] + name[1] + name[3:], name + name[-1], name.upper()]:
            assert f'did you mean "{name}"' in empty.run(*group, typed, status=2).stderr


@pytest.mark.parametrize("arguments, hint", [
    ([], "--help"),
    (["bkae"], 'did you mean "bake"'),
    (["bake", "--strikt"], 'did you mean "--strict"'),
    (["bake", "-j", "many"], "many"),
    (["bake", "-j", "5000"], "1024"),
    (["bake", "--memory", "lots"], "--memory"),
    (["bake", "--cache-size"], "--cache-size"),
    (["completion", "bsah"], 'did you mean "bash"'),
    (["init", "here"], '"here"'),
])
def test_wrong_usage_exits_with_2_and_does_nothing(project, arguments, hint):
    done = project.run(*arguments, status=2)
    assert hint in done.stderr
    assert done.stdout == ""
    assert not project.out.exists()


def test_wrong_usage_is_reported_as_json_too(project):
    report = project.report("bake", "--strikt", status=2)
    assert report["result"] == "error"
    assert "--strikt" in report["diagnostics"][0]["message"]


def test_an_unknown_atlas_is_bad_input(project):
    assert 'did you mean "units"' in project.run("bake", "unit", status=1).stderr
    assert not project.out.exists()


@pytest.mark.parametrize("arguments", [["-C", "game", "bake"], ["bake", "-C", "game"]])
def test_the_default_folders_follow_the_project(project, tmp_path, arguments):
    project.run(*arguments, cwd=tmp_path)
    assert (project.out / "props/manifest.json").is_file()
    assert project.cache.is_dir()
    assert [path.name for path in tmp_path.iterdir()] == ["game"]


def test_relative_out_and_cache_start_from_the_current_folder(project, tmp_path):
    project.run("-C", "game", "bake", "--out", "shipped", "--cache", "kept", cwd=tmp_path)
    assert contents(tmp_path / "kept")
    assert sorted(path.name for path in project.root.iterdir()) == ["art_src", "rules"]
    project.run("bake")
    assert contents(tmp_path / "shipped") == contents(project.out)


def test_an_output_folder_inside_the_source_is_not_read(project):
    arguments = ["bake", "props", "--out", "art_src/props/baked"]
    project.run(*arguments)
    again = project.report(*arguments)["atlases"]["props"]
    assert (again["sprites"], again["files_written"]) == (2, 0)


def test_an_output_folder_that_cannot_be_made_is_a_failure(project):
    project.write("taken", "a file")
    assert "taken" in project.run("bake", "--out", "taken", status=1).stderr


def test_the_man_page_escapes_what_roff_would_change(empty):
    page = empty.run("manual").stdout
    assert page.startswith(".TH SPRITEBAKE 1")
    assert "\\fB\\-\\-cache\\-size\\fR \\fISIZE\\fR\nThe bound on each atlas\\(aqs cache" in page


@pytest.mark.parametrize("shell", ["bash", "fish", "zsh"])
def test_completion_knows_nested_commands_and_quotes_their_help(empty, shell):
    script = empty.run("completion", shell).stdout
    assert "'spritebake hat animate'" in script
    assert "'-C:The project'\\''s folder'" in script


def test_errors_come_last_and_repeated_warnings_are_counted(project):
    project.write("art_src/props/broken.png", "no picture")
    for number in range(30):
        (project.root / f"art_src/units/link{number}x").symlink_to("nowhere")
    lines = project.run("bake", status=1).stderr.splitlines()
    assert sum(": warning: " in line for line in lines) == 11
    assert "and 19 more warnings like this" in lines[-3] and "broken.png: error: " in lines[-2]
    assert len(project.report("check", status=1)["diagnostics"]) == 31
