# Built as a game would build it: as C++17, with the runtime header and nothing else of ours.
add_executable(compose_look compose_look.cpp)
set_target_properties(compose_look PROPERTIES CXX_STANDARD 17)
target_include_directories(compose_look PRIVATE "${SPRITEBAKE_PIPELINE}/runtime")
target_compile_options(compose_look PRIVATE $<TARGET_PROPERTY:spritebake_options,INTERFACE_COMPILE_OPTIONS>)
target_link_libraries(compose_look PRIVATE spritebake_dep::lodepng)
target_link_options(compose_look PRIVATE $<TARGET_PROPERTY:spritebake_options,INTERFACE_LINK_OPTIONS>)
