// A job sees only a list of images, and its notes name only a place in that list. These keep the way there and back.
#pragma once

#include "engine/kind.hpp"
#include "kinds/characters/body_files.hpp"
#include "kinds/characters/frame_note.hpp"

namespace spritebake::characters {

/// Where some frames lie among a job's inputs. Their overrides follow them.
struct FrameRun {
  size_t first = 0;
  size_t count = 0;
  /// The frames that have an override, in rising order.
  std::vector<size_t> overridden;

  Digest key() const;
  std::span<const Image> frames(std::span<const Image> inputs) const { return inputs.subspan(first, count); }
  /// As `read_overrides` takes them.
  std::vector<Image> overrides(std::span<const Image> inputs) const;
  /// A fault that many of the frames share becomes one note.
  void add_notes(const FrameNotes& notes, JobResult& result) const;
};

class JobInputs {
 public:
  /// Each returns where it put them. No note may concern an image that was added by itself.
  size_t add(std::span<const Recipe> images);
  FrameRun add_base(const BodyFiles& body);
  FrameRun add_item(const BodyFiles& body, const ItemFiles& item);

  /// The job, with each of its notes a warning at the file that it concerns.
  WatchedJob job(const Digest& parameters, std::vector<Size> outputs, Job::Function run) &&;

 private:
  struct Origin {
    std::string path;
    /// What a message calls it.
    std::string subject;
  };

  FrameRun add_frames(const FrameFiles& files, std::span<const std::string> subjects);

  std::vector<Recipe> recipes_;
  std::vector<Origin> origins_;
};

}  // namespace spritebake::characters
