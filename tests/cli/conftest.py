"""Fixtures for the end-to-end tests, which run the program named by $SPRITEBAKE on a real disk."""
import pytest

pytest.register_assert_rewrite("project", "studio")

from fixtures import empty, program  # noqa: E402, F401
from pixellab_mock import KEY, Mock  # noqa: E402
from project import BLUE, GREEN, RED, REPOSITORY, Project, contents  # noqa: E402
from studio import Studio  # noqa: E402


@pytest.fixture
def project(empty):  # noqa: F811
    """Two atlases, not yet baked: `props` with two sprites, and `units` with three that form a walk."""
    empty.rule("props", source="art_src/props")
    empty.paint("art_src/props/box.png", RED, (8, 8))
    empty.paint("art_src/props/pole.png", GREEN, (2, 12))
    empty.rule("units", source="art_src/units")
    for number, color in enumerate([RED, GREEN, BLUE], start=1):
        empty.paint(f"art_src/units/walk_{number}.png", color, (6, 10))
    return empty


@pytest.fixture
def baked(project):
    project.run("bake")
    return project


@pytest.fixture
def mock():
    service = Mock()
    yield service
    service.close()
    assert service.faults == []


@pytest.fixture
def studio(empty, mock):  # noqa: F811
    yield Studio(empty, mock)
    assert not any(KEY.encode() in content for content in contents(empty.root).values())


@pytest.fixture(scope="session")
def sample(program, tmp_path_factory):  # noqa: F811
    """A baked copy of the repository's sample project. Tests share it, so none may change it."""
    copy = Project(program, tmp_path_factory.mktemp("sample"))
    for folder in ["rules", "art_src"]:
        (copy.root / folder).symlink_to(REPOSITORY / folder)
    copy.run("bake", "--strict")
    return copy
