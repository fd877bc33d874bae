#include "platform/spool.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace spritebake {

void Spool::put(const std::string& name, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  const auto spill = [&] {
    if (!scratch_) scratch_ = disk_.open_scratch();
    scratch_->write(scratch_size_, bytes);
  };
  if (bytes.size() > room_ && Diagnostics().attempt(spill)) {
    entries_[name] = {{}, scratch_size_, bytes.size()};
    scratch_size_ += bytes.size();
  } else {
    entries_[name].held = bytes;
    room_ -= std::min<uint64_t>(room_, bytes.size());
  }
}

bool Spool::contains(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  return entries_.contains(name);
}

std::string Spool::get(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const Entry& entry = entries_.at(name);
  if (entry.spilled == 0) return entry.held;
  std::string bytes(entry.spilled, '\0');
  if (scratch_->read(entry.offset, bytes) != bytes.size()) {
    throw Error({}, "a temporary file was cut short", "run the command again");
  }
  return bytes;
}

std::vector<std::string> Spool::names() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> all;
  all.reserve(entries_.size());
  for (const auto& [name, entry] : entries_) all.push_back(name);
  return all;
}

}  // namespace spritebake
