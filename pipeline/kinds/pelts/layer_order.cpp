#include "kinds/pelts/layer_order.hpp"

#include <algorithm>
#include <charconv>

namespace spritebake::pelts {
namespace {

constexpr std::string_view default_sheet = "pelt_parts_masks";

/// The member `key`, or null if it or the object is absent. JSON's null counts as absent.
const Json* member(const Json* object, std::string_view key) {
  const Json* value = object != nullptr ? object->find(key) : nullptr;
  return value != nullptr && !value->is_null() ? value : nullptr;
}

/// A layer's definition in the recipe, under the changes of an exception. Either may be absent.
struct Definition {
  const Json* base;
  const Json* changes;

  const Json* find(std::string_view key) const {
    const bool changed = changes != nullptr && changes->find(key) != nullptr;
    return member(changed ? changes : base, key);
  }
};

/// The game draws any mode that it does not know normally, its own manual's "mulitply" among them.
Blend blend_named(std::string_view mode) {
  if (mode == "mask") return Blend::pygame_mask;
  return mode == "multiply" ? Blend::pygame_multiply : Blend::pygame_over;
}

uint8_t opacity_of(double percent) { return static_cast<uint8_t>(std::clamp(percent, 0.0, 100.0) * 255 / 100); }

Name parse_name(const Json& value) {
  const std::string_view text = value.string();
  const bool is_field = text.starts_with('{') && text.ends_with('}');
  return {&value, is_field ? text.substr(1, text.size() - 2) : text, is_field};
}

std::optional<Name> parse_optional_name(const Json* value) {
  if (value == nullptr || value->string().empty()) return std::nullopt;
  return parse_name(*value);
}

GroupLayer parse_group_layer(const Definition& layer) {
  const Json* group = layer.find("group_name");
  if (group == nullptr) group = layer.find("groupname");
  if (group == nullptr) {
    const Json& place = layer.base != nullptr ? *layer.base : *layer.changes;
    throw Error(place.key_position(), fmt::format("layer {} has nothing to draw", in_quotes(place.key())),
                R"(give it a "group_name" or a "pelt_name")");
  }
  const Json* sheet = layer.find("spritesheet");
  return {sheet != nullptr ? sheet->string() : default_sheet, sheet != nullptr ? sheet : group, parse_name(*group),
          parse_optional_name(layer.find("color"))};
}

Step parse_layer(const Json& entry, const Definition& layer) {
  Step step{&entry};
  const Json* pelt = layer.find("pelt_name");
  if (pelt != nullptr) {
    step.content = PeltLayer{parse_name(*pelt), parse_optional_name(layer.find("palette"))};
  } else {
    step.content = parse_group_layer(layer);
  }
  const Json* mode = layer.find(pelt != nullptr ? "blendmode" : "blend_mode");
  if (mode != nullptr && mode->is_string()) step.mode = blend_named(mode->string());
  const Json* opacity = layer.find("opacity");
  if (opacity != nullptr && step.mode == Blend::pygame_over) step.opacity = opacity_of(opacity->number());
  return step;
}

/// The "+" entry that ends `list`, or null.
const Json* options_of(const Json& list) {
  if (list.items().empty()) return nullptr;
  const Json& last = list.items().back();
  return last.is_string() && last.string().starts_with('+') ? &last : nullptr;
}

/// `text` is a part of the string `options`.
int parse_percent(std::string_view text, const Json& options) {
  const auto offset = static_cast<size_t>(text.data() - options.string().data());
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  int percent = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), percent);
  if (failure != std::errc() || end != text.data() + text.size()) {
    throw Error(options.position_within(offset), fmt::format("the opacity {} is not a whole number", in_quotes(text)),
                R"(write a percentage, as in "+opacity:50")");
  }
  return percent;
}

/// Reads "+blend_mode:mask,opacity:50". Like the game, it skips what it does not know and does not trim keys.
void apply_options(const Json& options, Step& step) {
  for (const std::string_view option : split(std::string_view(options.string()).substr(1), ',')) {
    const Words parts = split(option, ':');
    if (parts.size() != 2) continue;
    if (parts[0] == "blend_mode") step.mode = blend_named(parts[1]);
    if (parts[0] == "opacity") step.opacity = opacity_of(parse_percent(parts[1], options));
  }
  if (step.mode != Blend::pygame_over) step.opacity = 255;
}

class OrderParser {
 public:
  OrderParser(const Json& recipe, const Json* exception)
      : layers_(member(&recipe, "layers")),
        changes_(member(exception, "layers")),
        own_order_(member(exception, "layer_order")),
        order_(own_order_ != nullptr ? *own_order_ : recipe.at("layer_order")) {}

  Steps parse() const { return parse_list(order_); }

 private:
  Steps parse_list(const Json& list) const {
    const Json* options = options_of(list);
    Steps steps;
    for (const Json& entry : list.items()) {
      if (&entry == options) break;
      try {
        steps.push_back(entry.is_array() ? parse_compound(entry) : parse_layer(entry, definition_of(entry)));
      } catch (const Error& mistake) {
        steps.push_back({&entry, mistake.diagnostic()});
      }
    }
    return steps;
  }

  Step parse_compound(const Json& list) const {
    Steps steps = parse_list(list);
    Step compound{&list};
    try {
      if (const Json* options = options_of(list)) apply_options(*options, compound);
    } catch (const Error& mistake) {
      steps.push_back({&list, mistake.diagnostic()});
    }
    compound.content = std::move(steps);
    return compound;
  }

  Definition definition_of(const Json& entry) const {
    if (!entry.is_string()) entry.fail("this is neither a layer's name nor a list", "put a layer's name in quotes");
    const std::string& name = entry.string();
    const Definition layer{member(layers_, name), member(changes_, name)};
    if (layer.base == nullptr && layer.changes == nullptr) entry.fail("unknown layer " + in_quotes(name), remedy(name));
    return layer;
  }

  std::string remedy(std::string_view unknown) const {
    if (unknown.starts_with('+')) return R"(a "+" entry must be the last of its list)";
    Words known;
    // An inherited order gets the recipe's own layers only, so that the advice is the same under every exception.
    for (const Json* layers : {layers_, own_order_ != nullptr ? changes_ : nullptr}) {
      if (layers == nullptr) continue;
      for (const Json& layer : layers->members()) known.emplace_back(layer.key());
    }
    std::sort(known.begin(), known.end());
    known.erase(std::unique(known.begin(), known.end()), known.end());
    return known.empty() ? R"(define it under "layers")" : suggest(unknown, known);
  }

  const Json* layers_;
  const Json* changes_;
  const Json* own_order_;
  const Json& order_;
};

}  // namespace

Steps parse_steps(const Json& recipe, const Json* exception) {
  try {
    return OrderParser(recipe, exception).parse();
  } catch (const Error& mistake) {
    return {Step{&recipe, mistake.diagnostic()}};
  }
}

}  // namespace spritebake::pelts
