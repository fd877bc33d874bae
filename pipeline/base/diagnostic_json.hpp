#pragma once

#include "base/error.hpp"
#include "base/json_text.hpp"

namespace spritebake {

/// As `--json` and the preview give it.
inline std::string to_json(const Diagnostic& diagnostic) {
  return json_object({{"file", json_string(diagnostic.position.file)},
                      {"line", std::to_string(diagnostic.position.line)},
                      {"column", std::to_string(diagnostic.position.column)},
                      {"severity", json_string(to_string(diagnostic.severity))},
                      {"message", json_string(diagnostic.message)},
                      {"note", json_string(diagnostic.note)}});
}

}  // namespace spritebake
