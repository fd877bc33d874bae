"""`watch --json`: one report a line, each of which describes the whole project."""
import json
import signal

import pytest

from project import GOLD, TIMEOUT, schema


def next_report(process, condition=lambda report: True):
    """Reads lines until one meets the condition, since one save may take two bakes."""
    for line in process.stdout:
        report = json.loads(line)
        schema("report").validate(report)
        if condition(report):
            return report
    raise AssertionError("watch ended")


def save(project, name, content):
    project.write(".saving", content)
    (project.root / ".saving").rename(project.root / name)


def files_at_fault(report):
    return [diagnostic["file"] for diagnostic in report["diagnostics"]]


def test_a_save_gives_the_report_that_a_bake_would(project):
    with project.start("watch", "--json") as process:
        assert next_report(process)["atlases"]["units"]["invalidated"] == 3
        project.paint("art_src/props/box.png", GOLD)
        report = next_report(process, lambda report: report["atlases"]["props"]["invalidated"] == 1)
        assert report["result"] == "ok"
        assert report["atlases"]["units"] == project.report("bake", "units")["atlases"]["units"]
        process.send_signal(signal.SIGINT)
        assert all(json.loads(line)["result"] == "ok" for line in process.stdout)
        assert process.wait(TIMEOUT) == -signal.SIGINT


def test_an_error_stands_until_it_is_mended_and_is_printed_once(project):
    rule = (project.root / "rules/units.json").read_text()
    project.write("rules/units.json", "{")
    project.run("bake", status=1)
    with project.start("watch", "--json") as process:
        assert files_at_fault(next_report(process)) == ["rules/units.json"]
        project.paint("art_src/props/box.png", GOLD)
        report = next_report(process, lambda report: report["atlases"]["props"]["invalidated"] == 1)
        assert (report["result"], files_at_fault(report)) == ("error", ["rules/units.json"])
        assert report["atlases"]["units"]["failed"]
        save(project, "rules/units.json", rule)
        assert next_report(process, lambda report: report["result"] == "ok")["diagnostics"] == []
        process.terminate()
        assert process.stderr.read().count("rules/units.json") == 1


def test_deleted_rules_and_problems_outside_any_atlas_are_news(project):
    project.run("pin", "props")
    project.write("rules/broken.json", "{")
    with project.start("watch", "--json") as process:
        assert next_report(process)["result"] == "error"
        (project.root / "rules/broken.json").unlink()
        assert list(next_report(process, lambda report: report["result"] == "ok")["atlases"]) == ["props", "units"]
        (project.root / "rules/props.json").unlink()
        report = next_report(process, lambda report: "orphaned" in report["atlases"]["props"])
        assert files_at_fault(report) == ["rules/props.lock"]
        (project.root / "rules/props.lock").unlink()
        assert list(next_report(process, lambda report: not report["diagnostics"])["atlases"]) == ["units"]


@pytest.mark.parametrize("argument, status", [("nothing", 1), ("--nothing", 2)])
def test_a_refusal_is_one_line_too(project, argument, status):
    line, = project.run("watch", argument, "--json", status=status).stdout.splitlines()
    assert "nothing" in json.loads(line)["diagnostics"][0]["message"]
