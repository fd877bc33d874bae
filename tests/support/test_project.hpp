// A project on a MemoryDisk, and the means to look at what it bakes. Paths are from the project's folder.
#pragma once

#include <map>
#include <random>
#include <set>

#include "bake/baker.hpp"
#include "bake/session.hpp"
#include "base/json.hpp"
#include "support/memory_disk.hpp"

namespace spritebake {

using Tree = std::map<std::string, std::string>;

class TestProject {
 public:
  MemoryDisk disk;
  BakeOptions options;
  uint64_t memory = default_memory;
  /// The output folder, as `--out` would name it.
  std::string out = "out";

  static std::string path(std::string_view relative) { return join_path("/project", relative); }
  Project project();

  void write(std::string_view file, std::string bytes) { disk.save(path(file), std::move(bytes)); }
  void write(std::string_view file, const Image& image);
  void rule(const std::string& name, std::string json) { write("rules/" + name + ".json", std::move(json)); }
  void erase(std::string_view file) { disk.erase(path(file)); }
  std::string read(std::string_view file) const { return disk.content(path(file)); }
  Image read_image(std::string_view file) const;
  /// Copies a folder of the checkout, such as "rules", to the same place here.
  void copy_from_checkout(const std::string& folder);

  AtlasReport bake(const std::string& name);
  AtlasReport status(const std::string& name);
  AtlasReport check(const std::string& name);
  /// Bakes, and throws the first error if that fails.
  AtlasReport bake_ok(const std::string& name);

  /// The files in out/NAME.
  Tree output(const std::string& name) const { return disk.tree(path(join_path(out, name))); }
  /// The files that a bake with no cache and no earlier output gives.
  Tree clean_bake(const std::string& name) const;

  /// Valid until the next call.
  const Json& manifest(const std::string& name);
  std::set<std::string> sprite_names(const std::string& name);
  /// A baked sprite at its full size, cut from its page as the manifest says.
  Image sprite(const std::string& name, const std::string& sprite);

 private:
  std::shared_ptr<JsonFile> manifest_;
  Digest manifest_digest_;
  std::map<Digest, Image> pages_;
};

/// One atlas's session, kept from bake to bake as `watch` keeps it.
class KeptSession {
 public:
  KeptSession(TestProject& project, const std::string& name);
  AtlasReport run(const Saves& saves = {});

 private:
  Project project_;
  Session session_;
};

/// Every diagnostic of the report as it would be printed, one after another.
std::string said(const AtlasReport& report);

/// The names of the files that differ, so that a failure does not print their bytes.
std::vector<std::string> differing(const Tree& a, const Tree& b);

/// Every channel of every pixel at random, with more of alpha 0 and 255 than chance would give.
Image random_image(Size size, std::mt19937& random);
/// An opaque rectangle on a clear image.
Image block(Size size, const Rect& rect, Rgba color = {200, 40, 40, 255});
/// The image with 0,0,0,0 wherever alpha is 0, as an atlas stores it.
Image without_hidden(Image image);

}  // namespace spritebake
