#include "engine/validate.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/first_indices.hpp"
#include "base/json_text.hpp"
#include "base/parallel.hpp"
#include "base/path.hpp"

namespace spritebake {
namespace {

void sort_and_check(std::vector<NamedRecipe>& all, std::string_view noun, Diagnostics& diagnostics) {
  const auto before = [](const NamedRecipe& a, const NamedRecipe& b) {
    return std::tie(a.name, a.origin) < std::tie(b.name, b.origin);
  };
  if (!std::is_sorted(all.begin(), all.end(), before)) std::sort(all.begin(), all.end(), before);
  std::vector<Digest> folded(all.size());
  parallel_for(all.size(), [&](size_t i) { folded[i] = hash_bytes(to_lower(all[i].name)); });
  FirstIndices first_folded(all.size());
  for (size_t i = 0; i < all.size(); ++i) {
    const NamedRecipe& one = all[i];
    const NamedRecipe& alike = all[first_folded.add(folded[i], i)];
    if (!is_utf8(one.name)) {
      diagnostics.error({one.origin}, "this name is not UTF-8, so a manifest cannot hold it", "rename the file");
    } else if (i > 0 && all[i - 1].name == one.name) {
      diagnostics.error({one.origin},
                        fmt::format("the {} {} also comes from {}", noun, in_quotes(one.name), all[i - 1].origin),
                        "rename one of them");
    } else if (&alike != &one) {
      diagnostics.warn({one.origin},
                       fmt::format("the {} {} differs only in letter case from {} of {}", noun, in_quotes(one.name),
                                   in_quotes(alike.name), alike.origin),
                       "as files they collide on Windows and macOS; rename one of them");
    }
  }
}

}  // namespace

void sort_and_check_names(Description& description, Diagnostics& diagnostics) {
  sort_and_check(description.sprites, "sprite", diagnostics);
  sort_and_check(description.loose_images, "output file", diagnostics);
  for (const NamedRecipe& image : description.loose_images) {
    // Hidden names are the journal's and the staged files'.
    if (is_contained_name(image.name) && !image.name.starts_with('.')) continue;
    diagnostics.error({image.origin}, fmt::format("{} cannot be a file in the atlas's folder", in_quotes(image.name)),
                      R"(use a name without "..", a backslash or a leading dot)");
  }
}

void report_oversize(std::span<const Oversize> sprites, const AtlasSettings& settings, Diagnostics& diagnostics) {
  std::map<std::string_view, std::vector<const Oversize*>> by_origin;
  for (const Oversize& one : sprites) by_origin[one.sprite->origin].push_back(&one);
  for (const auto& [origin, oversize] : by_origin) {
    const Oversize& first = *oversize.front();
    const bool is_whole = first.size == first.sprite->recipe->size;
    diagnostics.error(
        {std::string(origin)},
        fmt::format("the sprite {} is {}{}{}, and a page at most {}x{}{}", in_quotes(first.sprite->name),
                    first.is_lower_bound && !is_whole ? "at least " : "", to_string(first.size),
                    is_whole ? "" : " when trimmed", settings.largest_side(), settings.largest_side(),
                    oversize.size() > 1 ? fmt::format("; {} more from here are too large", oversize.size() - 1) : ""),
        R"(make it smaller, or raise "max_size" in the rule's "atlas")");
  }
}

void check_page_count(const Layout& layout, const Rule& rule, Diagnostics& diagnostics) {
  const auto allowed = static_cast<size_t>(rule.atlas.max_pages);
  if (allowed == 0 || layout.pages.size() <= allowed) return;
  diagnostics.error(rule.json.at("atlas").at("max_pages").position(),
                    fmt::format("this atlas needs {}, and may have {}", count_of(layout.pages.size(), "page"), allowed),
                    R"(raise "max_size" or "max_pages", move sprites to another rule or, if it is pinned, repack it)");
}

}  // namespace spritebake
