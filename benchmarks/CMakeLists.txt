# Each file is one program that scripts/benchmark builds and runs, for work too short to time as a process.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(bench_${name} "${source}")
  target_link_libraries(bench_${name} PRIVATE spritebake_image)
endforeach()
