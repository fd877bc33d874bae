# shellcheck shell=bash
# Builds our libraries for Windows from Debian 12's source packages, unmodified. Source this file from the top of the
# checkout, call `need_windows_libraries`, and find them under $windows_prefix.
#
# They take about five minutes of processor time, so they are kept outside the checkout. One is built again when
# Debian's version of it, its function below or the compiler changes.
source scripts/packages.sh

windows_cache=${XDG_CACHE_HOME:-$HOME/.cache}/spritebake/windows
windows_prefix=$windows_cache/prefix
windows_toolchain=$PWD/cmake/windows.cmake
mingw=x86_64-w64-mingw32

# Source packages, the slowest first. Each has a function that runs in its unpacked folder.
windows_sources=(sqlite3 curl onetbb libwebp libjpeg-turbo libzstd highway fmtlib libdeflate lodepng xxhash
  utf8proc giflib pugixml)
# These are only headers, which are the same on every system.
windows_header_packages=(rapidjson-dev libcli11-dev libfast-float-dev libkainjow-mustache-dev catch2)

# with_cmake FOLDER [CMAKE_ARGS]
with_cmake() {
  cmake -S "$1" -B built -G Ninja --toolchain "$windows_toolchain" -DCMAKE_INSTALL_PREFIX="$windows_prefix" \
    -DCMAKE_BUILD_TYPE=Release "-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG" "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG" \
    -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:2}"
  cmake --build built --target install
}

# as_library NAME COMPILER_ARGS
as_library() {
  local source number=0 flags=() sources=()
  for source in "${@:2}"; do
    if [[ $source == -* ]]; then flags+=("$source"); else sources+=("$source"); fi
  done
  mkdir built
  for source in "${sources[@]}"; do
    "$mingw-gcc-posix" -O2 -DNDEBUG -Wa,-muse-unaligned-vector-move "${flags[@]}" -c "$source" -o "built/$((++number)).o"
  done
  "$mingw-ar" rcs "built/lib$1.a" built/*.o
  cp "built/lib$1.a" "$windows_prefix/lib/"
}

with_headers() { cp "$@" "$windows_prefix/include/"; }

build_curl() {
  with_cmake . -DCURL_USE_SCHANNEL=ON -DHTTP_ONLY=ON -DBUILD_CURL_EXE=OFF -DCURL_ZLIB=OFF -DCURL_USE_LIBSSH2=OFF \
    -DCURL_USE_LIBPSL=OFF -DCMAKE_C_FLAGS_RELEASE=-O1
}
build_fmtlib() { with_cmake . -DFMT_TEST=OFF -DFMT_DOC=OFF; }
build_giflib() { as_library gif {d,e}gif_lib.c gif{alloc,_err,_hash}.c openbsd-reallocarray.c && with_headers gif_lib.h; }
build_highway() { with_cmake . -DHWY_ENABLE_TESTS=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_CONTRIB=OFF; }
build_libdeflate() { as_library deflate -I. lib/*.c lib/x86/*.c && with_headers libdeflate.h; }
build_libjpeg-turbo() {
  cmake -S . -B built -G Ninja --toolchain "$windows_toolchain" -DCMAKE_INSTALL_PREFIX="$windows_prefix" \
    -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF
  cmake --build built --target jpeg-static
  cp built/libjpeg.a "$windows_prefix/lib/" && with_headers built/jconfig.h j{error,morecfg,peglib}.h
}
build_libwebp() {
  with_cmake . -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,LIBWEBPMUX,EXTRAS}=OFF
}
build_libzstd() { as_library zstd -DZSTD_DISABLE_ASM lib/{common,compress,decompress}/*.c && with_headers lib/zstd*.h; }
build_lodepng() { as_library lodepng lodepng.cpp && with_headers lodepng.h; }
build_onetbb() { with_cmake . -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBBMALLOC_BUILD=OFF -DTBB_ENABLE_IPO=OFF; }
build_pugixml() { as_library pugixml src/pugixml.cpp && with_headers src/pugi{xml,config}.hpp; }
build_sqlite3() {
  make -f Makefile.linux-gcc TOP=. sqlite3.c
  as_library sqlite3 -O1 -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_OMIT_JSON sqlite3.c && with_headers sqlite3.h
}
build_utf8proc() { as_library utf8proc -DUTF8PROC_STATIC utf8proc.c && with_headers utf8proc.h; }
build_xxhash() { as_library xxhash xxhash.c xxh_x86dispatch.c && with_headers xxhash.h xxh_x86dispatch.h; }

# apt with a list of its own, which has the sources of the suite bookworm alone: some security updates have none.
source_apt() {
  local state=$windows_cache/apt
  "$1" -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$state/lists" \
    -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)" "${@:2}"
}

list_sources() {
  local mirror
  # shellcheck disable=SC2016  # apt expands it
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
  mkdir -p "$windows_cache"/apt/lists/partial
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bookworm main" \
    >"$windows_cache/apt/sources.list"
  source_apt apt-get update
}

build_windows_library() {
  local work=$windows_cache/work/$1 version wanted
  version=$(source_apt apt-cache showsrc --only-source "$1" | sed -n 's/^Version: //p' | sort -V | tail -n 1)
  wanted=$(echo "$version" && "$mingw-gcc-posix" -dumpversion && declare -f "build_$1" with_cmake as_library)
  [[ $(cat "$windows_prefix/$1.built" 2>/dev/null) != "$wanted" ]] || return 0
  echo "building $1 $version for Windows" >&2
  rm -rf "$work" && mkdir -p "$work"
  # A job of its own, so that any failure in it stops it.
  (
    set -e
    cd "$work"
    source_apt apt-get source --only-source "$1=$version"
    cd ./*/
    "build_$1"
  ) >"$work.log" 2>&1 &
  wait $! || { tail -n 40 "$work.log" >&2 && return 1; }
  echo "$wanted" >"$windows_prefix/$1.built"
  rm -rf "$work" "$work.log"
}

need_windows_libraries() {
  local source file running=0
  mkdir -p "$windows_prefix"/{include,lib}
  [[ -n $(find "$windows_cache/apt/lists" -name '*Sources*' -mtime -7 2>/dev/null) ]] || list_sources
  for source in "${windows_sources[@]}"; do
    if ((running++ >= $(nproc))); then wait -n; fi
    build_windows_library "$source" &
  done
  for ((running = running < $(nproc) ? running : $(nproc); running > 0; --running)); do wait -n; done
  dpkg --listfiles "${windows_header_packages[@]}" | grep -E '^/usr/(include/|(lib|share)/cmake/)' |
    grep -v cmake/Catch2 |
    while read -r file; do [[ ! -f $file ]] || install -D -p -m 644 "$file" "$windows_prefix/${file#/usr/}"; done
  # Debian's description of Catch2 names a library for Linux. The header is all that we need.
  mkdir -p "$windows_prefix/lib/cmake/Catch2"
  echo 'add_library(Catch2::Catch2 INTERFACE IMPORTED)' >"$windows_prefix/lib/cmake/Catch2/Catch2Config.cmake"
}
