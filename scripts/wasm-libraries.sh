# shellcheck shell=bash
# Emscripten, and our libraries as WebAssembly. See source-libraries.sh.
libraries_for=wasm
source scripts/source-libraries.sh

emscripten_version=4.0.9
wasm_toolchain=$PWD/cmake/wasm.cmake
library_sources=(sqlite3 harfbuzz libwebp libjpeg-turbo freetype libzstd highway fmtlib libdeflate lodepng xxhash
  utf8proc giflib pugixml zlib)

# Puts Emscripten's own folder on the PATH. conda-forge's bin/ would bring another Node, Python and linker with it.
need_emscripten() {
  local home=$library_cache/emscripten-$emscripten_version
  if command -v em++ >/dev/null; then return; fi
  if [[ ! -f $home/installed ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "error: put em++ from Emscripten $emscripten_version on the PATH, or micromamba, which installs it" >&2
      return 1
    fi
    echo "installing Emscripten $emscripten_version in $home" >&2
    rm -rf "$home"
    micromamba create --quiet --yes --prefix "$home" --override-channels --channel conda-forge \
      "emscripten=$emscripten_version"
    touch "$home/installed"
  fi
  export EM_LLVM_ROOT=$home/bin EM_BINARYEN_ROOT=$home EM_NODE_JS=$home/bin/node EMSDK_PYTHON=$home/bin/python3
  PATH=$home/lib/emscripten-$emscripten_version:$PATH
}

describe_compiler() { emcc -dumpversion && cat "$wasm_toolchain"; }

# with_cmake FOLDER [CMAKE_ARGS]
with_cmake() {
  configure_for_wasm "$@"
  cmake --build built --target install
}

configure_for_wasm() {
  cmake -S "$1" -B built -G Ninja --toolchain "$wasm_toolchain" -DCMAKE_INSTALL_PREFIX="$libraries" \
    -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_{C,CXX}_FLAGS_MINSIZEREL="-O2 -DNDEBUG" -DBUILD_TESTING=OFF "${@:2}"
}

# as_library NAME COMPILER_ARGS
as_library() {
  emcc -O2 -DNDEBUG -pthread -msimd128 -fwasm-exceptions -r "${@:2}" -o "$1.o"
  rm -f "$libraries/lib/lib$1.a"
  emar rcs "$libraries/lib/lib$1.a" "$1.o"
}

# It turns exceptions off, which our usual flags contradict. Linking its one program would take minutes.
build_highway() {
  configure_for_wasm . -DHWY_ENABLE_{TESTS,EXAMPLES,CONTRIB}=OFF -DCMAKE_CXX_FLAGS="-pthread -msimd128"
  cmake --build built --target hwy hwy_test
  cmake --install built
}
build_libdeflate() { as_library deflate -O3 -I. lib/*.c && with_headers libdeflate.h; }
build_libjpeg-turbo() {
  configure_for_wasm . -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DWITH_SIMD=OFF
  cmake --build built --target jpeg-static
  cp built/libjpeg.a "$libraries/lib/" && with_headers built/jconfig.h j{error,morecfg,peglib}.h
}
# Emscripten turns its SSE2 code into WebAssembly's vectors.
build_xxhash() { as_library xxhash -O3 -msse2 xxhash.c && with_headers xxhash.h; }
