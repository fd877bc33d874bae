"""Which actions run, and which come from the remote cache."""
import pytest
from PIL import Image

from workspace import ATLASES


@pytest.fixture(scope="module")
def first_build(new_workspace):
    return new_workspace().build_all()


def test_the_first_workspace_bakes_each_atlas_once(first_build):
    assert (first_build.baked, first_build.fetched) == (ATLASES, [])


def test_a_fresh_workspace_bakes_nothing_and_one_edit_reruns_one_action(first_build, new_workspace):
    workspace = new_workspace()
    build = workspace.build_all()
    assert (build.baked, build.fetched) == ([], ATLASES)

    before = workspace.output("out/props")
    Image.new("RGBA", (5, 7), "teal").save(min((workspace.root / "art_src/props").rglob("*.png")))
    build = workspace.build_all()
    assert (build.baked, build.fetched) == (["props"], [])
    assert workspace.output("out/props") != before


def test_another_program_shares_no_results(first_build, new_workspace):
    workspace = new_workspace()
    with open(workspace.root / "tools/spritebake", "ab") as program:
        program.write(b"\0")
    assert workspace.build_all().baked == ATLASES
