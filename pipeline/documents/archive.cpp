#include "documents/archive.hpp"

#include <fmt/core.h>
#include <unzip.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "codecs/decoders.hpp"
#include "codecs/inflate.hpp"
#include "codecs/metadata.hpp"

namespace spritebake {

struct Archive::State {
  struct Member {
    unz64_file_pos place;
    uint64_t bytes;
    uint64_t stored_bytes;
  };

  std::string_view bytes;
  std::string_view type;
  uint64_t position = 0;
  std::unique_ptr<void, int (*)(unzFile)> zip{nullptr, unzClose};
  std::map<std::string, Member> members;

  /// The I/O callbacks for minizip, which read from `bytes` in memory.
  zlib_filefunc64_def calls() {
    const auto open = [](void* self, const void*, int) { return self; };
    const auto read = [](void* self, void*, void* out, uLong size) -> uLong {
      State& state = *static_cast<State*>(self);
      const std::string_view part =
          bytes_at(state.bytes, static_cast<size_t>(std::min<uint64_t>(state.position, state.bytes.size())), size);
      state.position += part.size();
      return static_cast<uLong>(part.copy(static_cast<char*>(out), part.size()));
    };
    const auto tell = [](void* self, void*) -> ZPOS64_T { return static_cast<State*>(self)->position; };
    const auto seek = [](void* self, void*, ZPOS64_T offset, int origin) -> long {  // NOLINT(google-runtime-int)
      State& state = *static_cast<State*>(self);
      state.position = offset + (origin == ZLIB_FILEFUNC_SEEK_END   ? state.bytes.size()
                                 : origin == ZLIB_FILEFUNC_SEEK_CUR ? state.position
                                                                    : 0);
      return 0;
    };
    const auto succeed = [](void*, void*) { return 0; };
    return {open, read, nullptr, tell, seek, succeed, succeed, this};
  }

  std::string inflate(const std::string& name, size_t count) {
    std::string data(count, '\0');
    const auto size = static_cast<int>(count);
    if (unzGoToFilePos64(zip.get(), &members.at(name).place) != UNZ_OK || unzOpenCurrentFile(zip.get()) != UNZ_OK ||
        unzReadCurrentFile(zip.get(), data.data(), static_cast<unsigned>(size)) != size ||
        unzCloseCurrentFile(zip.get()) != UNZ_OK)
      throw damaged_image(type, fmt::format("its member {} cannot be decompressed", in_quotes(name)));
    return data;
  }
};

Archive::Archive(std::string_view bytes, std::string_view type) : state_(std::make_unique<State>()) {
  if (!bytes.starts_with("PK")) throw not_of_type(type, bytes);
  state_->bytes = bytes;
  state_->type = type;
  zlib_filefunc64_def calls = state_->calls();
  state_->zip.reset(unzOpen2_64("", &calls));
  void* zip = state_->zip.get();
  if (zip == nullptr) throw damaged_image(type);
  for (int status = unzGoToFirstFile(zip); status == UNZ_OK; status = unzGoToNextFile(zip)) {
    std::array<char, 1024> name{};
    unz_file_info64 info;
    unz64_file_pos place;
    if (unzGetCurrentFileInfo64(zip, &info, name.data(), name.size() - 1, nullptr, 0, nullptr, 0) != UNZ_OK ||
        unzGetFilePos64(zip, &place) != UNZ_OK)
      throw damaged_image(type);
    state_->members[name.data()] = {place, info.uncompressed_size, info.compressed_size};
  }
}

Archive::~Archive() = default;

std::optional<std::string> Archive::read(const std::string& name, uint64_t limit) {
  const auto found = state_->members.find(name);
  if (found == state_->members.end()) return std::nullopt;
  const uint64_t size = found->second.bytes;
  if (size > limit) {
    throw Error({},
                fmt::format("its member {} inflates to {}, past the limit of {}", in_quotes(name), byte_size(size),
                            byte_size(limit)),
                "save it again, or export it as PNG");
  }
  if (size / best_deflate_ratio > std::min<uint64_t>(found->second.stored_bytes, state_->bytes.size()))
    throw damaged_image(state_->type);
  return state_->inflate(name, static_cast<size_t>(size));
}

std::optional<std::string> Archive::read_start(const std::string& name, size_t count) {
  const auto found = state_->members.find(name);
  if (found == state_->members.end()) return std::nullopt;
  return state_->inflate(name, static_cast<size_t>(std::min<uint64_t>(count, found->second.bytes)));
}

}  // namespace spritebake
