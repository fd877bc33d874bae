#include "preview/atlas_script.hpp"

#include <algorithm>
#include <set>

#include "base/path.hpp"
#include "codecs/png_writer.hpp"
#include "image/edges.hpp"

namespace spritebake {
namespace {

/// The pages in each format, their maps, the tilesets and the loose images, all of the first scale.
std::set<std::string> images_of(const Manifest& manifest) {
  std::set<std::string> images;
  for (const std::string& name : manifest.image_files()) images.insert(name);
  for (const Manifest::Page& page : manifest.pages) {
    for (const auto& [format, maps] : page.alternative_maps) {
      for (const auto& [map, file] : maps) images.insert(file);
    }
  }
  for (const auto& [name, facts] : manifest.files) {
    const bool is_of_a_scale = manifest.files.contains(join_path(name.substr(0, name.find('/')), manifest_name));
    if (name.ends_with(".png") && !is_of_a_scale) images.insert(name);
  }
  return images;
}

std::set<std::string> premultiplied_pages(const Manifest& manifest) {
  std::set<std::string> files;
  const auto& listed = manifest.premultiplied_alternatives;
  for (const Manifest::Page& page : manifest.pages) {
    if (manifest.premultiply) files.insert(page.file);
    for (const auto& [format, file] : page.alternatives) {
      if (listed ? std::ranges::count(*listed, format) > 0 : manifest.premultiply) files.insert(file);
    }
  }
  return files;
}

}  // namespace

// In an object literal, a key "__proto__" would not be a key.
std::string script_call(std::string_view function, const std::string& json) {
  return fmt::format("spritebake.{}(JSON.parse({}));\n", function, json_string(json));
}

void write_atlas_script(StagedFile& script, JsonWriter atlas, const ShippedAtlas& shipped, const Manifest& manifest) {
  const auto append_json = [&](std::string_view json) {
    const std::string quoted = json_string(json);
    script.append(std::string_view(quoted).substr(1, quoted.size() - 2));
  };
  script.append("spritebake.atlas(JSON.parse(\"");
  std::string start = atlas.take();
  start.pop_back();
  append_json(start + R"(, "images": {)");
  const std::set<std::string> premultiplied = premultiplied_pages(manifest);
  std::string_view separator;
  for (const std::string& name : images_of(manifest)) {
    // A browser shows no compressed blocks, and takes every image's alpha for straight.
    const PageEncoder& encoder = page_encoder_for(name);
    const bool is_converted = encoder.block > 0 || premultiplied.contains(name);
    append_json(fmt::format(R"({}{}: "data:image/{};base64,)", std::exchange(separator, ", "), json_string(name),
                            is_converted ? "png" : encoder.name));
    const std::string bytes = !is_converted                  ? shipped.bytes(name)
                              : premultiplied.contains(name) ? encode_png(with_straight_alpha(shipped.image(name)))
                                                             : encode_png(shipped.image(name));
    constexpr size_t piece = 3 << 18;  // a multiple of three, so that only the last piece is padded
    for (size_t at = 0; at < bytes.size(); at += piece)
      script.append(to_base64(std::string_view(bytes).substr(at, piece)));
    append_json("\"");
  }
  script.append("}}\"));\n");
}

}  // namespace spritebake
