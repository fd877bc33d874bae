# Every library that spritebake links. scripts/packages.sh names their Debian packages, and vcpkg.json
# their ports.
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
if(NOT EMSCRIPTEN)
  find_package(TBB CONFIG REQUIRED)
  # For spritebake-generate alone.
  find_package(CURL REQUIRED)
endif()
find_package(Threads REQUIRED)

# Makes the target spritebake_dep::NAME from a header and, if any is named, the first of the libraries found.
function(spritebake_find name header)
  find_path(SPRITEBAKE_${name}_INCLUDE ${header} PATH_SUFFIXES ${name} REQUIRED)
  add_library(spritebake_dep::${name} INTERFACE IMPORTED)
  target_include_directories(spritebake_dep::${name} INTERFACE "${SPRITEBAKE_${name}_INCLUDE}")
  if(ARGN)
    find_library(SPRITEBAKE_${name}_LIBRARY NAMES ${ARGN} REQUIRED)
    target_link_libraries(spritebake_dep::${name} INTERFACE "${SPRITEBAKE_${name}_LIBRARY}")
  endif()
endfunction()

spritebake_find(rapidjson rapidjson/reader.h)
spritebake_find(lodepng lodepng.h lodepng)
# Static, so that a system upgrade cannot change the bytes of a page.
spritebake_find(deflate libdeflate.h libdeflate.a deflatestatic deflate)
spritebake_find(webp webp/encode.h libwebp.a webp libwebp)
find_library(SPRITEBAKE_webpdemux_LIBRARY NAMES libwebpdemux.a webpdemux libwebpdemux REQUIRED)
# It uses libwebp, and so must come before that.
set_property(TARGET spritebake_dep::webp PROPERTY INTERFACE_LINK_LIBRARIES
  "${SPRITEBAKE_webpdemux_LIBRARY}" "${SPRITEBAKE_webp_LIBRARY}")
# From 1.3 on, a part of libwebp is a library of its own.
find_library(SPRITEBAKE_sharpyuv_LIBRARY NAMES libsharpyuv.a sharpyuv libsharpyuv)
target_link_libraries(spritebake_dep::webp INTERFACE Threads::Threads
  "$<$<BOOL:${SPRITEBAKE_sharpyuv_LIBRARY}>:${SPRITEBAKE_sharpyuv_LIBRARY}>")
spritebake_find(jpeg jpeglib.h libjpeg.a jpeg-static jpeg)
spritebake_find(gif gif_lib.h libgif.a gif)
# Shared, because only that build of it picks an instruction set at run time.
spritebake_find(xxhash xxhash.h xxhash)
# Static, so that the tarball need not carry them.
spritebake_find(sqlite sqlite3.h libsqlite3.a sqlite3)
target_link_libraries(spritebake_dep::sqlite INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
spritebake_find(zstd zstd.h libzstd.a zstd_static zstd)
spritebake_find(utf8proc utf8proc.h libutf8proc.a utf8proc_static utf8proc)
target_compile_definitions(spritebake_dep::utf8proc INTERFACE UTF8PROC_STATIC)
spritebake_find(fast_float fast_float/fast_float.h)
spritebake_find(kainjow mustache.hpp)
spritebake_find(pugixml pugixml.hpp libpugixml.a pugixml)
spritebake_find(zlib zlib.h libz.a z zlib)
spritebake_find(minizip unzip.h libminizip.a minizip)
target_link_libraries(spritebake_dep::minizip INTERFACE spritebake_dep::zlib)
# Debian's HarfBuzz is shared only, and loads the shared FreeType.
spritebake_find(freetype2 ft2build.h freetype)
spritebake_find(harfbuzz hb.h harfbuzz)
# Optional: a build without it refuses ASTC pages. Its target defines ASTCENC_DYNAMIC_LIBRARY, which its header needs.
find_package(astcenc CONFIG QUIET)
add_library(spritebake_dep::astcenc INTERFACE IMPORTED)
if(astcenc_FOUND)
  target_link_libraries(spritebake_dep::astcenc INTERFACE astcenc::astcenc)
  target_compile_definitions(spritebake_dep::astcenc INTERFACE "SPRITEBAKE_ASTCENC_VERSION=\"${astcenc_VERSION}\"")
else()
  message(STATUS "astcenc was not found, so this build will not write ASTC pages")
endif()
