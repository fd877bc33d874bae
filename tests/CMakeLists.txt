# The program builds without Catch2. scripts/test insists on it, through CMAKE_REQUIRE_FIND_PACKAGE_Catch2.
find_package(Catch2 CONFIG QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 was not found, so the tests are left out")
  return()
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support EXCLUDE REGEX "/main\\.cpp$")
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(test_support PUBLIC "SPRITEBAKE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
target_link_libraries(test_support PUBLIC spritebake_kinds spritebake_tools spritebake_watch spritebake_dep::lodepng
  Catch2::Catch2)
set(no_optimisation $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
# Catch2's main takes long to compile. The one that comes built is for the system's own C++ library.
add_library(test_own_main STATIC EXCLUDE_FROM_ALL support/main.cpp)
target_link_libraries(test_own_main PUBLIC test_support)
target_compile_options(test_own_main PRIVATE ${no_optimisation})
add_library(test_main INTERFACE)
if(TARGET Catch2::Catch2WithMain AND NOT CMAKE_CXX_FLAGS MATCHES "-stdlib=")
  target_link_libraries(test_main INTERFACE test_support Catch2::Catch2WithMain)
else()
  target_link_libraries(test_main INTERFACE test_own_main)
endif()

# Each folder of C++ tests is one program: tests/kinds/pelts makes test_kinds_pelts.
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  string(MAKE_C_IDENTIFIER "test_${folder}" target)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE test_main)
  # Catch2's macros take three times as long to optimise as to compile, and the work is in the libraries.
  target_compile_options(${target} PRIVATE ${no_optimisation})
  add_test(NAME ${folder} COMMAND ${target})
endforeach()
target_compile_options(test_support PRIVATE -O1)

add_subdirectory(fuzz)

# On Windows, scripts/test-windows has end-to-end tests of its own.
if(WIN32)
  return()
endif()

# The end-to-end tests need Debian's Python packages, which another python3 earlier on the PATH would not see.
find_program(SPRITEBAKE_PYTHON python3 HINTS /usr/bin)
add_test(NAME cli COMMAND "${SPRITEBAKE_PYTHON}" -B -m pytest -q -p no:cacheprovider --numprocesses auto
  "${CMAKE_CURRENT_SOURCE_DIR}/cli")
# The cost makes CTest start it first, since it takes longest.
set_tests_properties(cli PROPERTIES ENVIRONMENT "SPRITEBAKE=$<TARGET_FILE:spritebake>" COST 1000)
