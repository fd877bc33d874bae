"""Installations outside the checkout: from the .deb, from the tarball, and from a clone of the last commit."""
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
def clone(tmp_path_factory):
    """Unoptimised, to be quick. The source is gone before the program runs."""
    folder = tmp_path_factory.mktemp("clone")
    source, build = folder / "source", folder / "source/build"
    run("git", "clone", "--depth", "1", REPOSITORY.as_uri(), source)
    run("cmake", "-S", source, "-B", build, "-G", "Ninja", "-DSPRITEBAKE_TESTS=OFF",
        "-DCMAKE_BUILD_TYPE=None")
    run("cmake", "--build", build)
    run("cmake", "--install", build, "--prefix", folder / "prefix")
    run("rm", "-rf", source)
    return folder / "prefix"


@pytest.fixture(params=["deb", "tarball", "clone"])
def prefix(request):
    return request.getfixturevalue(request.param)
