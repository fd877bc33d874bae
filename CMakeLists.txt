cmake_minimum_required(VERSION 3.25)
project(spritebake VERSION 0.1.0 DESCRIPTION "Bakes sprite atlases incrementally and reproducibly" LANGUAGES CXX)

option(SPRITEBAKE_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SPRITEBAKE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
add_subdirectory(pipeline)

if(SPRITEBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(GNUInstallDirs)
install(TARGETS spritebake)
install(DIRECTORY schemas DESTINATION "${CMAKE_INSTALL_DATADIR}/spritebake")
