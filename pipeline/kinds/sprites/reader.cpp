#include "kinds/sprites/reader.hpp"

#include "kinds/sprites/aseprite_art.hpp"
#include "kinds/sprites/sheet.hpp"

namespace spritebake {
namespace {

FileArt read_png_art(const ArtFile& file, int frame_ms, Sources& sources) {
  if (file.sheet != nullptr) return read_sheet(file, frame_ms, sources);
  Recipe recipe = sources.image(file.source);
  FileArt art;
  art.sprites.push_back({std::string(file.name()), std::move(recipe), file.source.path});
  return art;
}

constexpr std::pair<std::string_view, ArtReader> art_readers[] = {
    {".png", read_png_art},
    {".aseprite", read_aseprite_art},
    {".ase", read_aseprite_art},
};

}  // namespace

size_t FileArt::frame_count() const {
  size_t count = 0;
  for (const auto& [name, frames] : animations) count += frames.size();
  return count;
}

ArtReader reader_for(std::string_view ending) {
  for (const auto& [known, reader] : art_readers) {
    if (known == ending) return reader;
  }
  return nullptr;
}

}  // namespace spritebake
