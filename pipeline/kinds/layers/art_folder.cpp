#include "kinds/layers/art_folder.hpp"

#include "engine/tidy_path.hpp"

namespace spritebake::layers {

const ArtFolder::Listing& ArtFolder::listing_of(std::string_view ending) {
  if (const auto found = listings_.find(ending); found != listings_.end()) return found->second;
  Listing listing{sources_.walk(folder_)};
  std::erase_if(listing.paths, [&](const std::string& path) { return ending_of(path) != ending; });
  return listings_.emplace(ending, std::move(listing)).first->second;
}

SourcePath ArtFolder::existing(const std::string& name, std::string_view ending, const Position& where) {
  const std::string tidy = tidy_path(name);
  if (!is_contained_name(tidy)) {
    throw Error(where, in_quotes(name) + " is not a path inside the source folder",
                fmt::format(R"(start from {}, and use no "..")", in_quotes(folder_.path)));
  }
  SourcePath file = folder_ / tidy;
  if (sources_.kind_of(file) == FileKind::file) return file;
  const Listing& listing = listing_of(ending);
  const auto paths = [&] { return Words(listing.paths.begin(), listing.paths.end()); };
  throw Error(where,
              fmt::format("there is no {} {} in {}", ending == ".png" ? "image" : "texture", in_quotes(tidy),
                          in_quotes(folder_.path)),
              listing.paths.empty() ? fmt::format("that folder holds no {} file", ending == ".png" ? "PNG" : "JSON")
                                    : listing.suggester.among(tidy, paths));
}

Recipe ArtFolder::image(const std::string& name, const Position& where) {
  Recipe& image = images_[name];
  if (!image) image = sources_.image(existing(name, ".png", where));
  return image;
}

const Sheet& ArtFolder::sheet(const std::string& name, Size cell, const Position& where) {
  auto found = sheets_.find({name, cell});
  if (found == sheets_.end()) {
    Sheet sheet = sources_.sheet(existing(name, ".png", where), cell, HiddenColor::cleared);
    found = sheets_.emplace(std::pair(name, cell), std::move(sheet)).first;
  }
  return found->second;
}

Recipe ArtFolder::texture(const std::string& name, Size size, const Position& where) {
  const Json& json = sources_.json(existing(name, ".json", where));
  const TextureFile& file =
      textures_.try_emplace(name, json, &shared_.definitions, sources_.diagnostics()).first->second;
  return file.is_sound() ? computed(formula::compile(file.formula(), size)) : nullptr;
}

Recipe ArtFolder::drawn(const formula::Expression& expression, Size size) const {
  return shared_.definitions.is_sound() ? computed(formula::compile({&expression, &shared_.definitions}, size))
                                        : nullptr;
}

}  // namespace spritebake::layers
