#include "kinds/characters/jobs.hpp"

#include "kinds/characters/base_split.hpp"
#include "kinds/characters/item_extraction.hpp"

namespace spritebake::characters {
namespace {

constexpr size_t shorts_sheet = 3;

template <class... Images>
JobResult result_of(Images&... images) {
  JobResult result;
  (result.images.push_back(std::move(images)), ...);
  return result;
}

SharedJob base_job(const BodyFiles& body, const Settings& settings) {
  const SheetLayout& layout = body.layout;
  const auto run = [layout, settings](std::span<const Image> frames) {
    BaseSheets sheets = split_base(frames, layout, settings);
    return result_of(sheets.fixed, sheets.skin, sheets.tee, sheets.shorts);
  };
  return make_job(hash_of("split_base", layout, settings), body.frames, std::vector(base_sheets.size(), layout.size()),
                  run);
}

/// Its inputs are the item's frames, then the body's, then `shorts` unless that is null and the item is not clipped.
SharedJob item_job(const BodyFiles& body, const ItemFiles& item, const Recipe& shorts, const Settings& settings) {
  std::vector<Recipe> inputs = item.frames;
  inputs.insert(inputs.end(), body.frames.begin(), body.frames.end());
  if (shorts) inputs.push_back(shorts);

  const SheetLayout& layout = body.layout;
  const auto run = [layout, settings, count = body.frames.size()](std::span<const Image> images) {
    const Image* clip_by = images.size() > 2 * count ? &images.back() : nullptr;
    ItemSheets sheets = extract_item(images.first(count), images.subspan(count, count), clip_by, layout, settings);
    return result_of(sheets.fixed, sheets.shades);
  };
  return make_job(hash_of("extract_item", layout, settings), std::move(inputs), {layout.size(), layout.size()}, run);
}

Recipe side_by_side(const SharedJob& job) {
  std::vector<Recipe> sheets;
  for (size_t i = 0; i < job->outputs.size(); ++i) sheets.push_back(job_image(job, i));
  return arranged({sheets});
}

}  // namespace

std::array<std::string, 2> item_sheets(const std::string& id) { return {id, id + "_shade"}; }

void describe_body(const BodyFiles& body, const Wardrobe& wardrobe, Description& description) {
  const auto add = [&](const SharedJob& job, const auto& sheets, const SourcePath& origin) {
    description.jobs.push_back({job, {}});
    for (size_t i = 0; i < sheets.size(); ++i) {
      description.loose_images.push_back(
          {fmt::format("{}/{}.png", body.name, sheets[i]), job_image(job, i), origin.path});
    }
  };
  const SharedJob base = base_job(body, wardrobe.settings);
  add(base, base_sheets, body.folder);
  for (const ItemFiles& item : body.items) {
    if (item.frames.empty()) continue;
    const Recipe shorts = wardrobe.clips(item.id) ? job_image(base, shorts_sheet) : nullptr;
    add(item_job(body, item, shorts, wardrobe.settings_of(item.id)), item_sheets(item.id), item.folder);
  }
}

Recipe base_classes(const BodyFiles& body, const Wardrobe& wardrobe) {
  return side_by_side(base_job(body, wardrobe.settings));
}

Recipe item_classes(const BodyFiles& body, const ItemFiles& item, const Wardrobe& wardrobe) {
  const Recipe shorts = wardrobe.clips(item.id) ? job_image(base_job(body, wardrobe.settings), shorts_sheet) : nullptr;
  return side_by_side(item_job(body, item, shorts, wardrobe.settings_of(item.id)));
}

}  // namespace spritebake::characters
