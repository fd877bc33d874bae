# Compiles to WebAssembly with the Emscripten that is on the PATH. CMAKE_FIND_ROOT_PATH names the libraries that
# scripts/build-npm builds.
find_program(SPRITEBAKE_EM_CONFIG em-config REQUIRED)
if(NOT DEFINED ENV{SPRITEBAKE_EMSCRIPTEN_ROOT})
  execute_process(COMMAND "${SPRITEBAKE_EM_CONFIG}" EMSCRIPTEN_ROOT OUTPUT_VARIABLE root
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(ENV{SPRITEBAKE_EMSCRIPTEN_ROOT} "${root}")
endif()
include("$ENV{SPRITEBAKE_EMSCRIPTEN_ROOT}/cmake/Modules/Platform/Emscripten.cmake")
set(CMAKE_C_FLAGS_INIT "-pthread -msimd128 -fwasm-exceptions")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
# Linking would build a set of the system's libraries that nothing else uses.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
