"""spritebake_add_atlases, from the installed package and from a checkout. Nothing here compiles spritebake."""
import pytest
from builds import Build, shell, snippets
from project import RED, REPOSITORY, contents

INSTALLED, FETCHED, ADDED = snippets("cmake", "cmake")
FIND = "find_package(spritebake REQUIRED)"
CROSS = "-DCMAKE_SYSTEM_NAME=Generic"


@pytest.fixture
def prefix(project, tmp_path):
    """The package and the program, installed and then moved."""
    project.write("../package/CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.25)
        project(spritebake VERSION 1.0 LANGUAGES NONE)
        include("{REPOSITORY}/cmake/package.cmake")""")
    shell(project, "cmake", "-G", "Ninja", "-S", "../package", "-B", "../package/build")
    shell(project, "cmake", "--install", "../package/build", "--prefix", tmp_path / "installed")
    moved = (tmp_path / "installed").rename(tmp_path / "moved here")
    (moved / "bin").mkdir()
    (moved / "bin/spritebake").symlink_to(project.program)
    return f"-DCMAKE_PREFIX_PATH={moved}"


def configure(project, text, *options, status=0):
    project.write("CMakeLists.txt", text)
    said = shell(project, "cmake", "-G", "Ninja", "-B", "../build", f"-DSPRITEBAKE_SOURCE={REPOSITORY}", *options,
                 status=status)
    return " ".join(said.split())


def calling(arguments):
    return INSTALLED[:INSTALLED.index("spritebake_add_atlases")] + f"spritebake_add_atlases({arguments})\n"


@pytest.fixture
def build(project):
    return Build(project, project.root / "../build/atlases", "cmake", "--build", "../build")


def test_the_installed_package_bakes_and_leaves_the_source_tree_alone(project, prefix, build):
    configure(project, INSTALLED, prefix)
    sources = contents(project.root)
    assert build.bakes_once() and project.colors("props", "box") == {RED}
    assert contents(project.root) == sources


def test_atlases_chooses_and_strict_fails_on_a_warning(project, prefix, build):
    project.rule("none", source="art_src/none")
    (project.root / "art_src/none").mkdir()
    configure(project, calling("art ATLASES props none"), prefix)
    assert "warning" in build.run()
    assert sorted(path.name for path in project.out.iterdir()) == ["none", "props"]
    configure(project, calling("art ATLASES props none STRICT"), prefix)
    assert "warning" in build.run(status=1)


@pytest.mark.parametrize("arguments, options, message", [
    ("art OUT x", [], "takes PROJECT, OUTPUT, ATLASES and STRICT"),
    ("art ATLASES", [], "needs a value after ATLASES"),
    ("art", [CROSS], "Set SPRITEBAKE_EXECUTABLE"),
    ("art", ["-DSPRITEBAKE_EXECUTABLE=no/such"], "there is no such program"),
])
def test_a_mistake_stops_the_configuration(project, prefix, arguments, options, message):
    assert message in configure(project, calling(arguments), prefix, *options, status=1)


@pytest.mark.parametrize("way", [FIND, FETCHED, ADDED], ids=["installed", "fetched", "added"])
def test_a_cross_build_runs_the_hosts_program(project, prefix, build, way):
    configure(project, INSTALLED.replace(FIND, way), prefix, CROSS, f"-DSPRITEBAKE_EXECUTABLE={project.program}",
              "-DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON")
    assert build.bakes_once() and project.colors("props", "box") == {RED}


def test_as_a_subproject_it_is_built_for_the_bake_and_changes_nothing_of_the_parents(project):
    project.write("game.cpp", "int main() {}")
    game = INSTALLED.replace("NONE", "CXX") + "add_executable(game game.cpp)\n"
    configure(project, game.replace(FIND, f'include("{REPOSITORY}/cmake/add_atlases.cmake")'),
              f"-DSPRITEBAKE_EXECUTABLE={project.program}")
    alone = shell(project, "ninja", "-C", "../build", "-t", "commands", "game")
    configure(project, game.replace(FIND, FETCHED), "-USPRITEBAKE_EXECUTABLE")
    assert shell(project, "ninja", "-C", "../build", "-t", "commands", "game") == alone
    assert not (project.root / "../build/compile_commands.json").exists()

    commands = shell(project, "ninja", "-C", "../build", "-t", "commands", "all")
    assert "-o _deps/spritebake-build/spritebake " in commands and "spritebake-generate" not in commands
    assert "-O2" in next(line for line in commands.splitlines() if "/spritebake_cli.dir/" in line)
    shell(project, "cmake", "--install", "../build", "--prefix", "../prefix")
    assert not (project.root / "../prefix").exists()
