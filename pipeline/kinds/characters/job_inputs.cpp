#include "kinds/characters/job_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace spritebake::characters {
namespace {

/// More frames than this with one fault have one cause, such as green eyes or an item in the wrong colour.
constexpr ptrdiff_t most_like_notes = 5;

}  // namespace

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

FrameRun JobInputs::add_item(const BodyFiles& body, const ItemFiles& item) {
  std::vector<std::string> subjects;
  for (const Pose pose : body.layout.poses()) {
    subjects.push_back(fmt::format("frame {} of the item {}", body.layout.frame_number(pose), in_quotes(item.id)));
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

}  // namespace spritebake::characters
