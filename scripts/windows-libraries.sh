# shellcheck shell=bash
# Our libraries for Windows, which take about five minutes of processor time. See source-libraries.sh.
libraries_for=windows
source scripts/source-libraries.sh

windows_prefix=$libraries
windows_toolchain=$PWD/cmake/windows.cmake
mingw=x86_64-w64-mingw32

library_sources=(sqlite3 harfbuzz curl onetbb libwebp libjpeg-turbo freetype libzstd highway fmtlib libdeflate
  lodepng xxhash utf8proc giflib pugixml zlib)

describe_compiler() { "$mingw-gcc-posix" -dumpversion; }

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

build_curl() {
  with_cmake . -DCURL_USE_SCHANNEL=ON -DHTTP_ONLY=ON -DBUILD_CURL_EXE=OFF -DCURL_ZLIB=OFF -DCURL_USE_LIBSSH2=OFF \
    -DCURL_USE_LIBPSL=OFF -DCMAKE_C_FLAGS_RELEASE=-O1
}
build_highway() { with_cmake . -DHWY_ENABLE_TESTS=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_CONTRIB=OFF; }
build_libdeflate() { as_library deflate -I. lib/*.c lib/x86/*.c && with_headers libdeflate.h; }
build_libjpeg-turbo() {
  cmake -S . -B built -G Ninja --toolchain "$windows_toolchain" -DCMAKE_INSTALL_PREFIX="$windows_prefix" \
    -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF
  cmake --build built --target jpeg-static
  cp built/libjpeg.a "$windows_prefix/lib/" && with_headers built/jconfig.h j{error,morecfg,peglib}.h
}
build_onetbb() { with_cmake . -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBBMALLOC_BUILD=OFF -DTBB_ENABLE_IPO=OFF; }
build_xxhash() { as_library xxhash xxhash.c xxh_x86dispatch.c && with_headers xxhash.h xxh_x86dispatch.h; }
