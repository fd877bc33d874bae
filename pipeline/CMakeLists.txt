spritebake_layer(base LINKS spritebake_dep::rapidjson spritebake_dep::xxhash spritebake_dep::utf8proc
  spritebake_dep::fast_float $<TARGET_NAME_IF_EXISTS:TBB::tbb> Threads::Threads)
if(EMSCRIPTEN)
  spritebake_layer(platform WITH node USES base)
elseif(WIN32)
  spritebake_layer(platform WITH windows USES base)
else()
  spritebake_layer(platform WITH posix USES base)
endif()
spritebake_layer(image USES base LINKS hwy::hwy)
# The kernels keep vectors in variables of a size known at compile time, which Arm's scalable vectors lack.
target_compile_definitions(spritebake_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)>")
spritebake_layer(codecs USES image LINKS hwy::hwy spritebake_dep::lodepng spritebake_dep::deflate spritebake_dep::webp
  spritebake_dep::jpeg spritebake_dep::gif spritebake_dep::astcenc)
spritebake_layer(documents USES codecs LINKS spritebake_dep::minizip spritebake_dep::pugixml)
spritebake_layer(fonts COLD USES image LINKS spritebake_dep::freetype2 spritebake_dep::harfbuzz spritebake_dep::pugixml)
spritebake_layer(formula USES image LINKS hwy::hwy)
spritebake_layer(runtime)
set_target_properties(spritebake_runtime PROPERTIES LINKER_LANGUAGE CXX DISABLE_PRECOMPILE_HEADERS ON)  # it is one header
spritebake_layer(extraction USES image runtime)
spritebake_layer(shapes USES image)
spritebake_layer(packing USES shapes)
spritebake_layer(recipe USES formula)
spritebake_layer(atlas USES codecs fonts packing)
spritebake_layer(exports COLD USES atlas LINKS spritebake_dep::kainjow)
spritebake_layer(sources USES atlas recipe documents extraction)
spritebake_layer(project USES platform exports sources)
spritebake_layer(cache USES project LINKS spritebake_dep::sqlite spritebake_dep::zstd)
spritebake_layer(publish USES cache LINKS spritebake_dep::zstd)
spritebake_layer(adjust USES project)
spritebake_layer(bake USES publish adjust)
spritebake_layer(switching COLD USES project LINKS spritebake_dep::pugixml)
spritebake_layer(tools COLD USES bake switching)

# Each folder under kinds/ is a layer of its own, so that no kind can include another, or anything past sources/.
file(GLOB kinds CONFIGURE_DEPENDS RELATIVE "${SPRITEBAKE_PIPELINE}" kinds/*/*.cpp)
list(TRANSFORM kinds REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES kinds)
foreach(kind IN LISTS kinds)
  spritebake_layer(${kind} USES sources)
endforeach()
spritebake_layer(kinds USES ${kinds})

spritebake_layer(spending COLD USES project)
spritebake_layer(preview COLD USES bake)
spritebake_layer(watch COLD USES bake)
spritebake_layer(cli COLD USES tools kinds preview spending watch LINKS CLI11::CLI11)
if(NOT EMSCRIPTEN)
  spritebake_layer(generate COLD USES cli LINKS CURL::libcurl)
endif()

file(GLOB page_files CONFIGURE_DEPENDS preview/page/*.html preview/page/*.css preview/page/*.js)
spritebake_embed(spritebake_preview preview_page_files "${SPRITEBAKE_PIPELINE}/preview/page" ${page_files})

file(GLOB runtime_files CONFIGURE_DEPENDS runtime/*)
spritebake_embed(spritebake_exports runtime_files "${SPRITEBAKE_PIPELINE}/runtime" ${runtime_files})

# What `init` writes: the schemas, and those of the sample's files whose paths start with a line of a starter_art.txt.
file(GLOB schemas CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/schemas" "${PROJECT_SOURCE_DIR}/schemas/*.json")
spritebake_embed(spritebake_tools embedded_schemas "${PROJECT_SOURCE_DIR}/schemas" ${schemas})
file(GLOB starter_lists CONFIGURE_DEPENDS kinds/*/starter_art.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${starter_lists})
set(starter_paths)
foreach(starter_list IN LISTS starter_lists)
  file(STRINGS "${starter_list}" paths)
  list(APPEND starter_paths ${paths})
endforeach()
list(JOIN starter_paths "|" starter_pattern)
set(art "${PROJECT_SOURCE_DIR}/art_src")
file(GLOB_RECURSE starter_art CONFIGURE_DEPENDS RELATIVE "${art}" "${art}/*.png" "${art}/*.json")
list(FILTER starter_art INCLUDE REGEX "^(${starter_pattern})")
spritebake_embed(spritebake_tools embedded_starter_art "${art}" ${starter_art})

# The cache is keyed by a digest of the code that filled it.
file(GLOB_RECURSE everything CONFIGURE_DEPENDS "${SPRITEBAKE_PIPELINE}/*")
add_custom_command(OUTPUT build_digest.cpp
  COMMAND "${CMAKE_COMMAND}" "-DPIPELINE=${SPRITEBAKE_PIPELINE}" "-DVERSION=${PROJECT_VERSION}"
          "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/build_digest.cpp" -P "${PROJECT_SOURCE_DIR}/cmake/build_digest.cmake"
  DEPENDS ${everything} COMMENT "Hashing pipeline/" VERBATIM)
add_library(spritebake_build_digest STATIC build_digest.cpp)
target_link_libraries(spritebake_cache PRIVATE spritebake_build_digest)

# The checks are a target of their own, so that no layer waits for another to compile.
get_property(include_checks DIRECTORY PROPERTY SPRITEBAKE_INCLUDE_CHECKS)
add_custom_target(spritebake_includes DEPENDS ${include_checks})

add_executable(spritebake cli/main.cpp)
add_dependencies(spritebake spritebake_includes)
target_link_libraries(spritebake PRIVATE spritebake_cli)
if(EMSCRIPTEN)
  include("${PROJECT_SOURCE_DIR}/cmake/node.cmake")
  return()
endif()
# A program of its own, so that the baker links no network library.
add_executable(spritebake-generate generate/main.cpp)
target_link_libraries(spritebake-generate PRIVATE spritebake_generate)
set_target_properties(spritebake spritebake-generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(WIN32)
  if(MSVC)
    set(windows_manifest platform/windows/spritebake.manifest)
  else()
    enable_language(RC)
    set(windows_manifest platform/windows/spritebake.rc)
  endif()
  target_sources(spritebake PRIVATE ${windows_manifest})
  target_sources(spritebake-generate PRIVATE ${windows_manifest})
endif()
