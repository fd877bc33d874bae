# spritebake_add_atlases(TARGET [PROJECT folder] [OUTPUT folder] [ATLASES name...] [STRICT])
#
# Adds a target, part of `all`, that bakes a project whenever something that the last bake read or wrote has changed.
# It runs SPRITEBAKE_EXECUTABLE if that is set, and else the target spritebake::spritebake.
cmake_policy(VERSION 3.25)

function(spritebake_add_atlases target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STRICT" "PROJECT;OUTPUT" "ATLASES")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "spritebake_add_atlases takes PROJECT, OUTPUT, ATLASES and STRICT, "
                        "not \"${arg_UNPARSED_ARGUMENTS}\"")
  endif()
  if(DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "spritebake_add_atlases needs a value after ${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  if(NOT DEFINED arg_PROJECT)
    set(arg_PROJECT "${CMAKE_CURRENT_SOURCE_DIR}")
  endif()
  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT atlases)
  endif()
  cmake_path(ABSOLUTE_PATH arg_PROJECT BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  if(SPRITEBAKE_EXECUTABLE)
    find_program(spritebake_host_program "${SPRITEBAKE_EXECUTABLE}" NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
    if(NOT spritebake_host_program)
      message(FATAL_ERROR "SPRITEBAKE_EXECUTABLE is \"${SPRITEBAKE_EXECUTABLE}\", and there is no such program")
    endif()
    set(program "${spritebake_host_program}")
  elseif(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "Set SPRITEBAKE_EXECUTABLE to a spritebake that runs on this machine, "
                        "since this build is for another")
  else()
    set(program "$<TARGET_FILE:spritebake::spritebake>")
  endif()

  # From the current build folder, whose own path a depfile may be unable to spell.
  set(state "${target}.spritebake")
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${state}/stamp")
  set(options --out "${arg_OUTPUT}" --cache "${state}/cache" --stamp "${state}/stamp" --depfile "${state}/stamp.d")
  if(arg_STRICT)
    list(APPEND options --strict)
  endif()
  # These generators add each depfile to the earlier ones, so a deleted sprite would rerun the bake for ever.
  set(forget "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(forget COMMAND "${CMAKE_COMMAND}" -E rm -f "CMakeFiles/${target}.dir/compiler_depend.internal")
  endif()

  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${program}" -C "${arg_PROJECT}" bake ${options} ${arg_ATLASES}
    ${forget}
    DEPENDS "${program}"
    DEPFILE "${stamp}.d"
    COMMENT "Baking ${target}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${stamp}")
  set_target_properties(${target} PROPERTIES SPRITEBAKE_STAMP "${stamp}")
endfunction()
