# shellcheck shell=bash disable=SC2154  # the file that sources this one sets the variables
# Builds our libraries for another system from Debian 12's source packages, unmodified. Source that system's file from
# the top of the checkout, call `need_libraries`, and find them under $libraries.
#
# They are kept outside the checkout. One is built again when Debian's version of it, its function or the compiler
# changes. The system's file sets `libraries_for`, and `library_sources` with the slowest first. It defines
# `describe_compiler`, `with_cmake`, `as_library`, and a function for each source that has none here.
source scripts/packages.sh

library_cache=${XDG_CACHE_HOME:-$HOME/.cache}/spritebake/$libraries_for
libraries=$library_cache/prefix

# These are only headers, which are the same on every system.
header_packages=(rapidjson-dev libcli11-dev libfast-float-dev libkainjow-mustache-dev catch2)

with_headers() { cp "$@" "$libraries/include/"; }

# Each of these runs in its source's unpacked folder.
build_fmtlib() { with_cmake . -DFMT_TEST=OFF -DFMT_DOC=OFF; }
build_giflib() { as_library gif {d,e}gif_lib.c gif{alloc,_err,_hash}.c openbsd-reallocarray.c && with_headers gif_lib.h; }
build_freetype() {
  with_cmake . -DFT_DISABLE_{BZIP2,PNG,HARFBUZZ,BROTLI}=ON -DCMAKE_DISABLE_FIND_PACKAGE_ZLIB=ON -DFT_DISABLE_ZLIB=ON \
    -DCMAKE_C_FLAGS_{RELEASE,MINSIZEREL}=-O1
}
# It only finds kerning pairs, so the parts that draw, name or serialise glyphs are left out.
build_harfbuzz() {
  as_library harfbuzz -O1 -fno-rtti \
    -DHB_NO_{BITMAP,BUFFER_MESSAGE,BUFFER_SERIALIZE,BUFFER_VERIFY,CFF,COLOR,DRAW,MATH,META,MMAP,NAME,OPEN,STYLE} \
    -DHB_NO_{GETENV,SETLOCALE,OT_FONT_GLYPH_NAMES} src/harfbuzz.cc
  with_headers src/hb*.h
}
# FreeType holds a copy of zlib too, so this one's names get a prefix.
build_zlib() {
  as_library z -DZ_PREFIX -Dz_errmsg=z_messages {adler32,crc32,inffast,inflate,inftrees,zutil}.c && with_headers z{lib,conf}.h
  rm -rf built
  as_library minizip -DZ_PREFIX -DIOAPI_NO_64 -I. contrib/minizip/{unzip,ioapi}.c
  with_headers contrib/minizip/{unzip,ioapi}.h
}
build_libwebp() {
  with_cmake . -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,LIBWEBPMUX,EXTRAS}=OFF
}
build_libzstd() { as_library zstd -DZSTD_DISABLE_ASM lib/{common,compress,decompress}/*.c && with_headers lib/zstd*.h; }
build_lodepng() { as_library lodepng lodepng.cpp && with_headers lodepng.h; }
build_pugixml() { as_library pugixml src/pugixml.cpp && with_headers src/pugi{xml,config}.hpp; }
build_sqlite3() {
  make -f Makefile.linux-gcc TOP=. sqlite3.c
  as_library sqlite3 -O1 -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_OMIT_JSON sqlite3.c && with_headers sqlite3.h
}
build_utf8proc() { as_library utf8proc -DUTF8PROC_STATIC utf8proc.c && with_headers utf8proc.h; }

# apt with a list of its own, which has the sources of the suite bookworm alone: some security updates have none.
source_apt() {
  local state=$library_cache/apt
  "$1" -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$state/lists" \
    -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)" "${@:2}"
}

list_sources() {
  local mirror
  # shellcheck disable=SC2016  # apt expands it
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
  mkdir -p "$library_cache"/apt/lists/partial
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bookworm main" \
    >"$library_cache/apt/sources.list"
  source_apt apt-get update
}

build_library() {
  local work=$library_cache/work/$1 version wanted
  version=$(source_apt apt-cache showsrc --only-source "$1" | sed -n 's/^Version: //p' | sort -V | tail -n 1)
  wanted=$(echo "$version" && describe_compiler && declare -f "build_$1" with_cmake as_library)
  [[ $(cat "$libraries/$1.built" 2>/dev/null) != "$wanted" ]] || return 0
  echo "building $1 $version for $libraries_for" >&2
  rm -rf "$work" && mkdir -p "$work"
  # A job of its own, so that any failure in it stops it.
  (
    set -e
    cd "$work"
    source_apt apt-get source --only-source "$1=$version"
    cd ./*/
    "build_$1"
    cp debian/copyright "$libraries/$1.copyright"
  ) >"$work.log" 2>&1 &
  wait $! || { tail -n 40 "$work.log" >&2 && return 1; }
  echo "$wanted" >"$libraries/$1.built"
  rm -rf "$work" "$work.log"
}

need_libraries() {
  local source file running=0
  mkdir -p "$libraries"/{include,lib}
  [[ -n $(find "$library_cache/apt/lists" -name '*Sources*' -mtime -7 2>/dev/null) ]] || list_sources
  for source in "${library_sources[@]}"; do
    if ((running++ >= $(nproc))); then wait -n; fi
    build_library "$source" &
  done
  for ((running = running < $(nproc) ? running : $(nproc); running > 0; --running)); do wait -n; done
  dpkg --listfiles "${header_packages[@]}" | grep -E '^/usr/(include/|(lib|share)/cmake/)' |
    grep -v cmake/Catch2 |
    while read -r file; do [[ ! -f $file ]] || install -D -p -m 644 "$file" "$libraries/${file#/usr/}"; done
  # Debian's description of Catch2 names a library for Linux. The header is all that we need.
  mkdir -p "$libraries/lib/cmake/Catch2"
  echo 'add_library(Catch2::Catch2 INTERFACE IMPORTED)' >"$libraries/lib/cmake/Catch2/Catch2Config.cmake"
}
