// What is known of a file or a folder without opening it.
#pragma once

#include <cstdint>
#include <string>

namespace spritebake {

/// `other` is a pipe, a socket or a device.
enum class FileKind : uint64_t { absent, file, folder, link, other };

/// Identifies a file or folder. All paths to it give the same id, and no other file has that id while it exists.
struct FileId {
  uint64_t volume = 0;
  uint64_t number = 0;
  bool operator==(const FileId&) const = default;
};

struct FileStat {
  FileKind kind = FileKind::absent;
  uint64_t size = 0;
  FileId id;
  /// `modified_ns` is when the contents were last written (mtime), which programs can set.
  /// `changed_ns` is when the contents or the metadata last changed (ctime), which programs cannot set.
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
