// Ctrl-C, the console, dates and other programs on Windows.
#include "platform/system.hpp"

#include <fcntl.h>
#include <io.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "base/path.hpp"
#include "platform/windows/win32.hpp"

namespace spritebake {
namespace {

/// The I/O completion port that Ctrl-C wakes. It is null until the first call of `interrupt_port`.
std::atomic<HANDLE> port_to_wake = nullptr;

/// Windows calls this on a thread of its own. Returning FALSE for the second Ctrl-C lets Windows end the process.
BOOL WINAPI on_interrupt(DWORD event) {
  if ((event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) || is_interrupted.exchange(true)) return FALSE;
  if (HANDLE port = port_to_wake) PostQueuedCompletionStatus(port, 0, 0, nullptr);
  return TRUE;
}

BOOL WINAPI leave_interrupt_to_child(DWORD /*event*/) { return TRUE; }

/// The first call records the console's code page, and later calls restore it, because the shell shares the console.
void restore_code_page() {
  static const UINT original = GetConsoleOutputCP();
  SetConsoleOutputCP(original);
}

std::string own_executable() {
  std::wstring path(32768, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return system_disk().real_path(to_utf8(path));
}

}  // namespace

void prepare_process() {
  // Binary mode and UTF-8 give the same output as on other systems. spritebake.manifest makes the arguments UTF-8 too.
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  restore_code_page();
  std::atexit(restore_code_page);
  SetConsoleOutputCP(CP_UTF8);
}

void catch_interrupts() { SetConsoleCtrlHandler(on_interrupt, TRUE); }

HANDLE interrupt_port() {
  static HANDLE port = port_to_wake = CreateIoCompletionPort(INVALID_HANDLE_VALUE, nullptr, 0, 0);
  if (port == nullptr) throw windows_error({}, "wait for changes");
  return port;
}

void exit_interrupted() {
  restore_code_page();
  std::_Exit(static_cast<int>(STATUS_CONTROL_C_EXIT));
}

void hand_over_to(const std::string& name, std::span<char* const> /*arguments*/) {
  const std::string path = join_path(parent_of(own_executable()), name + ".exe");
  if (!system_disk().stat(path).exists()) {
    throw Error({path}, "this command needs a program that is not installed", "keep it beside spritebake.exe");
  }
  // Windows has no exec. The child runs in a job object that closes when we exit, so killing us kills the child too.
  const Handle job = owned(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  SetConsoleCtrlHandler(leave_interrupt_to_child, TRUE);

  std::wstring line = GetCommandLineW();
  STARTUPINFOW startup = {};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  startup.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  startup.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION child = {};
  const std::wstring program = to_utf16(path);
  if (CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED, nullptr, nullptr, &startup,
                     &child) == 0) {
    throw windows_error(path, "run this program");
  }
  AssignProcessToJobObject(job.get(), child.hProcess);
  ResumeThread(child.hThread);
  WaitForSingleObject(child.hProcess, INFINITE);
  DWORD status = 1;
  GetExitCodeProcess(child.hProcess, &status);
  restore_code_page();
  std::_Exit(static_cast<int>(status));
}

std::string_view remedy_for_memory() { return "lower --memory or -j"; }

int terminal_columns() {
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  CONSOLE_SCREEN_BUFFER_INFO screen = {};
  DWORD mode = 0;
  const bool takes_escapes =
      GetConsoleMode(console, &mode) != 0 && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
  if (!takes_escapes || GetConsoleScreenBufferInfo(console, &screen) == 0) return 0;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

int64_t dividing_date_ns() {
  // A file's timestamp is the clock's last tick, which may be earlier than the precise time that we read.
  // So we wait for the next tick. The loop's second condition ends the wait if the clock is set back.
  const auto last_tick_ns = [] {
    FILETIME tick = {};
    GetSystemTimeAsFileTime(&tick);
    return to_ns(tick);
  };
  Disk& clock = system_disk();
  const int64_t date = clock.now_ns();
  while (last_tick_ns() <= date && clock.now_ns() >= date) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return date;
}

void set_file_date(const std::string& path, int64_t date_ns) {
  const auto steps = static_cast<uint64_t>(date_ns / 100 + steps_before_1970);
  const FILETIME date{static_cast<DWORD>(steps), static_cast<DWORD>(steps >> 32)};
  const Handle file = open_handle(path, FILE_WRITE_ATTRIBUTES);
  if (!file || SetFileTime(file.get(), nullptr, nullptr, &date) == 0) throw windows_error(path, "set this file's date");
}

}  // namespace spritebake
