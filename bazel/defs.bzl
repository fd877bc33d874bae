"""Bakes one atlas in one hermetic action. See docs/build/bazel.md."""

# The bake runs in a copy of the declared inputs. That puts generated art beside checked-in art, and keeps undeclared
# files out of a folder's listing even where there is no sandbox. The cache goes with the copy.
_BAKE = """
set -euo pipefail
program=$PWD/$1 out=$PWD/$2 generated=$3 inputs=$4
shift 4
scratch=$(mktemp -d "$PWD/spritebake.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/inputs/$generated"
xargs -a "$inputs" -d '\\n' cp -RL --parents --no-preserve=mode -t "$scratch/inputs" --
mv "$scratch/inputs/$generated" "$scratch/generated"
cp -Rl "$scratch/generated/." "$scratch/inputs"
cd "$scratch/inputs"
"$program" bake --out "$out" --cache "$scratch/cache" "$@"
"""

def _workspace_path(file):
    """Where the file would lie if it were checked in, with a leading ./ so that it is never empty or an option."""
    return "./" + file.path.removeprefix(file.root.path).removeprefix("/")

def _atlas_impl(ctx):
    rule_path = _workspace_path(ctx.file.rule)
    atlas = ctx.file.rule.basename.removesuffix(".json")
    project = rule_path.removesuffix("/rules/%s.json" % atlas)
    if project == rule_path:
        fail("%s is not in a folder called rules; move it to rules/%s.json" % (rule_path, atlas))
    lock_path = "%s/rules/%s.lock" % (project, atlas)
    if ctx.file.lock and _workspace_path(ctx.file.lock) != lock_path:
        fail("a bake would not read %s; move it to %s" % (_workspace_path(ctx.file.lock), lock_path))

    inputs = depset([ctx.file.rule] + ctx.files.lock + ctx.files.srcs)
    out = ctx.actions.declare_directory("out/" + atlas)

    # An atlas can have more files than a command line has room for.
    listing = ctx.actions.args().add_all(inputs)
    listing.use_param_file("%s", use_always = True).set_param_file_format("multiline")
    options = ["-C", project] + (["--strict"] if ctx.attr.strict else []) + ["--", atlas]

    ctx.actions.run_shell(
        command = _BAKE,
        arguments = [ctx.executable.program.path, out.dirname, ctx.bin_dir.path, listing] + options,
        inputs = inputs,
        tools = [ctx.attr.program[DefaultInfo].files_to_run],
        outputs = [out],
        env = {"PATH": "/usr/bin:/bin"},
        mnemonic = "SpriteBake",
        progress_message = "Baking %{label}",
    )
    return [DefaultInfo(files = depset([out]), runfiles = ctx.runfiles([out]))]

_atlas = rule(
    implementation = _atlas_impl,
    attrs = {
        "lock": attr.label(allow_single_file = [".lock"]),
        "program": attr.label(mandatory = True, allow_files = True, executable = True, cfg = "exec"),
        "rule": attr.label(mandatory = True, allow_single_file = [".json"]),
        "srcs": attr.label_list(allow_files = True),
        "strict": attr.bool(),
    },
)

def spritebake_atlas(name, program, srcs = [], rule = None, lock = None, strict = False, **kwargs):
    """Bakes rules/NAME.json into the folder out/NAME.

    Args:
      name: The target's name.
      program: The spritebake executable.
      srcs: Every file that the rule reads.
      rule: The rule file; by default rules/NAME.json in this package.
      lock: The pinned layout; by default the lock beside a rule that is given by its path, if there is one.
      strict: Whether warnings fail the build.
      **kwargs: Attributes common to all rules, such as visibility.
    """
    rule = rule or "rules/%s.json" % name

    # A forgotten lock would move sprites without a word.
    if not lock and type(rule) == "string" and not rule.startswith(("//", "@")):
        found = native.glob([rule.removeprefix(":").removesuffix(".json") + ".lock"], allow_empty = True)
        lock = found[0] if found else None
    _atlas(name = name, program = program, srcs = srcs, rule = rule, lock = lock, strict = strict, **kwargs)
