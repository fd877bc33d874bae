#include "kinds/sprites/cells.hpp"

#include <algorithm>
#include <deque>

#include "base/limits.hpp"
#include "image/recolor.hpp"
#include "kinds/sprites/layer_choice.hpp"
#include "kinds/sprites/sheet.hpp"
#include "kinds/sprites/vector_art.hpp"

namespace spritebake {
namespace {

/// Finds islands: the 8-connected components of the pixels that are visible in any frame.
class Islands {
 public:
  /// Add every frame before calling `find`.
  void add(const Image& frame) {
    size_ = frame.size();
    labels_.resize(size_.count());
    for (size_t i = 0; i < labels_.size(); ++i) labels_[i] |= frame.pixels()[i].a != 0 ? unlabelled : 0;
    ++frames_;
  }

  GridFacts find() {
    uint64_t boxed_pixels = 0;
    for (size_t i = 0; i < labels_.size(); ++i) {
      if (labels_[i] != unlabelled) continue;
      flood({static_cast<int>(i % static_cast<size_t>(size_.w)), static_cast<int>(i / static_cast<size_t>(size_.w))});
      boxed_pixels += found_.back().box.size().area() * frames_;
      if (uint64_t{found_.size()} * frames_ <= limits::sprites && boxed_pixels <= limits::movie_pixels) continue;
      throw Error({},
                  fmt::format("its islands are past the limit of {} or {} in all", count_of(limits::sprites, "sprite"),
                              count_of(limits::movie_pixels, "pixel")),
                  "cut it by a grid");
    }
    std::ranges::stable_sort(found_, {}, [](const Island& island) { return std::pair(island.box.y, island.box.x); });
    return {size_, {static_cast<int>(found_.size()), 1}};
  }

  /// Passes each island's bounding box to `sink` as a cell. Pixels of other islands inside the box are left clear.
  void cut(const Image& frame, const CellSink& sink) {
    for (const auto& [box, label] : found_) {
      Image pixels(box.size());
      for (int y = 0; y < box.h; ++y) {
        for (int x = 0; x < box.w; ++x) {
          if (label_at({box.x + x, box.y + y}) == label) pixels.at(x, y) = frame.at(box.x + x, box.y + y);
        }
      }
      sink(trim(std::move(pixels)));
    }
  }

 private:
  static constexpr uint32_t unlabelled = UINT32_MAX;

  struct Island {
    Rect box;
    uint32_t label;
  };

  uint32_t& label_at(Point at) { return labels_[Size{size_.w, at.y}.count() + static_cast<size_t>(at.x)]; }

  void flood(Point start) {
    Island& island = found_.emplace_back(Island{{}, static_cast<uint32_t>(found_.size() + 1)});
    label_at(start) = island.label;
    for (std::deque<Point> open = {start}; !open.empty(); open.pop_front()) {
      const Point at = open.front();
      island.box = unite(island.box, rect_of({1, 1}, at));
      const Rect around = intersect({at.x - 1, at.y - 1, 3, 3}, rect_of(size_));
      for (int y = around.y; y < around.bottom(); ++y) {
        for (int x = around.x; x < around.right(); ++x) {
          if (label_at({x, y}) != unlabelled) continue;
          label_at({x, y}) = island.label;
          open.push_back({x, y});
        }
      }
    }
  }

  Size size_;
  size_t frames_ = 0;
  /// The island label of each pixel. It is 0 where no frame has a visible pixel.
  std::vector<uint32_t> labels_;
  std::vector<Island> found_;
};

/// Cuts a file into cells. It holds everything that decides the cells, apart from the file's bytes. It copies those
/// settings, because it may outlive the rule's plans.
class Cutter {
 public:
  Cutter(const ArtFile& file, std::optional<VectorArt> vector)
      : reader_(file.reader),
        vector_(std::move(vector)),
        named_(decoder_for_name(file.source.path)),
        color_key_(file.color_key),
        hidden_(file.hidden),
        may_be_nine_patch_(file.may_be_nine_patch && file.sheet == nullptr) {
    if (file.layers != nullptr) choice_ = std::make_shared<const LayerChoice>(file.layers->choice());
    // A file that is cut by slices is loaded as whole frames. Recipes crop the slices from them later.
    if (file.sheet == nullptr || file.sheet->by == CutBy::slices) return;
    by_ = file.sheet->by;
    grid_ = file.sheet->grid;
  }

  Digest key() const {
    return hash_of("document", named_ != nullptr ? named_->name : reader_->name, choice_ ? choice_->key : Digest{},
                   vector_ ? vector_->key() : Digest{}, by_.has_value(), by_.value_or(CutBy::grid), grid_, color_key_,
                   hidden_, may_be_nine_patch_);
  }

  FileDetails operator()(std::string_view bytes, const CellSink& sink) const {
    const std::unique_ptr<Document> document = vector_ ? vector_->open() : reader_->open(bytes, named_);
    const DocumentLayers layers = document->outline.layers;
    const std::vector<bool> drawn = (choice_ ? LayerChoice(*choice_) : LayerChoice()).apply(layers);
    const Draw draw = [&](const FrameSink& take) {
      document->draw(drawn, [&](Image&& frame) {
        const ColorSwap swap{color_key_, clear_pixel};
        if (by_ && color_key_ != clear_pixel) recolor_pixels(frame.pixels(), frame.pixels(), {&swap, 1}, Match::rgb);
        take(std::move(frame));
      });
    };
    DocumentCells found;
    if (!by_) found.nine_patch = cut_frames(draw, sink);
    if (by_ == CutBy::grid) found.grid = cut_by_grid(draw, sink);
    if (by_ == CutBy::islands) found.grid = cut_islands(draw, sink);
    if (by_ == CutBy::layers) found.layers = cut_layers(*document, drawn, sink);
    if (choice_ && choice_->markers) add_markers(*document, LayerChoice(*choice_).find_markers(layers));
    const bool is_plain = !by_ && !found.nine_patch && !reader_->is_layered &&
                          document->outline.durations.size() == 1 && document->outline.complaint.empty();
    return {is_plain ? "" : encode(document->outline, found), std::move(document->unusual_colors)};
  }

  static DocumentCells decode(LoadedImage image) {
    DocumentCells found{std::move(image.cells)};
    if (image.details.empty()) return found;
    ByteReader in(image.details);
    found.outline = decode_outline(in.text());
    found.grid = in.get<GridFacts>();
    if (in.get<bool>()) found.nine_patch = NinePatch{in.get<Borders>()};
    if (found.nine_patch && in.get<bool>()) found.nine_patch->content = in.get<Borders>();
    while (!in.done()) found.layers.push_back(in.get<int>());
    return found;
  }

 private:
  using Draw = std::function<void(const FrameSink&)>;

  static std::string encode(const Outline& outline, const DocumentCells& found) {
    ByteWriter out;
    const std::optional<NinePatch>& patch = found.nine_patch;
    out.put(encode_outline(outline), found.grid, patch.has_value());
    if (patch) out.put(patch->borders, patch->content.has_value());
    if (patch && patch->content) out.put(*patch->content);
    for (const int layer : found.layers) out.put(layer);
    return out.take();
  }

  /// Makes each frame one cell. The first frame decides whether the file is a nine-patch.
  std::optional<NinePatch> cut_frames(const Draw& draw, const CellSink& sink) const {
    std::optional<NinePatch> patch;
    bool looks_for_marks = may_be_nine_patch_;
    draw([&](Image&& frame) {
      if (std::exchange(looks_for_marks, false)) patch = read_nine_patch(frame);
      if (patch) frame = crop(frame, {1, 1, frame.width() - 2, frame.height() - 2});
      sink(cell_of(std::move(frame), hidden_));
    });
    return patch;
  }

  GridFacts cut_by_grid(const Draw& draw, const CellSink& sink) const {
    GridFacts all;
    size_t cells = 0;
    draw([&](Image&& frame) {
      check_sprite_count(cells += all.count.count(), {});
      const GridFacts one = cut_into_cells(std::move(frame), grid_, hidden_, sink);
      all = {one.size, one.count, one.has_art_left_over | all.has_art_left_over};
    });
    return all;
  }

  /// The islands depend on all frames, so the file is drawn twice: once to find them, and once to cut them out.
  static GridFacts cut_islands(const Draw& draw, const CellSink& sink) {
    Islands islands;
    draw([&](Image&& frame) { islands.add(frame); });
    const GridFacts facts = islands.find();
    draw([&](Image&& frame) { islands.cut(frame, sink); });
    return facts;
  }

  /// Adds a slice to the document's outline for each marker layer. In each frame, the slice is the bounding box of the
  /// layer's pixels.
  static void add_markers(Document& document, const std::vector<bool>& is_marker) {
    std::vector<Slice> markers;
    for (size_t i = 0; i < is_marker.size(); ++i) {
      if (!is_marker[i] || !document.outline.layers[i].has_art) continue;
      if (markers.size() == limits::marks)
        throw Error({}, "its marker layers are past the limit of " + count_of(limits::marks, "layer"), "match fewer");
      Slice& marker = markers.emplace_back(Slice{.name = document.outline.layers[i].name, .is_marker = true});
      std::vector<bool> alone(is_marker.size());
      alone[i] = true;
      document.draw_parts(alone, [&](const Patch& frame) {
        const Rect box = visible_box(frame.pixels, rect_of(frame.pixels.size())).moved(frame.offset);
        marker.keys.push_back(
            {static_cast<uint32_t>(marker.keys.size()), box.empty(), {box.x, box.y, box.right(), box.bottom()}});
      });
    }
    std::ranges::move(markers, std::back_inserter(document.outline.slices));
  }

  /// Draws each of the layers alone, and returns their indices.
  std::vector<int> cut_layers(Document& document, const std::vector<bool>& drawn, const CellSink& sink) const {
    constexpr size_t most_canvas_pixels = size_t{1} << 31;
    std::vector<int> indices;
    size_t cells = 0;
    uint64_t kept_pixels = 0;
    uint64_t drawn_pixels = 0;
    for (size_t i = 0; i < drawn.size(); ++i) {
      if (!drawn[i] || !document.outline.layers[i].has_art) continue;
      std::vector<bool> alone(drawn.size());
      alone[i] = true;
      document.draw_parts(alone, [&](const Patch& frame) {
        drawn_pixels += frame.pixels.size().area();
        Patch cell = hidden_ == HiddenColor::cleared ? trim(frame) : cell_of(expand(frame), hidden_);
        kept_pixels += cell.pixels.size().area();
        ++cells;
        sink(std::move(cell));
      });
      indices.push_back(static_cast<int>(i));
      check_sprite_count(cells, {});
      if (kept_pixels > limits::movie_pixels || drawn_pixels > most_canvas_pixels) {
        throw Error({},
                    fmt::format("its layers are past the limit of {} drawn, or {} of canvas",
                                count_of(limits::movie_pixels, "pixel"), count_of(most_canvas_pixels, "pixel")),
                    "split it into several files");
      }
    }
    return indices;
  }

  const DocumentReader* reader_;
  std::optional<VectorArt> vector_;
  const ImageDecoder* named_;
  /// If this is null, the layers that are visible in the editor are drawn.
  std::shared_ptr<const LayerChoice> choice_;
  /// How the frames are cut. It is absent if they are kept whole.
  std::optional<CutBy> by_;
  SheetGrid grid_;
  Rgba color_key_;
  HiddenColor hidden_;
  bool may_be_nine_patch_;
};

}  // namespace

DocumentCells load_cells(const ArtFile& file, Sources& sources) {
  const DocumentReader& reader = *file.reader;
  const std::optional<CutBy> by = file.sheet != nullptr ? std::optional(file.sheet->by) : std::nullopt;
  if (!reader.remedy_for_layers.empty() && (file.layers != nullptr || by == CutBy::layers)) {
    throw Error({file.source.path},
                fmt::format("the rule asks for this file's layers, and those of {} files are not read", reader.name),
                std::string(reader.remedy_for_layers));
  }
  if (reader.is_vector() && by == CutBy::islands)
    throw Error({file.source.path}, "vector art cannot be cut into islands, which would differ at each scale",
                "cut it by a grid");

  const std::optional<VectorArt> vector = reader.is_vector() ? std::optional(VectorArt(file, sources)) : std::nullopt;
  const Cutter cutter(file, vector);
  DocumentCells found = Cutter::decode(sources.load(
      file.source, {cutter.key(), file.hidden == HiddenColor::cleared, cutter, reader.is_working_file, !vector},
      file.is_map));
  if (vector) found.drawing = vector->drawing();
  return found;
}

}  // namespace spritebake
