// Runs another program. Its three streams are scratch files, so neither side can block on a full pipe.
#include <array>

#include "platform/system.hpp"
#include "platform/windows/win32.hpp"

namespace spritebake {
namespace {

Handle scratch_stream(std::string_view bytes) {
  std::array<wchar_t, MAX_PATH + 1> folder = {};
  std::array<wchar_t, MAX_PATH> name = {};
  GetTempPathW(static_cast<DWORD>(folder.size()), folder.data());
  GetTempFileNameW(folder.data(), L"spb", 0, name.data());
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  Handle file = owned(CreateFileW(name.data(), GENERIC_READ | GENERIC_WRITE, share_all, &inherited, CREATE_ALWAYS,
                                  FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr));
  DWORD written = 0;
  if (!file || WriteFile(file.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr) == 0)
    throw windows_error({}, "write a temporary file");
  SetFilePointer(file.get(), 0, nullptr, FILE_BEGIN);
  return file;
}

std::string contents_of(const Handle& file) {
  std::string bytes(GetFileSize(file.get(), nullptr), '\0');
  DWORD count = 0;
  SetFilePointer(file.get(), 0, nullptr, FILE_BEGIN);
  ReadFile(file.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr);
  bytes.resize(count);
  return bytes;
}

/// Searches the PATH for a program, and returns an empty string if it is not found.
/// Windows' default search would look in the current folder first.
std::wstring find_on_path(const std::string& name) {
  constexpr DWORD longest = 32768;
  std::wstring folders(longest, L'\0');
  std::wstring path(longest, L'\0');
  if (GetEnvironmentVariableW(L"PATH", folders.data(), longest) == 0) return {};
  path.resize(SearchPathW(folders.c_str(), to_utf16(name).c_str(), L".exe", longest, path.data(), nullptr));
  return path;
}

/// Quotes an argument as the C runtime expects on a command line: backslashes are doubled only before a quote.
std::string quoted_word(std::string_view word) {
  std::string text = "\"";
  size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') text.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, '\\') + '"';
}

}  // namespace

ProgramResult run_other_program(const std::string& name, const ProgramCall& call) {
  const std::wstring program = find_on_path(name);
  if (program.empty()) return {};
  std::string words = name;
  for (const std::string& word : call.arguments) words += " " + quoted_word(word);
  std::wstring line = to_utf16(words);

  const std::array streams = {scratch_stream(call.input), scratch_stream(""), scratch_stream("")};
  STARTUPINFOW startup = {};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = streams[0].get();
  startup.hStdOutput = streams[1].get();
  startup.hStdError = streams[2].get();
  PROCESS_INFORMATION started = {};
  if (CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &started) ==
      0)
    throw windows_error(name, "run this program");
  const Handle child = owned(started.hProcess);
  CloseHandle(started.hThread);

  // Ctrl-C reaches the other program too, and so ends this wait.
  const bool has_ended =
      WaitForSingleObject(child.get(), 1000 * static_cast<DWORD>(call.most_seconds)) == WAIT_OBJECT_0;
  if (!has_ended) TerminateProcess(child.get(), 1);
  stop_if_interrupted();
  DWORD status = 1;
  GetExitCodeProcess(child.get(), &status);
  using End = ProgramResult::End;
  return {!has_ended    ? End::timed_out
          : status == 0 ? End::succeeded
                        : End::failed,
          contents_of(streams[1]), contents_of(streams[2])};
}

}  // namespace spritebake
