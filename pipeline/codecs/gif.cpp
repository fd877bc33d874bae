// GIF files, through giflib, composed as browsers compose them.
#include <fmt/core.h>
#include <gif_lib.h>

#include <algorithm>

#include "codecs/libraries.hpp"

namespace spritebake {
namespace {

/// Steps through a file's frames.
class GifReader {
 public:
  explicit GifReader(std::string_view file) : rest_(file) {
    const auto read = [](GifFileType* gif, GifByteType* out, int wanted) {
      std::string_view& rest = *static_cast<std::string_view*>(gif->UserData);
      const size_t count = rest.copy(reinterpret_cast<char*>(out), static_cast<size_t>(wanted));
      rest.remove_prefix(count);
      return static_cast<int>(count);
    };
    int code = 0;
    gif_.reset(DGifOpen(&rest_, read, &code));
    if (!gif_) throw damaged_image("GIF");
  }
  GifReader(const GifReader&) = delete;
  GifReader& operator=(const GifReader&) = delete;

  Size size() const { return checked_size(gif_->SWidth, gif_->SHeight); }
  int ms() const { return 10 * control_.DelayTime; }
  int repeat() const { return repeat_; }

  /// Moves to the next frame, which must then be drawn or skipped. False at the end, whose marker may be missing.
  bool next_frame() {
    undo_ = control_.DisposalMode;
    control_ = {DISPOSAL_UNSPECIFIED, false, 0, NO_TRANSPARENT_COLOR};
    for (GifRecordType type = UNDEFINED_RECORD_TYPE; !rest_.empty();) {
      check(DGifGetRecordType(gif_.get(), &type));
      if (type == TERMINATE_RECORD_TYPE) break;
      if (type == IMAGE_DESC_RECORD_TYPE) return check(DGifGetImageHeader(gif_.get()));
      read_extension();
    }
    return false;
  }

  /// Returns the pixels that drawing it would take.
  size_t skip_frame() {
    int bits = 0;
    GifByteType* block = nullptr;
    for (check(DGifGetCode(gif_.get(), &bits, &block)); block != nullptr;) check(DGifGetCodeNext(gif_.get(), &block));
    return Size{gif_->Image.Width, gif_->Image.Height}.area();
  }

  /// `canvas` holds the frame before.
  void draw_frame(Image& canvas) {
    if (undo_ == DISPOSE_BACKGROUND) paste(canvas, Image(last_box_.size()), last_box_.corner());
    if (undo_ == DISPOSE_PREVIOUS) paste(canvas, behind_, last_box_.corner());
    const GifImageDesc& frame = gif_->Image;
    const Rect box = rect_of(checked_size(frame.Width, frame.Height), {frame.Left, frame.Top});
    last_box_ = intersect(box, rect_of(canvas.size()));
    if (control_.DisposalMode == DISPOSE_PREVIOUS) behind_ = crop(canvas, last_box_);

    const ColorMapObject* palette = frame.ColorMap != nullptr ? frame.ColorMap : gif_->SColorMap;
    if (palette == nullptr) throw damaged_image("GIF", "a frame has no palette");
    std::vector<GifPixelType> indices(static_cast<size_t>(box.w));
    for (const int y : row_order(box.h, frame.Interlace)) {
      check(DGifGetLine(gif_.get(), indices.data(), box.w));
      for (int x = 0; x < box.w && canvas.contains(box.x + x, box.y + y); ++x) {
        const int index = indices[static_cast<size_t>(x)];
        if (index == control_.TransparentColor) continue;
        const GifColorType color = index < palette->ColorCount ? palette->Colors[index] : GifColorType{};
        canvas.at(box.x + x, box.y + y) = {color.Red, color.Green, color.Blue, 255};
      }
    }
  }

 private:
  static std::vector<int> row_order(int height, bool interlaced) {
    using Passes = std::vector<std::pair<int, int>>;
    std::vector<int> rows;
    for (const auto& [first, step] : interlaced ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
      for (int y = first; y < height; y += step) rows.push_back(y);
    }
    return rows;
  }

  bool check(int result) const {
    if (result == GIF_OK) return true;
    const char* reason = GifErrorString(gif_->Error);
    throw rest_.empty() || reason == nullptr ? damaged_image("GIF") : damaged_image("GIF", to_lower(reason));
  }

  /// A block starts with its length.
  void read_extension() {
    int code = 0;
    GifByteType* block = nullptr;
    check(DGifGetExtension(gif_.get(), &code, &block));
    if (block == nullptr) return;
    if (code == GRAPHICS_EXT_FUNC_CODE) DGifExtensionToGCB(block[0], block + 1, &control_);
    const bool is_loop = code == APPLICATION_EXT_FUNC_CODE &&
                         std::string_view(reinterpret_cast<char*>(block + 1), block[0]) == "NETSCAPE2.0";
    while (check(DGifGetExtensionNext(gif_.get(), &block)) && block != nullptr) {
      if (!is_loop || block[0] < 3 || block[1] != 1) continue;
      // The file counts the plays after the first.
      const int further = block[2] | block[3] << 8;
      repeat_ = further == 0 ? 0 : further + 1;
    }
  }

  std::string_view rest_;
  std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif_{nullptr,
                                                            [](GifFileType* gif) { DGifCloseFile(gif, nullptr); }};
  GraphicsControlBlock control_ = {};
  int repeat_ = 1;
  /// How the last frame is taken away, where it lay, and what it covered.
  int undo_ = DISPOSAL_UNSPECIFIED;
  Rect last_box_;
  Image behind_;
};

}  // namespace

Size gif_size(std::string_view file) { return GifReader(file).size(); }

Image decode_gif(std::string_view file) {
  GifReader reader(file);
  Image canvas(reader.size());
  if (!reader.next_frame()) throw damaged_image("GIF");
  reader.draw_frame(canvas);
  return canvas;
}

Movie decode_gif_movie(std::string_view file) {
  size_t count = 0;
  size_t drawn_pixels = 0;
  for (GifReader counter(file); counter.next_frame(); ++count) drawn_pixels += counter.skip_frame();
  if (count < 2) return {};
  GifReader reader(file);
  check_movie_size(reader.size(), count);
  if (drawn_pixels > 2 * count * reader.size().area())
    throw damaged_image("GIF", "its frames are larger than its canvas");

  Movie movie;
  for (Image canvas(reader.size()); reader.next_frame();) {
    reader.draw_frame(canvas);
    movie.add(canvas, reader.ms());
  }
  movie.repeat = reader.repeat();
  return movie;
}

std::string giflib_version() { return fmt::format("{}.{}.{}", GIFLIB_MAJOR, GIFLIB_MINOR, GIFLIB_RELEASE); }

}  // namespace spritebake
