"""`generate` with moves, large frames, renamed targets, and a service that is slow or forgetful."""
import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

from pixellab_mock import ALL_DIRECTIONS, CREATE, CREATE_8, EDIT, WALK, figure, with_hat
from project import contents

BOB = {"bob": {"prompt": "a boy"}}
CAP = {"hat_cap": {"prompt": "a cap"}}


def sent_frames(mock):
    """The frames of each edit that was paid for."""
    return [[Image.open(io.BytesIO(base64.b64decode(frame["image"]["base64"]))).convert("RGBA")
             for frame in request["frames"]] for path, request in mock.paid if path == EDIT]


def cast(studio, **keys):
    """A rule whose only body is to be bought."""
    studio.art = studio.project.root / "art_src/cast"
    studio.rule(**{"source": "art_src/cast", "bodies": BOB, "items": CAP, "npcs": {}, **keys})


def leave_pending(studio, mock, *words):
    mock.before = lambda path: (200, {"status": "processing"}) if path.startswith("/background-jobs") else None
    said = studio.run(*words, "--yes", "--wait-seconds", "0.01", status=1).stderr
    mock.behave()
    return said


def test_a_new_move_pays_only_for_that_move(studio, mock):
    cast(studio)
    for action in ["bases", "items"]:
        studio.run(action, "--yes")
    before = contents(studio.art)
    mock.paid.clear()
    cast(studio, moves=["walk", "jump"])
    studio.run("bases", "--yes")
    assert "lacks 18 frames" in studio.project.run("bake").stderr
    studio.run("items", "--yes")
    assert mock.paid_paths() == [WALK, EDIT, EDIT] and mock.paid[0][1]["template_animation_id"] == "jumping-1"
    assert before.items() <= contents(studio.art).items() and not studio.pending()
    assert Image.open(studio.art / "bob/animations/jump/south/frame_0.png").tobytes() == figure(64, 1).tobytes()
    dressed = Image.open(studio.art / "bob/items/hat_cap/frame_0.png").tobytes()
    assert [(len(frames), frames[0].tobytes()) for frames in sent_frames(mock)] == [(16, dressed), (4, dressed)]
    last = Image.open(studio.art / "bob/items/hat_cap/animations/jump/north/frame_5.png")
    assert last.tobytes() == with_hat(Image.open(studio.art / "bob/animations/jump/north/frame_5.png")).tobytes()
    studio.project.run("bake")
    assert (studio.project.out / "dolls/bob/jump/hat_cap_shade.png").exists()
    assert "nothing to generate" in studio.run("bases").stdout + studio.run("items").stdout


def test_the_service_never_has_more_than_eight_jobs(studio, mock):
    cast(studio, bodies={name: {"prompt": name} for name in "abcd"}, directions=ALL_DIRECTIONS[:5],
         moves={"walk": {}, "hit": {"template": "cross-punch"}})
    studio.run("bases", "--yes")
    assert mock.paid_paths().count(CREATE_8) == 4 and 5 <= mock.most_running <= 8
    assert len(list((studio.art / "d/animations/hit/south-east").iterdir())) == 3


@pytest.mark.parametrize("keys, message", [({"moves": ["walk", "dance"], "bodies": BOB}, "has no template"),
                                           ({"moves": ["walk", "jump"]}, "metadata.json")])
def test_a_move_that_cannot_be_bought_is_found_before_paying(studio, mock, keys, message):
    studio.rule(**keys)
    assert message in studio.run("bases", "--yes", status=1).stderr
    assert mock.requests == []


def test_an_export_names_its_character(studio, mock):
    studio.rule(moves=["walk", "jump"])
    (studio.art / "ada/metadata.json").write_text(json.dumps({"character": {"id": "made-by-job-77"}}))
    studio.run("bases", "--yes")
    assert [request["character_id"] for _, request in mock.paid] == ["made-by-job-77"]


def test_an_item_in_its_own_colours_is_sent_a_mannequin(studio, mock):
    studio.rule(items={"hat_cap": {"prompt": "a cap", "colors": "own", "stand_in": "#ff00ff"}})
    studio.buy_cap()
    assert "mannequin stays bright pure magenta" in mock.paid[0][1]["description"]
    colors = {color for _, color in sent_frames(mock)[0][0].getcolors() if color[3]}
    assert (247, 88, 247, 255) in colors and all(r == b > 2 * g for r, g, b, _ in colors)


def test_an_export_of_92_pixels_is_sent_cropped_and_saved_whole(studio, mock):
    studio.draw_body("ada", 92)
    studio.buy_cap()
    assert [[frame.size for frame in frames] for frames in sent_frames(mock)] == [[(64, 64)] * 15]
    saved = np.array(Image.open(studio.art / "ada/items/hat_cap/frame_3.png"))
    assert saved.shape == (92, 92, 4) and np.array_equal(saved[32:], np.array(figure(92, 3))[32:])


def test_a_figure_that_fits_no_window_takes_four_frames_a_request(studio, mock):
    mock.figure_height = 70
    cast(studio, moves=["walk"])
    for action in ["bases", "items"]:
        studio.run(action, "--yes")
    assert [len(frames) for frames in sent_frames(mock)] == [4, 4, 4, 4, 3]
    assert len(contents(studio.art / "bob/items/hat_cap")) == 15


@pytest.mark.parametrize("pending", ["", "of two frames", "of one frame"])
def test_a_lone_frame_is_sent_twice_and_saved_once(studio, mock, pending):
    cast(studio)
    studio.run("bases", "--yes")
    cast(studio, moves=["stand"], directions=["south"])
    if pending:
        leave_pending(studio, mock, "items")
    if pending == "of one frame":
        file, = (studio.project.root / "art_src/.pending").glob("*.json")
        entry = json.loads(file.read_text())
        file.write_text(json.dumps({**entry, "parts": entry["parts"][:1]}))
        mock.jobs[entry["jobs"][0]]["response"]["images"].pop()
    studio.run("items", "--yes")
    standing = Image.open(studio.art / "bob/rotations/south.png")
    assert [[frame.tobytes() for frame in frames] for frames in sent_frames(mock)] == [[standing.tobytes()] * 2]
    saved, = (studio.art / "bob/items/hat_cap").rglob("*.png")
    assert Image.open(saved).tobytes() == with_hat(standing).tobytes() and not studio.pending()


def test_a_job_that_outlasts_the_deadline_is_resumed_whatever_the_rule_becomes(studio, mock):
    assert "not done after 0.01 seconds" in leave_pending(studio, mock, "items", "hat_cap")
    assert len(studio.pending()) == 1
    studio.rule(moves=["walk"])
    studio.buy_cap()
    assert mock.paid_paths() == [EDIT] and not studio.pending()
    studio.project.run("bake")


@pytest.mark.parametrize("renamed", ["item", "body", "new body"])
def test_a_renamed_target_is_not_paid_for_again(studio, mock, renamed):
    action = "bases" if renamed == "new body" else "items"
    studio.rule(items=CAP, bodies=BOB if renamed == "new body" else {})
    leave_pending(studio, mock, action)
    if renamed == "body":
        (studio.art / "ada").rename(studio.art / "eve")
    studio.rule(items={"hat_lid" if renamed == "item" else "hat_cap": CAP["hat_cap"]},
                bodies={"rob": BOB["bob"]} if renamed == "new body" else {})
    studio.run(action, "--yes")
    assert mock.paid_paths() == ([CREATE, WALK] if renamed == "new body" else [EDIT]) and not studio.pending()
    folder = {"item": "ada/items/hat_lid", "body": "eve/items/hat_cap", "new body": "rob"}[renamed]
    assert (studio.art / folder).is_dir()


def test_an_entry_with_no_subject_stops_a_payment_that_may_be_its_own(studio, mock):
    leave_pending(studio, mock, "items", "hat_cap")
    [entry] = studio.pending()
    entry.write_text(json.dumps({key: value for key, value in json.loads(entry.read_text()).items()
                                 if key not in ["subject", "parts", "window"]}))
    studio.rule(items={"hat_lid": CAP["hat_cap"]})
    assert "under a new name" in studio.run("items", "--yes", status=1).stderr
    assert mock.paid_paths() == [EDIT]


def test_an_image_that_is_gone_is_asked_for_afresh(studio, mock):
    cast(studio)
    gone = iter([(404, {})] * 2)
    mock.before = lambda path: next(gone, None) if path == "/files/3" else None
    assert "--resend" not in studio.run("bases", "--yes").stderr
    assert mock.paid_paths() == [CREATE, WALK] and (studio.art / "bob").is_dir()


@pytest.mark.parametrize("status, message", [("pending", "not done after"), ("failed", "the character failed")])
def test_no_move_is_bought_for_a_character_that_is_not_done(studio, mock, status, message):
    cast(studio)
    mock.after = lambda path, reply: (200, {**reply[1], "status": status}) if "/characters/made" in path else reply
    assert message in studio.run("bases", "--yes", "--wait-seconds", "1", status=1).stderr
    assert mock.paid_paths() == [CREATE] and len(studio.pending()) == 1


def test_an_item_left_pending_is_not_bought_again_once_the_rule_has_moves(studio, mock):
    cast(studio)
    studio.run("bases", "--yes")
    leave_pending(studio, mock, "items")
    cast(studio, moves=["walk"])
    studio.run("items", "--yes")
    assert mock.paid_paths().count(EDIT) == 1 and not studio.pending()
    studio.project.run("bake")
