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

/// Plans a file for each page, filled from the page and from its listing.
/// `usual` is the name of the first file if the rule gives none.
///
/// If `request.is_check` is set, each file is filled at once. An Error is then thrown if the template has a syntax
/// error or an unknown name, if a result is too large, or if `escape` refuses a name.
std::vector<ExportedFile> filled_for_each_page(const std::string& usual, Template form, const ExportRequest& request,
                                               std::vector<Listing> listings);

}  // namespace spritebake
