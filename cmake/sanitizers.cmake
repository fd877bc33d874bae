if(SPRITEBAKE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  # _GLIBCXX_ASSERTIONS catches an index past the end of a span or a string that still lies inside its allocation.
  target_compile_options(spritebake_options INTERFACE ${sanitizers} -fno-omit-frame-pointer -UNDEBUG)
  target_compile_definitions(spritebake_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(spritebake_options INTERFACE ${sanitizers})
  target_compile_options(spritebake_dep::rapidjson INTERFACE
    "$<$<CXX_COMPILER_ID:Clang>:-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizer_exceptions.txt>")
endif()

if(SPRITEBAKE_SANITIZE_THREADS)
  target_compile_options(spritebake_options INTERFACE -fsanitize=thread)
  target_compile_definitions(spritebake_options INTERFACE SPRITEBAKE_PLAIN_THREADS)
  target_link_options(spritebake_options INTERFACE -fsanitize=thread)
endif()

if(SPRITEBAKE_FUZZ)
  target_compile_options(spritebake_options INTERFACE -fsanitize=fuzzer-no-link)
endif()
