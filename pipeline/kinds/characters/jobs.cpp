#include "kinds/characters/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "extraction/classes.hpp"
#include "extraction/frame_checks.hpp"
#include "extraction/sheet.hpp"
#include "kinds/characters/figure_folder.hpp"

namespace spritebake::characters {
namespace {

// A job sees only a flat list of images, and its notes name only an index in that list. FrameRun and JobInputs map
// frames to those indices, and indices back to files.

/// A range of frames in a job's inputs. The frames' overrides come directly after the range.
struct FrameRun {
  size_t first = 0;
  size_t count = 0;
  /// The frames that have an override, in rising order.
  std::vector<size_t> overridden;

  Digest key() const;
  std::span<const Image> frames(std::span<const Image> inputs) const { return inputs.subspan(first, count); }
  /// Returns one image for each frame, as `read_overrides` takes them. A frame with no override gets an empty image.
  std::vector<Image> overrides(std::span<const Image> inputs) const;
  /// Adds the notes to the job's result. A fault that many of the frames share becomes one note.
  void add_notes(const FrameNotes& notes, JobResult& result) const;
};

class JobInputs {
 public:
  /// Each of these appends images to the inputs and returns their position. Images from `add` have no recorded file, so
  /// no note may refer to them.
  size_t add(std::span<const Recipe> images);
  FrameRun add_base(const BodyFiles& body);
  FrameRun add_item(const ItemFiles& item);

  /// Builds the job. Each of its notes becomes a warning at the file that it concerns.
  WatchedJob job(const Digest& parameters, std::vector<Size> outputs, Job::Function run) &&;

 private:
  struct Origin {
    std::string path;
    /// The words by which a message refers to the image.
    std::string subject;
  };

  FrameRun add_frames(const FrameFiles& files, std::span<const std::string> subjects);

  std::vector<Recipe> recipes_;
  std::vector<Origin> origins_;
};

/// If more frames than this share a fault, it has one cause, such as green eyes or an item in the wrong colour. It is
/// then reported once.
constexpr ptrdiff_t most_like_notes = 5;

Digest FrameRun::key() const {
  Digest key = hash_of(first, count);
  for (const size_t frame : overridden) key = hash_of(key, frame);
  return key;
}

std::vector<Image> FrameRun::overrides(std::span<const Image> inputs) const {
  std::vector<Image> images(count);
  for (size_t i = 0; i < overridden.size(); ++i) images[overridden[i]] = inputs[first + count + i];
  return images;
}

void FrameRun::add_notes(const FrameNotes& notes, JobResult& result) const {
  for (const FrameNote& note : notes) {
    const auto is_alike = [&](const FrameNote& other) { return other.remedy == note.remedy; };
    std::string message = note.fault;
    if (const ptrdiff_t alike = std::ranges::count_if(notes, is_alike); alike > most_like_notes) {
      if (&*std::ranges::find_if(notes, is_alike) != &note) continue;
      message += fmt::format("; {} more have this fault", alike - 1);
    }
    const auto among_overrides = static_cast<size_t>(std::ranges::find(overridden, note.frame) - overridden.begin());
    const size_t input = first + (note.about == FrameNote::About::frame ? note.frame : count + among_overrides);
    result.notes.push_back({static_cast<int>(input), std::move(message), note.remedy});
  }
}

size_t JobInputs::add(std::span<const Recipe> images) {
  const size_t first = recipes_.size();
  recipes_.insert(recipes_.end(), images.begin(), images.end());
  origins_.resize(recipes_.size());
  return first;
}

FrameRun JobInputs::add_base(const BodyFiles& body) {
  return add_frames(body,
                    std::vector(body.frames.size(), fmt::format("this frame of the body {}", in_quotes(body.name))));
}

FrameRun JobInputs::add_item(const ItemFiles& item) {
  std::vector<std::string> subjects;
  for (const SourcePath& file : item.frame_files) {
    const std::optional<int> number =
        parent_of(file.path) == item.folder.path ? number_of_frame(file_name(file.path)) : std::nullopt;
    subjects.push_back(
        fmt::format("{} of the item {}", number ? fmt::format("frame {}", *number) : "this frame", in_quotes(item.id)));
  }
  return add_frames(item, subjects);
}

FrameRun JobInputs::add_frames(const FrameFiles& files, std::span<const std::string> subjects) {
  FrameRun run{add(files.frames), files.frames.size(), {}};
  for (size_t i = 0; i < run.count; ++i) {
    origins_[run.first + i] = {files.frame_files[i].path, subjects[i]};
    if (!files.overrides[i]) continue;
    run.overridden.push_back(i);
    recipes_.push_back(files.overrides[i]);
    origins_.push_back({override_file(files.frame_files[i]).path, "the override for " + subjects[i]});
  }
  return run;
}

WatchedJob JobInputs::job(const Digest& parameters, std::vector<Size> outputs, Job::Function run) && {
  return {make_job(parameters, std::move(recipes_), std::move(outputs), std::move(run)),
          [origins = std::move(origins_)](const JobNote& note) {
            const Origin& origin = origins.at(static_cast<size_t>(note.input));
            return Diagnostic{{origin.path}, Severity::warning, origin.subject + " " + note.message, note.remedy};
          }};
}

constexpr size_t shorts_sheet = 3;

/// The class view is a job of its own, so that a bake neither draws nor stores it.
enum class Product : int32_t { sheets, class_view };

template <class... Images>
void add_images(JobResult& result, Images&... images) {
  (result.images.push_back(std::move(images)), ...);
}

WatchedJob base_job(const BodyFiles& body, const Settings& settings, Product product) {
  JobInputs inputs;
  const FrameRun base = inputs.add_base(body);
  const auto run = [base, layout = body.layout, settings, product](std::span<const Image> images) {
    BaseSheets sheets = split_base(base.frames(images), layout, settings, base.overrides(images));
    JobResult result;
    base.add_notes(sheets.notes, result);
    if (product == Product::sheets) {
      add_images(result, sheets.fixed, sheets.skin, sheets.tee, sheets.shorts);
    } else {
      result.images.push_back(class_sheet(sheets));
    }
    return result;
  };
  const std::vector outputs(product == Product::sheets ? base_sheets.size() : 1, body.layout.size());
  return std::move(inputs).job(hash_of("split_base", base.key(), body.layout.digest(), settings, product), outputs,
                               run);
}

/// Returns a job that warns where the body itself has the stand-in colour of `settings`.
WatchedJob base_check_job(const BodyFiles& body, const Settings& settings) {
  JobInputs inputs;
  const FrameRun base = inputs.add_base(body);
  const auto run = [base, settings](std::span<const Image> images) {
    FrameNotes notes = check_base(base.frames(images), settings);
    std::erase_if(notes,
                  [&](const FrameNote& note) { return std::ranges::binary_search(base.overridden, note.frame); });
    JobResult result;
    base.add_notes(notes, result);
    return result;
  };
  return std::move(inputs).job(hash_of("check_base", base.key(), settings), {}, run);
}

/// An item on one of the bodies that have it.
struct Wearer {
  const BodyFiles* body;
  const ItemFiles* item;
};

std::map<std::string, std::vector<Wearer>> wearers_by_item(std::span<const BodyFiles> bodies) {
  std::map<std::string, std::vector<Wearer>> wearers;
  for (const BodyFiles& body : bodies) {
    for (const ItemFiles& item : body.items) {
      if (!body.frames.empty() && !item.frames.empty()) wearers[item.id].push_back({&body, &item});
    }
  }
  return wearers;
}

/// Where one wearer's images lie among the item job's inputs.
struct WearerInputs {
  SheetLayout layout;
  FrameRun edits;
  size_t base = 0;
  /// Absent if the item is not clipped.
  std::optional<size_t> shorts;

  ItemArt art(std::span<const Image> images) const {
    return {edits.frames(images), images.subspan(base, edits.count), layout, shorts ? &images[*shorts] : nullptr,
            edits.overrides(images)};
  }
};

JobResult run_item_job(std::span<const WearerInputs> wearers, std::span<const Image> images, const Settings& settings,
                       Product product) {
  std::vector<ItemArt> art;
  art.reserve(wearers.size());
  for (const WearerInputs& wearer : wearers) art.push_back(wearer.art(images));
  std::vector<ItemSheets> sheets = extract_item(art, settings);

  JobResult result;
  for (size_t i = 0; i < wearers.size(); ++i) {
    wearers[i].edits.add_notes(sheets[i].notes, result);
    if (product == Product::sheets) {
      add_images(result, sheets[i].fixed, sheets[i].shades);
    } else {
      result.images.push_back(class_sheet(sheets[i], art[i].raw, art[i].layout));
    }
  }
  return result;
}

/// Returns the job that extracts an item on all its wearers. Its outputs are the sheets of each wearer in turn.
WatchedJob item_job(const std::string& id, std::span<const Wearer> wearers, const Wardrobe& wardrobe, Product product) {
  const Settings& settings = wardrobe.settings_of(id);
  Digest parameters = hash_of("extract_item", settings, product, wardrobe.clips(id));
  JobInputs inputs;
  std::vector<WearerInputs> places;
  std::vector<Size> outputs;
  for (const auto [body, item] : wearers) {
    WearerInputs place{body->layout, inputs.add_item(*item), inputs.add(body->frames), std::nullopt};
    if (wardrobe.clips(id)) {
      const SharedJob base = base_job(*body, wardrobe.settings, Product::sheets).job;
      place.shorts = inputs.add(std::array{job_image(base, shorts_sheet)});
    }
    parameters = hash_of(parameters, place.layout.digest(), place.edits.key());
    outputs.insert(outputs.end(), product == Product::sheets ? item_sheets(id).size() : 1, place.layout.size());
    places.push_back(std::move(place));
  }
  return std::move(inputs).job(parameters, std::move(outputs), [=](std::span<const Image> images) {
    return run_item_job(places, images, settings, product);
  });
}

void add_sheet(const BodyFiles& body, const NamedRecipe& sheet, const Motion& motion, Sheets& sheets,
               Description& description) {
  sheets[join_path(body.name, sheet.name)] = sheet.recipe;
  add_sheet_files(body.name, sheet, body.layout, motion, description);
}

void describe_base(const BodyFiles& body, const Wardrobe& wardrobe, Sheets& sheets, Description& description) {
  const SharedJob job = description.jobs.emplace_back(base_job(body, wardrobe.settings, Product::sheets)).job;
  for (size_t i = 0; i < base_sheets.size(); ++i)
    add_sheet(body, {std::string(base_sheets[i]), job_image(job, i), body.folder.path}, wardrobe.motion, sheets,
              description);

  // A body with no items yet is checked too, so that the user sees the warning before paying to generate items.
  std::map<Rgba, Settings> stand_ins;
  if (body.items.empty()) stand_ins.emplace(wardrobe.settings.stand_in, wardrobe.settings);
  for (const ItemFiles& item : body.items) {
    const Settings& settings = wardrobe.settings_of(item.id);
    if (settings.colors == ItemColors::stand_in) stand_ins.emplace(settings.stand_in, settings);
  }
  for (const auto& [color, settings] : stand_ins) description.jobs.push_back(base_check_job(body, settings));
}

}  // namespace

std::array<std::string, 2> item_sheets(const std::string& id) { return {id, id + "_shade"}; }

Sheets describe_bodies(std::span<const BodyFiles> bodies, const Wardrobe& wardrobe, Description& description) {
  Sheets sheets;
  for (const BodyFiles& body : bodies) {
    if (!body.frames.empty()) describe_base(body, wardrobe, sheets, description);
  }
  for (const auto& [id, wearers] : wearers_by_item(bodies)) {
    const SharedJob job = description.jobs.emplace_back(item_job(id, wearers, wardrobe, Product::sheets)).job;
    size_t image = 0;
    for (const auto [body, item] : wearers) {
      for (const std::string& sheet : item_sheets(id))
        add_sheet(*body, {sheet, job_image(job, image++), item->folder.path}, wardrobe.motion, sheets, description);
    }
  }
  return sheets;
}

Recipe base_classes(const BodyFiles& body, const Wardrobe& wardrobe) {
  return job_image(base_job(body, wardrobe.settings, Product::class_view).job, 0);
}

Recipe item_classes(std::span<const BodyFiles> bodies, const BodyFiles& body, const ItemFiles& item,
                    const Wardrobe& wardrobe) {
  const std::vector<Wearer> wearers = wearers_by_item(bodies).at(item.id);
  const auto index = static_cast<size_t>(std::ranges::find(wearers, &body, &Wearer::body) - wearers.begin());
  return job_image(item_job(item.id, wearers, wardrobe, Product::class_view).job, index);
}

}  // namespace spritebake::characters
