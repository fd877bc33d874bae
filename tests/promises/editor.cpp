#include "promises/editor.hpp"

#include <array>

#include "codecs/png_writer.hpp"
#include "tools/pin.hpp"

namespace spritebake {
namespace {

/// Padded after its end, so that versions of a file have one size and only their times can tell them apart.
std::string padded_png(const Image& image) {
  std::string file = encode_png(image);
  file.resize((file.size() / 512 + 1) * 512);
  return file;
}

}  // namespace

std::string Editor::any_file(const std::string& folder, std::string_view ending) {
  std::vector<std::string> files;
  for (const auto& [name, bytes] : project_.disk.tree(TestProject::path(folder))) {
    if (name.ends_with(ending)) files.push_back(join_path(folder, name));
  }
  return files.empty() ? "" : files[random_() % files.size()];
}

std::string Editor::new_image_name() {
  constexpr std::array names = {"a", "A", "b", "c", "sub/a", "sub/deep/b", "walk_1", "walk_2", "walk_10"};
  return fmt::format("art_src/{}.png", names[random_() % names.size()]);
}

std::string Editor::edit_input(bool last_bake_failed) {
  if (last_bake_failed && below(3) > 0) return repair();
  switch (below(19)) {
    case 0: return damage(any_file("art_src"));
    case 1: return reinstall();
    case 2:
    case 3: return copy_image(true);
    case 4:
    case 5: return copy_image(false);
    case 6:
    case 7:
    case 8: return edit_rule();
    case 9:
    case 10:
    case 11: return add_image();
    case 12:
    case 13: return pin_layout();
    case 14: return damage(any_file("rules", ".lock"));
    default: return repaint();
  }
}

std::string Editor::repaint() {
  const std::string file = any_file("art_src", ".png");
  Image image;
  if (!Diagnostics().attempt([&] { image = project_.read_image(file); })) return "found nothing to repaint";
  Rgba& pixel = image.pixels()[random_() % image.pixels().size()];
  pixel = random_image({1, 1}, random_).at(0, 0);
  project_.write(file, padded_png(image));
  return "repainted " + file;
}

std::string Editor::add_image() {
  const std::string file = new_image_name();
  const Size size{1 + below(12), 1 + below(12)};
  project_.write(file, padded_png(below(8) == 0 ? Image(size) : random_image(size, random_)));
  return "drew " + file;
}

std::string Editor::copy_image(bool keep_original) {
  const std::string from = any_file("art_src", ".png");
  if (from.empty()) return add_image();
  const std::string to = new_image_name();
  const std::string bytes = project_.read(from);
  if (!keep_original) project_.erase(from);
  project_.write(to, bytes);
  return fmt::format("{} {} to {}", keep_original ? "copied" : "moved", from, to);
}

std::string Editor::add_font() {
  project_.write("art_src/old.fnt",
                 fmt::format("common lineHeight=6 base=4\npage id=0 file=b.png\nchar id=32 width=0 height=0\n"
                             "char id=65 x=1 y=1 width={} height=4 xadvance={}\nchar id=66 width=3 height=3",
                             1 + below(5), below(3)));
  project_.write("art_src/words.txt", below(2) == 0 ? "A" : "A B");
  return fmt::format(R"( "fonts": {{"ui": {{"file": "old.fnt", "characters": "A", "characters_from": "*.txt"{}}}}},)",
                     below(2) == 0 ? "" : R"(, "outline": {})");
}

std::string Editor::edit_rule() {
  constexpr std::array settings = {
      "",
      "/* no change */",
      R"("padding": 0)",
      R"("padding": 3)",
      R"("trim": false)",
      R"("rotate": true, "extrude": 1)",
      R"("bleed": true, "padding": 2)",
      R"("premultiply": true, "multiple_of": 2)",
      R"("compression": "fast")",
      R"("together": "folders", "square": true)",
      R"("together": "none", "align": 4)",
      R"("border": 2, "oversize": "own_page")",
      R"("trim_threshold": 200, "rotate": "anticlockwise")",
      R"("clear_pixels": "keep", "separate": true, "trim_margin": 1)",
      R"("page_name": "{atlas}{page}.{hash}")",
      R"("scales": [1, 0.5])",
      R"("scales": [0.5, 0.25], "filter": "smooth")",
      R"("trim": "crop", "min_size": [16, 8])",
      R"("source_scale": 2, "scales": [{"scale": 1, "suffix": "@2x"}, {"scale": 0.5, "suffix": ""}])",
      R"("image": {"format": "png", "colors": 5, "dither": true}, "rotate": true)",
      R"("image": {"format": "png", "colors": 24}, "bleed": true)",
      R"("mesh": {"vertices": 6}, "trim_margin": 1)",
      R"("mesh": {"nest": true})",
      R"("mesh": {"nest": true, "vertices": 32}, "rotate": true, "align": 2, "bleed": true)",
      R"("mistake": 1)"};
  const char* setting = settings[random_() % settings.size()];
  Fixture resized = fixture_;
  resized.max_size *= 1 + below(2);
  constexpr std::array exports = {"",
                                  "",
                                  R"("export": "pixi",)",
                                  R"("export": ["godot", "libgdx"],)",
                                  R"("export": ["starling", "unity"],)",
                                  R"("export": ["defold", {"format": "tpsheet", "image_path": "img/"}],)",
                                  R"("export": "aseprite",)",
                                  R"("export": ["love", "json-hash"],)",
                                  R"("export": {"format": "cpp", "composer": true},)"};
  constexpr std::array own_settings = {R"("trim": "crop", "pivot": [0.5, 1])",
                                       R"("scale": 0.5)",
                                       R"("lossless": true)",
                                       R"("boxes": {"hit": [1, 1, 2, 3]}, "points": {"hand": [2, 0]})",
                                       R"("vertices": 4)",
                                       R"("outline": {"width": 2}, "shadow": {"blur": 1}, "pivot": [0, 1])"};
  std::string keys = fmt::format("{} {}", fixture_.keys, exports[random_() % exports.size()]);
  if (fixture_.kind == "sprites" && below(4) == 0) keys += R"( "endings": true,)";
  if (fixture_.kind == "sprites" && below(4) == 0) keys += add_font();
  if (fixture_.keys.find(R"("variants")") == std::string_view::npos && below(5) == 0)
    keys +=
        fmt::format(R"( "variants": {{"dim": {{"tint": "#80808{}"}}}}, "bake_variants": {},)", below(2), below(3) == 0);
  if (below(4) == 0)
    keys += fmt::format(R"( "settings": [{{"match": "*a*", {}}}],)", own_settings[random_() % own_settings.size()]);
  if (fixture_.keys.find(R"("export")") == std::string_view::npos) resized.keys = keys;
  resized.write_rule(project_, setting);
  return fmt::format("gave the rule a max_size of {}, {} and {}", resized.max_size, resized.keys, setting);
}

std::string Editor::pin_layout() {
  Progress progress;
  const bool repack = below(4) == 0;
  pin(project_.project(), subject, repack, progress);
  return repack ? "pinned afresh" : "pinned";
}

std::string Editor::repair() {
  project_.erase(pin_file_path(subject).path);
  return "deleted the lock and " + reinstall();
}

std::string Editor::reinstall() {
  const bool small = below(2) == 0;
  fixture_.install(project_, small ? Version::small : Version::large);
  return small ? "went to the small version" : "went to the large version";
}

std::string Editor::edit_output() {
  const std::string file = any_file(join_path(project_.out, subject));
  if (foreign_.contains(file)) return "left the output alone";
  // A bake cannot tell damage to a sidecar from a setting that an engine made, and keeps both.
  if (!is_sidecar_name(file)) return damage(file);
  project_.erase(file);
  return "deleted " + file;
}

std::string Editor::change_out() {
  project_.out = project_.out == "out" ? "build/atlases" : "out";
  return "changed --out to " + project_.out;
}

std::string Editor::add_foreign() {
  const std::string folder = join_path(project_.out, subject);
  constexpr std::array names = {"notes.txt", "page-1.png", "page-2.png", "0.5x", "0.25x", "pixi-0.json", "godot"};
  const int way = below(6);
  const std::string path = way < 4 ? join_path(folder, names[random_() % names.size()]) : folder + "-old";
  if (project_.disk.exists(TestProject::path(path))) return "found no room for a foreign file";
  foreign_roots_.push_back(path);
  if (way < 3) {
    project_.write(path, foreign_[path] = "the user's own");
  } else if (way == 3) {
    project_.write("elsewhere/page-0.png", foreign_["elsewhere/page-0.png"] = "the user's own");
    project_.disk.link(TestProject::path(path), TestProject::path("elsewhere"));
    foreign_[path + "/page-0.png"] = "the user's own";
  } else if (way == 4) {
    project_.disk.link(TestProject::path(path), TestProject::path(folder));
  } else {
    for (const auto& [name, bytes] : project_.output(subject)) {
      project_.write(join_path(path, name), foreign_[join_path(path, name)] = bytes);
    }
  }
  return fmt::format("put a foreign {} at {}", way < 3 ? "file" : way < 5 ? "link" : "copy", path);
}

std::string Editor::remove_foreign() {
  for (const std::string& path : std::exchange(foreign_roots_, {})) project_.erase(path);
  foreign_.clear();
  return "removed the foreign files";
}

std::string Editor::edit_cache() {
  if (below(2) == 0) return damage(any_file(".spritebake"));
  const Tree backup = std::exchange(cache_backup_, project_.disk.tree(TestProject::path(".spritebake")));
  project_.erase(".spritebake");
  for (const auto& [name, bytes] : backup) project_.write(".spritebake/" + name, bytes);
  return "put back an older cache";
}

std::string Editor::damage(const std::string& file) {
  if (file.empty()) return "found nothing to damage";
  std::string bytes = project_.read(file);
  const int way = below(4);
  if (way == 0 || bytes.empty()) {
    project_.erase(file);
    return "deleted " + file;
  }
  const size_t at = random_() % bytes.size();
  if (way == 1) {
    bytes.resize(at);
  } else {
    bytes[at] = static_cast<char>(bytes[at] ^ (1 << below(8)));
  }
  project_.write(file, bytes);
  return fmt::format("{} {} at byte {}", way == 1 ? "cut" : "flipped a bit of", file, at);
}

}  // namespace spritebake
