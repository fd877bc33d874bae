#include "codecs/astc.hpp"

#include "base/error.hpp"

#ifdef SPRITEBAKE_ASTCENC_VERSION
#include <astcenc.h>

#include <array>
#include <memory>

#include "base/per_thread.hpp"
#include "base/progress.hpp"

namespace spritebake {
namespace {

constexpr size_t astc_block_bytes = 16;
constexpr astcenc_swizzle as_stored{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

void check_astcenc(astcenc_error status) {
  if (status == ASTCENC_ERR_OUT_OF_MEM) throw std::bad_alloc();
  if (status != ASTCENC_SUCCESS)
    throw Error({}, fmt::format("astcenc failed with {}", astcenc_get_error_string(status)));
}

/// Holds an astcenc context for one set of options.
/// It is reused, because building its tables takes longer than encoding a band.
class AstcCodec {
 public:
  struct Options {
    int block = 0;
    float effort = ASTCENC_PRE_FASTEST;
    unsigned flags = 0;
    /// The weight of an error in alpha, relative to an error in a colour channel.
    float alpha_weight = 1;

    bool operator==(const Options&) const = default;
  };

  void prepare(const Options& options) {
    if (context_ && options == options_) return;
    const auto side = static_cast<unsigned>(options.block);
    astcenc_config config{};
    check_astcenc(astcenc_config_init(ASTCENC_PRF_LDR, side, side, 1, options.effort, options.flags, &config));
    config.cw_a_weight = options.alpha_weight;
    astcenc_context* context = nullptr;
    check_astcenc(astcenc_context_alloc(&config, 1, &context));
    context_.reset(context);
    options_ = options;
  }

  std::string encode(const Image& image) {
    std::string blocks(image.size().count() / Size{options_.block, options_.block}.count() * astc_block_bytes, '\0');
    void* pixels = const_cast<Rgba*>(image.pixels().data());  // NOLINT(*-const-cast): astcenc only reads them
    astcenc_image view = view_of(image.size(), &pixels);
    check_astcenc(astcenc_compress_image(context_.get(), &view, &as_stored, reinterpret_cast<uint8_t*>(blocks.data()),
                                         blocks.size(), 0));
    return blocks;
  }

  Image decode(std::string_view blocks, Size size) {
    Image image = Image::uninitialised(size);
    void* pixels = image.pixels().data();
    astcenc_image view = view_of(size, &pixels);
    check_astcenc(astcenc_decompress_image(context_.get(), reinterpret_cast<const uint8_t*>(blocks.data()),
                                           blocks.size(), &view, &as_stored, 0));
    return image;
  }

 private:
  static astcenc_image view_of(Size size, void** pixels) {
    return {static_cast<unsigned>(size.w), static_cast<unsigned>(size.h), 1, ASTCENC_TYPE_U8, pixels};
  }

  Options options_;
  std::unique_ptr<astcenc_context, void (*)(astcenc_context*)> context_{nullptr, astcenc_context_free};
};

float astc_effort(Compression compression) {
  switch (compression) {
    case Compression::fast: return ASTCENC_PRE_FASTEST;
    case Compression::standard: return ASTCENC_PRE_FAST;
    case Compression::best: break;
  }
  return ASTCENC_PRE_MEDIUM;
}

/// The visible error of a decoded block: the squared error of its premultiplied channels.
/// A transparent pixel that decodes with any alpha gets a heavy penalty.
int64_t astc_flaw(const Image& source, const Image& decoded) {
  int64_t flaw = 0;
  for (size_t i = 0; i < source.pixels().size(); ++i) {
    const Rgba was = source.pixels()[i];
    const Rgba is = decoded.pixels()[i];
    for (const auto channel : {&Rgba::r, &Rgba::g, &Rgba::b}) {
      const int64_t miss = (was.*channel * was.a - is.*channel * is.a) / 255;
      flaw += miss * miss;
    }
    const int64_t miss = was.a == 0 && is.a > 0 ? 8 * (is.a + 4) : was.a - is.a;
    flaw += miss * miss;
  }
  return flaw;
}

/// astcenc may give a transparent pixel some alpha to improve the colours beside it, which leaves specks around a
/// sprite. This encodes each such block again with `strict`, which weights alpha more, and keeps the better result.
void mend_specks(const Image& image, int side, AstcCodec& strict, std::string& blocks) {
  const Image decoded = strict.decode(blocks, image.size());
  size_t at = 0;
  for (int y = 0; y < image.height(); y += side) {
    for (int x = 0; x < image.width(); x += side, at += astc_block_bytes) {
      const Image source = crop(image, {x, y, side, side});
      const Image first = crop(decoded, {x, y, side, side});
      if (std::ranges::equal(source.pixels(), first.pixels(), [](Rgba was, Rgba is) { return was.a > 0 || is.a == 0; }))
        continue;
      const std::string second = strict.encode(source);
      if (astc_flaw(source, strict.decode(second, source.size())) < astc_flaw(source, first))
        blocks.replace(at, astc_block_bytes, second);
    }
  }
}

/// When astcenc weights errors by alpha, it discards the colours of a fully transparent block.
/// Texture filtering mixes those colours into the sprite beside the block.
/// So each transparent block that has more than one colour is encoded again with `unweighted`.
void keep_bled_colors(const Image& image, int side, AstcCodec& unweighted, std::string& blocks) {
  size_t at = 0;
  for (int y = 0; y < image.height(); y += side) {
    for (int x = 0; x < image.width(); x += side, at += astc_block_bytes) {
      const Image source = crop(image, {x, y, side, side});
      const std::span<const Rgba> pixels = source.pixels();
      if (std::ranges::all_of(pixels, [](Rgba pixel) { return pixel.a == 0; }) &&
          std::ranges::count(pixels, pixels.front()) < std::ssize(pixels))
        blocks.replace(at, astc_block_bytes, unweighted.encode(source));
    }
  }
}

}  // namespace

std::string encode_astc(const Image& image, const EncodeOptions& how) {
  stop_if_interrupted();
  AstcCodec::Options options{how.format.block, astc_effort(how.compression),
                             how.alpha == AlphaMeaning::straight ? ASTCENC_FLG_USE_ALPHA_WEIGHT : 0};
  auto& [usual, strict, unweighted] = per_thread([] { return std::array<AstcCodec, 3>(); });
  usual.prepare(options);
  std::string blocks = usual.encode(image);
  if (how.alpha == AlphaMeaning::data) return blocks;
  options.alpha_weight = 16;
  strict.prepare(options);
  mend_specks(image, options.block, strict, blocks);
  if (how.alpha == AlphaMeaning::straight) {
    unweighted.prepare({.block = options.block, .alpha_weight = options.alpha_weight});
    keep_bled_colors(image, options.block, unweighted, blocks);
  }
  return blocks;
}

Image decode_astc(std::string_view blocks, Size size, int block) {
  AstcCodec codec;
  codec.prepare({.block = block, .flags = ASTCENC_FLG_DECOMPRESS_ONLY});
  return codec.decode(blocks, size);
}

std::string astcenc_version() { return SPRITEBAKE_ASTCENC_VERSION; }

}  // namespace spritebake

#else

namespace spritebake {
namespace {

Error no_astcenc() { return {{}, "this spritebake was built without astcenc, which ASTC pages need"}; }

}  // namespace

std::string encode_astc(const Image& /*image*/, const EncodeOptions& /*how*/) { throw no_astcenc(); }
Image decode_astc(std::string_view /*blocks*/, Size /*size*/, int /*block*/) { throw no_astcenc(); }
std::string astcenc_version() { return {}; }

}  // namespace spritebake

#endif
