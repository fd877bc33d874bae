# What `cmake --install` installs, and the packages that CPack makes of it.
include(GNUInstallDirs)

# Only the tarball has libraries there. Without BUILD_WITH_INSTALL_RPATH, CMake would reserve room in the built programs
# with empty entries, which make the loader search the current folder.
set(CPACK_SPRITEBAKE_BUNDLE lib/spritebake)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set_target_properties(spritebake spritebake-generate PROPERTIES
    INSTALL_RPATH "$ORIGIN/../${CPACK_SPRITEBAKE_BUNDLE}" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
endif()

install(TARGETS spritebake spritebake-generate)
install(FILES pipeline/runtime/spritebake_look.hpp TYPE INCLUDE)
install(DIRECTORY schemas DESTINATION "${CMAKE_INSTALL_DATADIR}/spritebake")
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# Installs at PATH what spritebake prints when given the other arguments.
function(spritebake_install_printed path)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  set(printed "${PROJECT_BINARY_DIR}/printed-${name}")
  list(JOIN ARGN " " arguments)
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:spritebake>]] ${arguments}
                                OUTPUT_FILE [[${printed}]] COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES "${printed}" DESTINATION "${folder}" RENAME "${name}")
endfunction()

if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
  spritebake_install_printed("${CMAKE_INSTALL_MANDIR}/man1/spritebake.1" manual)
  spritebake_install_printed("${CMAKE_INSTALL_DATADIR}/bash-completion/completions/spritebake" completion bash)
  spritebake_install_printed("${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/spritebake.fish" completion fish)
  spritebake_install_printed("${CMAKE_INSTALL_DATADIR}/zsh/site-functions/_spritebake" completion zsh)
endif()

if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(APPLE)
  set(CPACK_GENERATOR TGZ)
else()
  set(CPACK_GENERATOR DEB TGZ)
endif()
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "the spritebake authors" CACHE STRING "The maintainer that the .deb names")
string(TOLOWER "spritebake-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DESCRIPTION "Turns source art and JSON rules into texture atlases for game engines.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
if(CMAKE_HOST_LINUX)
  set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/stage_package.cmake")
endif()
include(CPack)
