"""The sample's bytes are fixed, whatever the surroundings. scripts/same-bytes adds the rows that need other builds."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import xxhash

from project import REPOSITORY, Project, contents

GOLDEN = Path(__file__).with_name("golden.txt")


def digests(folder):
    return {name: xxhash.xxh128_hexdigest(data) for name, data in contents(folder).items()}


@pytest.fixture(scope="module")
def model(request, program, tmp_path_factory):
    """The baked sample. Under the sanitizers its textures are small, since without SIMD they would take minutes."""
    if "SPRITEBAKE_SANITIZED" not in os.environ:
        return request.getfixturevalue("sample")
    copy = Project(program, tmp_path_factory.mktemp("model"))
    shutil.copytree(REPOSITORY / "rules", copy.root / "rules")
    (copy.root / "art_src").symlink_to(REPOSITORY / "art_src")
    rule = json.loads((copy.root / "rules/textures.json").read_text())
    copy.rule("textures", **rule | {"sizes": {"card": [45, 20]}})
    copy.run("bake")
    return copy


def fresh_bake(model, project, *arguments, **surroundings):
    for folder in [project.out, project.cache]:
        shutil.rmtree(folder, ignore_errors=True)
    project.run("-C", model.root, "bake", "--out", project.out, "--cache", project.cache, *arguments, **surroundings)
    return digests(project.out)


def test_the_sample_has_its_golden_digests(sample):
    """A manifest holds the digest of each of its files, so these lines cover every byte."""
    lines = [f"{digest}  {name}" for name, digest in sorted(digests(sample.out).items())
             if Path(name).name in ["manifest.json", "provenance.json"]]
    if os.environ.get("SPRITEBAKE_REFRESH"):
        GOLDEN.write_text("\n".join(lines) + "\n")
    assert lines == GOLDEN.read_text().splitlines(), "if this is meant, run again with SPRITEBAKE_REFRESH=1"


def test_every_simd_target_gives_the_same_bytes(model, empty):
    refusal = empty.run("check", status=1, env={"SPRITEBAKE_SIMD": "none"}).stderr
    targets = re.findall(r"\b[A-Z][A-Z0-9_]{2,}\b", refusal.splitlines()[-1])
    assert {"SCALAR", "EMU128", "NEON"} & set(targets), f"no baseline target is named in: {refusal}"
    for target in targets:
        assert fresh_bake(model, empty, env={"SPRITEBAKE_SIMD": target}) == digests(model.out), target


@pytest.mark.parametrize("threads", ["1", "8"])
def test_the_thread_count_changes_no_byte(model, empty, threads):
    assert fresh_bake(model, empty, "-j", threads) == digests(model.out)


def test_the_locale_and_the_umask_change_no_byte(model, empty, tmp_path):
    """Turkish has a decimal comma, an order of its own, and an I whose lower case is not i."""
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "UTF-8", tmp_path / "tr_TR.UTF-8"], check=True)
    turkish = {"LOCPATH": str(tmp_path), "LC_ALL": "tr_TR.UTF-8"}
    assert fresh_bake(model, empty, env=turkish, umask=0o077) == digests(model.out)
