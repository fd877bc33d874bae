// What the Windows files share. No other layer may include it.
#pragma once

#include <windows.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "platform/disk.hpp"

namespace spritebake {

/// Null where Windows gives an invalid handle.
using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

inline Handle owned(HANDLE handle) { return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle}; }

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Opens a file or a folder, whatever the length of its path. After a failure, GetLastError says why.
Handle open_handle(const std::string& path, DWORD access, DWORD sharing = share_all, DWORD disposition = OPEN_EXISTING,
                   DWORD flags = 0);

std::string to_utf8(std::wstring_view text);
std::wstring to_utf16(std::string_view text);

/// `action` completes "cannot ...".
DiskError windows_error(const std::string& path, std::string_view action, DWORD code = GetLastError());

/// Windows counts steps of 100 ns from 1601.
constexpr int64_t steps_before_1970 = 116'444'736'000'000'000;
inline int64_t steps_to_ns(int64_t steps) {
  return static_cast<int64_t>(static_cast<uint64_t>(steps - steps_before_1970) * 100);
}
inline int64_t to_ns(const FILETIME& time) {
  return steps_to_ns(static_cast<int64_t>(uint64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime));
}

/// A completion port that gets a packet with no OVERLAPPED after Ctrl-C.
HANDLE interrupt_port();

}  // namespace spritebake
