#include "exports/mustache.hpp"

#include <algorithm>
#include <memory>
#include <mustache.hpp>
#include <mutex>
#include <optional>

#include "base/path.hpp"
#include "exports/escapes.hpp"
#include "exports/safe_names.hpp"

namespace spritebake {
namespace {

namespace mustache = kainjow::mustache;

constexpr size_t most_template_bytes = size_t{1} << 28;
constexpr size_t most_template_steps = 10'000'000;
constexpr size_t most_template_sections = 1000;

/// An object that a template sees. Every item of a list must have the same keys, because Mustache would look up a
/// missing key in the enclosing item.
struct Item {
  Item& set(const std::string& name, mustache::data value) {
    members.emplace(name, std::move(value));
    return *this;
  }
  Item& text(const std::string& name, const auto& value) { return set(name, fmt::format("{}", value)); }
  Item& flag(const std::string& name, bool value) { return set(name, mustache::data(value)); }

  mustache::object members;
};

/// Makes a list of `count` items. `describe` is called with each item and its index, to add the item's own keys.
template <class Describe>
mustache::data list_of(size_t count, Describe describe) {
  mustache::list items;
  items.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    Item item;
    describe(item.text("index", i).text("number", i + 1).flag("first", i == 0).flag("last", i + 1 == count), i);
    items.emplace_back(item.members);
  }
  return {items};
}

mustache::data margins_or_false(const std::optional<Borders>& margins) {
  if (!margins) return {false};
  Item item;
  return item.text("left", margins->left)
      .text("top", margins->top)
      .text("right", margins->right)
      .text("bottom", margins->bottom)
      .members;
}

template <class Image>
mustache::data maps_of(const Image& image) {
  auto next = image.maps.begin();
  return list_of(image.maps.size(), [&](Item& item, size_t) {
    item.text("name", next->first).text("file", next->second);
    ++next;
  });
}

template <class Mark>
mustache::data marks_of(const std::map<std::string, Mark>& marks) {
  auto next = marks.begin();
  return list_of(marks.size(), [&](Item& item, size_t) {
    const auto& [name, mark] = *next++;
    item.text("name", name).text("x", mark.x).text("y", mark.y);
    if constexpr (std::is_same_v<Mark, Rect>) item.text("w", mark.w).text("h", mark.h);
  });
}

/// Builds the data that a template sees. To save work, a long list is left out if the template never mentions it.
class TemplateModel {
 public:
  TemplateModel(const ExportRequest& request, std::string_view text, std::vector<Listing> listings)
      : atlas_(request.atlas), manifest_(request.manifest), text_(text), by_page_(std::move(listings)) {
    if (!names("identifier")) return;
    Words sprites;
    for (const Manifest::Entry& sprite : manifest_.sprites) sprites.emplace_back(sprite.name);
    identifiers_ = safe_identifiers("sprite", sprites);
  }

  /// Returns the top-level data. A per-page export has no sprites here, since it gets them from `page`.
  mustache::data root(bool is_per_page) const {
    Item item;
    item.text("atlas", atlas_).text("scale", manifest_.scale).text("extrude", manifest_.extrude);
    item.flag("premultiply", manifest_.premultiply)
        .text("rotation", manifest_.anticlockwise ? "anticlockwise" : "clockwise");
    item.text("page_count", by_page_.size()).text("animation_count", manifest_.animations.size());
    item.set("pages", list_of(names("pages") ? by_page_.size() : 0, [&](Item& one, size_t i) { add_page(one, i); }));
    if (names("animations")) item.set("animations", animations());
    item.set("tilesets", tilesets());
    if (!is_per_page) {
      Listing all;
      for (const Manifest::Entry& sprite : manifest_.sprites) all.push_back(&sprite);
      add_sprites(item, all);
    }
    return item.members;
  }

  mustache::data page(size_t index) const {
    Item item;
    add_page(item, index);
    return item.members;
  }

 private:
  bool names(std::string_view word) const { return text_.find(word) != std::string_view::npos; }

  void add_page(Item& item, size_t index) const {
    const Manifest::Page& page = manifest_.pages[index];
    const auto found = manifest_.files.find(page.file);
    const FileFacts facts = found != manifest_.files.end() ? found->second : FileFacts();
    item.text("name", page.file).text("file", page.file).text("url", url_escaped(page.file));
    item.text("w", page.size.w).text("h", page.size.h).text("bytes", facts.bytes).text("xxh128", to_hex(facts.digest));
    add_sprites(item.set("maps", maps_of(page)), by_page_[index]);
  }

  void add_sprites(Item& item, const Listing& chosen) const {
    item.text("sprite_count", chosen.size());
    if (!names("sprites")) return;
    item.set("sprites", list_of(chosen.size(), [&](Item& one, size_t i) { add_sprite(one, *chosen[i]); }));
  }

  void add_sprite(Item& item, const Manifest::Entry& sprite) const {
    if (!identifiers_.empty())
      item.text("identifier", identifiers_[static_cast<size_t>(&sprite - manifest_.sprites.data())]);
    const SpriteSettings& settings = sprite.own_settings();
    const Rect box = sprite.is_blank() ? Rect{} : sprite.box;
    const Rect stored = sprite.place.covered(box.size());
    const std::string file = sprite.is_blank() ? "" : manifest_.pages[page_listing(sprite)].file;
    item.text("name", sprite.name).text("page", sprite.place.page);
    item.text("page_file", file).text("x", stored.x).text("y", stored.y).text("w", box.w).text("h", box.h);
    item.text("stored_w", stored.w)
        .text("stored_h", stored.h)
        .text("width", sprite.size.w)
        .text("height", sprite.size.h);
    item.text("offset_x", box.x).text("offset_y", box.y).text("frame_x", -box.x).text("frame_y", -box.y);
    item.text("centre_x", (2 * box.x + box.w - sprite.size.w) / 2.0)
        .text("centre_y", (sprite.size.h - 2 * box.y - box.h) / 2.0);
    item.flag("rotated", sprite.place.rotated)
        .flag("blank", sprite.is_blank())
        .flag("trimmed", box != rect_of(sprite.size));
    item.set("borders", margins_or_false(settings.borders)).set("content", margins_or_false(settings.content));
    if (names("mesh")) item.set("mesh", sprite.mesh ? mesh_of(sprite) : mustache::data(false));
    if (names("boxes")) item.set("boxes", marks_of(settings.marks.boxes));
    if (names("points")) item.set("points", marks_of(settings.marks.points));
    const Pivot pivot = settings.pivot.value_or(Pivot{});
    item.text("pivot_x", pivot.x).text("pivot_y", pivot.y);
    if (!settings.pivot) {
      item.flag("pivot", false);
      return;
    }
    Item point;
    point.text("x", pivot.x).text("y", pivot.y).text("y_up", 1 - pivot.y);
    item.set("pivot",
             point.text("pixels_x", pivot.x * sprite.size.w).text("pixels_y", pivot.y * sprite.size.h).members);
  }

  mustache::data mesh_of(const Manifest::Entry& sprite) const {
    const Mesh& mesh = *sprite.mesh;
    const Size page = manifest_.pages[page_listing(sprite)].size;
    Item item;
    item.text("vertex_count", mesh.vertices.size()).text("triangle_count", mesh.triangles.size() / 3);
    item.set("vertices", list_of(mesh.vertices.size(), [&](Item& one, size_t i) {
               const Point at = manifest_.on_page(sprite, mesh.vertices[i]);
               one.text("x", sprite.box.x + mesh.vertices[i].x).text("y", sprite.box.y + mesh.vertices[i].y);
               one.text("page_x", at.x).text("page_y", at.y);
               one.text("u", static_cast<double>(at.x) / page.w).text("v", static_cast<double>(at.y) / page.h);
             }));
    item.set("triangles", list_of(mesh.triangles.size() / 3, [&](Item& one, size_t i) {
               one.text("a", mesh.triangles[3 * i])
                   .text("b", mesh.triangles[3 * i + 1])
                   .text("c", mesh.triangles[3 * i + 2]);
             }));
    return item.members;
  }

  mustache::data animations() const {
    const std::vector<std::string> identifiers = safe_identifiers("animation", keys_of(manifest_.animations));
    auto next = manifest_.animations.begin();
    return list_of(identifiers.size(), [&](Item& item, size_t index) {
      const std::string& name = next->first;
      const std::vector<Frame>& frames = (next++)->second;
      item.text("name", name).text("identifier", identifiers[index]).text("repeat", repeat_of(manifest_.repeats, name));
      item.text("frame_count", frames.size())
          .set("frames", list_of(frames.size(), [&](Item& one, size_t i) {
                 one.text("sprite", frames[i].sprite)
                     .text("sprite_index", manifest_.find(frames[i].sprite) - manifest_.sprites.data());
                 one.text("ms", frames[i].ms).text("dx", frames[i].dx).text("dy", frames[i].dy);
               }));
    });
  }

  mustache::data tilesets() const {
    auto next = manifest_.tilesets.begin();
    return list_of(manifest_.tilesets.size(), [&](Item& item, size_t) {
      const auto& [name, tileset] = *next++;
      item.text("name", name).text("file", tileset.file).text("cell_w", tileset.cell.w).text("cell_h", tileset.cell.h);
      item.text("columns", tileset.count.w).text("rows", tileset.count.h).set("maps", maps_of(tileset));
      item.text("margin", tileset.margin).text("spacing", 2 * tileset.margin);
    });
  }

  const std::string& atlas_;
  const Manifest& manifest_;
  std::string_view text_;
  std::vector<Listing> by_page_;
  std::vector<std::string> identifiers_;
};

/// A context that throws for unknown names and for partials, which Mustache would silently ignore.
/// It also stops nested lists that would take too long to fill.
class StrictContext : public mustache::context<std::string> {
 public:
  explicit StrictContext(const mustache::data& root) : context(&root) {}

  void push(const mustache::data* data) override {
    if (++steps_ > most_template_steps) throw Error({}, "its lists are nested too deeply to fill", "nest fewer");
    context::push(data);
  }
  const mustache::data* get(const std::string& name) const override {
    const mustache::data* found = context::get(name);
    // A dotted name may be missing if its first part exists: "pivot.x" has no value for a sprite with no pivot.
    if (found == nullptr &&
        (name.find('.') == std::string::npos || context::get(name.substr(0, name.find('.'))) == nullptr))
      throw Error({}, fmt::format("there is no {} where this template uses it", in_quotes(name)),
                  "the manual's page on templates lists the names");
    return found;
  }
  const mustache::data* get_partial(const std::string& name) const override {
    throw Error({}, fmt::format("this template includes {}, and a template is one file", in_quotes(name)),
                "paste that in");
  }

 private:
  size_t steps_ = 0;
};

struct BoundedText {
  BoundedText& operator<<(const std::string& more) {
    if (text.size() + more.size() > most_template_bytes)
      throw Error({}, fmt::format("its result is past the limit of {}", byte_size(most_template_bytes)),
                  "nest fewer lists");
    text += more;
    return *this;
  }

  std::string text;
};

/// Rewrites tags such as {{rotated}} to print "true" or "false". The library prints nothing for a boolean.
std::string with_flags_spelled(std::string text) {
  for (const char* flag : {"first", "last", "rotated", "blank", "trimmed", "premultiply"}) {
    const std::string tag = fmt::format("{{{{{}}}}}", flag);
    const std::string words = fmt::format("{{{{#{0}}}}}true{{{{/{0}}}}}{{{{^{0}}}}}false{{{{/{0}}}}}", flag);
    text = with_all_replaced(std::move(text), tag, words);
  }
  return text;
}

/// Fills the files of one export, on any thread. The data that the files share is built once.
class TemplateFiller {
 public:
  TemplateFiller(Template form, const ExportRequest& request, std::vector<Listing> listings)
      : form_{with_flags_spelled(std::move(form.text)), form.escape},
        model_(request, form_.text, std::move(listings)) {}

  /// Returns the text of one file. On one filler, either every call must give a page or none may.
  std::string fill(std::optional<size_t> page) {
    mustache::mustache parsed(form_.text);
    if (!parsed.is_valid()) throw Error({}, "this is no Mustache template: " + parsed.error_message());
    parsed.set_custom_escape([&](const std::string& text) { return form_.escape(text); });
    // Build the root data when the first file is filled, because the pages have no digests before then.
    if (const std::scoped_lock lock(mutex_); !root_) root_.emplace(model_.root(page.has_value()));
    const mustache::data own = page ? model_.page(*page) : mustache::data();
    StrictContext context(*root_);
    context.push(&own);
    BoundedText result;
    parsed.render(context, result);
    return std::move(result.text);
  }

 private:
  Template form_;
  TemplateModel model_;
  std::mutex mutex_;
  std::optional<mustache::data> root_;
};

ExportedFile filled_file(std::string name, const std::shared_ptr<TemplateFiller>& filler, const ExportRequest& request,
                         std::optional<size_t> page) {
  if (request.is_check) filler->fill(page);
  return {std::move(name), [filler, page] { return filler->fill(page); }};
}

struct Escape {
  std::string_view name;
  std::string (*function)(std::string_view);
  Words endings;
};

const std::vector<Escape>& all_escapes() {
  static const std::vector<Escape> escapes = {
      {"json",
       json_escaped,
       {".json", ".js", ".mjs", ".ts", ".yaml", ".yml", ".toml", ".py", ".gd", ".cs", ".java", ".hx"}},
      {"xml", xml_escaped, {".xml", ".plist", ".html", ".svg", ".tmx"}},
      {"c", c_escaped, {".c", ".h", ".cc", ".cpp", ".hpp", ".inc"}},
      {"lua", lua_escaped, {".lua"}},
      {"none", [](std::string_view text) { return std::string(text); }, {}},
  };
  return escapes;
}

const Escape& choose_escape(const ExportRequest& request, const std::string& file) {
  Words names;
  for (const Escape& escape : all_escapes()) names.push_back(escape.name);
  if (const Json* given = request.option("escape")) return all_escapes()[given->choice(names)];
  for (const Escape& escape : all_escapes()) {
    if (std::ranges::count(escape.endings, extension_of(file)) > 0) return escape;
  }
  request.options->at("file").fail("this ending does not tell how names are to be escaped",
                                   R"(add "escape": "json", "xml", "c", "lua" or "none")");
}

}  // namespace

std::vector<ExportedFile> filled_for_each_page(const std::string& usual, Template form, const ExportRequest& request,
                                               std::vector<Listing> listings) {
  const size_t count = listings.size();
  const auto filler = std::make_shared<TemplateFiller>(std::move(form), request, std::move(listings));
  std::vector<ExportedFile> files;
  for (size_t page = 0; page < count; ++page)
    files.push_back(filled_file(request.file_of_page(usual, page), filler, request, page));
  return files;
}

std::vector<ExportedFile> plan_template(const ExportRequest& request) {
  const std::string& given = request.options->at("file").string();
  const bool is_per_page = given.find("{page}") != std::string::npos;
  const std::string file = is_per_page ? request.file_of_page(given, 0) : request.main_file(given);
  const Template form{std::string(request.template_text), choose_escape(request, file).function};
  try {
    // The library recurses into sections, so their number is limited. A template may change its delimiters, so count
    // every # and ^, and not only those that follow braces.
    if (static_cast<size_t>(std::ranges::count(form.text, '#') + std::ranges::count(form.text, '^')) >
        most_template_sections)
      throw Error({}, fmt::format("this template has more than {} of the marks # and ^", most_template_sections),
                  "split it");
    std::vector<Listing> listings = listings_by_page(request.manifest);
    if (is_per_page) return filled_for_each_page(given, form, request, std::move(listings));
    return {filled_file(file, std::make_shared<TemplateFiller>(form, request, std::move(listings)), request, {})};
  } catch (const Error& error) {
    throw error.at({request.template_path});
  }
}

}  // namespace spritebake
