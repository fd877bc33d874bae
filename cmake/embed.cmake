# spritebake_embed(TARGET FUNCTION BASE_DIR FILE...)
#
# Gives TARGET a definition of `std::span<const EmbeddedFile> spritebake::FUNCTION()`, which holds the files' bytes under
# their paths from BASE_DIR, in the order given. This file is also the script that writes it.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(spritebake_embed target function base)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
    set(paths)
    foreach(file IN LISTS ARGN)
      cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${base}")
      list(APPEND paths "${file}")
    endforeach()
    add_custom_command(OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${function}" "-DBASE=${base}" "-DPATHS=${paths}" "-DOUTPUT=${output}"
              -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${paths} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}" COMMENT "Embedding ${function}" VERBATIM)
    add_library(spritebake_${function} STATIC "${output}")
    target_link_libraries(spritebake_${function} PRIVATE spritebake_options)
    target_link_libraries(${target} PRIVATE spritebake_${function})
  endfunction()
  return()
endif()

# As lists of characters, since MSVC limits the length of a string.
set(number 0)
foreach(path IN LISTS PATHS)
  file(RELATIVE_PATH name "${BASE}" "${path}")
  file(SIZE "${path}" size)
  file(READ "${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  math(EXPR number "${number} + 1")
  string(APPEND arrays "  static constexpr char file_${number}[] = {${bytes}0};\n")
  string(APPEND rows "      {\"${name}\", {file_${number}, ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"base/bytes.hpp\"
namespace spritebake {
std::span<const EmbeddedFile> ${FUNCTION}() {
${arrays}  static constexpr EmbeddedFile files[] = {
${rows}  };
  return files;
}
}
")
