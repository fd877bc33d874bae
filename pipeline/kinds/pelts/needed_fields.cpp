#include "kinds/pelts/needed_fields.hpp"

#include <set>
#include <utility>

#include "kinds/pelts/cat.hpp"

namespace spritebake::pelts {
namespace {

/// Follows what one cat in one pose would draw. It keeps a list of work, since nothing has bounded the nesting yet.
class FieldSearch {
 public:
  FieldSearch(const GameFolder& folder, std::string_view color, std::string_view pose)
      : folder_(folder), color_(color), pose_(pose), cat_(cat_of_color(color)) {}

  const Name* first_absent(const PeltRecipe& pelt) {
    const Name* absent = search(pelt.steps_for(color_, pose_), color_);
    while (absent == nullptr && !waiting_.empty()) {
      const auto [recipe, palette] = waiting_.back();
      waiting_.pop_back();
      absent = search(recipe->steps_for(palette, pose_), palette);
    }
    // What a fruitless search has seen is harmless, and the next pelt can skip it.
    if (absent != nullptr) seen_.clear();
    waiting_.clear();
    return absent;
  }

 private:
  using Coat = std::pair<const PeltRecipe*, std::string_view>;

  const Name* search(const Steps& steps, std::string_view palette) {
    for (const Step& step : steps) {
      const Name* absent =
          std::visit([&](const auto& content) { return this->search(content, palette); }, step.content);
      if (absent != nullptr) return absent;
    }
    return nullptr;
  }

  const Name* search(const GroupLayer& layer, std::string_view /*palette*/) const {
    return absent_of(layer.group, layer.color);
  }

  const Name* search(const PeltLayer& layer, std::string_view palette) {
    if (const Name* absent = absent_of(layer.pelt, layer.palette)) return absent;
    const Coat inner{folder_.recipes.find(pelt_key(cat_.resolve(layer.pelt))),
                     layer.palette ? cat_.resolve(*layer.palette) : palette};
    if (inner.first != nullptr && seen_.insert(inner).second) waiting_.push_back(inner);
    return nullptr;
  }

  static const Name* search(const Diagnostic& /*mistake*/, std::string_view /*palette*/) { return nullptr; }

  const Name* absent_of(const Name& first, const std::optional<Name>& second) const {
    const auto is_absent = [&](const Name& name) { return name.is_field && name.text != "colour"; };
    if (is_absent(first)) return &first;
    return second && is_absent(*second) ? &*second : nullptr;
  }

  const GameFolder& folder_;
  std::string_view color_;
  std::string_view pose_;
  Cat cat_;
  std::set<Coat> seen_;
  std::vector<Coat> waiting_;
};

}  // namespace

std::vector<const Name*> needed_fields(std::span<const PeltRecipe* const> pelts, const GameFolder& folder) {
  std::vector<const Name*> needed(pelts.size());
  for (const std::string_view color : folder.palettes.names()) {
    for (const Pose& pose : folder.sheets.layout().poses) {
      FieldSearch search(folder, color, pose.name);
      for (size_t i = 0; i < pelts.size(); ++i) {
        if (needed[i] == nullptr) needed[i] = search.first_absent(*pelts[i]);
      }
    }
  }
  return needed;
}

}  // namespace spritebake::pelts
