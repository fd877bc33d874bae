// Ctrl-C, the terminal and dates under Node.
#include "platform/system.hpp"

#include <chrono>
#include <cstdlib>
#include <thread>

#include "base/bytes.hpp"
#include "base/json_writer.hpp"
#include "base/path.hpp"
#include "platform/node/host.hpp"

namespace spritebake {

void prepare_process() { windows_paths = tell(node_is_windows) == 1; }

void catch_interrupts() { tell(node_catch_interrupts, &is_interrupted, &news_count); }

void exit_interrupted() {
  tell(node_exit_interrupted);
  std::abort();
}

void hand_over_to(const std::string& name, std::span<char* const> /*arguments*/) {
  throw Error({}, "this command is not in the npm package", "install the native program, which comes with " + name);
}

ProgramResult run_other_program(const std::string& name, const ProgramCall& call) {
  JsonWriter words;
  words.array().value(name);
  for (const std::string& word : call.arguments) words.value(word);
  Reply reply;
  if (node_run_program(&reply, words.take().c_str(), call.input.data(), call.input.size(), call.most_seconds) < 0)
    throw reply.error(name, "run this program");
  stop_if_interrupted();
  ByteReader in(reply.bytes());
  return {in.get<ProgramResult::End>(), std::string(in.text()), std::string(in.take(in.remaining()))};
}

std::string_view remedy_for_memory() {
  return "WebAssembly has at most 4 GiB; lower --memory or -j, or use the native spritebake, which has no such limit";
}

int terminal_columns() { return tell(node_terminal_columns); }

int64_t dividing_date_ns() {
  // Node's clock counts whole milliseconds, and files are dated by a clock that ticks every 16 ms at worst.
  const int64_t date = system_disk().now_ns() + 1'000'000;
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return date;
}

void set_file_date(const std::string& path, int64_t date_ns) {
  ask(path, "set this file's date", node_set_date, path.c_str(), static_cast<double>(date_ns) / 1e9);
}

}  // namespace spritebake
