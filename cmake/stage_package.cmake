# CPack runs this on the installed files before it packs them. It adds what only a package needs.
cmake_minimum_required(VERSION 3.25)
set(prefix "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")
set(doc "${prefix}/share/doc/spritebake")

# Debian's copyright file for each library that we build with, and the full licences to which those files point.
execute_process(COMMAND bash -c "source scripts/packages.sh && words_for packages_for build"
  WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/.." OUTPUT_VARIABLE packages COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+-dev" packages "${packages}")
if(CPACK_GENERATOR STREQUAL "ZIP")
  # The Windows programs hold their C runtime and its threads too.
  list(APPEND packages mingw-w64-x86-64-dev)
elseif(CPACK_GENERATOR STREQUAL "TGZ")
  # The tarball also carries the libraries that FreeType and HarfBuzz load.
  list(APPEND packages libbrotli-dev libglib2.0-dev libgraphite2-dev libpcre2-dev libpng-dev)
endif()
file(MAKE_DIRECTORY "${doc}/licences/common-licenses")
foreach(package IN LISTS packages)
  file(READ "/usr/share/doc/${package}/copyright" copyright)
  string(REGEX REPLACE "-dev$" "" library "${package}")
  file(WRITE "${doc}/licences/${library}" "${copyright}")
  string(REGEX MATCHALL "common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" licences "${copyright}")
  foreach(licence IN LISTS licences)
    file(COPY_FILE "/usr/share/${licence}" "${doc}/licences/${licence}")
  endforeach()
endforeach()

if(CPACK_GENERATOR STREQUAL "DEB")
  # Where and how Debian keeps these.
  file(COPY_FILE "${doc}/LICENSE" "${doc}/copyright")
  file(RENAME "${prefix}/share/zsh/site-functions" "${prefix}/share/zsh/vendor-completions")
  execute_process(COMMAND gzip -9n "${prefix}/share/man/man1/spritebake.1" COMMAND_ERROR_IS_FATAL ANY)
elseif(CPACK_GENERATOR STREQUAL "TGZ")
  # The C and C++ runtimes belong to the system, and so does libcurl, whose TLS needs the system's security updates.
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${prefix}/bin/spritebake" "${prefix}/bin/spritebake-generate"
    RESOLVED_DEPENDENCIES_VAR libraries PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|gcc_s|stdc\\+\\+|curl)\\.so")
  file(COPY ${libraries} DESTINATION "${prefix}/${CPACK_SPRITEBAKE_BUNDLE}" FOLLOW_SYMLINK_CHAIN)
endif()
