"""Option values that are wrong in ways that would otherwise pass for something else."""
import pytest


@pytest.mark.parametrize("option, value", [("--memory", "-1"), ("--memory", "lots"), ("--out", ""), ("-j", "x")])
def test_a_bad_value_is_wrong_usage(project, option, value):
    assert "takes a" in project.run("bake", option, value, status=2).stderr
    assert not project.out.exists()


def test_a_size_may_have_a_fraction(project):
    assert project.report("bake", "--cache-size", "1.5G")["result"] == "ok"


def test_an_option_before_its_command_says_where_it_goes(project):
    assert "goes after the command" in project.run("--strict", "bake", status=2).stderr


def test_cleaning_a_folder_that_does_not_exist_is_an_error(project):
    assert "no such folder" in project.run("-C", "nowhere", "clean", status=1).stderr


def test_bare_numbers_form_an_animation_named_after_their_folder(project):
    for name in "1", "2":
        project.paint(f"art_src/props/{name}.png", (1, 2, 3, 255))
    project.run("bake")
    assert list(project.manifest("props")["animations"]) == ["props"]
