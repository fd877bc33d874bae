"""An atlas whose source is an atlas's output."""
import pytest

from project import BLUE, GOLD, RED
from watching import until, watching


@pytest.fixture(params=["named", "linked"])
def chain(empty, request):
    """`a` packs the page of `z`, which it names or links to."""
    empty.paint("art_src/z/gem.png", RED)
    empty.rule("z", source="art_src/z")
    empty.rule("a", source="out/z" if request.param == "named" else "art_src/a")
    (empty.root / "art_src/a").mkdir()
    (empty.root / "art_src/a/page-0.png").symlink_to("../../out/z/page-0.png")
    return empty


@pytest.mark.parametrize("names", [[], ["a"]])
def test_it_is_baked_after_the_atlas_that_it_reads(chain, names):
    for color in [RED, GOLD, BLUE]:
        chain.paint("art_src/z/gem.png", color)
        printed = chain.run("bake", *names, "--strict").stdout
        assert chain.colors("a", "page-0") == {color}
        assert [line.split(":")[0] for line in printed.splitlines()] == ["z", "a"]


def test_status_calls_it_stale_with_that_atlas(chain):
    assert "has not been baked" in chain.run("check", status=1).stderr
    chain.run("bake")
    chain.run("status", "--exit-code")
    chain.paint("art_src/z/gem.png", GOLD)
    assert "a: stale" in chain.run("status", "a", "--exit-code", status=1).stdout


def test_it_fails_and_recovers_with_that_atlas_under_watch(chain):
    with watching(chain) as watch:
        chain.rule("z", source="art_src/z", typo=1)
        watch.expect("a: failed")
        chain.rule("z", source="art_src/z")
        watch.expect("a: 1 sprite")
        chain.paint("art_src/z/gem.png", GOLD)
        until(lambda: chain.colors("a", "page-0") == {GOLD})


def test_a_cycle_is_reported(baked):
    baked.rule("props", source="out/units")
    baked.rule("units", source="out/props")
    messages = baked.run("bake", status=1).stderr
    assert 'cycle: "props" reads "units" reads "props"' in messages
    assert 'the atlas "units", which has failed' in messages


def test_an_atlas_never_reads_its_own_output(project):
    messages = project.run("bake", "--out", "art_src", status=1).stderr
    assert "rules/props.json:1:" in messages and "never reads its own output" in messages
    assert sorted(path.name for path in (project.root / "art_src/props").iterdir()) == ["box.png", "pole.png"]


def test_an_output_that_is_linked_into_the_art_is_left_out(project):
    (project.root / "art_src/props/baked").mkdir()
    project.out.mkdir()
    (project.out / "props").symlink_to("../art_src/props/baked")
    for _ in range(2):
        project.run("bake")
        assert set(project.manifest("props")["sprites"]) == {"box", "pole"}


def test_a_file_that_becomes_a_link_to_another_atlas_waits_for_it(baked):
    (baked.root / "art_src/props/box.png").unlink()
    (baked.root / "art_src/props/box.png").symlink_to("../../out/units/page-0.png")
    baked.run("bake")
    baked.paint("art_src/units/walk_1.png", BLUE, (6, 10))
    baked.run("bake")
    assert RED not in baked.colors("props", "box")


def test_a_file_that_becomes_a_link_to_its_own_page_is_refused(baked):
    (baked.root / "art_src/props/box.png").unlink()
    (baked.root / "art_src/props/box.png").symlink_to("../../out/props/page-0.png")
    assert "never reads its own output" in baked.run("bake", status=1).stderr
