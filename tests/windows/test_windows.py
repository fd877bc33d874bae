"""Every command of the Windows program, with paths as its users type them."""
import json
import os
import re
import shutil
import signal
import subprocess
import zipfile
from pathlib import Path

import pytest

from paintings import install_font, write_working_files
from pixellab_mock import Mock
from project import GOLD, REPOSITORY, TIMEOUT, contents
from studio import Studio
from watching import until, watching


def drive(path):
    return "Z:" + str(path).replace("/", "\\")


def test_every_kind_gives_the_same_bytes_and_verifies_on_the_other_system(windows, linux):
    for folder in ["rules", "art_src"]:
        shutil.copytree(REPOSITORY / folder, windows.root / folder, dirs_exist_ok=True)
    # Each type gets a folder, since some files differ only in their endings.
    for file in (REPOSITORY / "tests/fixtures/images").iterdir():
        windows.write(f"art_src/props/{file.suffix[1:]}/{file.name}", file.read_bytes())
    windows.rule("blocks", source="art_src/props", atlas={"image": {"format": "bc7", "mipmaps": True}})
    write_working_files(windows)
    windows.run("bake", "--out", "theirs")
    linux.run("bake")
    assert contents(windows.root / "theirs") == contents(linux.out)
    linux.run("verify", "--strict", "--out", "theirs")
    windows.run("verify", "--strict")


def test_resvg_is_run_from_the_path_with_its_words_and_its_input(windows, tmp_path):
    """A stand-in prints its arguments and its input as a warning, and then a picture."""
    windows.write("art_src/props/s.svg", '<svg width="8" height="8"><text>x</text></svg>')
    assert "not on the PATH" in windows.run("bake", status=1).stderr
    (tmp_path / "resvg.c").write_text(r"""#include <fcntl.h>
        #include <io.h>
        #include <stdio.h>
        int main(int count, char** words) {
          if (count == 2) return puts("9.9") < 0;
          char start[5] = "";
          fread(start, 1, 4, stdin);
          fprintf(stderr, "Warning: %s [%s]", start, words[count - 3]);
          _setmode(1, _O_BINARY);
          FILE* picture = fopen("art_src/props/box.png", "rb");
          for (int byte; (byte = getc(picture)) != EOF;) putchar(byte);
        }""")
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", "resvg.c", "-o", "resvg.exe"], cwd=tmp_path, check=True)
    install_font(windows, "art_src/props/Sans.ttf")
    assert "<svg [DejaVu Sans]" in windows.run("bake", env={"WINEPATH": drive(tmp_path)}).stderr
    assert windows.pixels("props", "s") == windows.pixels("props", "box")


def test_astc_is_refused_with_its_reason(windows):
    windows.rule("props", source="art_src/props", atlas={"image": "astc"})
    assert "built without astcenc" in windows.run("bake", status=1).stderr


def test_the_other_commands(windows):
    for line in ["bake", "status --exit-code", "check --strict", "pin props", r"preview -o shown\page",
                 r"render props box -o pictures\box.png", r"pack art_src\props\ -o packed\props",
                 r"diff out\props out\props", r"hat template static -o guide.png", r"init art_src\props\deep",
                 "-C new init --kind hats", "-C new bake", "verify props", "clean"]:
        windows.run(*line.split())
    assert json.loads((windows.root / "rules/deep.json").read_text())["source"] == "art_src/props/deep"
    assert all((windows.root / name).exists() for name in ["shown/page/index.html", "pictures/box.png",
                                                           "packed/props/page-0.png", "new/out/hats/manifest.json"])
    assert contents(windows.out) == {}


@pytest.mark.parametrize("spelling", ["drive", "long", "share", "rooted"])
def test_paths(windows, linux, spelling, tmp_path):
    share = Path(os.environ["WINEPREFIX"]) / "dosdevices/unc/studio/art"
    share.parent.mkdir(parents=True, exist_ok=True)
    share.unlink(missing_ok=True)
    share.symlink_to(tmp_path)
    base = {"drive": drive(tmp_path), "long": "\\\\?\\" + drive(tmp_path), "share": r"\\studio\art",
            "rooted": str(tmp_path)}[spelling]
    deep = "\\".join(["x" * 100] * 3)
    windows.rule("props", source=rf"{base}\{windows.root.name}\art_src\props")
    windows.run("-C", rf"{base}\{windows.root.name}", "bake", "--out", rf"{base}\{deep}", "--cache", deep)
    linux.rule("props", source="art_src/props")
    linux.run("bake")
    assert (tmp_path / deep.replace("\\", "/") / "props/manifest.json").read_bytes() == \
        (linux.out / "props/manifest.json").read_bytes()


def test_ninja_reads_a_depfile_with_drive_letters(windows, tmp_path):
    windows.run("bake", "--stamp", r"build\stamp", "--depfile", r"build\stamp.d")
    # Here "Z:/..." is a relative path, which a link makes lead to the files.
    (windows.root / "Z:").symlink_to("/")
    windows.write("build.ninja", "rule bake\n  command = cp build/stamp.d kept.d\n  depfile = kept.d\n  deps = gcc\n"
                                 "build build/stamp: bake\n")

    def ninja(*arguments):
        return subprocess.run(["ninja", *arguments], cwd=windows.root, check=True, capture_output=True,
                              text=True).stdout

    ninja()
    assert f"Z:{windows.root}/art_src/props/deep/\u5263.png" in ninja("-t", "deps")
    assert "no work to do" in ninja()


@pytest.mark.parametrize("flags", [[], ["--poll"]])
def test_watch_follows_saves_and_folders_and_stops_at_ctrl_c(windows, flags):
    with watching(windows, *flags) as watch:
        windows.paint("art_src/props/deep/\u5263.png", GOLD)
        until(lambda: windows.colors("props", "deep/\u5263") == {GOLD})
        shutil.rmtree(windows.root / "art_src/props/deep")
        windows.paint("art_src/props/new/gem.png", GOLD)
        until(lambda: set(windows.manifest("props")["sprites"]) == {"box", "new/gem"})
        watch.process.send_signal(signal.SIGINT)
        assert watch.process.wait(TIMEOUT) == 0xC000013A % 256
    windows.run("verify", "--strict")


def test_generate_buys_from_the_mock(windows):
    mock = Mock()
    try:
        studio = Studio(windows, mock)
        studio.buy_cap()
        assert studio.has_cap() and studio.pending() == [] and mock.faults == []
        studio.run("nonsense", status=2)
    finally:
        mock.close()


def test_the_zip_holds_programs_that_need_no_dll_beside_them(tmp_path):
    subprocess.run(["cpack", "--config", REPOSITORY / "build-windows/CPackConfig.cmake", "-B", tmp_path], check=True)
    [archive] = tmp_path.glob("spritebake-*-windows-x86_64.zip")
    zipfile.ZipFile(archive).extractall(tmp_path / "unpacked")
    programs = sorted(tmp_path.glob("unpacked/*/bin/*"))
    assert [program.name for program in programs] == ["spritebake-generate.exe", "spritebake.exe"]
    headers = subprocess.run(["x86_64-w64-mingw32-objdump", "-p", *programs], capture_output=True, text=True).stdout
    assert set(re.findall(r"DLL Name: (\w+)", headers.lower(), re.IGNORECASE)) <= {
        "kernel32", "msvcrt", "advapi32", "ws2_32", "crypt32", "bcrypt"}
    assert "spritebake" in subprocess.run(["wine", programs[1], "--version"], capture_output=True, text=True).stdout
