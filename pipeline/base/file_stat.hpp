// What is known of a file or a folder without opening it.
#pragma once

#include <cstdint>
#include <string>

namespace spritebake {

/// `other` is a pipe, a socket or a device.
enum class FileKind : uint64_t { absent, file, folder, link, other };

/// Equal for all the names of one file or folder, and different for any other that exists at the same time.
struct FileId {
  uint64_t volume = 0;
  uint64_t number = 0;
  bool operator==(const FileId&) const = default;
};

struct FileStat {
  FileKind kind = FileKind::absent;
  uint64_t size = 0;
  FileId id;
  /// When its bytes were last written, which programs can set; and when anything about it last changed, which they
  /// cannot.
  int64_t modified_ns = 0;
  int64_t changed_ns = 0;

  bool operator==(const FileStat&) const = default;
  bool exists() const { return kind != FileKind::absent; }
  bool is_same_file(const FileStat& other) const { return exists() && id == other.id; }
};

struct FolderEntry {
  std::string name;
  FileKind kind = FileKind::file;
};

}  // namespace spritebake
