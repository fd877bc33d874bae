"""scripts/release, with the real builds and packers."""
import hashlib
import json
import os
import platform
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


def printed(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout.strip()


def release(folder, status, **options):
    """Names the folder as a user beside it would, and returns the messages."""
    done = subprocess.run([REPOSITORY / "scripts/release", folder.name], cwd=folder.parent, capture_output=True,
                          text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def folder(tmp_path):
    """It holds an earlier release, and has no neighbours."""
    folder = tmp_path / "parent/any folder"
    folder.mkdir(parents=True)
    names = ["spritebake-0.0.1.tgz", "spritebake_0.0.1_amd64.deb"]
    for name in names:
        (folder / name).write_text(name)
    (folder / "SHA256SUMS").write_text("".join(f"{hashlib.sha256(n.encode()).hexdigest()}  {n}\n" for n in names))
    return folder


def test_every_package_of_one_version_replaces_an_earlier_release(folder):
    release(folder, status=0)

    version = printed(REPOSITORY / "build/spritebake", "--version").split()[1]
    linux, windows = f"spritebake-{version}-linux-{platform.machine()}", f"spritebake-{version}-windows-x86_64"
    deb, npm = f"spritebake_{version}_{printed('dpkg', '--print-architecture')}.deb", f"spritebake-{version}.tgz"
    packages = {deb, npm, f"{linux}.tar.gz", f"{windows}.zip"}
    assert os.listdir(folder.parent) == [folder.name]
    assert set(os.listdir(folder)) == packages | {"SHA256SUMS"}
    checked = printed("sha256sum", "--strict", "-c", "SHA256SUMS", cwd=folder, env=os.environ | {"LC_ALL": "C"})
    assert set(checked.splitlines()) == {f"{name}: OK" for name in packages}

    assert printed("dpkg-deb", "--field", folder / deb, "Version") == version
    with tarfile.open(folder / f"{linux}.tar.gz") as archive:
        assert archive.extractfile(f"{linux}/bin/spritebake").read(4) == b"\x7fELF"
    with zipfile.ZipFile(folder / f"{windows}.zip") as archive:
        assert archive.read(f"{windows}/bin/spritebake.exe").startswith(b"MZ")
    with tarfile.open(folder / npm) as archive:
        assert json.load(archive.extractfile("package/package.json"))["version"] == version


def test_a_failure_of_the_last_package_leaves_the_earlier_release(folder, tmp_path):
    cpack = tmp_path / "cpack"
    cpack.write_text('#!/bin/sh\ncase "$2" in build-windows/*) echo "no zip today" >&2; exit 1;; esac\n'
                     f'exec {shutil.which("cpack")} "$@"\n')
    cpack.chmod(0o755)
    before = contents(folder.parent)
    assert "no zip today" in release(folder, status=1, env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert contents(folder.parent) == before


@pytest.mark.parametrize("name, fault", [
    ("notes.txt", "notes.txt: error: this is no part of a release"),
    (".hidden", ".hidden: error: this is no part of a release"),
    ("spritebake-old/spritebake-0.0.0.tgz", "spritebake-old: error: this is no part of a release"),
    ("spritebake-notes.txt", "any folder: error: the packages in this folder are not those"),
    ("spritebake-0.0.1.tgz", "any folder: error: the packages in this folder are not those"),
    ("SHA256SUMS", "any folder: error: the packages in this folder are not those"),
])
def test_a_folder_with_a_file_of_the_users_is_refused(folder, name, fault):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    before = contents(folder.parent)
    assert fault in release(folder, status=1)
    assert contents(folder.parent) == before


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    file = tmp_path / "release"
    file.write_text("mine")
    assert "release: error: this is no folder" in release(file, status=1)
    assert contents(tmp_path) == {file: b"mine"}
