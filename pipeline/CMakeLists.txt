spritebake_layer(base LINKS spritebake_dep::rapidjson spritebake_dep::xxhash TBB::tbb Threads::Threads)
spritebake_layer(image USES base LINKS hwy::hwy spritebake_dep::lodepng spritebake_dep::deflate spritebake_dep::webp)
# The kernels keep vectors in variables of a size known at compile time, which Arm's scalable vectors lack.
target_compile_definitions(spritebake_options INTERFACE "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
spritebake_layer(aseprite USES image LINKS spritebake_dep::deflate)
spritebake_layer(formula USES image LINKS hwy::hwy)
spritebake_layer(recipe USES formula)
spritebake_layer(atlas USES image)
spritebake_layer(exports USES atlas)
spritebake_layer(engine USES exports recipe LINKS spritebake_dep::sqlite spritebake_dep::zstd)
spritebake_layer(runtime)
set_target_properties(spritebake_runtime PROPERTIES LINKER_LANGUAGE CXX)  # it is one header

# Each folder under kinds/ is a layer of its own, so that no kind can include another.
file(GLOB kinds CONFIGURE_DEPENDS RELATIVE "${SPRITEBAKE_PIPELINE}" kinds/*/*.cpp)
list(TRANSFORM kinds REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES kinds)
foreach(kind IN LISTS kinds)
  spritebake_layer(${kind} USES engine runtime aseprite)
endforeach()
spritebake_layer(kinds USES ${kinds})
spritebake_layer(spending USES engine)
spritebake_layer(preview USES engine)
file(GLOB page_files CONFIGURE_DEPENDS preview/page/*.html preview/page/*.css preview/page/*.js)
spritebake_embed(spritebake_preview preview_page_files "${SPRITEBAKE_PIPELINE}/preview/page" ${page_files})
spritebake_layer(watch USES engine)
spritebake_layer(start USES engine)
# What `init` writes: the schemas, and a little of the sample's art for each kind.
set(art "${PROJECT_SOURCE_DIR}/art_src")
file(GLOB_RECURSE starter_art CONFIGURE_DEPENDS RELATIVE "${art}" "${art}/*.png" "${art}/*.json")
list(FILTER starter_art INCLUDE REGEX
  "^(slimes/blob|hats/|cats/|characters/scout/(rotations|walk4|items/hat_cap|items/top_sweater)/)")
spritebake_embed(spritebake_start embedded_starter_art "${art}" ${starter_art})
file(GLOB schemas CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/schemas" "${PROJECT_SOURCE_DIR}/schemas/*.json")
spritebake_embed(spritebake_start embedded_schemas "${PROJECT_SOURCE_DIR}/schemas" ${schemas})
spritebake_layer(cli USES start kinds preview spending watch LINKS CLI11::CLI11)
spritebake_layer(generate USES cli LINKS spritebake_dep::curl)

# The cache is keyed by a digest of the code that filled it.
file(GLOB_RECURSE everything CONFIGURE_DEPENDS "${SPRITEBAKE_PIPELINE}/*")
add_custom_command(OUTPUT build_digest.cpp
  COMMAND "${CMAKE_COMMAND}" "-DPIPELINE=${SPRITEBAKE_PIPELINE}" "-DVERSION=${PROJECT_VERSION}"
          "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/build_digest.cpp" -P "${PROJECT_SOURCE_DIR}/cmake/build_digest.cmake"
  DEPENDS ${everything} COMMENT "Hashing pipeline/" VERBATIM)
add_library(spritebake_build_digest STATIC build_digest.cpp)
target_link_libraries(spritebake_engine PRIVATE spritebake_build_digest)

add_executable(spritebake cli/main.cpp)
target_link_libraries(spritebake PRIVATE spritebake_cli)
# A program of its own, so that the baker links no network library.
add_executable(spritebake-generate generate/main.cpp)
target_link_libraries(spritebake-generate PRIVATE spritebake_generate)
set_target_properties(spritebake spritebake-generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
