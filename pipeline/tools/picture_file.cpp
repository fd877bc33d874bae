#include "engine/picture_file.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/path.hpp"
#include "image/png_reader.hpp"
#include "image/png_writer.hpp"
#include "image/signature.hpp"
#include "image/webp.hpp"

namespace spritebake {
namespace {

/// Release 0.1 signed nothing, but only our own encoders give exactly its bytes for its pixels.
bool is_from_our_encoders(const std::string& file) {
  bool same = false;
  Diagnostics().attempt([&] {
    same = file == (file.starts_with("RIFF") ? encode_webp(decode_webp(file), Compression::standard)
                                             : encode_png(decode_png(file)));
  });
  return same;
}

bool is_our_picture(Disk& disk, const std::string& path, const std::string& new_bytes) {
  if (disk.stat_link(path).kind != FileKind::file) return false;
  const std::string old = read_file(disk, path, limits::image_file_bytes).bytes;
  return old.empty() || has_signature(old) || old == new_bytes || is_from_our_encoders(old);
}

}  // namespace

void write_picture(Disk& disk, const std::string& path, std::string bytes, bool force) {
  if (!force && disk.stat_link(path).exists() && !is_our_picture(disk, path, bytes)) {
    throw Error({path}, "spritebake did not draw this file, or it has been edited since",
                "name another with -o, or replace it with --force");
  }
  make_folders(disk, parent_of(path));
  replace_file(disk, path, with_signature(std::move(bytes)));
}

}  // namespace spritebake
