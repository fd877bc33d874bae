#include "kinds/pelts/cat_art.hpp"

namespace spritebake::pelts {
namespace {

constexpr std::string_view collar_sheet = "acc_collars";

/// The inputs are a collar, a row of the colours to replace and a row of their replacements. The game replaces one
/// column after another, so a later column sees the results of earlier ones.
JobResult swap_by_columns(std::span<const Image> inputs) {
  JobResult result;
  Image& collar = result.images.emplace_back(inputs[0]);
  for (int x = 0; x < inputs[1].width(); ++x) {
    const ColorSwap swap{inputs[1].at(x, 0), inputs[2].at(x, 0)};
    recolor_pixels(collar.pixels(), collar.pixels(), {&swap, 1}, Match::rgba);
  }
  return result;
}

}  // namespace

CatArt::CatArt(const GameFolder& folder, SourcePath source, Sources& sources)
    : folder_(folder), source_(std::move(source)), sources_(sources) {
  for (const std::string_view name : folder.sheets.groups(collar_sheet)) {
    const Json& style = *folder.sheets.find(collar_sheet, name);
    sources.diagnostics().attempt([&] {
      int row = 0;
      for (const Json& color : style.items()) collars_[fmt::format("{}_{}", name, color.string())] = {&style, ++row};
    });
  }
}

const Json* CatArt::table(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = tables_.try_emplace(name);
  const Json*& file = known->second;
  if (is_new) {
    sources_.diagnostics().attempt(
        [&] { file = &sources_.json(source_ / ("dicts/" + name + ".json"), DuplicateKeys::last_wins); });
  }
  return file;
}

const Sheet* CatArt::open(const std::string& file, std::optional<Size> cell) {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = sheets_.try_emplace(file);
  std::optional<Sheet>& sheet = known->second;
  if (is_new) {
    sources_.diagnostics().attempt([&] {
      const SourcePath path = source_ / file;
      sheet = sources_.sheet(path, cell ? *cell : Size{sources_.image(path)->size.w, 1}, HiddenColor::kept);
    });
  }
  return sheet ? &*sheet : nullptr;
}

Recipe CatArt::plain(const std::string& sheet, const Pose& pose) {
  const Size cell = folder_.sheets.layout().cell;
  const std::string file = sheet + ".png";
  const Sheet* pixels = open(file, cell);
  if (pixels == nullptr) return nullptr;
  if (Recipe found = pixels->cell(pose.cell.x, pose.cell.y)) return found;
  sources_.diagnostics().warn(
      {(source_ / file).path},
      fmt::format("this sheet is {}, so some poses lie outside it; they are drawn blank", to_string(pixels->size)),
      R"(enlarge the image, or correct "sheet_layout")");
  return solid(cell, clear_pixel);
}

Recipe CatArt::collar(const Json& name, const Pose& pose) {
  const Collar& collar = collars_.at(name.string());
  const std::string& style = collar.style->key();
  const std::string file = fmt::format("palettes/{}{}_palette.png", collar_sheet, style);
  const Sheet* palette = open(file, std::nullopt);
  const Recipe cell = folder_.sheets.cell({&collar_sheet, 1}, style, pose, name);
  if (palette == nullptr || !cell) return nullptr;
  if (collar.row >= palette->rows) {
    collar.style->items()[static_cast<size_t>(collar.row - 1)].fail(
        fmt::format("{} has {}, and this colour needs {}", file, count_of(static_cast<uint64_t>(palette->rows), "row"),
                    collar.row + 1),
        "the first row holds the sheet's colours; add one below it for each colour of this list");
  }
  return job_image(make_job(hash_of("collar"), {cell, palette->cell(0, 0), palette->cell(0, collar.row)}, {cell->size},
                            swap_by_columns),
                   0);
}

}  // namespace spritebake::pelts
