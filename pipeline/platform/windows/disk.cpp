// The disk on Windows.
//
// Our paths are UTF-8 with "/". Each call turns its path into the \\?\ form, which has no limit of 260 characters.
// A game or a virus scanner that has a file open can keep us from replacing or even reading it, so such calls are
// tried again for a while.
#include "platform/disk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <thread>

#include "base/hash.hpp"
#include "base/path.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"
#include "platform/windows/win32.hpp"

namespace spritebake {
namespace {

constexpr std::chrono::seconds patience{2};

/// No header declares RtlGetLastNtStatus.
/// It is looked up at start-up, because the lookup could overwrite the status that we want to read.
const auto last_nt_status = reinterpret_cast<ULONG(WINAPI*)()>(
    reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlGetLastNtStatus")));

/// Calls a Windows function that either fills a buffer with a path or returns the size that it needs.
/// Returns the path, or an empty string after a failure.
template <class Fill>
std::string filled_path(Fill fill) {
  std::wstring text(MAX_PATH, L'\0');
  while (true) {
    const size_t length = fill(text.data(), static_cast<DWORD>(text.size()));
    const bool fits = length < text.size();
    text.resize(fits ? length : length + 1);
    if (fits) return typed_path(to_utf8(text));
  }
}

std::string full_path(const std::string& given) {
  std::string path = typed_path(given);
  const std::string root(root_of(path));
  if (root.size() > 2) return path;
  // A path with no root, or with the root "/" or "C:", depends on the current folder or the current drive.
  const std::wstring start = to_utf16(root.empty() ? "." : root);
  const std::string from =
      filled_path([&](wchar_t* out, DWORD size) { return GetFullPathNameW(start.c_str(), size, out, nullptr); });
  return join_path(from, std::string_view(path).substr(root.size()));
}

std::wstring long_path(const std::string& path) {
  std::string full = normal_path(full_path(path));
  // A colon after the root would name an alternate data stream of another file.
  // It is replaced with "|", which no name may contain, so that Windows refuses the path.
  std::replace(full.begin() + std::ssize(root_of(full)), full.end(), ':', '|');
  std::ranges::replace(full, '/', '\\');
  return to_utf16(full.starts_with(R"(\\)") ? R"(\\?\UNC)" + full.substr(1) : R"(\\?\)" + full);
}

/// GetLastError, except that a file which is being deleted gives ERROR_DELETE_PENDING. Such a file keeps its name until
/// its last handle is closed. Windows reports that as denied access, and only the kernel's own status tells the two
/// apart.
DWORD last_error() {
  constexpr ULONG status_delete_pending = 0xC0000056;
  const DWORD code = GetLastError();
  const bool is_pending =
      code == ERROR_ACCESS_DENIED && last_nt_status != nullptr && last_nt_status() == status_delete_pending;
  return is_pending ? ERROR_DELETE_PENDING : code;
}

bool is_absent(DWORD code) {
  return code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND || code == ERROR_INVALID_NAME ||
         code == ERROR_DIRECTORY || code == ERROR_DELETE_PENDING;
}

bool is_in_use(DWORD code) {
  return code == ERROR_SHARING_VIOLATION || code == ERROR_LOCK_VIOLATION || code == ERROR_USER_MAPPED_FILE;
}

/// Retries `attempt` for up to `patience`, while another program has the file open or its deletion is pending.
/// Returns 0 on success, or the last error.
/// Windows reports replacing or deleting an open file as denied access, so with `or_denied` that error is retried too.
template <class Attempt>
DWORD patiently(Attempt attempt, bool or_denied = false) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (std::chrono::milliseconds pause{1}; !attempt(); pause = std::min(2 * pause, std::chrono::milliseconds(100))) {
    const DWORD code = last_error();
    const bool may_pass = is_in_use(code) || code == ERROR_DELETE_PENDING || (or_denied && code == ERROR_ACCESS_DENIED);
    if (!may_pass || std::chrono::steady_clock::now() >= deadline) return code;
    std::this_thread::sleep_for(pause);
  }
  return 0;
}

/// Clears the read-only attribute, which some version control systems set on every file.
/// This matches POSIX, where the folder's owner can replace a read-only file.
void make_writable(const std::wstring& path) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_READONLY) == 0) return;
  SetFileAttributesW(path.c_str(), attributes & ~DWORD{FILE_ATTRIBUTE_READONLY});
}

/// Symbolic links and junctions are links. Other reparse points, such as OneDrive's files, are not.
FileKind kind_of(DWORD attributes, DWORD reparse_tag) {
  if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(reparse_tag)) return FileKind::link;
  return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileKind::folder : FileKind::file;
}

std::string final_path(HANDLE handle) {
  return filled_path([&](wchar_t* out, DWORD size) { return GetFinalPathNameByHandleW(handle, out, size, 0); });
}

/// ReFS has 128-bit file IDs, so the 64-bit ID in `file` is not unique there. FAT has only the 64-bit ID.
FileId id_of(HANDLE handle, const BY_HANDLE_FILE_INFORMATION& file) {
  FileId id{file.dwVolumeSerialNumber, uint64_t{file.nFileIndexHigh} << 32 | file.nFileIndexLow};
  FILE_ID_INFO wide = {};
  if (GetFileInformationByHandleEx(handle, FileIdInfo, &wide, sizeof wide) != 0) {
    const auto halves = std::bit_cast<std::array<uint64_t, 2>>(wide.FileId);
    const bool is_given = (halves[0] | halves[1]) != 0 && (halves[0] & halves[1]) != UINT64_MAX;
    if (is_given) id = {wide.VolumeSerialNumber, halves[1] == 0 ? halves[0] : hash_of(halves[0], halves[1]).low};
  }
  // Some network drives give every file the same ID, of all zeros or all ones. A hash of the path is used there.
  if (id.number == 0 || id.number == UINT64_MAX) id.number = hash_bytes(fold_case(final_path(handle))).low;
  return id;
}

FileStat stat_of(HANDLE handle, const std::string& path, bool may_be_link = false) {
  BY_HANDLE_FILE_INFORMATION file = {};
  FILE_BASIC_INFO times = {};
  FILE_ATTRIBUTE_TAG_INFO tag = {};
  if (GetFileInformationByHandle(handle, &file) == 0 ||
      GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times) == 0) {
    if (GetFileType(handle) != FILE_TYPE_DISK) return {FileKind::other};
    throw windows_error(path, "read");
  }
  if (may_be_link && (file.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0) {
    GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &tag, sizeof tag);
  }
  return {kind_of(file.dwFileAttributes, tag.ReparseTag), uint64_t{file.nFileSizeHigh} << 32 | file.nFileSizeLow,
          id_of(handle, file), to_ns(file.ftLastWriteTime),
          steps_to_ns(std::max(times.ChangeTime.QuadPart, steps_before_1970))};
}

FileStat stat_path(const std::string& path, DWORD flags) {
  const Handle handle = open_handle(path, FILE_READ_ATTRIBUTES, share_all, OPEN_EXISTING, flags);
  if (handle) return stat_of(handle.get(), path, flags != 0);
  if (const DWORD code = GetLastError(); !is_absent(code)) throw windows_error(path, "read", code);
  return {};
}

class SystemFile final : public File {
 public:
  SystemFile(std::string path, DWORD access, DWORD disposition, DWORD flags = 0) : path_(std::move(path)) {
    const DWORD code =
        patiently([&] { return (handle_ = open_handle(path_, access, share_all, disposition, flags)) != nullptr; });
    if (code != 0) throw windows_error(path_, access == GENERIC_READ ? "read" : "write", code);
  }

  FileStat stat() override { return stat_of(handle_.get(), path_); }

  size_t read(uint64_t offset, std::span<char> buffer) override {
    size_t done = 0;
    for (DWORD count = 1; count > 0 && done < buffer.size(); done += count) {
      OVERLAPPED place = at(offset + done);
      count = 0;
      if (ReadFile(handle_.get(), &buffer[done], piece(buffer.size() - done), &count, &place) == 0 &&
          GetLastError() != ERROR_HANDLE_EOF) {
        throw windows_error(path_, "read");
      }
    }
    return done;
  }

  void write(uint64_t offset, std::string_view bytes) override {
    for (DWORD count = 0; !bytes.empty(); offset += count, bytes.remove_prefix(count)) {
      OVERLAPPED place = at(offset);
      check(WriteFile(handle_.get(), bytes.data(), piece(bytes.size()), &count, &place));
    }
  }

  void truncate(uint64_t size) override {
    FILE_END_OF_FILE_INFO end = {};
    end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
    check(SetFileInformationByHandle(handle_.get(), FileEndOfFileInfo, &end, sizeof end));
  }

  void sync() override { check(FlushFileBuffers(handle_.get())); }

 private:
  static OVERLAPPED at(uint64_t offset) {
    OVERLAPPED place = {};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return place;
  }

  /// Network drives refuse very large transfers.
  static DWORD piece(size_t size) { return static_cast<DWORD>(std::min<size_t>(size, 16 << 20)); }

  void check(BOOL succeeded) const {
    if (succeeded == 0) throw windows_error(path_, "write");
  }

  std::string path_;
  Handle handle_ = owned(nullptr);
};

struct HeldHandle final : FolderLock, FileHold {
  explicit HeldHandle(Handle held) : handle(std::move(held)) {}
  Handle handle;
};

class SystemDisk final : public Disk {
 public:
  FileStat stat(const std::string& path) override { return stat_path(path, 0); }
  FileStat stat_link(const std::string& path) override { return stat_path(path, FILE_FLAG_OPEN_REPARSE_POINT); }

  std::optional<std::string> read_link(const std::string& path) override {
    bool leads_somewhere = false;
    Diagnostics().attempt([&] { leads_somewhere = stat_link(path).kind == FileKind::link && stat(path).exists(); });
    return leads_somewhere ? std::optional(real_path(path)) : std::nullopt;
  }

  std::string absolute(const std::string& path) override { return full_path(path); }

  std::string real_path(const std::string& path) override {
    std::string full = normal_path(full_path(path));
    const Handle handle = open_handle(full, FILE_READ_ATTRIBUTES);
    if (std::string real = handle ? final_path(handle.get()) : ""; !real.empty()) return real;
    const std::string parent = parent_of(full);
    return parent == full ? full : join_path(real_path(parent), file_name(full));
  }

  std::vector<FolderEntry> list(const std::string& folder) override {
    std::wstring pattern = long_path(folder);
    pattern += pattern.ends_with(L'\\') ? L"*" : L"\\*";
    WIN32_FIND_DATAW found = {};
    HANDLE search = FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &found, FindExSearchNameMatch, nullptr,
                                     FIND_FIRST_EX_LARGE_FETCH);
    // The root of a drive has no "." to find.
    if (search == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_NOT_FOUND &&
        stat(folder).kind == FileKind::folder)
      return {};
    if (search == INVALID_HANDLE_VALUE) throw windows_error(folder, "list this folder");
    const std::unique_ptr<void, decltype(&FindClose)> owner(search, FindClose);
    std::vector<FolderEntry> entries;
    do {
      std::string name = to_utf8(found.cFileName);
      if (name != "." && name != "..")
        entries.push_back({std::move(name), kind_of(found.dwFileAttributes, found.dwReserved0)});
    } while (FindNextFileW(search, &found) != 0);
    if (GetLastError() != ERROR_NO_MORE_FILES) throw windows_error(folder, "list this folder");
    return entries;
  }

  std::unique_ptr<File> open(const std::string& path, OpenMode mode) override {
    if (mode == OpenMode::read) return std::make_unique<SystemFile>(path, GENERIC_READ, OPEN_EXISTING);
    return std::make_unique<SystemFile>(path, GENERIC_READ | GENERIC_WRITE,
                                        mode == OpenMode::create ? CREATE_NEW : OPEN_ALWAYS);
  }

  std::unique_ptr<File> open_scratch() override {
    const std::string folder = filled_path([](wchar_t* out, DWORD size) { return GetTempPathW(size, out); });
    std::array<wchar_t, MAX_PATH> name = {};
    if (GetTempFileNameW(to_utf16(folder).c_str(), L"spb", 0, name.data()) == 0) throw windows_error(folder, "write");
    return std::make_unique<SystemFile>(to_utf8(name.data()), GENERIC_READ | GENERIC_WRITE, CREATE_ALWAYS,
                                        FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
  }

  std::unique_ptr<FileHold> hold(const std::string& path) override {
    // Open the file for deletion, and share only deletion.
    // This keeps other programs from reading or writing it, and fails while one of them has it open.
    Handle handle = owned(nullptr);
    make_writable(long_path(path));
    const DWORD code = patiently([&] {
      return (handle = open_handle(path, DELETE, FILE_SHARE_DELETE, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT)) !=
             nullptr;
    });
    if (code != 0 && !is_absent(code)) throw windows_error(path, "replace this file", code);
    return std::make_unique<HeldHandle>(std::move(handle));
  }

  void rename(const std::string& from, const std::string& to) override {
    const std::wstring source = long_path(from);
    const std::wstring target = long_path(to);
    const auto move = [&] {
      return MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
    };
    if (move()) return;
    make_writable(target);
    // As on POSIX, a folder may take the place of an empty one.
    if (const FileStat moved = stat_link(from); moved.kind == FileKind::folder && !moved.is_same_file(stat_link(to)))
      remove_folder(to);
    if (const DWORD code = patiently(move, true); code != 0) throw windows_error(to, "replace this file", code);
  }

  void remove(const std::string& path) override {
    const std::wstring name = long_path(path);
    const auto attempt = [&] { return DeleteFileW(name.c_str()) != 0 || is_absent(last_error()); };
    if (attempt()) return;
    const FileKind kind = stat_link(path).kind;
    // Windows treats a link to a folder as a folder, so RemoveDirectory has to remove it.
    if (kind == FileKind::link && RemoveDirectoryW(name.c_str()) != 0) return;
    make_writable(name);
    if (const DWORD code = patiently(attempt, kind == FileKind::file); code != 0)
      throw windows_error(path, "remove this file", code);
  }

  bool make_folder(const std::string& path) override {
    const std::wstring name = long_path(path);
    const DWORD code = patiently([&] { return CreateDirectoryW(name.c_str(), nullptr) != 0; });
    if (code == 0) return true;
    if (code != ERROR_ALREADY_EXISTS) throw windows_error(path, "make this folder", code);
    return false;
  }

  bool remove_folder(const std::string& path) override {
    const DWORD attributes = GetFileAttributesW(long_path(path).c_str());
    // RemoveDirectory would remove a junction even if the folder that it leads to is not empty.
    if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && read_link(path)) return false;
    return RemoveDirectoryW(long_path(path).c_str()) != 0;
  }

  void sync_folder(const std::string& path) override {
    // Not every file system can flush a folder. Renames are written through in any case.
    if (const Handle folder = open_handle(path, GENERIC_WRITE)) FlushFileBuffers(folder.get());
  }

  /// Windows cannot lock a folder, and a lock file would ship with the atlas.
  /// So the lock is a named pipe, whose name comes from the folder's identity, as in the npm package.
  /// The pipe exists as long as its holder does, and excludes only processes on the same computer.
  std::unique_ptr<FolderLock> lock_folder(const std::string& path, bool wait) override {
    const FileStat folder = stat(path);
    if (folder.kind != FileKind::folder) return nullptr;
    const std::wstring name = to_utf16(
        fmt::format(R"(\\.\pipe\spritebake-{:x}-{:x})", static_cast<uint32_t>(folder.id.volume), folder.id.number));
    while (true) {
      Handle pipe = owned(CreateNamedPipeW(name.c_str(), PIPE_ACCESS_INBOUND | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                           PIPE_REJECT_REMOTE_CLIENTS, 1, 0, 0, 0, nullptr));
      // The last holder may have removed the folder.
      if (pipe) return folder.is_same_file(stat(path)) ? std::make_unique<HeldHandle>(std::move(pipe)) : nullptr;
      if (const DWORD code = GetLastError(); code != ERROR_PIPE_BUSY && code != ERROR_ACCESS_DENIED)
        throw windows_error(path, "lock this folder", code);
      if (!wait) return nullptr;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      stop_if_interrupted();
    }
  }

  int64_t now_ns() override {
    FILETIME now = {};
    GetSystemTimePreciseAsFileTime(&now);
    return to_ns(now);
  }
};

DiskFault fault_of(DWORD code) {
  switch (code) {
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return DiskFault::exists;
    case ERROR_ACCESS_DENIED: return DiskFault::denied;
    case ERROR_CANT_RESOLVE_FILENAME: return DiskFault::link_loop;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return DiskFault::full;
    default: return is_in_use(code) ? DiskFault::in_use : is_absent(code) ? DiskFault::absent : DiskFault::other;
  }
}

}  // namespace

std::string to_utf8(std::wstring_view text) {
  std::string result(3 * text.size(), '\0');
  result.resize(
      static_cast<size_t>(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), result.data(),
                                              static_cast<int>(result.size()), nullptr, nullptr)));
  return result;
}

std::wstring to_utf16(std::string_view text) {
  std::wstring result(text.size(), L'\0');
  result.resize(static_cast<size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                                        result.data(), static_cast<int>(result.size()))));
  return result;
}

Handle open_handle(const std::string& path, DWORD access, DWORD sharing, DWORD disposition, DWORD flags) {
  const std::wstring name = long_path(path);
  HANDLE handle =
      CreateFileW(name.c_str(), access, sharing, nullptr, disposition, flags | FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (handle == INVALID_HANDLE_VALUE) SetLastError(last_error());
  return owned(handle);
}

DiskError windows_error(const std::string& path, std::string_view action, DWORD code) {
  std::array<wchar_t, 512> text = {};
  FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, nullptr,
                 code, 0, text.data(), static_cast<DWORD>(text.size()), nullptr);
  std::string reason = is_in_use(code) ? "another program has it open" : to_lower(to_utf8(text.data()));
  reason.erase(reason.find_last_not_of(". \r\n") + 1);
  return {path, action, fault_of(code), reason.empty() ? fmt::format("Windows error {}", code) : reason};
}

Disk& system_disk() {
  static SystemDisk disk;
  return disk;
}

}  // namespace spritebake
