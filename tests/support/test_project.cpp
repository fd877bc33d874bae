#include "support/test_project.hpp"

#include <climits>

#include "codecs/png_reader.hpp"
#include "codecs/png_writer.hpp"
#include "kinds/kinds.hpp"
#include "platform/files.hpp"

namespace spritebake {
namespace {

Progress silence;

}  // namespace

Project TestProject::project() {
  Project made(disk, all_kinds(), "/project", path(out));
  made.memory = memory;
  return made;
}

void TestProject::write(std::string_view file, const Image& image) { write(file, encode_png(image)); }

Image TestProject::read_image(std::string_view file) const { return decode_png(read(file)); }

void TestProject::copy_from_checkout(const std::string& folder) {
  for (const FolderEntry& entry : system_disk().list(join_path(SPRITEBAKE_SOURCE_DIR, folder))) {
    const std::string name = join_path(folder, entry.name);
    if (entry.kind == FileKind::folder) {
      copy_from_checkout(name);
    } else {
      write(name, read_file(system_disk(), join_path(SPRITEBAKE_SOURCE_DIR, name), UINT_MAX).bytes);
    }
  }
}

AtlasReport TestProject::bake(const std::string& name) {
  return Baker(project(), options, silence).run(name, Goal::publish);
}
AtlasReport TestProject::status(const std::string& name) {
  return Baker(project(), options, silence).run(name, Goal::compare);
}
AtlasReport TestProject::check(const std::string& name) {
  return Baker(project(), options, silence).run(name, Goal::check);
}

KeptSession::KeptSession(TestProject& project, const std::string& name)
    : project_(project.project()), session_(project_, name, {.is_kept = true, .finds_origins = true}, Goal::publish) {}

AtlasReport KeptSession::run(const Saves& saves) { return session_.run(silence, {}, saves); }

AtlasReport TestProject::bake_ok(const std::string& name) {
  AtlasReport report = bake(name);
  if (report.failed) throw Error({}, said(report));
  return report;
}

Tree TestProject::clean_bake(const std::string& name) const {
  TestProject fresh{};
  for (const auto& [file, bytes] : disk.tree("/project")) {
    if (!file.starts_with("out/") && !file.starts_with(".spritebake/")) fresh.write(file, bytes);
  }
  fresh.bake_ok(name);
  return fresh.output(name);
}

const Json& TestProject::manifest(const std::string& name) {
  std::string text = read("out/" + name + "/manifest.json");
  if (const Digest digest = hash_bytes(text); digest != manifest_digest_) {
    manifest_ = std::make_shared<JsonFile>("manifest.json", std::move(text));
    manifest_digest_ = digest;
  }
  return manifest_->root();
}

std::set<std::string> TestProject::sprite_names(const std::string& name) {
  std::set<std::string> names;
  for (const Json& entry : manifest(name).at("sprites").members()) names.insert(entry.key());
  return names;
}

Image TestProject::sprite(const std::string& name, const std::string& sprite) {
  const Json& root = manifest(name);
  const Json& entry = root.at("sprites").at(sprite);
  const auto number = [](const Json& value) { return value.integer(0, INT_MAX); };
  const auto pair = [&](const char* key) {
    return Point{number(entry.at(key).items()[0]), number(entry.at(key).items()[1])};
  };
  Image image({pair("size").x, pair("size").y});
  if (entry.find("page") == nullptr) return image;
  const Json& page = root.at("pages").items()[static_cast<size_t>(number(entry.at("page")))];
  const std::string file = read("out/" + name + "/" + page.at("file").string());
  Image& pixels = pages_[hash_bytes(file)];
  if (pixels.pixels().empty()) pixels = decode_png(file);
  const Rect rect{number(entry.at("x")), number(entry.at("y")), number(entry.at("w")), number(entry.at("h"))};
  paste(image, crop(pixels, rect), pair("offset"));
  return image;
}

std::string said(const AtlasReport& report) {
  std::string text;
  for (const Diagnostic& diagnostic : report.diagnostics) text += to_string(diagnostic) + "\n";
  return text;
}

std::vector<std::string> differing(const Tree& a, const Tree& b) {
  std::vector<std::string> names;
  for (const auto& [name, bytes] : a) {
    if (!b.contains(name) || b.at(name) != bytes) names.push_back(name);
  }
  for (const auto& [name, bytes] : b) {
    if (!a.contains(name)) names.push_back(name);
  }
  return names;
}

Image random_image(Size size, std::mt19937& random) {
  Image image(size);
  const auto byte = [&] { return static_cast<uint8_t>(random()); };
  for (Rgba& pixel : image.pixels()) {
    const uint8_t kind = byte() % 4;
    pixel = {byte(), byte(), byte(), kind == 0 ? uint8_t{0} : kind == 1 ? uint8_t{255} : byte()};
  }
  return image;
}

Image block(Size size, const Rect& rect, Rgba color) {
  Image image(size);
  paste(image, Image(rect.size(), color), rect.corner());
  return image;
}

Image without_hidden(Image image) {
  for (Rgba& pixel : image.pixels()) {
    if (pixel.a == 0) pixel = clear_pixel;
  }
  return image;
}

}  // namespace spritebake
