#include "kinds/pelts/layer_order.hpp"

#include <algorithm>
#include <charconv>

namespace spritebake::pelts {

Blending read_blending(const Json& rule) {
  const Json* value = rule.find("blending");
  return value != nullptr ? static_cast<Blending>(value->choice({"game", "documented"})) : Blending::game;
}

std::string_view mode_word(const Json* value) {
  if (value == nullptr) return "normal";
  return value->is_string() ? value->string() : std::string_view();
}

bool StepStyle::departs(Position place, std::string fault, std::string_view remedy, std::string_view documented) {
  if (blending_ == Blending::documented) return true;
  step_.warnings.push_back({std::move(place), Severity::warning, std::move(fault),
                            fmt::format(R"({}; "blending": "documented" in the rule would {})", remedy, documented)});
  return false;
}

void StepStyle::set_mode(std::string_view word, const Position& place) {
  const bool documented = blending_ == Blending::documented;
  if (word == "mask") {
    step_.mode = documented ? Blend::faded_mask : Blend::pygame_mask;
  } else if (word == "multiply") {
    step_.mode = documented ? Blend::weighted_multiply : Blend::pygame_multiply;
  } else if (word == "mulitply") {
    if (departs(place, R"(the game draws "mulitply" as "normal")", R"(write "multiply")", "multiply")) {
      step_.mode = Blend::weighted_multiply;
    }
  } else if (word != "normal") {
    const std::string fault = word.empty() ? "this is no blend mode" : "unknown blend mode " + in_quotes(word);
    const std::string remedy = suggest(word, {"normal", "mask", "multiply"});
    if (documented) throw Error(place, fault, remedy);
    step_.warnings.push_back({place, Severity::warning, fault + R"(; the game draws it as "normal")",
                              remedy + R"( ("blending": "documented" in the rule would refuse it))"});
  }
}

bool StepStyle::heeds_opacity(const Position& place) {
  return step_.mode == Blend::pygame_over ||
         departs(place, R"(the game ignores opacity under "mask" and "multiply")", "remove it", "fade the effect");
}

void StepStyle::set_opacity(double percent, const Position& place) {
  if (percent >= 100 || !heeds_opacity(place)) return;
  step_.opacity = static_cast<uint8_t>(std::max(percent, 0.0) * 255 / 100);
}

void StepStyle::set_opacity(const Json& percent) {
  if (percent.is_number()) return set_opacity(percent.number(), percent.position());
  // Null is no default here: the game computes with it, and stops.
  if (heeds_opacity(percent.position())) {
    percent.fail(R"("opacity" must be a number)", "write a percentage without quotes; 100 is opaque");
  }
}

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

  const Json* find_even_null(std::string_view key) const {
    const Json* changed = changes != nullptr ? changes->find(key) : nullptr;
    return changed != nullptr || base == nullptr ? changed : base->find(key);
  }

  const Json* find(std::string_view key) const {
    const Json* value = find_even_null(key);
    return value != nullptr && !value->is_null() ? value : nullptr;
  }
};

Name parse_name(const Json& value) {
  const std::string_view text = value.string();
  const bool is_field = text.starts_with('{') && text.ends_with('}');
  return {&value, is_field ? text.substr(1, text.size() - 2) : text, is_field};
}

std::optional<Name> parse_optional_name(const Json* value) {
  if (value == nullptr || value->string().empty()) return std::nullopt;
  return parse_name(*value);
}

/// The value that names the group, or null. The document spells its key in two ways, and the game knows one.
const Json* group_of(const Definition& layer, StepStyle& style) {
  const Json* group = layer.find("group_name");
  const Json* other = layer.find("groupname");
  if (group == nullptr || other == nullptr) return group != nullptr ? group : other;
  const bool replaced = group == member(layer.changes, "group_name") && other == member(layer.base, "groupname");
  if (replaced || other->digest() == group->digest()) return group;
  const bool read = style.departs(other->key_position(), R"(the game ignores "groupname" on a layer with "group_name")",
                                  R"(write "group_name")", "read it");
  return read ? other : group;
}

GroupLayer parse_group_layer(const Definition& layer, StepStyle& style) {
  const Json* group = group_of(layer, style);
  if (group == nullptr) {
    const Json& place = layer.base != nullptr ? *layer.base : *layer.changes;
    throw Error(place.key_position(), fmt::format("layer {} has nothing to draw", in_quotes(place.key())),
                R"(give it a "group_name" or a "pelt_name")");
  }
  const Json* sheet = layer.find("spritesheet");
  return {sheet != nullptr ? sheet->string() : default_sheet, sheet != nullptr ? sheet : group, parse_name(*group),
          parse_optional_name(layer.find("color"))};
}

/// The value that names the mode of a layer with "pelt_name", or null.
const Json* pelt_mode_of(const Definition& layer, StepStyle& style) {
  const Json* games = layer.find("blendmode");
  const Json* documented = layer.find("blend_mode");
  if (documented == nullptr || mode_word(documented) == mode_word(games)) return games;
  const bool read =
      style.departs(documented->key_position(), R"(the game ignores "blend_mode" on a layer with "pelt_name")",
                    R"(write "blendmode")", "read it");
  return read ? documented : games;
}

Step parse_layer(const Json& entry, const Definition& layer, Blending blending) {
  Step step{&entry};
  StepStyle style(step, blending);
  const Json* pelt = layer.find("pelt_name");
  if (pelt != nullptr) {
    step.content = PeltLayer{parse_name(*pelt), parse_optional_name(layer.find("palette"))};
  } else {
    step.content = parse_group_layer(layer, style);
  }
  if (const Json* mode = pelt != nullptr ? pelt_mode_of(layer, style) : layer.find("blend_mode")) {
    style.set_mode(mode_word(mode), mode->position());
  }
  if (const Json* opacity = layer.find_even_null("opacity")) style.set_opacity(*opacity);
  return step;
}

/// The "+" entry that ends `list`, or null.
const Json* options_of(const Json& list) {
  if (list.items().empty()) return nullptr;
  const Json& last = list.items().back();
  return last.is_string() && last.string().starts_with('+') ? &last : nullptr;
}

/// `part` lies within the string `options`.
Position position_of(std::string_view part, const Json& options) {
  return options.position_within(static_cast<size_t>(part.data() - options.string().data()));
}

int parse_percent(std::string_view text, const Position& place) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  int percent = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), percent);
  if (failure != std::errc() || end != text.data() + text.size()) {
    throw Error(place, fmt::format("the opacity {} is not a whole number", in_quotes(text)),
                R"(write a percentage, as in "+opacity:50")");
  }
  return percent;
}

/// Reads "+blend_mode:mask,opacity:50". Like the game, it skips what it does not know and does not trim keys.
void apply_options(const Json& options, StepStyle style) {
  std::optional<std::string_view> mode;
  std::optional<std::string_view> opacity;
  for (const std::string_view option : split(std::string_view(options.string()).substr(1), ',')) {
    const Words parts = split(option, ':');
    if (parts.size() != 2) continue;
    if (parts[0] == "blend_mode") mode = parts[1];
    if (parts[0] == "opacity") opacity = parts[1];
  }
  if (mode) style.set_mode(*mode, position_of(*mode, options));
  if (!opacity) return;
  const Position place = position_of(*opacity, options);
  style.set_opacity(parse_percent(*opacity, place), place);
}

class OrderParser {
 public:
  OrderParser(const Json& recipe, const Json* exception, Blending blending)
      : blending_(blending),
        layers_(member(&recipe, "layers")),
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
        steps.push_back(entry.is_array() ? parse_compound(entry) : parse_layer(entry, definition_of(entry), blending_));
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
      if (const Json* options = options_of(list)) apply_options(*options, {compound, blending_});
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

  Blending blending_;
  const Json* layers_;
  const Json* changes_;
  const Json* own_order_;
  const Json& order_;
};

}  // namespace

Steps parse_steps(const Json& recipe, const Json* exception, Blending blending) {
  try {
    return OrderParser(recipe, exception, blending).parse();
  } catch (const Error& mistake) {
    return {Step{&recipe, mistake.diagnostic()}};
  }
}

}  // namespace spritebake::pelts
