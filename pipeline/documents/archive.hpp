// A ZIP archive in memory, of which only the members that are asked for are inflated.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace spritebake {

/// It points into the bytes, and throws Errors that have no position.
class Archive {
 public:
  /// `type` is what messages call the file.
  Archive(std::string_view bytes, std::string_view type);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  ~Archive();

  /// Nothing if there is no such member. One of more than `limit` bytes is refused before it is inflated.
  std::optional<std::string> read(const std::string& name, uint64_t limit);
  /// Only the first `count` bytes of it.
  std::optional<std::string> read_start(const std::string& name, size_t count);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace spritebake
