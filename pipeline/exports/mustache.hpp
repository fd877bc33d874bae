// Fills Mustache templates from a manifest. docs/engines/templates.md lists the names that they see.
#pragma once

#include <string>
#include <vector>

#include "exports/exporter.hpp"
#include "exports/regions.hpp"

namespace spritebake {

struct Template {
  std::string text;
  std::string (*escape)(std::string_view text);
};

/// A file for each page, filled from the page and from its listing. `usual` names the first if the rule does not.
///
/// In a request that is a check, each is filled at once, and an Error is thrown if the template has a syntax error or
/// an unknown name, if a result is past the limit, or if `escape` refuses a name.
std::vector<ExportedFile> filled_for_each_page(const std::string& usual, Template form, const ExportRequest& request,
                                               std::vector<Listing> listings);

}  // namespace spritebake
