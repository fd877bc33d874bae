// Runs another program. Its three streams are scratch files, so neither side can block on a full pipe.
#include <spawn.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <thread>

#include "platform/posix/posix.hpp"
#include "platform/system.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): only some systems declare it

namespace spritebake {
namespace {

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

Stream scratch_stream(std::string_view bytes) {
  Stream stream(std::tmpfile(), std::fclose);
  if (!stream || std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size() ||
      std::fseek(stream.get(), 0, SEEK_SET) != 0)
    throw posix_error({}, "write a temporary file");
  return stream;
}

std::string contents_of(const Stream& stream) {
  std::fseek(stream.get(), 0, SEEK_END);
  std::string bytes(static_cast<size_t>(std::max(std::ftell(stream.get()), 0L)), '\0');
  std::fseek(stream.get(), 0, SEEK_SET);
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stream.get()));
  return bytes;
}

ProgramResult::End wait_for(pid_t child, int most_seconds) {
  using namespace std::chrono;
  const auto start = steady_clock::now();
  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    const auto waited = steady_clock::now() - start;
    if (is_interrupted || waited > seconds(most_seconds)) {
      ::kill(child, SIGKILL);
      ::waitpid(child, &status, 0);
      return ProgramResult::End::timed_out;
    }
    std::this_thread::sleep_for(std::min<nanoseconds>(microseconds(100) + waited / 16, milliseconds(20)));
  }
  return status == 0 ? ProgramResult::End::succeeded : ProgramResult::End::failed;
}

}  // namespace

ProgramResult run_other_program(const std::string& name, const ProgramCall& call) {
  const std::array streams = {scratch_stream(call.input), scratch_stream(""), scratch_stream("")};
  std::vector<std::string> words = call.arguments;
  words.insert(words.begin(), name);
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (size_t i = 0; i < streams.size(); ++i)
    posix_spawn_file_actions_adddup2(&actions, fileno(streams[i].get()), static_cast<int>(i));
  pid_t child = 0;
  const int failure = posix_spawnp(&child, name.c_str(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure == ENOENT || failure == EACCES) return {};
  if (failure != 0) throw posix_error(name, "run this program", failure);

  const ProgramResult::End end = wait_for(child, call.most_seconds);
  stop_if_interrupted();
  return {end, contents_of(streams[1]), contents_of(streams[2])};
}

}  // namespace spritebake
