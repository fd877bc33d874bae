# shellcheck shell=bash
# Source this file and call `need_resvg`, which puts resvg on the PATH. Debian 12 has no package of it.

need_resvg() {
  local version=0.47.0
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/spritebake/resvg-$version
  if command -v resvg >/dev/null; then return; fi
  if [[ ! -x $home/bin/resvg ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "error: put resvg on the PATH, or micromamba, which installs it" >&2
      return 1
    fi
    rm -rf "$home"
    micromamba create --quiet --yes --prefix "$home" --override-channels --channel conda-forge "resvg=$version"
  fi
  PATH=$PATH:$home/bin
}
