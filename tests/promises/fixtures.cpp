#include "promises/fixtures.hpp"

#include "atlas/manifest.hpp"
#include "codecs/png_writer.hpp"
#include "sources/kind.hpp"

namespace spritebake {
namespace {

Tree sample_art(const std::string& folder) {
  TestProject sample;
  sample.copy_from_checkout("art_src/" + folder);
  return sample.disk.tree(TestProject::path("art_src/" + folder));
}

/// Four blocks fill a page.
Tree sprites_art(Version version) {
  const auto unit = [](uint8_t red) { return encode_png(block({8, 8}, {1, 1, 6, 6}, {red, 0, 0, 255})); };
  if (version == Version::small) return {{"a.png", unit(1)}, {"b.png", unit(2)}, {"gone.png", unit(3)}};
  return {{"a.png", unit(1)},    {"b.png", unit(4)},      {"sub/a.png", unit(5)},
          {"twin.png", unit(1)}, {"walk_1.png", unit(6)}, {"walk_2.png", unit(7)}};
}

/// Four cells fill a page. The rule names every file, so the versions differ in how many of the cells are alike.
Tree layers_art(Version version) {
  Image sheet({24, 8}, white_pixel);
  for (int x = 8; version == Version::large && x < 24; x += 8) sheet.at(x, 0) = {static_cast<uint8_t>(x), 0, 0, 255};
  return {{"body.png", encode_png(sheet)}, {"lines.png", encode_png(block({8, 8}, {2, 2, 3, 3}, {9, 9, 9, 255}))}};
}

/// One cat fills a page.
Tree pelts_art(Version version) {
  static const Tree sample = sample_art("cats");
  Tree art = sample;
  std::erase_if(art, [](const auto& file) { return file.first.starts_with("dicts/pelt_recipes/"); });
  std::string table;
  for (const std::string_view pelt : version == Version::small ? Words{"Plain"} : Words{"Dapple", "Tiger"}) {
    art.insert(*sample.find(fmt::format("dicts/pelt_recipes/{}.json", pelt)));
    table += fmt::format(R"("{0}": "{0}Recipe",)", pelt);
  }
  art["dicts/pelt_to_recipe.json"] = "{" + table + "}";
  return art;
}

/// A body with a walk of one frame. The large version has another name, and so another folder, and a hat.
Tree characters_art(Version version) {
  static const Tree sample = sample_art("characters/scout");
  const std::string body = version == Version::small ? "ada/" : "bo/";
  Tree art;
  for (const auto& [name, bytes] : sample) {
    const bool first_step = name.starts_with("walk4/") && name.ends_with("/frame_0.png");
    if (first_step || name.starts_with("rotations/")) art[body + name] = bytes;
  }
  for (int frame = 0; version == Version::large && frame < 6; ++frame) {
    art[fmt::format("{}items/hat_cap/frame_{}.png", body, frame)] =
        sample.at(fmt::format("items/hat_cap/frame_{}.png", frame / 2 * 5 + frame % 2));
  }
  return art;
}

/// Static hats, since an animated one has many frames. Four blocks fill a page.
Tree hats_art(Version version) {
  const auto hat = [](int width, uint8_t grey) {
    return encode_png(block({width, 32}, {width - 8, 1, 6, 6}, {grey, grey, grey, 255}));
  };
  if (version == Version::small) return {{"cap.png", hat(64, 100)}, {"gone.png", hat(32, 1)}};
  return {{"cap.png", hat(64, 150)}, {"fez.png", hat(32, 2)}, {"sub/cap.png", hat(64, 200)}};
}

/// One texture fills a page.
Tree textures_art(Version version) {
  const std::string ramp = R"x({"color": "rgb(9 * x, 9 * y, level)"})x";
  if (version == Version::small) return {{"ramp.json", ramp}, {"gone.json", R"({"color": "#102030"})"}};
  return {{"ramp.json", ramp},
          {"flat.json", R"({"color": "#405060"})"},
          {"sub/dots.json", R"x({"color": "mix(#000000, #ffffff, rand(x, y, 1))"})x"}};
}

constexpr Fixture fixtures[] = {
    {"sprites", sprites_art, "", 16, "b.png"},
    {"layers", layers_art,
     R"("size": [8, 8], "axes": {"n": 3}, "frames": "n", "palettes": {"a": {"c": "#ff0000"}, "b": {"c": "#00ff00"}},
        "sprites": {"{palette}/{n}": [{"sheet": "body.png", "cell": "{n}", "tint": "{palette}.c"}, "lines.png"]},)",
     17, "lines.png"},
    {"pelts", pelts_art, R"("colors": "MARMALADE", "poses": "kitten",)", 25, "dicts/pelt_color_palettes.json"},
    {"characters", characters_art, "", 64, "bo/rotations/south.png"},
    {"textures", textures_art, R"("sizes": {"tile": [8, 8]}, "definitions": {"level": 40},)", 16, "flat.json"},
    {"hats", hats_art, R"("teams": {"red": "#ff0000", "blue": "#0000ff"},)", 16, "fez.png"},
};

}  // namespace

void Fixture::write_rule(TestProject& project, std::string_view atlas) const {
  project.rule(subject, fmt::format(R"({{"kind": "{}", "source": "art_src", {} "atlas": {{"max_size": {}, {}}}}})",
                                    kind, keys, max_size, atlas));
}

void Fixture::install(TestProject& project, Version version) const {
  write_rule(project);
  const Tree wanted = art(version);
  for (const std::string& name : differing(project.disk.tree(TestProject::path("art_src")), wanted)) {
    if (wanted.contains(name)) {
      project.write("art_src/" + name, wanted.at(name));
      continue;
    }
    std::string path = TestProject::path("art_src/" + name);
    project.disk.erase(path);
    for (path = parent_of(path); project.disk.tree(path).empty(); path = parent_of(path)) project.disk.erase(path);
  }
}

void Fixture::repaint(TestProject& project, uint8_t red) const {
  const std::string file = join_path("art_src", painted);
  if (file.ends_with(".json")) {
    std::string text = project.read(file);
    return project.write(file, text.replace(text.find('#') + 1, 2, std::to_string(red)));
  }
  Image image = project.read_image(file);
  for (Rgba& pixel : image.pixels()) pixel.r = static_cast<uint8_t>(pixel.r / 2 + red / 8);
  project.write(file, image);
}

const Fixture& fixture_of(const Kind& kind) {
  for (const Fixture& fixture : fixtures) {
    if (fixture.kind == kind.name) return fixture;
  }
  throw Error({__FILE__}, fmt::format("the kind {} has no fixture", in_quotes(kind.name)));
}

std::vector<std::string> broken_files(const TestProject& project) {
  const Tree output = project.output(subject);
  if (!output.contains(manifest_name)) return {};
  const JsonFile manifest(manifest_name, output.at(manifest_name));
  std::vector<std::string> broken;
  for (const auto& [name, facts] : read_file_table(manifest.root().at("files"))) {
    if (!output.contains(name) || hash_bytes(output.at(name)) != facts.digest) broken.push_back(name);
  }
  return broken;
}

}  // namespace spritebake
