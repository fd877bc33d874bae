# shellcheck shell=bash
# The builds other than build/, each in a folder of its own. Source this file from the top of the checkout.
source scripts/packages.sh

variants=$PWD/build-variants

# build_variant NAME TARGET [CMAKE_ARGS]
build_variant() {
  echo "building $1" >&2
  cmake -S . -B "$variants/$1" -G Ninja --log-level=WARNING "${@:3}" >/dev/null
  cmake --build "$variants/$1" --target "$2" -- -k 0 >&2
}

# build_alone TARGET
# Every file is compiled by itself, with warnings as errors. The same build serves ThreadSanitizer.
build_alone() {
  need_packages build test
  build_variant alone "$1" -DCMAKE_UNITY_BUILD=OFF -DSPRITEBAKE_WERROR=ON -DSPRITEBAKE_SANITIZE_THREADS=ON \
    -DSPRITEBAKE_TESTS=ON -DCMAKE_REQUIRE_FIND_PACKAGE_Catch2=ON -DCMAKE_BUILD_TYPE=None
}

# build_sanitized NAME TARGET [CMAKE_ARGS]
build_sanitized() {
  need_packages build test clang
  build_variant "$@" -DSPRITEBAKE_SANITIZE=ON -DSPRITEBAKE_TESTS=ON -DCMAKE_REQUIRE_FIND_PACKAGE_Catch2=ON \
    -DCMAKE_CXX_COMPILER=clang++-16 -DCMAKE_BUILD_TYPE=Debug "-DCMAKE_CXX_FLAGS_DEBUG=-O1 -gline-tables-only"
}

# Unpacks into the folder $1 the arm64 packages of our libraries and all that they depend on.
# apt gets a state of its own there, so the machine's architectures and packages stay as they are.
unpack_arm64_libraries() {
  local state=$1/apt libraries package
  mapfile -t libraries < <(words_for packages_for build | grep -e '-dev$')
  ! grep -qsxF "${libraries[*]}" "$1/complete" || return 0
  mkdir -p "$state"/{lists,archives}/partial
  touch "$state/status"
  local apt=(apt-get -qq -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
    -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends "${libraries[@]}"
  # The C and C++ libraries come with the cross compiler, and a second copy of them would be mixed with those.
  for package in "$state"/archives/*.deb; do
    [[ ${package##*/} =~ ^(libc6|libc-|libgcc|libstdc|linux-libc) ]] || dpkg -x "$package" "$1"
  done
  echo "${libraries[*]}" >"$1/complete"
}
