"""Each way of installing gives a whole, working spritebake."""
import json
import re
from pathlib import Path

import pytest

from installing import REPOSITORY, run

SYSTEM_LIBRARIES = {"libc", "libm", "libgcc_s", "libstdc++", "libcurl"}


def needed_libraries(prefix):
    """Those that the two programs name themselves."""
    headers = run("readelf", "--dynamic", *(prefix / "bin").iterdir())
    return set(re.findall(r"\(NEEDED\).*\[(lib.*)\]", headers))


def test_init_and_bake_work_through_a_link_on_the_path(prefix, tmp_path):
    program = tmp_path / "spritebake"
    program.symlink_to(prefix / "bin/spritebake")
    for command in ["init", "bake", "verify"]:
        run(program, "-C", "game", command, cwd=tmp_path, env={})
    assert list(json.loads((tmp_path / "game/out/sprites/manifest.json").read_text())["sprites"]) == ["ball"]
    # The second program answers this, with no network.
    assert "spent 0" in run(program, "-C", "game", "generate", "sprites", "ledger", cwd=tmp_path, env={})


def test_cmake_finds_the_package(prefix, tmp_path):
    game, build = tmp_path / "game", tmp_path / "build"
    run(prefix / "bin/spritebake", "-C", game, "init")
    (game / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(game NONE)\nfind_package(spritebake REQUIRED)\n"
        "spritebake_add_atlases(art PROJECT ${CMAKE_SOURCE_DIR} OUTPUT ${CMAKE_BINARY_DIR}/atlases)\n")
    run("cmake", "-G", "Ninja", "-S", game, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    assert (build / "atlases/sprites/manifest.json").is_file()


def test_everything_is_there(prefix):
    for pattern in ["include/spritebake_look.hpp", "share/man/man1/spritebake.1*", "share/zsh/*/_spritebake",
                    "share/bash-completion/completions/spritebake", "share/fish/vendor_completions.d/spritebake.fish",
                    "share/doc/spritebake/LICENSE", "share/doc/spritebake/docs/install.md"]:
        [found] = prefix.glob(pattern)
        assert found.stat().st_size > 0
    schemas = {path.name for path in (prefix / "share/spritebake/schemas").iterdir()}
    assert schemas == {path.name for path in (REPOSITORY / "schemas").iterdir()}


@pytest.mark.parametrize("package", ["deb", "tarball"])
def test_a_package_has_the_licences(request, package):
    licences = request.getfixturevalue(package) / "share/doc/spritebake/licences"
    for library in ["rapidjson", "libcli11", "libdeflate", "libhwy", "libtbb", "libzstd"]:
        assert "Copyright" in (licences / library).read_text()
    assert "TERMS AND CONDITIONS" in (licences / "common-licenses/Apache-2.0").read_text()


def test_the_deb_depends_on_the_package_of_each_library(deb_file, deb):
    depends = {entry.split()[0] for entry in run("dpkg-deb", "--field", deb_file, "Depends").split(",")}
    owners = {run("dpkg-query", "--search", f"*-linux-gnu/{name}").split(":")[0] for name in needed_libraries(deb)}
    assert depends == owners
    assert not list(deb.rglob("*.so*"))


def test_the_tarball_loads_its_own_libraries(tarball):
    loaded = dict(re.findall(r"(\S+) => (.*) \(", run("ldd", *(tarball / "bin").iterdir(), env={})))
    bundled = {name for name in needed_libraries(tarball) if name.split(".")[0] not in SYSTEM_LIBRARIES}
    assert bundled
    for name in bundled:
        assert Path(loaded[name]).resolve().parent == tarball / "lib/spritebake"


def test_no_library_is_sought_in_the_current_folder():
    [path] = re.findall(r"\(RUNPATH\).*\[(.*)\]", run("readelf", "--dynamic", REPOSITORY / "build/spritebake"))
    assert all(folder.startswith(("$ORIGIN/", "/")) for folder in path.split(":"))
