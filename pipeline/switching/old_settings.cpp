#include "switching/old_settings.hpp"

#include <algorithm>
#include <set>

namespace spritebake {

void OldSettings::set(const std::string& key, std::vector<std::string> values, Position position) {
  settings_[key] = {std::move(values), std::move(position)};
}

void OldSettings::name_group(const std::string& prefix, std::span<const std::string> files) {
  if (files.empty()) return;
  groups_[prefix] = files.front() + (files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : "");
}

std::string OldSettings::shown(const std::string& key) const {
  const size_t last = key.rfind('.') + 1;
  const auto group = groups_.find(key.substr(0, last));
  return group != groups_.end() ? fmt::format("{} of {}", in_quotes(key.substr(last)), group->second) : in_quotes(key);
}

void OldSettings::fail(const std::string& key, std::string_view wanted) const {
  const Setting& setting = settings_.at(key);
  throw Error(setting.position,
              fmt::format("{} must be {}, not {}", shown(key), wanted, in_quotes(join(setting.values, ", "))));
}

std::vector<std::string> OldSettings::list(const std::string& key, std::vector<std::string> usual) {
  const auto found = settings_.find(key);
  if (found == settings_.end()) return usual;
  found->second.is_used = true;
  return found->second.values;
}

std::string OldSettings::text(const std::string& key, std::string usual) {
  const std::vector<std::string> values = list(key, {std::move(usual)});
  if (values.size() != 1) fail(key, "one value");
  return values.front();
}

bool OldSettings::flag(const std::string& key, bool usual) {
  const std::string value = to_lower(text(key, usual ? "true" : "false"));
  if (value != "true" && value != "false") fail(key, "true or false");
  return value == "true";
}

double OldSettings::number(const std::string& key, double usual, double least, double most) {
  if (!has(key)) return usual;
  const std::optional<double> value = parse_number<double>(text(key));
  if (!value || *value < least || *value > most) fail(key, fmt::format("a number from {} to {}", least, most));
  return *value;
}

int OldSettings::integer(const std::string& key, int usual, int least, int most) {
  return static_cast<int>(number(key, usual, least, most));
}

std::string OldSettings::word(const std::string& key, const Words& words) {
  std::string value = text(key, std::string(words.front()));
  if (std::ranges::count(words, value) == 0)
    fail(key, "one of " + join(std::vector<std::string>(words.begin(), words.end()), ", "));
  return value;
}

void OldSettings::warn(const std::string& key, std::string_view instead) {
  Setting& setting = settings_.at(key);
  setting.is_used = true;
  diagnostics_->warn(
      setting.position,
      fmt::format("{} is {}, which is not carried over", shown(key), in_quotes(join(setting.values, ", "))),
      std::string(instead));
}

void OldSettings::report_unused(const std::function<bool(const std::string&, const std::string&)>& is_harmless) {
  std::map<std::string, std::set<std::string>> harmless_by_file;
  for (const auto& [key, setting] : settings_) {
    if (setting.is_used) continue;
    if (is_harmless(key, join(setting.values, ", "))) {
      harmless_by_file[setting.position.file].insert(
          groups_.contains(key.substr(0, key.rfind('.') + 1)) ? key.substr(key.rfind('.') + 1) : key);
    } else {
      warn(key, "spritebake has nothing like it");
    }
  }
  for (const auto& [file, keys] : harmless_by_file)
    diagnostics_->add({{file},
                       Severity::note,
                       "these change nothing that the game sees, and are left out: " +
                           join(std::vector(keys.begin(), keys.end()), ", ")});
}

}  // namespace spritebake
