#include "kinds/characters/body_files.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

namespace spritebake::characters {
namespace {

constexpr std::string_view frame_prefix = "frame_";
/// Far more than any sheet holds. It bounds the errors about the gap below a stray file's number.
constexpr int most_frames = 1000;

std::string frame_name(int number) { return fmt::format("{}{}.png", frame_prefix, number); }

SourcePath walk_folder(const SourcePath& body, Direction direction) { return body / "walk4" / name_of(direction); }

SourcePath base_frame(const SourcePath& body, Pose pose) {
  if (pose.column == 0) return body / "rotations" / fmt::format("{}.png", name_of(pose.direction));
  return walk_folder(body, pose.direction) / frame_name(pose.column - 1);
}

std::string describe(Pose pose) {
  if (pose.column == 0) return fmt::format("the standing frame that faces {}", name_of(pose.direction));
  return fmt::format("frame {} of the walk to the {}", pose.column - 1, name_of(pose.direction));
}

/// The side that most of the square frames have, so that the odd one out gets the blame; 0 if none is square.
int usual_side(const std::vector<Recipe>& frames) {
  std::map<int, int> counts{{0, 0}};
  for (const Recipe& frame : frames) {
    if (frame && frame->size.w == frame->size.h) ++counts[frame->size.w];
  }
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

/// The files of a sheet's poses, and their images: null for one that is absent or cannot be read.
struct LoadedFrames {
  std::vector<SourcePath> files;
  std::vector<Recipe> images;
};

class BodyReader {
 public:
  explicit BodyReader(Sources& sources) : sources_(sources), diagnostics_(sources.diagnostics()) {}

  /// Empty if `folder` is none.
  std::vector<std::string> folders_in(const SourcePath& folder) {
    std::vector<std::string> names;
    for (const FolderEntry& entry : entries_of(folder)) {
      if (entry.kind == FileKind::folder) names.push_back(entry.name);
    }
    return names;
  }

  BodyFiles read(const SourcePath& source, const std::string& name) {
    BodyFiles body{name, source / name};
    if (sources_.kind_of(body.folder / "rotations") != FileKind::folder) {
      diagnostics_.error({body.folder.path}, R"(this folder is no body: it has no "rotations" folder)",
                         "add rotations/south.png, east.png and north.png, or move the folder out of the source");
      return body;
    }
    const bool has_walks = measure_walks(body);
    const LoadedFrames base = load(body.layout, [&](Pose pose) { return base_frame(body.folder, pose); });
    body.layout.cell = usual_side(base.images);
    body.frames = checked(base, body.layout.cell);
    if (!has_walks || !fits_limits(body)) body.frames.clear();

    for (const std::string& id : folders_in(body.folder / "items"))
      body.items.push_back(read_item(body, id, has_walks));
    return body;
  }

 private:
  std::vector<FolderEntry> entries_of(const SourcePath& folder) {
    std::vector<FolderEntry> entries;
    diagnostics_.attempt([&] {
      if (sources_.kind_of(folder) == FileKind::folder) entries = sources_.list(folder);
    });
    return entries;
  }

  /// The N of each frame_N.png.
  std::set<int> frame_numbers(const SourcePath& folder) {
    std::set<int> numbers;
    for (const FolderEntry& entry : entries_of(folder)) {
      if (!entry.name.starts_with(frame_prefix)) continue;
      int number = -1;
      std::from_chars(entry.name.data() + frame_prefix.size(), entry.name.data() + entry.name.size(), number);
      if (number >= 0 && number < most_frames && entry.name == frame_name(number)) numbers.insert(number);
    }
    return numbers;
  }

  /// Sets the layout's walks, and returns whether every direction has one.
  bool measure_walks(BodyFiles& body) {
    for (const Direction direction : directions) {
      const SourcePath folder = walk_folder(body.folder, direction);
      const std::set<int> numbers = frame_numbers(folder);
      if (numbers.empty()) {
        diagnostics_.error({folder.path}, fmt::format("the walk to the {} is missing", name_of(direction)),
                           "put its frames in this folder, as frame_0.png, frame_1.png and so on");
      } else {
        body.layout.walks[static_cast<size_t>(direction)] = *numbers.rbegin() + 1;
      }
    }
    return std::ranges::min(body.layout.walks) > 0;
  }

  template <class FileOf>
  LoadedFrames load(const SheetLayout& layout, FileOf file_of) {
    LoadedFrames loaded;
    std::vector<SourcePath> present;
    std::vector<size_t> places;
    for (const Pose pose : layout.poses()) {
      const SourcePath& file = loaded.files.emplace_back(file_of(pose));
      if (sources_.kind_of(file) == FileKind::absent) {
        diagnostics_.error({file.path}, fmt::format("{} is missing", describe(pose)),
                           "add the file, or generate the frames again");
      } else {
        present.push_back(file);
        places.push_back(loaded.files.size() - 1);
      }
    }
    loaded.images.resize(loaded.files.size());
    const std::vector<Recipe> images = sources_.images(present);
    for (size_t i = 0; i < images.size(); ++i) loaded.images[places[i]] = images[i];
    return loaded;
  }

  Frames checked(const LoadedFrames& loaded, int cell) {
    const Size wanted{cell, cell};
    for (size_t i = 0; i < loaded.files.size(); ++i) {
      if (!loaded.images[i] || loaded.images[i]->size == wanted) continue;
      const std::string rule = cell > 0 ? "this body's frames are " + to_string(wanted) : "frames must be square";
      diagnostics_.error({loaded.files[i].path},
                         fmt::format("this frame is {}, but {}", to_string(loaded.images[i]->size), rule),
                         "change its canvas size, without scaling the figure");
    }
    const auto is_fit = [&](const Recipe& image) { return image && image->size == wanted; };
    return std::ranges::all_of(loaded.images, is_fit) ? loaded.images : Frames{};
  }

  bool fits_limits(const BodyFiles& body) {
    try {
      if (!body.frames.empty()) check_image_size(body.layout.size().w, body.layout.size().h);
      return true;
    } catch (const Error& failure) {
      diagnostics_.error({body.folder.path}, fmt::format("this body's sheets would be too large: {}", failure.what()),
                         "use smaller frames or a shorter walk");
      return false;
    }
  }

  /// An edit of a frame that the body lacks shows that a walk has lost its end, or that the item is another body's.
  void report_surplus(const BodyFiles& body, const SourcePath& folder) {
    std::set<int> surplus = frame_numbers(folder);
    for (const Pose pose : body.layout.poses()) surplus.erase(body.layout.frame_number(pose));
    const int columns = body.layout.columns();
    for (const int number : surplus) {
      if (number / columns < std::ssize(directions)) {
        const Pose pose{directions[static_cast<size_t>(number / columns)], number % columns};
        diagnostics_.error({base_frame(body.folder, pose).path},
                           fmt::format("{} is missing, though items have an edit of it", describe(pose)),
                           fmt::format("add the file, or remove {} from the items", frame_name(number)));
      } else {
        diagnostics_.error({(folder / frame_name(number)).path},
                           fmt::format("the body has no such frame: its longest walk has {}",
                                       count_of(static_cast<uint64_t>(columns - 1), "frame")),
                           "add the walk's missing frames, or generate the item from this body again");
      }
    }
  }

  ItemFiles read_item(const BodyFiles& body, const std::string& id, bool has_walks) {
    ItemFiles item{id, body.folder / "items" / id};
    // With no walk at all, nothing says which cell a frame's number means.
    if (body.layout.columns() == 1) return item;
    if (has_walks) report_surplus(body, item.folder);
    const auto file_of = [&](Pose pose) { return item.folder / frame_name(body.layout.frame_number(pose)); };
    const LoadedFrames loaded = load(body.layout, file_of);
    if (body.layout.cell > 0) item.frames = checked(loaded, body.layout.cell);
    return item;
  }

  Sources& sources_;
  Diagnostics& diagnostics_;
};

}  // namespace

std::vector<BodyFiles> read_bodies(const SourcePath& source, Sources& sources) {
  BodyReader reader(sources);
  std::vector<BodyFiles> bodies;
  for (const std::string& name : reader.folders_in(source)) {
    sources.diagnostics().attempt([&] { bodies.push_back(reader.read(source, name)); });
  }
  return bodies;
}

}  // namespace spritebake::characters
