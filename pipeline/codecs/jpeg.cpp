// JPEG files, through libjpeg-turbo. Its exact integer transform gives the same pixels on every processor.
#include <cstdio>  // before jpeglib.h, which needs FILE

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <fmt/core.h>

#include <array>
#include <csetjmp>

#include "codecs/libraries.hpp"

namespace spritebake {
namespace {

/// A scan of a progressive file can be only a few bytes long, yet costs a pass over the whole image.
/// So the number of scans is limited. Real files have about ten.
constexpr int most_scans = 100;

class JpegReader {
 public:
  explicit JpegReader(std::string_view file) : file_(file) {
    info_.err = jpeg_std_error(&errors_);
    info_.client_data = this;
    errors_.error_exit = give_up;
    errors_.emit_message = on_warning;
    progress_.progress_monitor = [](j_common_ptr info) {
      if (static_cast<JpegReader*>(info->client_data)->info_.input_scan_number > most_scans)
        ERREXIT(info, JERR_BAD_PROGRESSION);
    };
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&info_); }

  Size read_header() {
    guarded([&] {
      jpeg_create_decompress(&info_);
      info_.progress = &progress_;
      jpeg_mem_src(&info_, reinterpret_cast<const unsigned char*>(file_.data()),
                   static_cast<unsigned long>(file_.size()));
      jpeg_read_header(&info_, TRUE);
      needs_end_marker_ = jpeg_has_multiple_scans(&info_) != 0 || info_.arith_code != 0;
    });
    return checked_size(info_.image_width, info_.image_height);
  }

  Image read_pixels() {
    const Size size = read_header();
    // With Huffman coding, each block of 8x8 pixels takes at least one bit, so a shorter file must be damaged.
    if (info_.arith_code == 0 && size.area() / 64 > 8 * file_.size()) throw damaged_image("JPEG");
    Image image = Image::uninitialised(size);
    const bool is_cmyk = info_.jpeg_color_space == JCS_CMYK || info_.jpeg_color_space == JCS_YCCK;
    info_.out_color_space = is_cmyk ? JCS_CMYK : JCS_EXT_RGBA;
    guarded([&] {
      jpeg_start_decompress(&info_);
      for (int y = 0; y < image.height(); ++y) {
        auto* row = reinterpret_cast<JSAMPROW>(image.row(y).data());
        jpeg_read_scanlines(&info_, &row, 1);
      }
    });
    if (!is_cmyk) return image;
    // Inks are stored inverted, as Photoshop writes them.
    for (Rgba& pixel : image.pixels()) {
      const auto light = [&](int ink) { return static_cast<uint8_t>((ink * pixel.a + 127) / 255); };
      pixel = {light(pixel.r), light(pixel.g), light(pixel.b), 255};
    }
    return image;
  }

 private:
  /// libjpeg reports errors by longjmp, so `work` must hold no object with a destructor.
  template <class Work>
  void guarded(Work work) {
    if (setjmp(way_out_) == 0) return work();
    std::array<char, JMSG_LENGTH_MAX> text = {};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&info_), text.data());
    throw damaged_image("JPEG", to_lower(text.data()));
  }

  [[noreturn]] static void give_up(j_common_ptr info) {
    std::longjmp(static_cast<JpegReader*>(info->client_data)->way_out_, 1);
  }

  /// libjpeg only warns about lost data, and fills the gap with grey, so those warnings become errors here.
  /// Stray bytes lose no pixels and are accepted. So is a missing end marker, unless `needs_end_marker_` is set.
  static void on_warning(j_common_ptr info, int /*level*/) {
    const int code = info->err->msg_code;
    const bool is_cut = code == JWRN_JPEG_EOF && static_cast<JpegReader*>(info->client_data)->needs_end_marker_;
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC || is_cut) give_up(info);
  }

  std::string_view file_;
  /// libjpeg detects missing data only in a single-scan, Huffman-coded file. Any other file must have its end marker.
  bool needs_end_marker_ = true;
  jpeg_decompress_struct info_ = {};
  jpeg_error_mgr errors_ = {};
  jpeg_progress_mgr progress_ = {};
  std::jmp_buf way_out_ = {};
};

}  // namespace

Size jpeg_size(std::string_view file) { return JpegReader(file).read_header(); }

Image decode_jpeg(std::string_view file) { return JpegReader(file).read_pixels(); }

std::string libjpeg_version() {
  constexpr int version = LIBJPEG_TURBO_VERSION_NUMBER;
  return fmt::format("{}.{}.{}", version / 1'000'000, version / 1000 % 1000, version % 1000);
}

}  // namespace spritebake
