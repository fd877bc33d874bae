#include "kinds/pelts/pose_cells.hpp"

#include <algorithm>
#include <bit>

#include "base/limits.hpp"

namespace spritebake::pelts {

Recipe PoseCells::group(const GroupLayer& layer, std::string_view name, const Json& place) {
  if (layer.group.is_field) return look_up(layer, name, place);
  const auto [known, is_new] = groups_.try_emplace(&layer);
  if (is_new) known->second = look_up(layer, name, place);
  return known->second;
}

Recipe PoseCells::white_patch(const Json& name) {
  const ComboFile* file = folder_.combos.file_for(white_sheets.front());
  return file != nullptr ? patch(*file, white_sheets, name.string(), name)
                         : folder_.sheets.cell(white_sheets, name.string(), pose_, name);
}

Recipe PoseCells::recolored(const Recipe& cell, Rgba color) {
  Recipe& known = recolored_[cell][std::bit_cast<uint32_t>(color)];
  if (!known) known = tinted(cell, color, Rounding::pygame);
  return known;
}

Recipe PoseCells::look_up(const GroupLayer& layer, std::string_view name, const Json& place) {
  const std::span sheet(&layer.sheet, 1);
  Recipe cell;
  diagnostics_.attempt([&] {
    folder_.sheets.require(layer.sheet, *layer.sheet_place);
    const ComboFile* file = folder_.combos.file_for(layer.sheet);
    cell = file != nullptr ? patch(*file, sheet, name, place) : folder_.sheets.cell(sheet, name, pose_, place);
  });
  return cell;
}

/// A combo of `file` if it has that name, and otherwise a group on one of `sheets`.
Recipe PoseCells::patch(const ComboFile& file, std::span<const std::string_view> sheets, std::string_view name,
                        const Json& place) {
  if (file.combos == nullptr) return nullptr;
  const Json* parts = file.combos->find(name);
  return parts != nullptr ? combo(file, *parts, place) : folder_.sheets.cell(sheets, name, pose_, place);
}

Recipe PoseCells::combo(const ComboFile& file, const Json& parts, const Json& place) {
  if (const auto known = combos_.find(&parts); known != combos_.end()) return known->second;
  const auto is_this = [&](const Link& link) { return link.name == parts.key(); };
  if (const auto open = std::find_if(open_combos_.begin(), open_combos_.end(), is_this); open != open_combos_.end()) {
    std::vector<Link> cycle(open, open_combos_.end());
    cycle.front().named_at = &place;
    throw cycle_error(std::move(cycle), "combos");
  }
  if (std::ssize(open_combos_) == limits::nesting) throw nesting_error(place, "combos");
  Recipe cell;
  open_combos_.push_back({parts.key(), &place});
  diagnostics_.attempt([&] { cell = stack_parts(file, parts); });
  open_combos_.pop_back();
  return combos_[&parts] = cell;
}

Recipe PoseCells::stack_parts(const ComboFile& file, const Json& parts) {
  std::vector<Layer> layers;
  for (const Json& part : parts.items()) {
    diagnostics_.attempt([&] {
      Recipe cell = patch(file, file.sheets, part.string(), part);
      if (cell && cell->depth > limits::nesting) throw nesting_error(part, "combos");
      if (cell) layers.push_back({std::move(cell), Blend::pygame_over});
    });
  }
  if (layers.size() != parts.items().size()) return nullptr;
  return stacked(folder_.sheets.layout().cell, std::move(layers));
}

}  // namespace spritebake::pelts
