# Installs what find_package(spritebake) reads. It links nothing into a game, so it serves builds for any processor.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/spritebake")
set(package_config "${PROJECT_BINARY_DIR}/cmake/spritebake-config")
configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/spritebake-config.cmake.in" "${package_config}.cmake"
  INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file("${package_config}-version.cmake" COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${package_config}.cmake" "${package_config}-version.cmake" "${CMAKE_CURRENT_LIST_DIR}/add_atlases.cmake"
  DESTINATION "${package_folder}")
