// ReadDirectoryChangesW, with one request for each folder. Under wine a recursive one misses existing subfolders.
#include "platform/notifier.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/progress.hpp"
#include "platform/windows/win32.hpp"

namespace spritebake {
namespace {

constexpr DWORD wanted_changes = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_SIZE |
                                 FILE_NOTIFY_CHANGE_LAST_WRITE | FILE_NOTIFY_CHANGE_ATTRIBUTES;

struct WatchedFolder {
  FileId id;
  Handle handle;
  OVERLAPPED request = {};
  alignas(DWORD) std::array<char, 16 << 10> buffer = {};
  bool is_asking = false;

  ~WatchedFolder() {
    // Windows writes to the request and the buffer until it has answered.
    if (is_asking) CancelIoEx(handle.get(), &request);
    while (is_asking && !HasOverlappedIoCompleted(&request)) SleepEx(1, TRUE);
  }

  bool ask() {
    is_asking = ReadDirectoryChangesW(handle.get(), buffer.data(), static_cast<DWORD>(buffer.size()), FALSE,
                                      wanted_changes, nullptr, &request, nullptr) != 0;
    return is_asking;
  }
};

FolderEvent::Type type_of(DWORD action) {
  switch (action) {
    case FILE_ACTION_REMOVED:
    case FILE_ACTION_RENAMED_OLD_NAME: return FolderEvent::Type::removed;
    case FILE_ACTION_MODIFIED: return FolderEvent::Type::changed;
    default: return FolderEvent::Type::arrived;
  }
}

class FolderChanges final : public Notifier {
 public:
  std::optional<WatchId> watch(const std::string& path) override {
    FileStat stat;
    if (!Diagnostics().attempt([&] { stat = system_disk().stat(path); }) || stat.kind != FileKind::folder)
      return std::nullopt;
    for (const auto& [id, folder] : folders_) {
      if (folder->id == stat.id) return id;
    }
    Handle handle = open_handle(path, FILE_LIST_DIRECTORY, share_all, OPEN_EXISTING, FILE_FLAG_OVERLAPPED);
    if (!handle) return std::nullopt;
    std::unique_ptr<WatchedFolder> folder(new WatchedFolder{stat.id, std::move(handle)});
    // This fails on drives that send no news, such as WSL's, which the watcher then polls.
    if (CreateIoCompletionPort(folder->handle.get(), interrupt_port(), static_cast<ULONG_PTR>(++last_id_), 0) ==
            nullptr ||
        !folder->ask()) {
      throw windows_error(path, "watch this folder");
    }
    return folders_.emplace(last_id_, std::move(folder)).first->first;
  }

  size_t watch_count() const override { return folders_.size(); }

  void keep_only(const std::set<WatchId>& wanted) override {
    std::erase_if(folders_, [&](const auto& entry) { return !wanted.contains(entry.first); });
  }

  std::vector<FolderEvent> read(std::optional<std::chrono::milliseconds> limit) override {
    HANDLE port = interrupt_port();
    stop_if_interrupted();
    DWORD size = 0;
    ULONG_PTR key = 0;
    OVERLAPPED* request = nullptr;
    const bool succeeded = GetQueuedCompletionStatus(port, &size, &key, &request,
                                                     limit ? static_cast<DWORD>(limit->count()) : INFINITE) != 0;
    const bool overflowed = succeeded ? size == 0 : GetLastError() == ERROR_NOTIFY_ENUM_DIR;
    stop_if_interrupted();
    const auto found = folders_.find(static_cast<WatchId>(key));
    if (request == nullptr || found == folders_.end()) return {};

    const WatchId id = found->first;
    WatchedFolder& folder = *found->second;
    folder.is_asking = false;
    std::vector<FolderEvent> events;
    if (overflowed) events.push_back({FolderEvent::Type::overflow, id});
    for (size_t at = 0; succeeded && at < size;) {
      const auto& change = *reinterpret_cast<const FILE_NOTIFY_INFORMATION*>(&folder.buffer[at]);
      events.push_back(
          {type_of(change.Action), id, to_utf8({change.FileName, change.FileNameLength / sizeof(wchar_t)})});
      at = change.NextEntryOffset == 0 ? size : at + change.NextEntryOffset;
    }
    if ((!succeeded && !overflowed) || !folder.ask()) {
      // The folder was deleted, and does not go away while we have it open.
      events.push_back({FolderEvent::Type::removed, id});
      folders_.erase(found);
    }
    return events;
  }

 private:
  std::map<WatchId, std::unique_ptr<WatchedFolder>> folders_;
  WatchId last_id_ = 0;
};

}  // namespace

std::unique_ptr<Notifier> system_notifier() { return std::make_unique<FolderChanges>(); }

}  // namespace spritebake
