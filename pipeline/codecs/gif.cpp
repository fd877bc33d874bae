// GIF files, through giflib. Frames are composited as in browsers. Where browsers differ, this follows Chromium.
#include <fmt/core.h>
#include <gif_lib.h>

#include <algorithm>

#include "base/limits.hpp"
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

  Size screen() const { return {gif_->SWidth, gif_->SHeight}; }
  Rect frame_box() const { return {gif_->Image.Left, gif_->Image.Top, gif_->Image.Width, gif_->Image.Height}; }
  /// The frame's duration in milliseconds. A delay of one hundredth of a second is treated as no delay.
  int ms() const { return control_.DelayTime <= 1 ? 0 : 10 * control_.DelayTime; }
  int repeat() const { return repeat_; }

  /// Moves to the next frame, which must then be drawn or skipped. Returns false at the end of the file.
  /// Some programs leave out the end marker.
  /// That is accepted only in a still image, because in an animation it looks the same as lost frames.
  bool next_frame() {
    undo_ = control_.DisposalMode;
    const bool moves = frames_++ > 1 || control_.DelayTime > 0 || repeat_ != 1;
    control_ = {DISPOSAL_UNSPECIFIED, false, 0, NO_TRANSPARENT_COLOR};
    if (rest_.empty() && moves) throw damaged_image("GIF", "it has no end marker, so frames may be missing");
    if (rest_.empty()) return false;
    for (GifRecordType type = UNDEFINED_RECORD_TYPE;; read_extension()) {
      if (rest_.starts_with('\0')) rest_.remove_prefix(1);  // some programs end a block twice
      check(DGifGetRecordType(gif_.get(), &type));
      if (type == TERMINATE_RECORD_TYPE) return false;
      if (type == IMAGE_DESC_RECORD_TYPE) return check(DGifGetImageHeader(gif_.get()));
    }
  }

  /// Skips the frame's data, and returns how many pixels the frame has.
  size_t skip_frame() {
    constexpr size_t most_pixels_a_byte = 4096;
    const size_t before = rest_.size();
    int bits = 0;
    GifByteType* block = nullptr;
    for (check(DGifGetCode(gif_.get(), &bits, &block)); block != nullptr;) check(DGifGetCodeNext(gif_.get(), &block));
    const size_t pixels = frame_box().size().count();
    if (pixels / most_pixels_a_byte > before - rest_.size()) throw damaged_image("GIF");
    return pixels;
  }

  /// Draws the frame on `canvas`, which holds the previous frame. Pixels outside the canvas are dropped.
  void draw_frame(Image& canvas) {
    if (undo_ == DISPOSE_BACKGROUND) paste(canvas, Image(last_box_.size()), last_box_.corner());
    if (restores(undo_)) paste(canvas, behind_, last_box_.corner());
    const GifImageDesc& frame = gif_->Image;
    const Rect box = frame_box();
    last_box_ = intersect(box, rect_of(canvas.size()));
    if (restores(control_.DisposalMode)) behind_ = crop(canvas, last_box_);
    if (box.empty()) {
      skip_frame();
      return;
    }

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
  /// Whether the disposal method is "restore to previous". The format numbers it 3, but some programs write 4.
  static bool restores(int disposal) { return disposal == DISPOSE_PREVIOUS || disposal == 4; }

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

  /// Reads one extension. Each of its sub-blocks starts with a length byte.
  void read_extension() {
    int code = 0;
    GifByteType* block = nullptr;
    check(DGifGetExtension(gif_.get(), &code, &block));
    if (block == nullptr) return;
    if (code == GRAPHICS_EXT_FUNC_CODE) DGifExtensionToGCB(block[0], block + 1, &control_);
    const std::string_view title(reinterpret_cast<char*>(block + 1), block[0]);
    const bool is_loop = code == APPLICATION_EXT_FUNC_CODE && (title == "NETSCAPE2.0" || title == "ANIMEXTS1.0");
    while (check(DGifGetExtensionNext(gif_.get(), &block)) && block != nullptr) {
      if (!is_loop || block[0] < 3 || block[1] != 1) continue;
      // The file stores the number of plays after the first, or 0 to loop for ever.
      const int further = block[2] | block[3] << 8;
      repeat_ = further == 0 ? 0 : further + 1;
    }
  }

  std::string_view rest_;
  std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif_{nullptr,
                                                            [](GifFileType* gif) { DGifCloseFile(gif, nullptr); }};
  GraphicsControlBlock control_ = {};
  int repeat_ = 1;
  size_t frames_ = 0;
  /// The previous frame's disposal method, its rectangle, and the pixels that it covered.
  int undo_ = DISPOSAL_UNSPECIFIED;
  Rect last_box_;
  Image behind_;
};

/// Steps through the whole file, so that a truncated file is refused before its canvas is allocated.
size_t count_gif_frames(std::string_view file) {
  size_t count = 0;
  uint64_t drawn_pixels = 0;
  for (GifReader reader(file); reader.next_frame(); ++count) {
    check_image_size(reader.frame_box().w, reader.frame_box().h);
    drawn_pixels += reader.skip_frame();
  }
  if (count == 0) throw damaged_image("GIF");
  // Frames may reach past the canvas, so its size alone does not limit the work.
  if (drawn_pixels > std::max(limits::movie_pixels, count * gif_size(file).area()))
    throw damaged_image("GIF", "its frames are far larger than its canvas");
  return count;
}

}  // namespace

Size gif_size(std::string_view file) {
  GifReader reader(file);
  // The logical screen is enlarged to hold the first frame. If `file` ends before that frame, the screen size is used.
  Rect first;
  Diagnostics().attempt([&] { first = reader.next_frame() ? reader.frame_box() : Rect(); });
  return checked_size(std::max(reader.screen().w, first.right()), std::max(reader.screen().h, first.bottom()));
}

Image decode_gif(std::string_view file) {
  count_gif_frames(file);
  Image canvas(gif_size(file));
  GifReader reader(file);
  reader.next_frame();
  reader.draw_frame(canvas);
  return canvas;
}

Movie decode_gif_movie(std::string_view file, const FrameSink& sink) {
  const size_t count = count_gif_frames(file);
  if (count < 2) return {};
  const Size size = gif_size(file);
  check_movie_size(size, count);

  GifReader reader(file);
  Movie movie;
  for (Image canvas(size); reader.next_frame();) {
    reader.draw_frame(canvas);
    movie.durations.push_back(reader.ms());
    sink(Image(canvas));
  }
  movie.repeat = reader.repeat();
  return movie;
}

std::string giflib_version() { return fmt::format("{}.{}.{}", GIFLIB_MAJOR, GIFLIB_MINOR, GIFLIB_RELEASE); }

}  // namespace spritebake
