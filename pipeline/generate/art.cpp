#include "generate/art.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/path.hpp"
#include "image/png_writer.hpp"
#include "image/scan.hpp"

namespace spritebake::generate {

bool crop_to_body(Art& frames) {
  const Size canvas = frames.front().image.size();
  if (canvas.w <= body_side) return true;
  Rect figure;
  for (const ArtFile& frame : frames) figure = unite(figure, visible_box(frame.image, rect_of(canvas)));
  if (figure.w > body_side || figure.h > body_side) return false;
  const int middle = (canvas.w - body_side) / 2;
  const Rect window{std::clamp(middle, figure.right() - body_side, figure.x),
                    std::clamp(middle, figure.bottom() - body_side, figure.y), body_side, body_side};
  for (ArtFile& frame : frames) frame.image = crop(frame.image, window);
  return true;
}

bool holds_art(Disk& disk, const std::string& path) {
  const FileStat stat = disk.stat(path);
  if (stat.kind != FileKind::folder) return stat.exists();
  return std::ranges::any_of(disk.list(path), [](const FolderEntry& entry) {
    return !entry.name.starts_with('.') && (entry.kind == FileKind::folder || entry.name.starts_with("frame_"));
  });
}

void save_art(Disk& disk, const std::string& path, const Art& art) {
  if (holds_art(disk, path)) {
    throw Error({path}, "art was put here while the job ran, and is not replaced", "move it away and run this again");
  }
  // The name is hidden, so a bake does not read what a kill leaves here, and the next attempt writes over it.
  const std::string staged = staging_path(path);
  for (const ArtFile& file : art) {
    const std::string place = file.name.empty() ? staged : join_path(staged, file.name);
    make_folders(disk, parent_of(place));
    write_new_file(disk, place, encode_png(file.image));
    disk.sync_folder(parent_of(place));
  }
  disk.rename(staged, path);
  disk.sync_folder(parent_of(path));
}

}  // namespace spritebake::generate
