// Scratch objects that each thread keeps between calls.
#pragma once

namespace spritebake {

/// This thread's own object, which `make` gives at first need. Each lambda has a type of its own, and so each caller
/// has an object of its own.
template <class Make>
auto& per_thread(Make make) {
#ifdef __MINGW32__
  // MinGW frees a thread's variables before it runs their destructors, which can hang the program as it exits.
  thread_local auto* value = new auto(make());
  return *value;
#else
  thread_local auto value = make();
  return value;
#endif
}

}  // namespace spritebake
