// atlas.hpp: the manifest as C++17 constants, so that a mistyped sprite fails the game's build.
#include <array>
#include <map>

#include "exports/escapes.hpp"
#include "exports/exporter.hpp"
#include "exports/regions.hpp"
#include "exports/safe_names.hpp"

namespace spritebake {
namespace {

constexpr std::string_view cpp_preamble = R"header(// Written by spritebake. The next bake undoes any edit.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

// Every atlas's header has these, so that one function can draw from them all.
#ifndef SPRITEBAKE_BAKED_TYPES
#define SPRITEBAKE_BAKED_TYPES
namespace spritebake::baked {

struct Page {
  const char* file;
  int w, h;
};

template <class Item>
struct List {
  const Item* items = nullptr;
  std::size_t size = 0;
  constexpr const Item* begin() const { return items; }
  constexpr const Item* end() const { return items + size; }
};

// A named box or point, in pixels of the untrimmed sprite. A point has a w and an h of 0.
struct Mark {
  std::string_view name;
  int x, y, w, h;
};

struct Vertex {
  float x, y;  // in pixels of the untrimmed sprite
  float u, v;  // shares of the page
};

struct Triangle {
  unsigned short a, b, c;  // indices into the sprite's vertices, clockwise on screen
};

struct Sprite {
  std::string_view name;
  int page;  // -1 for a blank sprite
  int x, y, w, h;  // w and h are the trimmed, upright size
  bool rotated;  // stored turned, covering h by w: clockwise, unless the atlas is `anticlockwise`
  int offset_x, offset_y;  // of the trimmed box within width and height
  int width, height;
  double pivot_x, pivot_y;  // shares of width and height
  int left, top, right, bottom;  // the borders of a nine-slice
  List<Mark> boxes = {}, points = {};
  List<Vertex> vertices = {};  // empty unless the atlas has meshes
  List<Triangle> triangles = {};
};

struct Frame {
  std::size_t sprite;  // an index into `sprites`
  int ms, dx, dy;
};

struct Animation {
  std::string_view name;
  const Frame* frames;
  std::size_t size;
  int repeat;  // how often it plays; 0 for ever

  constexpr const Frame* begin() const { return frames; }
  constexpr const Frame* end() const { return frames + size; }
};

// The entry of `sprites` or `animations` with this name, or null.
template <class Entry, std::size_t Count>
constexpr const Entry* find(const std::array<Entry, Count>& entries, std::string_view name) {
  std::size_t low = 0;
  for (std::size_t high = Count; low < high;) {
    const std::size_t middle = low + (high - low) / 2;
    const int order = entries[middle].name.compare(name);
    if (order == 0) return &entries[middle];
    if (order < 0) low = middle + 1;
    if (order > 0) high = middle;
  }
  return nullptr;
}

}  // namespace spritebake::baked
#endif
)header";

std::string cpp_string(std::string_view text) { return '"' + c_escaped(text) + '"'; }

/// Writes a string_view initialiser with an explicit length, because compilers limit the steps that they spend on
/// evaluating a constant.
std::string cpp_view(std::string_view text) { return fmt::format("{{{}, {}}}", cpp_string(text), text.size()); }

std::string cpp_array(std::string_view type, std::string_view name, const std::vector<std::string>& rows) {
  std::string text =
      fmt::format("\ninline constexpr std::array<spritebake::baked::{}, {}> {}", type, rows.size(), name);
  if (rows.empty()) return text + "{};\n";
  text += "{{\n";
  for (const std::string& row : rows) text += fmt::format("    {{{}}},\n", row);
  return text + "}};\n";
}

/// Declares a constant for each name that holds its array index.
/// The prefix keeps the identifier from being a keyword or a system macro.
std::string cpp_indexes(std::string_view prefix, const Words& names) {
  std::string text = names.empty() ? "" : "\n";
  size_t index = 0;
  for (const std::string& identifier : safe_identifiers(prefix, names)) {
    text += fmt::format("inline constexpr std::size_t {} = {};\n", identifier, index++);
  }
  return text;
}

std::string cpp_pages(const Manifest& manifest) {
  std::map<std::string, std::vector<std::string>> arrays = {{"pages", {}}};
  for (const Manifest::Page& page : manifest.pages) {
    const auto add = [&](const std::string& array, const std::string& file) {
      arrays[array].push_back(fmt::format("{}, {}, {}", cpp_string(file), page.size.w, page.size.h));
    };
    add("pages", page.file);
    for (const auto& [map, file] : page.maps) add(identifier_for("pages", map), file);
  }
  std::string text;
  for (const auto& [name, rows] : arrays) text += cpp_array("Page", name, rows);
  return text;
}

/// The arrays that the sprites' lists point into.
class CppLists {
 public:
  /// Adds the sprite's marks and mesh to the arrays. Returns the initialisers of the lists that end its row, or "" if
  /// all of those lists are empty.
  std::string add(const Manifest& manifest, const Manifest::Entry& sprite) {
    const Marks& own = sprite.own_settings().marks;
    if (own.empty() && !sprite.mesh) return "";
    for (const auto& [name, box] : own.boxes)
      marks_.push_back(fmt::format("{}, {}, {}, {}, {}", cpp_view(name), box.x, box.y, box.w, box.h));
    std::string text = last_of("marks", marks_, own.boxes.size());
    for (const auto& [name, point] : own.points)
      marks_.push_back(fmt::format("{}, {}, {}, 0, 0", cpp_view(name), point.x, point.y));
    text += last_of("marks", marks_, own.points.size());
    if (!sprite.mesh) return text;

    const auto& [vertices, indices] = *sprite.mesh;
    const Size page = manifest.pages[page_listing(sprite)].size;
    for (const Point vertex : vertices) {
      const Point at = manifest.on_page(sprite, vertex);
      vertices_.push_back(fmt::format("{}, {}, {}.f / {}, {}.f / {}", sprite.box.x + vertex.x, sprite.box.y + vertex.y,
                                      at.x, page.w, at.y, page.h));
    }
    for (size_t i = 0; i < indices.size(); i += 3)
      triangles_.push_back(fmt::format("{}, {}, {}", indices[i], indices[i + 1], indices[i + 2]));
    return text + last_of("vertices", vertices_, vertices.size()) +
           last_of("triangles", triangles_, indices.size() / 3);
  }

  std::string arrays() const {
    return (marks_.empty() ? "" : cpp_array("Mark", "marks", marks_)) +
           (vertices_.empty()
                ? ""
                : cpp_array("Vertex", "vertices", vertices_) + cpp_array("Triangle", "triangles", triangles_));
  }

 private:
  static std::string last_of(std::string_view array, const std::vector<std::string>& rows, size_t count) {
    return count == 0 ? ", {}" : fmt::format(", {{{}.data() + {}, {}}}", array, rows.size() - count, count);
  }

  std::vector<std::string> marks_;
  std::vector<std::string> vertices_;
  std::vector<std::string> triangles_;
};

std::string cpp_sprites(const Manifest& manifest) {
  CppLists lists;
  std::vector<std::string> rows;
  Words names;
  for (const Manifest::Entry& sprite : manifest.sprites) {
    const SpriteSettings& settings = sprite.own_settings();
    const Pivot pivot = settings.pivot.value_or(Pivot{});
    const Borders borders = settings.borders.value_or(Borders{});
    const Place& place = sprite.place;
    const Rect& box = sprite.box;
    rows.push_back(fmt::format("{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}",
                               cpp_view(sprite.name), place.page, place.at.x, place.at.y, box.w, box.h, place.rotated,
                               box.x, box.y, sprite.size.w, sprite.size.h, pivot.x, pivot.y, borders.left, borders.top,
                               borders.right, borders.bottom) +
                   lists.add(manifest, sprite));
    names.emplace_back(sprite.name);
  }
  return lists.arrays() + cpp_array("Sprite", "sprites", rows) + cpp_indexes("sprite", names);
}

std::string cpp_animations(const Manifest& manifest) {
  std::vector<std::string> frames;
  std::vector<std::string> rows;
  for (const auto& [name, animation] : manifest.animations) {
    rows.push_back(fmt::format("{}, frames.data() + {}, {}, {}", cpp_view(name), frames.size(), animation.size(),
                               repeat_of(manifest.repeats, name)));
    for (const Frame& frame : animation) {
      frames.push_back(fmt::format("{}, {}, {}, {}", manifest.find(frame.sprite) - manifest.sprites.data(), frame.ms,
                                   frame.dx, frame.dy));
    }
  }
  return cpp_array("Frame", "frames", frames) + cpp_array("Animation", "animations", rows) +
         cpp_indexes("animation", keys_of(manifest.animations));
}

std::string cpp_header(const ExportRequest& request) {
  const Manifest& manifest = request.manifest;
  // Each scale has its own header, and a game may include them all.
  const std::string suffix = manifest.scale == 1 ? "" : fmt::format("@{}x", manifest.scale);
  const std::string name = request.atlas.ends_with(suffix) ? request.atlas : request.atlas + suffix;
  const std::string space = safe_identifiers("atlas", {name}).front();

  std::string text(cpp_preamble);
  text += fmt::format(
      "\nnamespace {} {{\n\ninline constexpr bool premultiplied = {};\ninline constexpr double scale = {};\n", space,
      manifest.premultiply, manifest.scale);
  text += fmt::format("inline constexpr bool anticlockwise = {};\n", manifest.anticlockwise);
  text += cpp_pages(manifest) + cpp_sprites(manifest) + cpp_animations(manifest);
  text += fmt::format("\n}}  // namespace {}\n", space);
  return text;
}

}  // namespace

std::vector<ExportedFile> plan_cpp(const ExportRequest& request) {
  return {{request.main_file("atlas.hpp"), [request] { return cpp_header(request); }}};
}

}  // namespace spritebake
