// HarfBuzz cannot list a font's kerning pairs, so pairs are shaped and measured.
//
// Shaping every pair would take time quadratic in the number of characters.
// So a character is tried only if its glyph appears in a kerning table, which leaves out nearly all of Chinese and
// Japanese. It is paired only with characters of its own script, and with those common to all scripts.
#include <hb-ot.h>
#include <hb.h>

#include <algorithm>
#include <map>
#include <memory>

#include "base/error.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"
#include "fonts/typeface.hpp"

namespace spritebake {
namespace {

constexpr size_t most_pairs = 1'000'000;

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

/// Adds the glyphs of the legacy "kern" table, whose format 0 subtables are lists of pairs.
void add_glyphs_of_old_table(hb_face_t* face, hb_set_t* glyphs) {
  const Owned<hb_blob_t> blob(hb_face_reference_table(face, HB_TAG('k', 'e', 'r', 'n')), hb_blob_destroy);
  unsigned length = 0;
  const char* data = hb_blob_get_data(blob.get(), &length);
  const auto number = [&](size_t at) {
    return at + 2 > length
               ? 0U
               : static_cast<unsigned>(static_cast<uint8_t>(data[at]) << 8 | static_cast<uint8_t>(data[at + 1]));
  };
  constexpr size_t header_bytes = 14;
  constexpr size_t pair_bytes = 6;
  bool is_listed = number(0) == 0;
  for (size_t table = 0, at = 4; is_listed && table < number(2) && at < length; ++table) {
    is_listed = number(at + 4) >> 8 == 0;
    const size_t end = std::min<size_t>(at + header_bytes + pair_bytes * number(at + 6), length);
    for (at += header_bytes; at < end; at += pair_bytes) {
      hb_set_add(glyphs, number(at));
      hb_set_add(glyphs, number(at + 2));
    }
  }
  // The other formats of the table, which are Apple's, are rare and are not parsed. Assume that they kern every glyph.
  if (!is_listed) hb_set_add_range(glyphs, 0, hb_face_get_glyph_count(face));
}

Owned<hb_set_t> kerned_glyphs(hb_face_t* face) {
  Owned<hb_set_t> glyphs(hb_set_create(), hb_set_destroy);
  const Owned<hb_set_t> lookups(hb_set_create(), hb_set_destroy);
  const std::array<hb_tag_t, 2> features = {HB_TAG('k', 'e', 'r', 'n'), HB_TAG_NONE};
  hb_ot_layout_collect_lookups(face, HB_OT_TAG_GPOS, nullptr, nullptr, features.data(), lookups.get());
  for (hb_codepoint_t lookup = HB_SET_VALUE_INVALID; hb_set_next(lookups.get(), &lookup) != 0;)
    hb_ot_layout_lookup_collect_glyphs(face, HB_OT_TAG_GPOS, lookup, nullptr, glyphs.get(), nullptr, nullptr);
  add_glyphs_of_old_table(face, glyphs.get());
  return glyphs;
}

struct Letter {
  char32_t character;
  hb_codepoint_t glyph;
};

class PairShaper {
 public:
  explicit PairShaper(hb_font_t* font) : font_(font) {
    // A game draws one glyph for each character, so nothing may be substituted.
    for (const char* name : {"-liga", "-clig", "-calt", "-rlig", "-ccmp", "-locl"})
      hb_feature_from_string(name, -1, &features_.emplace_back());
  }

  /// Adds the kerning of `first` with each of `seconds`.
  /// All the pairs are shaped as one text, separated by a code point that no font has.
  void add_pairs(const Letter& first, std::span<const Letter> seconds, hb_script_t script,
                 std::vector<KerningPair>& pairs) {
    constexpr hb_codepoint_t separator = 0xFFFF;
    stop_if_interrupted();
    hb_buffer_t* buffer = buffer_.get();
    hb_buffer_clear_contents(buffer);
    hb_buffer_set_content_type(buffer, HB_BUFFER_CONTENT_TYPE_UNICODE);
    for (unsigned i = 0; i < seconds.size(); ++i) {
      for (const hb_codepoint_t character :
           {hb_codepoint_t{first.character}, hb_codepoint_t{seconds[i].character}, separator})
        hb_buffer_add(buffer, character, i);
    }
    hb_buffer_set_direction(buffer, HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, script);
    hb_shape(font_, buffer, features_.data(), static_cast<unsigned>(features_.size()));

    unsigned count = 0;
    const hb_glyph_info_t* glyphs = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t* places = hb_buffer_get_glyph_positions(buffer, nullptr);
    const hb_position_t advance = hb_font_get_glyph_h_advance(font_, first.glyph);
    for (unsigned i = 0; i + 1 < count; ++i) {
      const Letter& second = seconds[glyphs[i].cluster];
      const bool starts_pair = i == 0 || glyphs[i - 1].cluster != glyphs[i].cluster;
      if (!starts_pair || glyphs[i].codepoint != first.glyph || glyphs[i + 1].codepoint != second.glyph) continue;
      const int amount = places[i].x_advance - advance + places[i + 1].x_offset - places[i].x_offset;
      if (amount != 0) pairs.push_back({first.character, second.character, amount});
    }
    if (pairs.size() > most_pairs)
      throw Error({}, "these characters are past the limit of " + count_of(most_pairs, "kerning pair"), "take fewer");
  }

 private:
  hb_font_t* font_;
  Owned<hb_buffer_t> buffer_{hb_buffer_create(), hb_buffer_destroy};
  std::vector<hb_feature_t> features_;
};

std::map<hb_script_t, std::vector<Letter>> letters_by_script(hb_font_t* font, std::u32string_view characters) {
  const Owned<hb_set_t> kerned = kerned_glyphs(hb_font_get_face(font));
  std::map<hb_script_t, std::vector<Letter>> letters;
  for (const char32_t character : characters) {
    hb_codepoint_t glyph = 0;
    if (hb_font_get_nominal_glyph(font, character, &glyph) == 0 || hb_set_has(kerned.get(), glyph) == 0) continue;
    hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), character);
    if (script == HB_SCRIPT_HIRAGANA) script = HB_SCRIPT_KATAKANA;
    // Skip combining marks, which do not advance the pen.
    // Skip right-to-left scripts, because BMFont's pairs run from left to right.
    if (script != HB_SCRIPT_INHERITED && hb_script_get_horizontal_direction(script) != HB_DIRECTION_RTL)
      letters[script].push_back({character, glyph});
  }
  return letters;
}

}  // namespace

Kerning find_kerning(std::string_view file, std::u32string_view characters) {
  const Owned<hb_blob_t> blob(
      hb_blob_create(file.data(), static_cast<unsigned>(file.size()), HB_MEMORY_MODE_READONLY, nullptr, nullptr),
      hb_blob_destroy);
  const Owned<hb_face_t> face(hb_face_create(blob.get(), 0), hb_face_destroy);
  const Owned<hb_font_t> font(hb_font_create(face.get()), hb_font_destroy);
  Kerning kerning{static_cast<int>(hb_face_get_upem(face.get()))};

  // Digits and punctuation are paired with every script.
  // Pairs of two such characters are shaped as Latin, which most fonts kern.
  std::map<hb_script_t, std::vector<Letter>> letters = letters_by_script(font.get(), characters);
  const std::vector<Letter> common = std::exchange(letters[HB_SCRIPT_COMMON], {});
  PairShaper shaper(font.get());
  for (const Letter& first : common) shaper.add_pairs(first, common, HB_SCRIPT_LATIN, kerning.pairs);
  for (const auto& [script, own] : letters) {
    for (const Letter& first : own) {
      shaper.add_pairs(first, own, script, kerning.pairs);
      shaper.add_pairs(first, common, script, kerning.pairs);
    }
    for (const Letter& first : common) shaper.add_pairs(first, own, script, kerning.pairs);
  }
  std::ranges::sort(kerning.pairs);
  return kerning;
}

}  // namespace spritebake
