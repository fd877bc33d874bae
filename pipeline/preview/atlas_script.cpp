#include "preview/atlas_script.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/json_writer.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "codecs/decoders.hpp"
#include "codecs/png_writer.hpp"
#include "image/edges.hpp"

namespace spritebake {
namespace {

/// The files of all pages, in every format and with their maps.
std::set<std::string> page_files(const Manifest& manifest) {
  std::set<std::string> files;
  const auto add = [&](const std::map<std::string, std::string>& named) {
    for (const auto& [name, file] : named) files.insert(file);
  };
  for (const Manifest::Page& page : manifest.pages) {
    files.insert(page.file);
    add(page.maps);
    add(page.alternatives);
    for (const auto& [format, maps] : page.alternative_maps) add(maps);
  }
  return files;
}

/// The pages' files, the tilesets and the loose images, all of the first scale.
std::set<std::string> images_of(const Manifest& manifest) {
  std::set<std::string> images;
  for (const std::string& name : manifest.image_files()) images.insert(name);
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

// The data goes through JSON.parse, because in an object literal the key "__proto__" would set the prototype.
std::string script_call(std::string_view function, const std::string& json) {
  return fmt::format("spritebake.{}(JSON.parse({}));\n", function, json_string(json));
}

// A text search is enough: each top-level member starts a line, indented once, and no string contains a line end.
SplitManifest::SplitManifest(std::string_view text) {
  constexpr std::string_view closing = "\n  }";
  ByteWriter key;
  std::string_view rest = text;
  for (const std::string_view name : {"animations", "repeats", "sprites"}) {
    const std::string opening = fmt::format("\n  \"{}\": {{", name);
    const size_t start = rest.find(opening);
    const size_t end = start == rest.npos ? start : rest.find(closing, start);
    if (end == rest.npos || !rest.substr(start).starts_with(opening + '\n')) continue;
    head += rest.substr(0, start + opening.size());
    pieces.push_back(rest.substr(start, end + closing.size() - start));
    key.put(hash_bytes(pieces.back()));
    rest.remove_prefix(end);
  }
  head += rest;
  const bool has_cut_sprites = !pieces.empty() && pieces.back().starts_with("\n  \"sprites");
  lists_key = hash_of("lists", has_cut_sprites ? hash_bytes(key.bytes()) : hash_bytes(text));
}

std::string SplitManifest::lists() const {
  std::string json = "{";
  for (const std::string_view& piece : pieces) json.append(&piece == pieces.data() ? "" : ",").append(piece);
  json += '}';
  return json;
}

std::map<Digest, std::vector<std::string>> image_parts(const Manifest& manifest) {
  constexpr size_t shared_parts = 16;
  const std::set<std::string> pages = page_files(manifest);
  std::vector<std::vector<std::string>> groups(shared_parts);
  for (const std::string& name : images_of(manifest))
    (pages.contains(name) ? groups.emplace_back() : groups[hash_bytes(name).low % shared_parts]).push_back(name);
  const std::set<std::string> premultiplied = premultiplied_pages(manifest);
  std::map<Digest, std::vector<std::string>> parts;
  for (std::vector<std::string>& group : groups) {
    ByteWriter key;
    for (const std::string& name : group) key.put(name, manifest.files.at(name).digest, premultiplied.contains(name));
    if (!group.empty()) parts[hash_of("images", key.bytes())] = std::move(group);
  }
  return parts;
}

std::string reduced_page_part(const ReducedPage& page, const Manifest& manifest) {
  constexpr size_t most_listed = 12;
  // No file of an atlas has a name that starts with a dot.
  const std::string image = fmt::format(".exact-{}", page.index);
  const std::string exact =
      manifest.premultiply ? encode_png(with_straight_alpha(decode_image(page.exact_file, nullptr))) : page.exact_file;
  JsonWriter json;
  json.object().key("images").object().member(image, "data:image/png;base64," + to_base64(exact)).end();
  json.key("reduced").object().member("page", page.index).member("format", page.format).member("exact", image);
  json.key("losses").array();
  for (const auto& [decibels, name] : std::span(page.losses).first(std::min(page.losses.size(), most_listed)))
    json.object().member("name", name).member("decibels", decibels).end();
  return script_call("part", json.take());
}

void write_image_part(StagedFile& script, const std::vector<std::string>& images, const ShippedAtlas& shipped,
                      const Manifest& manifest) {
  const auto append_json = [&](std::string_view json) {
    const std::string quoted = json_string(json);
    script.append(std::string_view(quoted).substr(1, quoted.size() - 2));
  };
  script.append("spritebake.part(JSON.parse(\"");
  append_json(R"({"images": {)");
  const std::set<std::string> premultiplied = premultiplied_pages(manifest);
  std::string_view separator;
  for (const std::string& name : images) {
    // The part's file name comes from the manifest's digests. If we stored other bytes, they would never be replaced.
    std::string bytes = shipped.bytes(name);
    if (facts_of_file(bytes) != manifest.files.at(name))
      throw Error({shipped.path_of(name)}, "this file is not the one that the manifest lists", "bake again");
    // A browser cannot show block-compressed textures, and assumes that every image has straight alpha.
    const PageEncoder& encoder = page_encoder_for(name);
    const bool is_converted = encoder.block > 0 || premultiplied.contains(name);
    append_json(fmt::format(R"({}{}: "data:image/{};base64,)", std::exchange(separator, ", "), json_string(name),
                            is_converted ? "png" : encoder.name));
    if (premultiplied.contains(name)) {
      bytes = encode_png(with_straight_alpha(shipped.image(name)));
    } else if (is_converted) {
      bytes = encode_png(shipped.image(name));
    }
    constexpr size_t piece = 3 << 18;  // a multiple of three, so that only the last piece is padded
    for (size_t at = 0; at < bytes.size(); at += piece)
      script.append(to_base64(std::string_view(bytes).substr(at, piece)));
    append_json("\"");
  }
  script.append("}}\"));\n");
}

}  // namespace spritebake
