#include "kinds/sprites/sheet_plan.hpp"

#include "base/limits.hpp"

namespace spritebake {
namespace {

/// One number for both directions, or one for each. 0x0 if absent.
Size read_extent(const Json* value, int least) {
  if (value == nullptr) return {};
  const std::span<const Json> numbers = value->one_or_many();
  if (value->is_array() && numbers.size() != 2) value->fail("this takes one number or two", "write 16 or [16, 24]");
  return {numbers.front().integer(least, limits::image_side), numbers.back().integer(least, limits::image_side)};
}

SheetGrid read_sheet_grid(const Json& entry) {
  SheetGrid grid;
  grid.cell = read_extent(entry.find("cell"), 1);
  grid.margin = read_extent(entry.find("margin"), 0);
  grid.spacing = read_extent(entry.find("spacing"), 0);
  const Json* columns = entry.find("columns");
  const Json* rows = entry.find("rows");
  const bool counted = columns != nullptr || rows != nullptr;
  if (counted == (grid.cell.w > 0)) {
    entry.fail(counted ? "this sheet has its grid twice" : "this sheet has no grid",
               R"(give either "cell", or "columns" and "rows")");
  }
  const auto count = [](const Json* value) { return value != nullptr ? value->integer(1, limits::image_side) : 1; };
  if (counted) grid.count = {count(columns), count(rows)};
  return grid;
}

SheetPlan read_sheet_plan(const Json& entry, Diagnostics& diagnostics) {
  entry.check_keys({"match", "cell", "columns", "rows", "margin", "spacing", "names", "animations", "keep_empty"},
                   diagnostics);
  const SheetGrid grid = read_sheet_grid(entry);
  const Json* keep = entry.find("keep_empty");
  const bool keep_empty = keep != nullptr && keep->boolean();
  Patterns match(entry.at("match"));
  return {std::move(match), grid, keep_empty, entry.find("names"), entry.find("animations")};
}

}  // namespace

std::vector<SheetPlan> read_sheet_plans(const Json& rule, Diagnostics& diagnostics) {
  std::vector<SheetPlan> plans;
  const Json* list = rule.find("sheets");
  if (list == nullptr) return plans;
  diagnostics.attempt([&] {
    for (const Json& entry : list->items()) {
      diagnostics.attempt([&] { plans.push_back(read_sheet_plan(entry, diagnostics)); });
    }
  });
  return plans;
}

}  // namespace spritebake
