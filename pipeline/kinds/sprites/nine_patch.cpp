#include "kinds/sprites/nine_patch.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace spritebake {
namespace {

constexpr Rgba mark_color{0, 0, 0, 255};
/// Android marks a patch's optical bounds in red. They mean nothing to a game.
constexpr Rgba optical_mark_color{255, 0, 0, 255};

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

/// What a picture's cells are.
enum class Extra : uint8_t { nothing, nine_patch, frames };

DecodedImage decode_picture(std::string_view bytes, const ImageDecoder* named, bool may_be_nine_patch,
                            HiddenColor hidden) {
  ByteWriter details;
  if (Movie movie = decode_movie(bytes, named); !movie.frames.empty()) {
    details.put(Extra::frames, movie.repeat);
    for (const int ms : movie.durations) details.put(ms);
    return {std::move(movie.frames), details.take()};
  }
  Image image = decode_image(bytes, named);
  if (const std::optional<NinePatch> patch = may_be_nine_patch ? read_nine_patch(image) : std::nullopt) {
    image = crop(image, {1, 1, image.width() - 2, image.height() - 2});
    details.put(Extra::nine_patch, patch->borders, patch->content.has_value(), patch->content.value_or(Borders{}));
  } else {
    details.put(Extra::nothing);
  }
  DecodedImage decoded{{}, details.take()};
  decoded.cells.push_back(cell_of(std::move(image), hidden));
  return decoded;
}

void add_movie(const ArtFile& file, std::span<const Recipe> frames, ByteReader& details, int frame_ms, FileArt& art) {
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
      const Rgba pixel = image.at(x, y);
      if (pixel.a != 0 && pixel != mark_color && pixel != optical_mark_color) return std::nullopt;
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

FileArt read_picture(const ArtFile& file, int frame_ms, Sources& sources) {
  const bool is_marked = file.may_be_nine_patch;
  const auto decode = [is_marked, hidden = file.hidden](std::string_view bytes, const ImageDecoder* named) {
    return decode_picture(bytes, named, is_marked, hidden);
  };
  const LoadedImage image =
      sources.load(file.source, image_reader(file.source, hash_of("picture", is_marked), file.hidden, decode));
  FileArt art;
  ByteReader details(image.details);
  const auto extra = details.get<Extra>();
  if (extra == Extra::frames) {
    add_movie(file, image.cells, details, frame_ms, art);
  } else if (extra == Extra::nine_patch) {
    SpriteSettings settings{.borders = details.get<Borders>()};
    if (details.get<bool>()) settings.content = details.get<Borders>();
    art.sprites.push_back({std::string(without_extension(file.name())), image.cells.front(), file.source.path,
                           std::make_shared<const SpriteSettings>(settings)});
  } else {
    art.sprites.push_back({std::string(file.name()), image.cells.front(), file.source.path});
  }
  return art;
}

}  // namespace spritebake
