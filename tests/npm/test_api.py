"""`bake` and `watch`, as a script calls them."""
import json
import os
import subprocess
from pathlib import Path

import pytest

from project import BLUE, RED, TIMEOUT, locked, schema
from watching import until

PRELUDE = '''import { bake, watch } from "spritebake";
import fs from "node:fs";
const print = (value) => console.log(JSON.stringify(value));
const children = () => fs.readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").split(" ").filter(Boolean);
'''


def node(code):
    return ["node", "--input-type=module", "-e", PRELUDE + code]


def script(game, code):
    """What the code gives to `print`."""
    done = subprocess.run(node(code), cwd=game.root, capture_output=True, text=True, timeout=TIMEOUT)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.split("\n")[:-1]]


def has_ended(pid):
    stat = Path(f"/proc/{pid}/stat")
    return not stat.exists() or ") Z " in stat.read_text()


@pytest.fixture(autouse=True)
def props(game):
    game.rule("props", source="art")
    game.paint("art/box.png", RED)


@pytest.fixture(params=["package", "native"])
def options(request, program):
    return json.dumps({"program": str(program)} if request.param == "native" else {})


def test_bake_gives_the_commands_report(game, options):
    report, = script(game, f"print(await bake({options}))")
    assert game.colors("props", "box") == {RED}
    assert report == game.report("bake", "--out", "other", "--cache", "other-cache")


def test_options_reach_the_baker_and_are_never_taken_for_flags(game):
    game.write("-p/rules/--strict.json", json.dumps({"kind": "sprites", "source": "../art"}))
    game.write("-p/rules/other.json", "{")
    game.write("art/sketch.xcf", "gives a warning")
    lax, strict = script(game, '''const options = { project: "-p", names: ["--strict"], out: "-o", cache: "-c" };
        print(await bake(options)); print(await bake({ ...options, strict: true }));''')
    assert (lax["result"], list(lax["atlases"]), strict["result"]) == ("ok", ["--strict"], "error")
    assert (game.root / "-o/--strict/page-0.png").exists() and (game.root / "-c").is_dir()


def test_bad_input_resolves_with_its_place(game):
    game.write("rules/props.json", '{"kind": "sprites", "source": "art",\n "atlaz": {}}')
    report, = script(game, "print(await bake())")
    schema("report").validate(report)
    fault, = report["diagnostics"]
    assert (report["result"], fault["file"], fault["line"]) == ("error", "rules/props.json", 2)


def test_a_line_separator_in_a_name_does_not_split_a_report(game):
    game.write("art/line\u2028break.png", "no picture")
    reports = script(game, "print(await bake()); for await (const report of watch()) { print(report); break; }")
    assert [report["diagnostics"][0]["file"] for report in reports] == ["art/line\u2028break.png"] * 2


def test_a_missing_or_crashing_program_is_an_error(game):
    game.write("crash", "#!/bin/sh\necho out of order >&2\nexit 3\n")
    (game.root / "crash").chmod(0o755)
    messages = script(game, '''for (const program of ["./missing", "./crash"]) {
        await bake({ program }).catch((error) => print(error.message));
        await watch({ program }).next().catch((error) => print(error.message));
    }''')
    assert ["cannot start ./missing" in message for message in messages] == [True, True, False, False]
    assert all("status 3\nout of order" in message for message in messages[2:])


def test_an_aborted_bake_rejects_and_leaves_no_process(game, program):
    with locked(game.out / "props"):
        printed = script(game, f'''const abort = new AbortController();
            const baking = bake({{ program: {json.dumps(str(program))}, signal: abort.signal }});
            abort.abort("enough");
            print(await baking.catch((reason) => [reason, children()]));''')
    assert printed == [["enough", []]]


@pytest.mark.parametrize("ending", ["break", "abort.abort()"])
def test_watch_yields_through_an_error_until_it_is_ended(game, options, ending):
    game.write("broken.png", "no picture")
    game.paint("blue.png", BLUE)
    printed = script(game, f'''const abort = new AbortController(), saves = ["broken.png", "blue.png"];
        let last;
        for await (const {{ result }} of watch({{ ...{options}, signal: abort.signal }})) {{
            if (result === last) continue;
            print(last = result);
            if (saves.length > 0) fs.renameSync(saves.shift(), "art/box.png");
            else {ending};
        }}
        print(children());''')
    assert printed == ["ok", "error", "ok", []]
    assert game.colors("props", "box") == {BLUE}


def test_watch_ends_after_one_report_if_there_is_nothing_to_follow(game):
    report, = script(game, 'for await (const report of watch({ names: ["prop"] })) print(report);')
    assert '"props"' in report["diagnostics"][0]["note"]


def test_the_watcher_dies_with_a_script_that_is_killed(game):
    with subprocess.Popen(node("for await (const report of watch()) print(children());"), cwd=game.root,
                          stdout=subprocess.PIPE) as process:
        try:
            watcher, = map(int, json.loads(process.stdout.readline()))
        finally:
            process.kill()
    try:
        until(lambda: has_ended(watcher))
    except AssertionError:
        os.kill(watcher, 9)
        raise
