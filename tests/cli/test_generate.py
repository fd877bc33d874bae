"""What `generate` asks for, what it saves, and what it refuses before paying."""
import shutil
import subprocess

import pytest
from PIL import Image

from pixellab_mock import CREATE, EDIT, PORTRAIT, WALK, figure, with_hat
from project import TIMEOUT, Project
from studio import FRAMES


def pixels(path):
    with Image.open(path) as image:
        return image.convert("RGBA").tobytes()


def test_prompts_alone_become_a_baked_cast(studio, mock):
    shutil.rmtree(studio.project.root / "art_src")
    studio.rule(bodies={"ada": {"prompt": 'a "tall" woman'}})
    assert "bases` first" in studio.run("items", "--yes", status=1).stderr
    for action in ["bases", "items", "npcs"]:
        studio.run(action, "--yes")
        assert "nothing to generate" in studio.run(action, key="").stdout
    assert mock.paid_paths() == [CREATE, WALK, EDIT, EDIT, CREATE, WALK, PORTRAIT]
    asked = [request.get("description") for _, request in mock.paid]
    assert asked[0] == 'a "tall" woman, bald, white tee, grey shorts, barefoot'
    assert "a cap" in asked[2] and "green" in asked[2]
    assert asked[4:] == ["a smith", None, "a sooty face"]
    for number, frame in enumerate(FRAMES):
        assert pixels(studio.art / "ada" / frame) == figure(64, number).tobytes()
        assert pixels(studio.art / f"ada/items/hat_cap/frame_{number}.png") == with_hat(figure(64, number)).tobytes()
    studio.project.run("bake")
    assert all((studio.project.out / "dolls" / name).exists() for name in ["ada/hat_cap.png", "smith/portrait.png"])
    assert studio.pending() == []
    assert "dolls: spent 48 generations and $0.25" in studio.run("ledger", key="").stdout


def test_an_item_is_asked_for_in_its_own_stand_in_colour(studio, mock):
    studio.rule(items={"hat_cap": {"prompt": "a cap", "stand_in": "#ff00ff"}})
    studio.buy_cap()
    assert "magenta" in mock.paid[0][1]["description"]


def test_the_balance_is_shown(studio):
    assert "412.5 generations and $9.50" in studio.run("balance").stdout


@pytest.mark.parametrize("flags, status", [([], 1), (["--yes", "--dry-run"], 0)])
def test_the_cost_is_shown_and_nothing_is_sent_without_consent(studio, mock, flags, status):
    assert "to pay: about 40 generations" in studio.run("items", *flags, status=status).stdout
    assert mock.requests == [] and studio.pending() == []


@pytest.mark.parametrize("answer, payments", [("y\n", 1), ("YES\n", 1), ("n\n", 0), ("\n", 0)])
def test_only_a_yes_pays(studio, mock, answer, payments):
    subprocess.run([studio.project.program, *studio.words("items", "hat_cap")], cwd=studio.project.root, input=answer,
                   text=True, capture_output=True, env=studio.environment(), timeout=TIMEOUT)
    assert len(mock.paid) == payments


@pytest.mark.parametrize("budget, payments", [(19, 0), (39, 1), (40, 2)])
def test_the_budget_is_honoured(studio, mock, budget, payments):
    studio.run("items", "--yes", "--max-generations", str(budget), status=0 if payments == 2 else 1)
    assert len(mock.paid) == payments


def test_a_charge_above_the_estimate_counts_against_the_budget(studio, mock):
    mock.after = lambda path, reply: (reply[0], {**reply[1], "usage": {"generations": 30}})
    assert "--max-generations" in studio.run("items", "--yes", "--max-generations", "40", status=1).stderr
    assert len(mock.paid) == 1 and studio.has_cap()


def test_four_jobs_run_side_by_side(studio, mock):
    studio.rule(items={f"hat_{n}": {"prompt": "a hat"} for n in range(5)})
    assert "saved, 5 of 5" in studio.run("items", "--yes").stderr
    assert mock.requests[:5] == [EDIT] * 4 + ["/background-jobs/job-0"]


def test_a_body_that_fits_no_window_is_kept_and_gets_no_items(studio, mock):
    mock.figure_height = 70
    studio.rule(bodies={"giant": {"prompt": "a giant"}})
    assert "does not fit in 64 px" in studio.run("bases", "--yes").stderr
    assert "art_src/dolls/giant: error: this body has 15 frames of 92 px" in studio.buy_cap(status=1).stderr
    assert mock.paid_paths() == [CREATE, WALK]


@pytest.mark.parametrize("keys, words, status, message", [
    ({}, ["items", "hat_cup"], 1, 'did you mean "hat_cap"'),
    ({}, ["item"], 2, 'did you mean "items"'),
    ({}, ["ledger", "hat_cap"], 2, "takes no ID"),
    ({"items": {"cape_red": {"prompt": "a cape"}}}, ["items"], 1, 'no slot "cape"'),
    ({"items": {"hat_cap": {"prompt": "a" * 2000}}}, ["items"], 1, "shorten the prompt"),
    ({"bodies": {"bob": {"prompt": "a" * 2000}}}, ["bases"], 1, "shorten the prompt"),
    ({"npcs": {"smith": {"prompt": "a smith", "portrait": "a" * 2001}}}, ["npcs"], 1, "shorten the prompt"),
    ({"items": {"hat_cap": {"promt": "a cap"}}}, ["items"], 1, 'did you mean "prompt"'),
    ({"npcs": {"smith": {"portrait": "a face"}}}, ["npcs"], 1, "has no frames"),
])
def test_a_mistake_is_found_before_paying(studio, mock, keys, words, status, message):
    studio.rule(**keys)
    assert message in studio.run(*words, "--yes", status=status).stderr
    assert mock.requests == []


def test_art_that_could_not_be_used_or_saved_is_not_bought(studio, mock):
    studio.project.write("art_src/dolls/ada/items/hat_cap/.DS_Store", "")
    assert "not an empty folder" in studio.buy_cap(status=1).stderr
    (studio.art / "ada/items/hat_cap/.DS_Store").unlink()
    (studio.art / "ada/rotations/east.png").unlink()
    assert "east.png" in studio.buy_cap(status=1).stderr
    assert mock.requests == []


@pytest.mark.parametrize("key", ["", "two words"])
def test_a_missing_or_malformed_key_is_named(studio, mock, key):
    assert "PIXELLAB_API_KEY" in studio.run("items", "--yes", status=1, key=key).stderr
    assert mock.requests == [] and studio.pending() == []


def test_a_base_url_of_another_scheme_is_refused(studio, mock):
    url = mock.origin.replace("http", "ftp")
    assert "--base-url" in studio.project.run("generate", "dolls", "balance", "--base-url", url, status=2).stderr


def test_the_baker_has_no_network_library_and_names_the_program_that_has(studio, program, tmp_path):
    assert b"libcurl" not in program.read_bytes()
    alone = Project(shutil.copy(program, tmp_path), studio.project.root)
    assert "spritebake-generate" in alone.run(*studio.words("balance"), status=1).stderr
