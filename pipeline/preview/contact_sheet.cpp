#include "preview/contact_sheet.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "base/limits.hpp"
#include "base/natural_order.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "codecs/png_writer.hpp"
#include "image/blend.hpp"
#include "image/edges.hpp"
#include "image/image.hpp"
#include "image/scale.hpp"

namespace spritebake {
namespace {

// Capitals of 3 by 5 pixels, for labels.

/// A letter's cell, including the gap after it and the room for accents.
constexpr Size letter_size{4, 8};

constexpr std::string_view known_letters = "abcdefghijklmnopqrstuvwxyz0123456789_-/@+., ?";
/// Five octal digits for each known letter, one per row from the top. A digit's three bits are that row's pixels.
constexpr std::string_view letter_rows =
    "25755 65656 34443 65556 74647 74644 34553 55755 72227 11152 55655 44447 57755 65555 25552 65644 25563 65655 34216 "
    "72222 55557 55552 55775 55255 55222 71247 75557 26227 61247 61216 55711 74616 34757 71122 75757 75716 00007 00700 "
    "11244 25743 02720 00002 00024 00000 61202 ";
static_assert(letter_rows.size() == 6 * known_letters.size());

/// A character, with a row of pixels for its accent above and one below.
struct Letter {
  size_t shape = 0;
  char above = '0';
  char below = '0';
};

/// A character that has no shape becomes "?".
std::vector<Letter> letters_of(std::string_view name) {
  const std::string text = decomposed(fold_case(name));
  std::vector<Letter> letters;
  for (size_t i = 0; i < text.size(); ++i) {
    if (is_utf8_continuation(text[i])) continue;
    // The accents are U+0300 to U+033F.
    if (text[i] != '\xCC' || letters.empty() || i + 1 == text.size()) {
      letters.push_back({std::min(known_letters.find(text[i]), known_letters.size() - 1)});
      continue;
    }
    switch (text[i + 1] & 0x3F) {
      case 0x00: letters.back().above = '6'; break;  // grave
      case 0x01: letters.back().above = '3'; break;  // acute
      case 0x03: letters.back().above = '7'; break;  // tilde
      case 0x08: letters.back().above = '5'; break;  // diaeresis
      case 0x27:                                     // cedilla
      case 0x28: letters.back().below = '2'; break;  // ogonek
      default: letters.back().above = '2';
    }
  }
  return letters;
}

/// Draws one line of text, clipped to the image.
void draw_text(Image& image, std::span<const Letter> text, Point corner, Rgba color) {
  for (const auto& [shape, above, below] : text) {
    int y = corner.y;
    for (const char row : fmt::format("{}0{}{}", above, letter_rows.substr(6 * shape, 5), below)) {
      for (int x = 0; x < 3; ++x) {
        if (((row - '0') & (4 >> x)) != 0 && image.contains(corner.x + x, y)) image.at(corner.x + x, y) = color;
      }
      ++y;
    }
    corner.x += letter_size.w;
  }
}

constexpr int sheet_gutter = 4;
constexpr int label_lines = 2;
constexpr int widest_sheet = 4096;
constexpr int footer_height = letter_size.h + 2 * sheet_gutter;
constexpr Rgba sheet_paper{40, 42, 50, 255};
constexpr Rgba sheet_ink{220, 222, 230, 255};

int usual_length(const Manifest& manifest, int Rect::*side, int least) {
  constexpr int longest = 256;
  std::vector<int> lengths = {least};
  for (const Manifest::Entry& sprite : manifest.sprites) lengths.push_back(sprite.box.*side);
  std::ranges::sort(lengths);
  return std::clamp(lengths[lengths.size() * 9 / 10], least, longest);
}

Image checked_ground(Size size) {
  Image ground(size, {132, 134, 142, 255});
  for (int y = 0; y < size.h; ++y) {
    for (int x = 0; x < size.w; ++x) {
      if ((x / 8 + y / 8) % 2 == 0) ground.at(x, y) = {146, 148, 156, 255};
    }
  }
  return ground;
}

Image fitted(const Image& image, Size room) {
  const auto [w, h] = image.size();
  if (w <= room.w && h <= room.h) return image;
  return resampled(image, {std::clamp(w * room.h / h, 1, room.w), std::clamp(h * room.w / w, 1, room.h)},
                   ScaleFilter::smooth);
}

/// Calls `visit` with the key and the trimmed, upright pixels of each sprite. One page is in memory at a time.
void for_each_sprite(const ShippedAtlas& shipped, const Manifest& manifest, const std::map<Digest, size_t>& sprites,
                     const std::function<void(const Digest&, const Image&)>& visit) {
  std::map<int, std::vector<std::pair<Digest, size_t>>> by_page;
  for (const auto& [key, index] : sprites) by_page[manifest.sprites[index].place.page].emplace_back(key, index);
  for (const auto& [page, on_page] : by_page) {
    const Image pixels = page < 0 ? Image() : shipped.image(manifest.pages[static_cast<size_t>(page)].file);
    for (const auto& [key, index] : on_page)
      visit(key, page < 0 ? Image() : trim(manifest.cut_out(pixels, manifest.sprites[index]).pixels).pixels);
  }
}

}  // namespace

void ContactSheet::arrange(const Manifest& manifest) {
  room_ = {usual_length(manifest, &Rect::w, 56), usual_length(manifest, &Rect::h, 24)};
  cell_ = {room_.w + sheet_gutter, room_.h + label_lines * letter_size.h + 2 + sheet_gutter};
  const auto count = static_cast<int>(std::max<size_t>(manifest.sprites.size(), 1));
  columns_ = std::clamp(static_cast<int>(std::sqrt(1.6 * count * cell_.h / cell_.w)) + 1, 4,
                        (widest_sheet - sheet_gutter) / cell_.w);
  const int rows = std::min((count + columns_ - 1) / columns_, (limits::image_side - footer_height) / cell_.h);
  std::vector<std::pair<std::string, size_t>> keys(manifest.sprites.size());
  parallel_for(keys.size(), [&](size_t i) { keys[i] = {natural_key(manifest.sprites[i].name), i}; });
  std::ranges::sort(keys);
  tiles_.resize(std::min(keys.size(), Size{columns_, rows}.count()));
  for (size_t i = 0; i < tiles_.size(); ++i) tiles_[i] = {keys[i].second};
  rows_.resize(static_cast<size_t>(rows));
  for (size_t row = 0; row < rows_.size(); ++row) {
    ByteWriter labels;
    for (const Tile& tile : tiles_of(row)) labels.put(manifest.sprites[tile.sprite].name);
    rows_[row] = {hash_of(labels.bytes(), room_, columns_)};
  }
}

std::span<const ContactSheet::Tile> ContactSheet::tiles_of(size_t row) const {
  const auto columns = static_cast<size_t>(columns_);
  return std::span(tiles_).subspan(row * columns, std::min(columns, tiles_.size() - row * columns));
}

Digest ContactSheet::follow(const Manifest& manifest, std::span<const uint64_t> fingerprints) {
  const uint64_t style = hash_of(room_, manifest.premultiply).low;
  for (Tile& tile : tiles_) {
    const Manifest::Entry& sprite = manifest.sprites[tile.sprite];
    tile.key = {style, fingerprints[tile.sprite]};
    // On a lossy page, a sprite's decoded pixels also depend on its neighbours.
    if (sprite.fingerprint != 0 && !sprite.is_blank()) {
      const std::string& page = manifest.pages.at(static_cast<size_t>(sprite.place.page)).file;
      tile.key = hash_of(tile.key, manifest.files.at(page).digest, sprite.place.at, sprite.place.rotated, sprite.box);
    }
  }
  ByteWriter all;
  ByteWriter keys;
  for (size_t row = 0; row < rows_.size(); ++row) {
    keys.clear();
    for (const Tile& tile : tiles_of(row)) keys.put(tile.key);
    rows_[row].key = hash_of(rows_[row].labels, hash_bytes(keys.bytes()));
    all.put(rows_[row].key);
  }
  return hash_bytes(all.put(manifest.sprites.size()).bytes());
}

void ContactSheet::fetch(std::span<const size_t> rows, const Manifest& manifest, const ShippedAtlas& shipped) {
  // The pixel store never drops entries, so replace it once most of them are out of date.
  if (!fitted_ || fitted_keys_.size() > 2 * tiles_.size()) {
    fitted_.emplace(disk_, nullptr);
    fitted_keys_.clear();
  }
  std::map<Digest, size_t> wanted;
  for (const size_t row : rows) {
    for (const Tile& tile : tiles_of(row)) {
      if (!fitted_keys_.contains(tile.key)) wanted.emplace(tile.key, tile.sprite);
    }
  }
  for_each_sprite(shipped, manifest, wanted, [&](const Digest& key, const Image& pixels) {
    const SharedPatch sprite =
        share(whole_patch(manifest.premultiply ? fitted(with_straight_alpha(pixels), room_) : fitted(pixels, room_)));
    fitted_->put(key, {&sprite, 1});
    fitted_keys_.insert(key);
  });
}

std::string ContactSheet::png(const Manifest& manifest, const ShippedAtlas& shipped) {
  const int width = columns_ * cell_.w + sheet_gutter;
  bands_.resize(rows_.size() + 1);
  band_keys_.resize(rows_.size());
  std::vector<size_t> stale;
  for (size_t row = 0; row < rows_.size(); ++row) {
    if (band_keys_[row] != rows_[row].key) stale.push_back(row);
  }
  try {
    fetch(stale, manifest, shipped);
    parallel_for(stale.size(), [&](size_t i) {
      Image row({width, cell_.h}, sheet_paper);
      int column = 0;
      for (const Tile& tile : tiles_of(stale[i])) draw(tile, manifest.sprites[tile.sprite].name, column++, row);
      bands_[stale[i]] = encode_band(row, Compression::fast);
      band_keys_[stale[i]] = rows_[stale[i]].key;
    });
  } catch (const Error&) {
    fitted_.reset();  // the store may have lost a sprite, so the next call fetches them again
    throw;
  }
  Image footer({width, footer_height}, sheet_paper);
  const size_t left_out = manifest.sprites.size() - tiles_.size();
  const std::string summary =
      left_out > 0 ? fmt::format("{} more did not fit", left_out) : count_of(tiles_.size(), "sprite");
  draw_text(footer, letters_of(summary), {sheet_gutter, sheet_gutter}, sheet_ink);
  bands_.back() = encode_band(footer, Compression::fast);
  return assemble_png({width, static_cast<int>(rows_.size()) * cell_.h + footer_height}, bands_);
}

void ContactSheet::draw(const Tile& tile, const std::string& name, int column, Image& row) {
  const std::optional<std::vector<SharedPatch>> stored = fitted_->find(tile.key);
  if (!stored) {
    throw Error({}, "cannot keep the contact sheet's sprites in the temporary folder", "free some space there");
  }
  const Point corner{sheet_gutter + column * cell_.w, sheet_gutter};
  const Image& sprite = stored->front()->pixels;
  const Image centred = crop(sprite, rect_of(room_, {(sprite.width() - room_.w) / 2, (sprite.height() - room_.h) / 2}));
  Image ground = checked_ground(room_);
  blend_pixels(ground.pixels(), centred.pixels(), Blend::over, 255);
  paste(row, ground, corner);

  const auto line_length = static_cast<size_t>(room_.w / letter_size.w);
  const std::vector<Letter> letters = letters_of(name);
  std::span<const Letter> rest = std::span(letters).last(std::min(letters.size(), label_lines * line_length));
  for (int y = corner.y + room_.h + 1; !rest.empty(); y += letter_size.h) {
    const size_t length = std::min(rest.size(), line_length);
    draw_text(row, rest.first(length), {corner.x, y}, sheet_ink);
    rest = rest.subspan(length);
  }
}

}  // namespace spritebake
