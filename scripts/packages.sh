# shellcheck shell=bash
# The Debian 12 packages that spritebake needs, by purpose. Source this file, then call `need_packages PURPOSE...`.
# shellcheck disable=SC2034  # words_for reads both tables by name

declare -A packages_for=(
  [build]="g++ cmake ninja-build rapidjson-dev liblodepng-dev libdeflate-dev libxxhash-dev libhwy-dev libtbb-dev
           libsqlite3-dev libwebp-dev libzstd-dev libcli11-dev libfmt-dev libcurl4-openssl-dev
           libutf8proc-dev libfast-float-dev libjpeg62-turbo-dev libgif-dev libpugixml-dev
           libkainjow-mustache-dev libastcenc-dev libminizip-dev zlib1g-dev libfreetype-dev libharfbuzz-dev"
  [test]="catch2 make python3-pytest python3-pil python3-numpy python3-xxhash python3-jsonschema locales
          python3-pytest-xdist python3-yaml time astcenc libstb-dev fonts-dejavu-core"
  [lint]="clang-format-16 clang-tidy-16 flake8 mypy shellcheck git python3-pil python3-numpy
          g++-mingw-w64-x86-64-posix"
  [ci]="astcenc ca-certificates git python3-pil python3-numpy python3-xxhash"
  [bazel]="nginx-light python3-pytest python3-pil"
  [package]="dpkg-dev file git man-db zsh fish python3-pytest"
  [clang]="clang-16 libclang-rt-16-dev llvm-16"
  [libcxx]="libc++-16-dev libc++abi-16-dev"
  [cross]="g++-aarch64-linux-gnu qemu-user"
  [windows]="g++-mingw-w64-x86-64-posix dpkg-dev make nasm tcl"
  [wasm]="dpkg-dev make tcl catch2"
  [wine]="wine wine64"
  [npm]="npm"
  [web]="chromium fonts-dejavu-core python3-pytest python3-pil python3-numpy python3-jsonschema"
  [preview]="chromium firefox-esr python3-pytest python3-pil python3-numpy python3-jsonschema"
  [engines]="chromium godot3-server love xvfb xauth libgl1-mesa-dri g++ python3-pytest python3-pil python3-numpy
             python3-jsonschema fonts-dejavu-core mono-mcs libnewtonsoft-json5.0-cil"
)

# What must be on the PATH of a system whose packages we cannot check. CMake reports missing libraries itself.
declare -A tools_for=(
  [build]="c++ cmake ninja"
  [test]="ctest make python3"
  [lint]="clang-format-16 clang-tidy-16 flake8 mypy shellcheck git"
  [ci]="git python3"
  [bazel]="nginx python3"
  [package]="cpack dpkg-shlibdeps file git man zsh fish python3"
  [clang]="clang++-16"
  [cross]="aarch64-linux-gnu-g++ qemu-aarch64 apt-get dpkg"
  [libcxx]="clang++-16"
  [windows]="x86_64-w64-mingw32-g++-posix apt-get dpkg-source make tclsh"
  [wasm]="apt-get dpkg-source make tclsh"
  [wine]="wine"
  [npm]="npm"
  [web]="chromium python3"
  [preview]="chromium firefox-esr python3"
  [engines]="chromium godot3-server love xvfb-run c++ mcs mono python3"
)

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

is_installed() {
  dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "error: there is no sudo here; run this as root, then try again: $*" >&2
    return 1
  fi
}

# Prints the words that the table named $1 has for the given purposes, one a line, each once.
words_for() {
  local -n table=$1
  local purpose
  for purpose in "${@:2}"; do echo "${table[$purpose]}"; done | xargs -n 1 | sort -u
}

install_missing_packages() {
  local package missing=()
  for package in $(words_for packages_for "$@"); do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "installing ${missing[*]}" >&2
  as_root sh -c "apt-get -qq update &&
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends ${missing[*]}"
}

check_tools() {
  local tool missing=()
  echo "this is not Debian 12, so install your system's equivalents of: $(words_for packages_for "$@" | xargs)" >&2
  for tool in $(words_for tools_for "$@"); do
    command -v "$tool" >/dev/null || missing+=("$tool")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "error: not on the PATH: ${missing[*]}" >&2
  return 1
}

need_packages() {
  if is_debian_12; then install_missing_packages "$@"; else check_tools "$@"; fi
}
