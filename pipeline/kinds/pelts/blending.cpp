#include "kinds/pelts/blending.hpp"

#include <algorithm>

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

}  // namespace spritebake::pelts
