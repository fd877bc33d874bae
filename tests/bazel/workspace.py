"""A Bazel workspace that needs no network, made from the manual's snippets and the sample project."""
import json
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
ATLASES = ["banners", "cats", "hats", "props"]

# What Bazel's built-in module depends on. Baking uses none of it.
STUBS = ["apple_support", "buildozer", "platforms", "protobuf", "rules_cc", "rules_java", "rules_license",
         "rules_python", "rules_shell", "zlib"]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def offline_flags(folder):
    """Makes an empty registry and the stubs in `folder`, and returns the lines of .bazelrc that use them."""
    (folder / "registry").mkdir(parents=True)
    flags = [f"--registry={(folder / 'registry').as_uri()}", "--repository_disable_download", "--lockfile_mode=off",
             "--incompatible_autoload_externally=", "--host_platform=//offline:host", "--platforms=//offline:host"]
    for module in STUBS:
        write(folder / module / "MODULE.bazel", f'module(name = "{module}")\n')
        flags.append(f"--override_module={module}={folder / module}")
    return "".join(f"build {flag}\n" for flag in flags)


@dataclass
class Build:
    status: int
    messages: str
    baked: list  # The targets whose action ran, and did not fail.
    fetched: list  # Those that came from the remote cache.


class Workspace:
    def __init__(self, folder, program, remote_cache):
        self.folder = folder
        self.root = folder / "game"
        self.program = program

        page = (REPOSITORY / "docs/build/bazel.md").read_text()
        module, build, rc = re.findall(r"```(?:starlark|text)\n(.*?)```", page, re.DOTALL)
        write(self.root / "MODULE.bazel", module)
        write(self.root / "BUILD.bazel", build)
        write(self.root / ".bazelrc", re.sub(r"http://\S+", remote_cache, rc) + offline_flags(folder / "stubs"))
        write(self.root / "offline/BUILD.bazel", 'platform(name = "host")\n')

        shutil.copytree(REPOSITORY / "bazel", self.root / "third_party/spritebake")
        for name in ["tools", "rules"]:
            (self.root / name).mkdir()
        shutil.copy(program, self.root / "tools/spritebake")
        for atlas in ATLASES:
            shutil.copy(REPOSITORY / f"rules/{atlas}.json", self.root / "rules")
            shutil.copytree(REPOSITORY / "art_src" / atlas, self.root / "art_src" / atlas)

    def build(self, *arguments):
        log = self.folder / "actions.json"
        log.write_text("")
        # --batch leaves no server behind, and the runs are too short for the optimising compiler to pay.
        # --output_user_root must stay as it is: conda-forge's helper programs find their libraries from there.
        result = subprocess.run(
            ["bazel", "--batch", "--nosystem_rc", "--nohome_rc", f"--output_base={self.folder / 'base'}",
             "--host_jvm_args=-XX:TieredStopAtLevel=1", "build", f"--execution_log_json_file={log}", *arguments],
            cwd=self.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        # The log is a run of objects, each of which starts a line or follows the last one's brace.
        actions = json.loads("[" + re.sub(r"(?m)^}\s*{", "},{", log.read_text()) + "]")
        bakes = sorted((action["targetLabel"].split(":")[1], action.get("runner") == "remote cache hit")
                       for action in actions if action["mnemonic"] == "SpriteBake" and not action.get("exitCode"))
        return Build(result.returncode, result.stdout,
                     baked=[name for name, hit in bakes if not hit], fetched=[name for name, hit in bakes if hit])

    def build_all(self):
        """Builds the manual's targets, and checks them against a plain bake."""
        build = self.build("//:all")
        assert build.status == 0, build.messages
        for atlas in ATLASES:
            assert self.output(f"out/{atlas}") == self.plain_bake(atlas)
        return build

    def output(self, path):
        return contents(self.root / "bazel-bin" / path)

    def spritebake(self, *arguments):
        subprocess.run([self.program, *arguments, "--out", self.folder / "out", "--cache", self.folder / "cache"],
                       cwd=self.root, check=True)

    def plain_bake(self, atlas):
        self.spritebake("bake", atlas)
        return contents(self.folder / "out" / atlas)
