// A ZIP archive in memory, of which only the members that are asked for are inflated.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace spritebake {

/// The archive's bytes must outlive this object. Its functions throw Errors that have no position.
class Archive {
 public:
  /// `type` is the name of the file type in messages.
  Archive(std::string_view bytes, std::string_view type);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  ~Archive();

  /// Returns the inflated member, or nullopt if there is none of that name.
  /// A member of more than `limit` bytes is refused before it is inflated.
  std::optional<std::string> read(const std::string& name, uint64_t limit);
  /// Like `read`, but inflates only the first `count` bytes of the member.
  std::optional<std::string> read_start(const std::string& name, size_t count);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace spritebake
