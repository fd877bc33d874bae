#include "kinds/sprites/layer_choice.hpp"

namespace spritebake {

Words layer_path(DocumentLayers layers, int index) {
  if (index == no_parent) return {};
  const DocumentLayer& layer = layers[static_cast<size_t>(index)];
  Words path = layer_path(layers, layer.parent);
  for (const std::string_view part : split(layer.name, '/')) path.push_back(part);
  return path;
}

namespace {

std::vector<bool> matched_layers(std::optional<Patterns>& patterns, DocumentLayers layers) {
  std::vector<bool> matched(layers.size());
  if (!patterns) return matched;
  PatternTable table(*patterns);
  for (size_t i = 0; i < layers.size(); ++i) matched[i] = table.selects({layer_path(layers, static_cast<int>(i))});
  return matched;
}

/// A layer that a pattern names is drawn even if it is hidden. Inside a named group, each layer keeps the visibility
/// that it has in the editor.
std::vector<bool> named_layers(std::optional<Patterns>& patterns, DocumentLayers layers) {
  const std::vector<bool> matched = matched_layers(patterns, layers);
  std::vector<bool> named = matched;
  for (size_t i = 0; i < layers.size(); ++i) {
    if (layers[i].parent == no_parent) continue;
    const auto parent = static_cast<size_t>(layers[i].parent);
    if (matched[parent]) named[i] = matched[i] && layers[i].visible && named[parent];
  }
  return named;
}

}  // namespace

std::vector<bool> LayerChoice::apply(DocumentLayers layers) {
  std::vector<bool> drawn = only ? named_layers(only, layers) : visible_layers(layers);
  const std::vector<bool> shown = named_layers(show, layers);
  const std::vector<bool> hidden = matched_layers(hide, layers);
  const std::vector<bool> is_marker = find_markers(layers);
  for (size_t i = 0; i < drawn.size(); ++i) drawn[i] = (drawn[i] || shown[i]) && !hidden[i] && !is_marker[i];
  return drawn;
}

std::vector<bool> LayerChoice::find_markers(DocumentLayers layers) { return matched_layers(markers, layers); }

LayerPlan::LayerPlan(const Json& entry, Diagnostics& diagnostics) {
  const char* remedy = R"(write an entry such as {"only": ["body", "hat"]} or {"match": "hero", "hide": "sketch"})";
  if (!entry.is_object()) entry.fail("this does not say what to do with the layers", remedy);
  entry.check_keys({"match", "only", "show", "hide", "markers"}, diagnostics);
  if (const Json* value = entry.find("match")) match.emplace(*value);
  const auto read = [&](std::string_view key, std::optional<Patterns>& patterns) {
    const Json* value = entry.find(key);
    if (value == nullptr) return;
    patterns.emplace(*value);
    choice_.key = hash_of(choice_.key, key);
    for (const Json& item : value->one_or_many()) choice_.key = hash_of(choice_.key, "pattern", item.string());
  };
  read("only", choice_.only);
  read("show", choice_.show);
  read("hide", choice_.hide);
  read("markers", choice_.markers);
}

void LayerPlan::note_layers(DocumentLayers layers) {
  choice_.apply(layers);
  for (const DocumentLayer& layer : layers) {
    if (!example_ || layer.name < *example_) example_ = layer.name;
  }
}

void LayerPlan::warn_of_unmatched_layers(Diagnostics& diagnostics) const {
  for (const std::optional<Patterns>* patterns : {&choice_.only, &choice_.show, &choice_.hide, &choice_.markers}) {
    if (*patterns && example_) (*patterns)->warn_of_unmatched("layer", *example_, diagnostics);
  }
}

LayerPlans read_layer_plans(const Json& rule, Diagnostics& diagnostics) {
  LayerPlans plans;
  if (const Json* list = rule.find("layers")) {
    for (const Json& entry : list->one_or_many()) diagnostics.attempt([&] { plans.emplace_back(entry, diagnostics); });
  }
  return plans;
}

}  // namespace spritebake
