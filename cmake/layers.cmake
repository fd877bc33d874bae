set(SPRITEBAKE_PIPELINE "${PROJECT_SOURCE_DIR}/pipeline")

add_library(spritebake_options INTERFACE)
target_include_directories(spritebake_options INTERFACE "${SPRITEBAKE_PIPELINE}")
target_link_libraries(spritebake_options INTERFACE fmt::fmt)
# A fused multiply-add rounds differently, so contraction would make pixels depend on the processor.
target_compile_options(spritebake_options INTERFACE
  -ffp-contract=off -Wall -Wextra -Wconversion -Wno-missing-field-initializers
  $<$<BOOL:${SPRITEBAKE_WERROR}>:-Werror>)

# Highway includes a kernel file again for each instruction set, and CLI11 is large enough to deserve its own core.
function(spritebake_keep_out_of_unity)
  foreach(source IN LISTS ARGN)
    file(STRINGS "${source}" reasons REGEX "HWY_TARGET_INCLUDE|#include <CLI/")
    if(reasons)
      set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# spritebake_layer(FOLDER [WITH subfolder] [USES folder...] [LINKS library...])
#
# Makes pipeline/FOLDER a library. It may include its own headers, those of the layers that it USES and those of the
# layers below them; any other include fails the build. The subfolder is a part of it that no other layer sees.
function(spritebake_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "WITH" "USES;LINKS")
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
