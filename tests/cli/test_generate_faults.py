"""Whatever goes wrong, `generate` pays for a job again only when told to."""
import json
import shutil
import signal
import socket
import threading

import pytest
import xxhash

from pixellab_mock import CREATE, EDIT, KEY, PORTRAIT, WALK
from project import TIMEOUT, contents

FIRST_JOB = "/background-jobs/job-0"


def signal_at(studio, words, is_due, number=signal.SIGKILL):
    """Signals a run once the mock has acted on a request for which `is_due`, before the reply. Returns its status."""
    started = threading.Event()

    def strike(path, reply):
        if is_due(path):
            started.wait(TIMEOUT)
            process.send_signal(number)
        return reply

    studio.mock.after = strike
    with studio.start(*words, "--yes") as process:
        started.set()
        process.communicate(timeout=TIMEOUT)
    studio.mock.behave()
    return process.returncode


def leave_cap_pending(studio):
    assert signal_at(studio, ["items", "hat_cap"], lambda path: path == FIRST_JOB) == -signal.SIGKILL


@pytest.mark.parametrize("words, steps", [(["items", "hat_cap"], [EDIT]), (["npcs"], [CREATE, WALK, PORTRAIT])])
def test_a_kill_at_any_request_never_pays_twice(studio, mock, words, steps):
    def art_and_reset():
        art = contents(studio.art)
        shutil.rmtree(studio.project.root / "art_src")
        studio.draw_body("ada")
        mock.requests, mock.paid, mock.jobs = [], [], {}
        return art

    studio.run(*words, "--yes")
    requests, expected = mock.requests, art_and_reset()
    for count, path in enumerate(requests, start=1):
        if path.startswith("/files/") and path not in ["/files/0", "/files/14"]:
            continue
        assert signal_at(studio, words, lambda _: len(mock.requests) == count) == -signal.SIGKILL
        if path in steps:
            assert "--resend" in studio.run(*words, "--yes", status=1).stderr
            assert len(mock.requests) == count
        studio.run(*words, "--yes", "--resend")
        assert sorted(mock.paid_paths()) == sorted(steps + [path] * (path in steps))
        assert studio.pending() == []
        assert art_and_reset() == expected


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_kill_while_saving_is_finished_for_free(studio, mock, is_saved):
    leave_cap_pending(studio)
    [entry] = studio.pending()
    text = entry.read_text()
    if is_saved:
        studio.buy_cap()
        shutil.rmtree(studio.project.root / "art_src/.spent")
        entry.write_text(text)
    else:
        studio.project.write("art_src/dolls/ada/items/.hat_cap.new/frame_0.png", "half")
        studio.project.write(f"art_src/.pending/.{entry.name}.new", "{")
    studio.buy_cap()
    studio.project.run("bake")
    assert len(mock.paid) == 1 and studio.pending() == []
    assert "spent 20 generations" in studio.run("ledger").stdout


def test_ctrl_c_lets_a_request_record_its_job(studio, mock):
    assert signal_at(studio, ["items"], lambda path: path == EDIT, signal.SIGINT) == -signal.SIGINT
    assert len(mock.paid) == 1
    studio.run("items", "hat_cap")
    assert len(mock.paid) == 1 and studio.has_cap()


def test_status_lists_what_is_pending(studio):
    leave_cap_pending(studio)
    assert "hat_cap (item): paid for as job job-0" in studio.project.run("status").stdout
    assert studio.project.report("status", "dolls")["paid_jobs"] == [
        {"rule": "dolls", "target": "art_src/dolls/ada/items/hat_cap", "step": "item", "jobs": ["job-0"],
         "needs_resend": False}]


def test_a_hang_up_after_earlier_requests_is_not_repeated(studio, mock):
    mock.after = lambda path, reply: None if path == WALK else reply
    assert "may have been charged" in studio.run("npcs", "--yes", status=1).stderr
    assert mock.paid_paths() == [CREATE, WALK]


@pytest.mark.parametrize("reply", [None, (202, b"<html>"), (202, {}), (408, {}), (500, {}), (502, b"Bad Gateway")])
def test_a_lost_reply_is_sent_again_only_with_resend(studio, mock, reply):
    mock.after = lambda *_: reply
    assert "--resend" in studio.run("items", "--yes", status=1).stderr
    mock.behave()
    assert "--resend" in studio.buy_cap(status=1).stderr
    assert len(mock.paid) == 1
    studio.buy_cap("--resend")
    assert "spent 40 generations" in studio.run("ledger").stdout


@pytest.mark.parametrize("status, detail, message", [
    (401, f"{KEY} is invalid", "check PIXELLAB_API_KEY"),
    (402, "No credit", "add credit"),
    (422, "Too vague", "Too vague"),
    (422, [{"loc": ["body"], "msg": "Field required"}], "Field required"),
    (423, "Not ready", "later"),
])
def test_a_refusal_stops_the_run_and_leaves_nothing_pending(studio, mock, status, detail, message):
    mock.before = lambda path: (status, {"detail": detail})
    assert message in studio.run("items", "--yes", status=1).stderr
    assert mock.requests == [EDIT] and studio.pending() == []


@pytest.mark.parametrize("path, status", [(EDIT, 429), (EDIT, 529), *((FIRST_JOB, n) for n in [423, 429, 500, 529])])
def test_a_passing_refusal_is_waited_out(studio, mock, path, status):
    mock.before = lambda asked: (status, {}) if asked == path and mock.requests.count(path) < 3 else None
    studio.buy_cap()
    assert len(mock.paid) == 1 and studio.has_cap()


@pytest.mark.parametrize("status", [401, 503])
def test_polling_that_keeps_failing_is_resumed_even_with_resend(studio, mock, status):
    mock.before = lambda path: None if path == EDIT else (status, {})
    assert "the next run resumes it" in studio.buy_cap(status=1).stderr
    mock.behave()
    studio.buy_cap("--resend")
    assert len(mock.paid) == 1


def completed(images):
    return 200, {"status": "completed", "last_response": {"images": images}}


@pytest.mark.parametrize("spoil, message", [
    (lambda images: (200, {"status": "failed", "last_response": {"error": "out of ink"}}), "out of ink"),
    (lambda images: (404, {"detail": "Job not found"}), "paid for and lost"),
    (lambda images: completed(images[:14]), "14 frames came back, not 15"),
    (lambda images: completed([*images[:14], {**images[1], "width": 32}]), "came back as 32x128"),
    (lambda images: completed([*images[:14], {"type": "base64", "base64": "AAAA"}]), "PNG"),
])
def test_an_unusable_result_saves_nothing_and_needs_resend(studio, mock, spoil, message):
    mock.before = lambda path: spoil(mock.jobs["job-0"]["response"]["images"]) if path == FIRST_JOB else None
    for _ in range(2):
        assert message in studio.buy_cap(status=1).stderr
    assert len(mock.paid) == 1 and not studio.has_cap()
    studio.buy_cap("--resend")
    assert len(mock.paid) == 2 and message in studio.run("ledger").stdout


@pytest.mark.parametrize("spoiled, reply, message", [
    (PORTRAIT, {"image": {"base64": "AAAA"}}, "PNG"),
    ("/characters/made-by-job-0", {"rotation_urls": None}, "not done after"),
    ("/files/7", b"<html>", "PNG"),
])
def test_a_bad_part_of_an_npc_is_not_bought_again(studio, mock, spoiled, reply, message):
    mock.after = lambda path, good: (200, reply) if path == spoiled else good
    patience = ["--wait-seconds", "2"] if "rotation_urls" in str(reply) else []
    assert message in studio.run("npcs", "--yes", *patience, status=1).stderr
    mock.behave()
    studio.run("npcs", "--yes", status=1 if spoiled == PORTRAIT else 0)
    assert mock.paid_paths() == [CREATE, WALK, PORTRAIT]


def test_a_service_that_cannot_be_reached_leaves_nothing_pending(studio, mock):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # ours, and not listening
        mock.origin = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert "cannot reach the service" in studio.buy_cap(status=1).stderr
    assert studio.pending() == []


def test_a_character_outlives_its_deleted_jobs(studio, mock):
    mock.before = lambda path: (404, {}) if path.startswith("/background-jobs/") else None
    studio.run("npcs", "--yes")
    assert mock.paid_paths() == [CREATE, WALK, PORTRAIT]


@pytest.mark.parametrize("damage", [
    lambda text: "",
    lambda text: text[:len(text) // 2],
    lambda text: text.replace('"jobs"', '"jabs"'),
    lambda text: text.replace('"problem"', '"emblem"'),
    lambda text: text.replace("hat_cap", "hat_cup"),
    lambda text: text.replace('"format": 1', '"format": 2'),
])
def test_a_damaged_entry_is_an_error_and_no_reason_to_pay(studio, mock, damage):
    leave_cap_pending(studio)
    [entry] = studio.pending()
    entry.write_text(damage(entry.read_text()))
    assert entry.name in studio.buy_cap("--resend", status=1).stderr
    assert entry.name in studio.project.run("status", status=1).stderr
    assert len(mock.paid) == 1


def test_an_entry_of_format_1_is_resumed(studio, mock):
    leave_cap_pending(studio)
    studio.pending()[0].unlink()
    entry = {"format": 1, "rule": "dolls", "target": "art_src/dolls/ada/items/hat_cap", "step": "item",
             "sent_us": 1790000000000000, "estimate": 20, "jobs": ["job-0"], "character": "", "charged": None,
             "problem": ""}
    name = xxhash.xxh128_hexdigest("item art_src/dolls/ada/items/hat_cap") + ".json"
    studio.project.write(f"art_src/.pending/{name}", json.dumps(entry))
    studio.rule(source="./art_src/dolls/")
    studio.buy_cap()
    assert len(mock.paid) == 1 and (studio.project.root / f"art_src/.spent/1790000000000000-{name}").exists()


def test_two_runs_at_once_pay_once(studio, mock):
    posted, waiting = threading.Event(), threading.Event()

    def hold(path, reply):
        posted.set()
        waiting.wait(TIMEOUT)
        return reply

    mock.after = hold
    with studio.start("items", "--yes", "--resend") as first:
        assert posted.wait(TIMEOUT)
        with studio.start("items", "--yes", "--resend") as second:
            news = second.stderr.readline()
            waiting.set()
            assert "waiting" in news
            assert (first.wait(TIMEOUT), second.wait(TIMEOUT)) == (0, 0)
    assert len(mock.paid) == 2
