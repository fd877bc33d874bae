# Under add_subdirectory and FetchContent. Everything here holds for our folders only.

# The parent builds the program when an atlas needs it, and installs nothing of ours.
set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
# A game's own flags must not make the baker slow, break its build or change its pixels.
if(NOT MSVC)
  add_compile_options(-O2 -fexceptions -frtti -fno-fast-math -Wno-error)
  add_link_options(-fno-fast-math)
endif()
