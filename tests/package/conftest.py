"""Installations outside the checkout: from the .deb, from the tarball, and from `cmake --install`."""
import pytest

from installing import REPOSITORY, run


def packed(generator, pattern, folder):
    run("cpack", "--config", REPOSITORY / "build/CPackConfig.cmake", "-G", generator, "-B", folder)
    [package] = folder.glob(pattern)
    return package


@pytest.fixture(scope="session")
def deb_file(tmp_path_factory):
    return packed("DEB", "*.deb", tmp_path_factory.mktemp("cpack"))


@pytest.fixture(scope="session")
def deb(deb_file, tmp_path_factory):
    root = tmp_path_factory.mktemp("deb")
    run("dpkg-deb", "--extract", deb_file, root)
    return root / "usr"


@pytest.fixture(scope="session")
def tarball(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tarball") / "any folder"
    folder.mkdir()
    run("tar", "-xf", packed("TGZ", "*.tar.gz", tmp_path_factory.mktemp("cpack")), "-C", folder)
    [prefix] = folder.iterdir()
    return prefix


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """It must be what a fresh clone would install, and must not need the checkout."""
    assert run("git", "-C", REPOSITORY, "ls-files", "--others", "pipeline", "cmake", "schemas", "art_src") == ""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", REPOSITORY / "build", "--prefix", folder)
    assert not any(bytes(REPOSITORY) in file.read_bytes() for file in folder.rglob("*") if file.is_file())
    return folder


@pytest.fixture(params=["deb", "tarball", "installed"])
def prefix(request):
    return request.getfixturevalue(request.param)
