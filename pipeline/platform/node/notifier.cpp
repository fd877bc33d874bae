// Node's fs.watch, with one watcher for each folder.
#include "platform/notifier.hpp"

#include <algorithm>
#include <limits>

#include "base/progress.hpp"
#include "base/text.hpp"
#include "platform/inotify_limit.hpp"
#include "platform/node/host.hpp"

namespace spritebake {
namespace {

class NodeWatchers final : public Notifier {
 public:
  NodeWatchers() = default;
  NodeWatchers(const NodeWatchers&) = delete;
  NodeWatchers& operator=(const NodeWatchers&) = delete;
  ~NodeWatchers() override { keep_only({}); }

  std::optional<WatchId> watch(const std::string& folder) override {
    Reply reply;
    const WatchId id = node_watch(&reply, folder.c_str());
    if (id > 0) return *watches_.insert(id).first;
    if (id < 0) throw reply.error(folder, "watch this folder");
    if (!reply.bytes().empty()) throw inotify_limit_reached(reply.bytes());
    return std::nullopt;
  }

  size_t watch_count() const override { return watches_.size(); }

  void keep_only(const std::set<WatchId>& wanted) override {
    std::erase_if(watches_, [&](WatchId id) { return !wanted.contains(id) && tell(node_unwatch, id) >= 0; });
  }

  std::vector<FolderEvent> read(std::optional<std::chrono::milliseconds> limit) override {
    stop_if_interrupted();
    tell(node_wait, &news_count, news_seen_,
         limit ? static_cast<double>(limit->count()) : std::numeric_limits<double>::infinity());
    const int32_t count = news_count;
    stop_if_interrupted();
    std::vector<FolderEvent> events;
    if (std::exchange(news_seen_, count) == count) return events;
    Reply reply;
    if (node_take_events(&reply) < 0) throw reply.error({}, "read the changes to files");
    const Words words = split(reply.bytes(), '\0');
    for (size_t i = 0; i + 2 < words.size(); i += 3) {
      events.push_back({static_cast<FolderEvent::Type>(std::stoi(std::string(words[i + 1]))),
                        std::stoi(std::string(words[i])), std::string(words[i + 2])});
    }
    return events;
  }

 private:
  std::set<WatchId> watches_;
  int32_t news_seen_ = 0;
};

}  // namespace

std::unique_ptr<Notifier> system_notifier() { return std::make_unique<NodeWatchers>(); }

}  // namespace spritebake
