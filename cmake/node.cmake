# Makes spritebake.cjs and spritebake.wasm, which the npm package runs under Node.
target_compile_definitions(spritebake_options INTERFACE SPRITEBAKE_NODE SPRITEBAKE_PLAIN_THREADS)

set(imports "${SPRITEBAKE_PIPELINE}/platform/node/imports.js")
set_target_properties(spritebake PROPERTIES
  SUFFIX .cjs RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" LINK_DEPENDS "${imports}")
target_link_options(spritebake PRIVATE
  # The wasm-opt that conda-forge pairs with Emscripten is too old for it, and linking at -O2 would run that.
  -O1 -sASSERTIONS=0 -Wno-pthreads-mem-growth
  -sENVIRONMENT=node -sMODULARIZE -sEXPORT_NAME=start -sEXPORTED_RUNTIME_METHODS=ENV -sEXIT_RUNTIME
  # Node's main thread stays free for signals and watches. Two threads start while the program is compiled.
  -sPROXY_TO_PTHREAD -sPTHREAD_POOL_SIZE=2 -sPTHREAD_POOL_DELAY_LOAD -sPTHREAD_POOL_SIZE_STRICT=0
  -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=128MB -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB
  # Emscripten's own files would pass every call to the main thread.
  -sFILESYSTEM=0 "--js-library=${imports}")
