#include "switching/tps_file.hpp"

#include <algorithm>
#include <pugixml.hpp>
#include <utility>

namespace spritebake {
namespace {

class TpsReader {
 public:
  TpsReader(const SettingsFile& file, OldSettings& settings) : file_(file), settings_(settings) {
    for (size_t at = 0; (at = file.bytes.find('\n', at)) != std::string::npos;)
      line_starts_.push_back(static_cast<ptrdiff_t>(++at));
    pugi::xml_document document;
    if (const pugi::xml_parse_result result = document.load_buffer(file.bytes.data(), file.bytes.size()); !result) {
      if (file.bytes.find('\0') != std::string::npos) {
        throw Error(
            {file.path}, "this is a binary .tps file, as early versions of TexturePacker wrote",
            "open it in TexturePacker and save it again, which gives XML; or run `init` on the folder of its art");
      }
      throw Error(position(result.offset), fmt::format("this is no XML: {}", result.description()));
    }
    const pugi::xml_node root = document.child("data").find_child_by_attribute("struct", "type", "Settings");
    if (root.empty()) throw Error({file.path}, "this file holds no settings of TexturePacker");
    read_members(root, "", 0);
  }

  TpsLists take() { return std::move(lists_); }

 private:
  Position position(ptrdiff_t offset) const {
    const auto line = std::ranges::upper_bound(line_starts_, offset);
    return {file_.path, static_cast<int>(line - line_starts_.begin()), static_cast<int>(offset - *(line - 1)) + 1};
  }

  void read_members(pugi::xml_node parent, const std::string& prefix, int depth) {
    std::vector<std::string> keys;
    for (const pugi::xml_node node : parent.children()) {
      if (std::string_view(node.name()) == "key") {
        keys.emplace_back(node.text().get());
      } else if (prefix == "individualSpriteSettings.") {
        read_value(node, fmt::format("sprite.{}", lists_.sprite_groups.size()), depth + 1);
        settings_.name_group(fmt::format("sprite.{}.", lists_.sprite_groups.size()), keys);
        lists_.sprite_groups.push_back(std::exchange(keys, {}));
      } else if (!keys.empty()) {
        read_value(node, prefix + std::exchange(keys, {}).back(), depth + 1);
      }
    }
  }

  void read_value(pugi::xml_node node, const std::string& key, int depth) {
    constexpr int deepest = 16;
    const Position where = position(std::max<ptrdiff_t>(node.offset_debug(), 0));
    if (depth > deepest) throw Error(where, fmt::format("this is nested past the limit of {} levels", deepest));
    const std::string_view type = node.name();
    if (!node.child("key").empty()) return read_members(node, key + ".", depth);
    if (type != "array")
      return settings_.set(key, {type == "true" || type == "false" ? node.name() : node.text().get()}, where);
    if (key == "fileList" || (key.starts_with("fileLists.") && key.ends_with(".files")))
      lists_.file_lists.push_back(key);
    std::vector<std::string> values;
    size_t index = 0;
    for (const pugi::xml_node item : node.children()) {
      if (item.child("key").empty()) {
        values.emplace_back(item.text().get());
      } else {
        read_value(item, fmt::format("{}.{}", key, index++), depth + 1);
      }
    }
    if (index == 0) settings_.set(key, std::move(values), where);
  }

  const SettingsFile& file_;
  OldSettings& settings_;
  TpsLists lists_;
  std::vector<ptrdiff_t> line_starts_{0};
};

}  // namespace

TpsLists read_tps(const SettingsFile& file, OldSettings& settings) { return TpsReader(file, settings).take(); }

std::string with_page(std::string name, std::string_view page) {
  for (const char* placeholder : {"{n}", "{n0}", "{n1}"}) name = with_all_replaced(std::move(name), placeholder, page);
  return name;
}

}  // namespace spritebake
