set(SPRITEBAKE_PIPELINE "${PROJECT_SOURCE_DIR}/pipeline")

add_library(spritebake_options INTERFACE)
target_include_directories(spritebake_options INTERFACE "${SPRITEBAKE_PIPELINE}")
target_link_libraries(spritebake_options INTERFACE fmt::fmt)
# A fused multiply-add rounds differently, so contraction would make pixels depend on the processor.
if(MSVC)
  target_compile_options(spritebake_options INTERFACE
    /fp:precise /W3 /utf-8 /bigobj /permissive- /Zc:preprocessor $<$<BOOL:${SPRITEBAKE_WERROR}>:/WX>)
else()
  target_compile_options(spritebake_options INTERFACE
    -ffp-contract=off -Wall -Wextra -Wconversion -Wno-missing-field-initializers
    $<$<BOOL:${SPRITEBAKE_WERROR}>:-Werror>)
endif()
if(WIN32)
  target_compile_definitions(spritebake_options INTERFACE
    NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00 _CRT_SECURE_NO_WARNINGS)
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC does not align the stack for AVX on Windows, so the assembler must turn its aligned moves into unaligned ones.
  target_compile_options(spritebake_options INTERFACE -Wa,-mbig-obj -Wa,-muse-unaligned-vector-move)
  target_link_options(spritebake_options INTERFACE -static)
endif()

# The standard headers are parsed once for all layers. Compiling file by file goes without, to find missing includes.
if(CMAKE_UNITY_BUILD AND NOT MSVC)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/headers.cpp" CONTENT "")
  add_library(spritebake_headers OBJECT "${PROJECT_BINARY_DIR}/headers.cpp")
  target_link_libraries(spritebake_headers PRIVATE spritebake_options)
  target_precompile_headers(spritebake_headers PRIVATE <fmt/core.h> <algorithm> <array> <atomic> <chrono> <cmath>
    <condition_variable> <deque> <functional> <map> <memory> <memory_resource> <mutex> <numeric> <optional> <set> <span>
    <string> <unordered_map> <unordered_set> <variant> <vector>)
endif()

# Highway includes a kernel file again for each instruction set, and CLI11 is large enough to deserve its own core.
# The C libraries named here bring macros that must not reach the other files.
function(spritebake_keep_out_of_unity)
  foreach(source IN LISTS ARGN)
    file(STRINGS "${source}" reasons REGEX "HWY_TARGET_INCLUDE|#include <(CLI/|curl/|jpeglib|unzip)")
    if(reasons)
      set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

# spritebake_layer(FOLDER [COLD] [WITH subfolder] [USES folder...] [LINKS library...])
#
# Makes pipeline/FOLDER a library. It may include its own headers, those of the layers that it USES and those of the
# layers below them; any other include fails the build. The subfolder is a part of it that no other layer sees.
# A COLD layer does little of a bake's work, and is optimised less so that it compiles sooner.
function(spritebake_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "COLD" "WITH" "USES;LINKS")
  string(MAKE_C_IDENTIFIER "spritebake_${folder}" target)
  set(patterns ${folder})
  if(arg_WITH)
    list(APPEND patterns ${folder}/${arg_WITH})
  endif()
  list(TRANSFORM patterns REPLACE ".+" "${SPRITEBAKE_PIPELINE}/\\0/*.[ch]pp")
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC spritebake_options PRIVATE ${arg_LINKS})
  spritebake_keep_out_of_unity(${sources})
  if(arg_COLD AND NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  if(TARGET spritebake_headers)
    target_precompile_headers(${target} REUSE_FROM spritebake_headers)
  endif()

  set(allowed ${folder})
  foreach(lower IN LISTS arg_USES)
    string(MAKE_C_IDENTIFIER "spritebake_${lower}" lower_target)
    target_link_libraries(${target} PUBLIC ${lower_target})
    get_target_property(inherited ${lower_target} SPRITEBAKE_ALLOWED)
    list(APPEND allowed ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(${target} PROPERTIES SPRITEBAKE_ALLOWED "${allowed}")

  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.includes")
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${sources}" "-DALLOWED=${allowed};${folder}/${arg_WITH}" "-DSTAMP=${stamp}"
            -P "${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake"
    DEPENDS ${sources} COMMENT "Checking the includes of ${folder}" VERBATIM)
  set_property(DIRECTORY APPEND PROPERTY SPRITEBAKE_INCLUDE_CHECKS "${stamp}")
endfunction()
