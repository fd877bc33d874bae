// Fills Mustache templates from a manifest. docs/engines/templates.md lists the names that they see.
#pragma once

#include <optional>

#include "exports/exporter.hpp"

namespace spritebake {

struct Template {
  std::string text;
  std::string (*escape)(std::string_view text);
};

/// The template filled from the whole atlas, or from the sprites of one page. The first page has the blank ones.
///
/// In a request that is a check, it is filled once at once, and an Error is thrown if it has a syntax error or an
/// unknown name, if its result is past the limit, or if `escape` refuses a name.
ExportedFile filled_template(std::string file, const Template& form, const ExportRequest& request,
                             std::optional<size_t> page = std::nullopt);

}  // namespace spritebake
