#include "kinds/sprites/picture.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace spritebake {
namespace {

constexpr Rgba mark_color{0, 0, 0, 255};

using Margins = std::optional<std::pair<int, int>>;

/// The pixels of one side, corners apart, before its first mark and after its last. `at` gives pixel 1 to `length`.
template <class At>
Margins margins_of(int length, At at) {
  Margins margins;
  for (int i = 1; i <= length; ++i) {
    if (at(i) == mark_color) margins = {margins ? margins->first : i - 1, length - i};
  }
  return margins;
}

/// What else a picture's cells are. The first is always the still image.
enum class Extra : uint8_t { nothing, nine_patch, frames, damaged_frames };

DecodedImage decode_picture(std::string_view bytes, const ImageDecoder* named, bool may_be_nine_patch,
                            HiddenColor hidden) {
  Image image = decode_image(bytes, named);
  DecodedImage decoded;
  ByteWriter details;
  if (const std::optional<NinePatch> patch = may_be_nine_patch ? read_nine_patch(image) : std::nullopt) {
    decoded.cells.push_back(cell_of(crop(image, {1, 1, image.width() - 2, image.height() - 2}), hidden));
    details.put(Extra::nine_patch, patch->borders, patch->content.has_value(), patch->content.value_or(Borders{}));
  } else {
    try {
      Movie movie = decode_movie(bytes, named);
      details.put(movie.frames.empty() ? Extra::nothing : Extra::frames, movie.repeat);
      for (const int ms : movie.durations) details.put(ms);
      decoded.cells = std::move(movie.frames);
    } catch (const Error& error) {
      details.put(Extra::damaged_frames, error.diagnostic().message, error.diagnostic().note);
    }
  }
  decoded.cells.insert(decoded.cells.begin(), cell_of(std::move(image), hidden));
  decoded.details = details.take();
  return decoded;
}

void add_movie(const ArtFile& file, std::span<const Recipe> frames, ByteReader& details, int frame_ms, FileArt& art) {
  // An animated PNG file is a still one too, to programs that know no better.
  if (is_optional_file(file.path)) art.sprites.clear();
  art.still_sprites = art.sprites.size();
  art.durations.resize(art.sprites.size());
  const std::string name(file.name());
  if (const auto repeat = details.get<int>(); repeat > 0) art.repeats[name] = repeat;
  for (size_t i = 0; i < frames.size(); ++i) {
    art.animations[name].push_back(static_cast<uint32_t>(art.sprites.size()));
    art.sprites.push_back({fmt::format("{}/{}", name, i), frames[i], file.source.path});
    const auto ms = details.get<int>();
    art.durations.push_back(ms > 0 ? std::min(ms, limits::frame_ms) : frame_ms);
  }
}

}  // namespace

std::optional<NinePatch> read_nine_patch(const Image& image) {
  const auto [w, h] = image.size();
  if (w < 3 || h < 3) return std::nullopt;
  for (int y = 0; y < h; ++y) {
    for (int x = 0; x < w; x += y == 0 || y == h - 1 ? 1 : w - 1) {
      if (image.at(x, y).a != 0 && image.at(x, y) != mark_color) return std::nullopt;
    }
  }
  const auto row = [&](int y) { return margins_of(image.width() - 2, [&](int x) { return image.at(x, y); }); };
  const auto column = [&](int x) { return margins_of(image.height() - 2, [&](int y) { return image.at(x, y); }); };
  const Margins top = row(0);
  const Margins left = column(0);
  const Margins bottom = row(h - 1);
  const Margins right = column(w - 1);
  if (!top && !left && !bottom && !right) return std::nullopt;

  // With no marks along an axis, all of it stretches, and the content lies where it stretches.
  const auto borders = [](const Margins& across, const Margins& down) {
    const std::pair none(0, 0);
    return Borders{across.value_or(none).first, down.value_or(none).first, across.value_or(none).second,
                   down.value_or(none).second};
  };
  NinePatch patch{borders(top, left)};
  if (bottom || right) patch.content = borders(bottom ? bottom : top, right ? right : left);
  return patch;
}

FileArt read_picture(const ArtFile& file, bool nine_patches, int frame_ms, Sources& sources) {
  const bool is_marked = has_nine_patch_name(file.path);
  const auto decode = [is_marked, hidden = file.hidden](std::string_view bytes, const ImageDecoder* named) {
    return decode_picture(bytes, named, is_marked, hidden);
  };
  const LoadedImage image =
      sources.load(file.source, image_reader(file.source, hash_of("picture", is_marked), file.hidden, decode));
  FileArt art;
  art.sprites.push_back({std::string(file.name()), image.cells.front(), file.source.path});

  ByteReader details(image.details);
  const auto extra = details.get<Extra>();
  if (extra == Extra::frames) add_movie(file, std::span(image.cells).subspan(1), details, frame_ms, art);
  if (extra == Extra::damaged_frames) {
    const std::string message(details.text());
    const std::string note(details.text());
    if (is_optional_file(file.path)) throw Error({file.source.path}, message, note);
    sources.diagnostics().warn({file.source.path}, "its animation is skipped: " + message, note);
  }
  art.has_unread_marks = extra == Extra::nine_patch && !nine_patches;
  if (extra == Extra::nine_patch && nine_patches) {
    SpriteSettings settings{.borders = details.get<Borders>()};
    if (details.get<bool>()) settings.content = details.get<Borders>();
    art.sprites.front() = {std::string(without_extension(file.name())), image.cells.back(), file.source.path,
                           std::make_shared<const SpriteSettings>(settings)};
  }
  return art;
}

}  // namespace spritebake
