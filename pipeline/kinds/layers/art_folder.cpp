#include "kinds/layers/art_folder.hpp"

#include "engine/tidy_path.hpp"

namespace spritebake::layers {

SourcePath ArtFolder::existing(const std::string& name, const Position& where) {
  const std::string tidy = tidy_path(name);
  if (!is_contained_name(tidy)) {
    throw Error(where, in_quotes(name) + " is not a path inside the source folder",
                fmt::format(R"(start from {}, and use no "..")", in_quotes(folder_.path)));
  }
  SourcePath file = folder_ / tidy;
  if (sources_.kind_of(file) == FileKind::file) return file;
  std::vector<std::string> images = sources_.walk(folder_);
  std::erase_if(images, [](const std::string& path) { return ending_of(path) != ".png"; });
  throw Error(where, fmt::format("there is no image {} in {}", in_quotes(tidy), in_quotes(folder_.path)),
              images.empty() ? "that folder holds no PNG file" : suggest(tidy, {images.begin(), images.end()}));
}

Recipe ArtFolder::image(const std::string& name, const Position& where) {
  Recipe& image = images_[name];
  if (!image) image = sources_.image(existing(name, where));
  return image;
}

const Sheet& ArtFolder::sheet(const std::string& name, Size cell, const Position& where) {
  auto found = sheets_.find({name, cell});
  if (found == sheets_.end()) {
    Sheet sheet = sources_.sheet(existing(name, where), cell, HiddenColor::cleared);
    found = sheets_.emplace(std::pair(name, cell), std::move(sheet)).first;
  }
  return found->second;
}

}  // namespace spritebake::layers
