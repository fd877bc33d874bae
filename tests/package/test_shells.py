"""The packaged man page in man, and the packaged completion in each shell."""
import os
import re

import pytest

from installing import run

BASH = r"""
source "$1/share/bash-completion/completions/spritebake"
compopt() { compgen -f -- "${COMP_WORDS[COMP_CWORD]}"; }  # the real one works only under readline
read -ra COMP_WORDS <<<"$2"
[[ $2 != *' ' ]] || COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_spritebake spritebake "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\n' "${COMPREPLY[@]}"
"""

FISH = "source $argv[1]/share/fish/vendor_completions.d/spritebake.fish; complete --do-complete $argv[2] | cut -f 1"

# zsh completes only on a terminal. There, Tab inserts every match and Ctrl-T saves the line and leaves.
ZSH = r"""
zmodload zsh/zpty
export FUNCTIONS=$1/share/zsh/vendor-completions
zpty shell zsh -f -i
zpty -w shell 'fpath=($FUNCTIONS $fpath); autoload compinit; compinit -u -D; bindkey -e
  every() { _main_complete; compstate[insert]=all }; zle -C every complete-word every; bindkey "^I" every
  save() { print -r -- $BUFFER >~/line; exit }; zle -N save; bindkey "^T" save
  zle-line-init() { print RE""ADY }; zle -N zle-line-init'
zpty -r shell output '*READY*'
zpty -w -n shell "$2"$'\t\C-t'
while zpty -r shell output; do :; done
line=$(<~/line)
print -rl -- ${=line#"${2% *}"}
"""


@pytest.mark.parametrize("shell", [["bash", "-c", BASH, "bash"], ["fish", "-c", FISH], ["zsh", "-fc", ZSH, "zsh"]],
                         ids=lambda shell: shell[0])
@pytest.mark.parametrize("line, offered", [
    ("spritebake ba", {"bake"}),
    ("spritebake hat ", {"animate", "template"}),
    ("spritebake hat template --o", {"--on", "--output"}),
    ("spritebake bake --cac", {"--cache", "--cache-size"}),
    ("spritebake -C game bake --strict ", {"props", "units"}),
    ("spritebake bake ", set()),
    ("spritebake init ", {"game"}),
    ("spritebake -C game bake -j ", set()),
    ("spritebake bake --out ga", {"game"}),
    ("spritebake diff ga", {"game"}),
])
def test_completion(deb, tmp_path, shell, line, offered):
    (tmp_path / "game/rules").mkdir(parents=True)
    for name in ["props.json", "units.json", "units.lock"]:
        (tmp_path / "game/rules" / name).touch()
    environment = {"PATH": f"{deb}/bin:{os.environ['PATH']}", "HOME": tmp_path, "TERM": "xterm"}
    words = run(*shell, deb, line, cwd=tmp_path, env=environment, timeout=120).split()
    assert {word.rstrip("/") for word in words} == offered


def test_the_man_page_has_every_command_with_its_options(deb):
    page = run("man", "--warnings", "--local-file", deb / "share/man/man1/spritebake.1.gz",
               env={**os.environ, "MANWIDTH": "200", "LC_ALL": "C"})
    assert "warning:" not in page
    program = deb / "bin/spritebake"
    commands = re.findall(r"^  (\w+) ", run(program, "--help").split("Subcommands:")[1], re.MULTILINE)
    assert "bake" in commands
    for command in commands:
        section = re.search(rf"^   {command}\b.*?Example: spritebake", page, re.MULTILINE | re.DOTALL).group()
        for option in set(re.findall(r"--[a-z-]+", run(program, command, "--help"))) - {"--help"}:
            assert option in section
