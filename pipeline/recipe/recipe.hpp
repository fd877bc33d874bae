// The recipe algebra. A recipe is an immutable tree that says how to make an image; every kind builds on these nodes.
//
// A node's key is the hash of its tree, with pixel hashes and resolved colours at the leaves and never a name or a
// path. Equal keys mean equal pixels, so an edit changes the keys of exactly the recipes that it affects.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/hash.hpp"
#include "image/blend.hpp"
#include "image/effects.hpp"
#include "image/patch.hpp"
#include "image/recolor.hpp"

namespace spritebake {

namespace formula {
struct Program;
}

enum class ScaleFilter : uint8_t;

struct Node;
using Recipe = std::shared_ptr<const Node>;

/// One layer of a stack. Its corner lies at `at`, and it counts as clear outside its own size.
struct Layer {
  Recipe recipe;
  Blend mode = Blend::replace;
  uint8_t opacity = 255;
  Point at;
};

/// A message from a job.
/// It holds no path, because the kind that requested the job knows which file the message is about.
struct JobNote {
  /// The index of the input that it concerns.
  int input = 0;
  std::string message;
  std::string remedy;
};

struct JobResult {
  /// Colour under alpha 0 is not kept.
  std::vector<Image> images;
  std::vector<JobNote> notes;
};

/// Heavy work with several results, which the engine keys, runs once and caches.
struct Job {
  /// The function must be pure: it reads only its inputs and the settings that `make_job` was given as `parameters`.
  /// It must not throw or start a parallel loop.
  using Function = std::function<JobResult(std::span<const Image> inputs)>;

  Digest key;
  std::vector<Recipe> inputs;
  /// The size of each image that `run` returns.
  std::vector<Size> outputs;
  Function run;
};
using SharedJob = std::shared_ptr<const Job>;

/// A palette map, as `recolor_pixels` applies it. One table serves any number of recipes.
struct SwapTable {
  Digest key;
  std::vector<ColorSwap> swaps;
  Match match;
  /// Whether a swap changes clear pixels, and so the margins that trimming left out.
  bool paints_margins = false;
};
using SharedSwaps = std::shared_ptr<const SwapTable>;

/// Draws vector art, stretched to fill an image of the given size. It is pure, and safe from any thread.
using Painter = std::function<Image(Size size)>;

namespace node {

/// Cell `cell` of the engine's source file number `file`.
struct Cell {
  uint32_t file = 0;
  uint32_t cell = 0;
  PatchFacts facts;
  /// Whether the pixels are already trimmed, so that `facts` are those of the finished sprite.
  bool trimmed = false;
};
struct Solid {
  Rgba color;
};
struct Formula {
  std::shared_ptr<const formula::Program> program;
};
struct Drawn {
  /// The key of the art, which is the same at every size.
  Digest art;
  std::shared_ptr<const Painter> paint;
};
struct Tint {
  Recipe input;
  Rgba color;
  Rounding rounding;
};
struct Recolor {
  Recipe input;
  SharedSwaps table;
};
struct Ramp {
  Recipe input;
  std::vector<Rgba> colors;
};
struct Mirror {
  Recipe input;
};
struct Decorate {
  Recipe input;
  Effects effects;
};
struct Scale {
  Recipe input;
  ScaleFilter filter;
  /// May be null.
  Recipe coverage;
};
struct Trim {
  Recipe input;
  int threshold = 0;
};
struct Mosaic {
  /// Only each layer's recipe and position are used.
  std::vector<Layer> layers;
  int extrude = 0;
};
struct Exact {
  Recipe input;
};
struct Stack {
  std::vector<Layer> layers;
};
struct JobImage {
  SharedJob job;
  size_t index = 0;
};

}  // namespace node

struct Node {
  Digest key;
  Size size;
  /// The number of nodes on the longest path from here to a leaf.
  /// Rendering is recursive, so kinds limit how deeply users can nest.
  int depth = 1;
  std::variant<node::Cell, node::Solid, node::Formula, node::Drawn, node::Tint, node::Recolor, node::Ramp, node::Mirror,
               node::Decorate, node::Scale, node::Trim, node::Mosaic, node::Exact, node::Stack, node::JobImage>
      operation;
};

Recipe source_cell(const node::Cell& cell);
/// Returns the key that `source_cell` gives to a cell with these facts.
Digest cell_key(const PatchFacts& facts);
Recipe solid(Size size, Rgba color);
/// What a compiled formula draws.
Recipe computed(std::shared_ptr<const formula::Program> program);
/// Art that can be drawn at any size, here at `size`. `key` is a digest of all that `paint` reads.
Recipe drawn(const Digest& key, Size size, Painter paint);
/// Multiplies all four channels by `color`.
Recipe tinted(Recipe input, Rgba color, Rounding rounding);
/// Swaps colours by a table from `make_swap_table`.
Recipe recolored(Recipe input, SharedSwaps table);
/// A shade ramp, as `ramp_pixels` applies it.
Recipe ramped(Recipe input, std::vector<Rgba> colors);
/// Flips the input horizontally.
Recipe mirrored(Recipe input);
/// Draws the input over its outline and shadow. The result is larger by their margins.
/// With no effects, the input is returned unchanged.
Recipe with_effects(Recipe input, const Effects& effects);
/// Stretched to `size`, as `resampled` does it. An input of that size is returned as it is.
/// With a `coverage` of the input's size, the filter is `smooth_data`, and `resampled_under` does the work.
///
/// An input whose leaves are all `drawn` is drawn anew instead, whatever the filter. The edges of a stack's layers are
/// then rounded to whole pixels. Throws an Error, with no position, if a layer would be past the limits of an image.
Recipe scaled(Recipe input, Size size, ScaleFilter filter, Recipe coverage = nullptr);
/// Clears everything outside the bounding box of the pixels whose alpha is above `threshold`.
/// Pixels inside the box are unchanged.
Recipe trimmed_above(Recipe input, int threshold);
/// Copies the layers onto an image of 0,0,0,0, their colour under alpha 0 included. Each has its edge pixels repeated
/// `extrude` times around it.
Recipe mosaic(Size size, std::vector<Layer> layers, int extrude);
/// Marks the root of a recipe, so that its pixels are stored exactly as rendered.
/// They are not trimmed, and keep their colour under alpha 0.
Recipe exact(Recipe input);
/// Blends the layers, bottom first, onto an image of 0,0,0,0.
Recipe stacked(Size size, std::vector<Layer> layers);
/// The part `area` of the input, clear where that lies outside it.
Recipe cropped(Recipe input, const Rect& area);
/// Lays the recipes out in rows, from left to right and top to bottom.
/// Throws an Error, with no position, if the result exceeds the size limits of an image.
Recipe arranged(const std::vector<std::vector<Recipe>>& rows);

SharedSwaps make_swap_table(std::vector<ColorSwap> swaps, Match match);

/// `parameters` is a digest of the function's name and of every setting that it reads, as from `hash_of`.
SharedJob make_job(const Digest& parameters, std::vector<Recipe> inputs, std::vector<Size> outputs, Job::Function run);
Recipe job_image(SharedJob job, size_t index);

/// The source cells that a recipe reads, at any depth, each once.
std::vector<const node::Cell*> cells_of(const Node& recipe);

}  // namespace spritebake
