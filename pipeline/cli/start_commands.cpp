// The commands `pack` and `init`, which are the two ways to start using spritebake.
// `pack` turns its flags into a rule, so that they are validated by the same code as the keys of a rule file.
#include <array>
#include <chrono>
#include <map>

#include "base/path.hpp"
#include "cli/reports.hpp"
#include "kinds/kinds.hpp"
#include "tools/init.hpp"
#include "tools/pack.hpp"

namespace spritebake {
namespace {

struct PackFlag {
  /// How the flag becomes a JSON value. An `own_word` flag writes its own name, so --crop gives "crop".
  /// A `colors` flag becomes an option of the formats that --image names.
  enum class Type : uint8_t { on, off, own_word, numbers, word, words, formats, colors, vertices, nest };

  const char* name;
  const char* key;
  Type type;
  const char* value;
  const char* help;
};

using FlagType = PackFlag::Type;

constexpr std::array atlas_flags = std::to_array<PackFlag>({
    {"--max-size", "max_size", FlagType::numbers, "N", "The largest side of a page, or W,H (default: 2048)"},
    {"--min-size", "min_size", FlagType::numbers, "N", "The least side of a page, or W,H"},
    {"--max-pages", "max_pages", FlagType::numbers, "N", "Fail if it takes more pages"},
    {"--padding", "padding", FlagType::numbers, "N", "Clear pixels between sprites (default: 1)"},
    {"--extrude", "extrude", FlagType::numbers, "N", "Repeat each sprite's edge pixels outward"},
    {"--multiple-of", "multiple_of", FlagType::numbers, "N", "Round each page's sides up to multiples of N"},
    {"--power-of-two", "power_of_two", FlagType::on, "", "Round each page's sides up to powers of two"},
    {"--square", "square", FlagType::on, "", "Make pages square"},
    {"--align", "align", FlagType::numbers, "N", "Put sprites at multiples of N"},
    {"--border", "border", FlagType::numbers, "N", "Clear pixels at each page's edge"},
    {"--together", "together", FlagType::word, "WHAT", "Keep on one page: animations (default), folders or none"},
    {"--oversize", "oversize", FlagType::word, "ACTION", "For a sprite that fits no page: error (default) or own_page"},
    {"--page-name", "page_name", FlagType::word, "NAME", "From {atlas}, {page} and {hash} (default: page-{page})"},
    {"--trim-threshold", "trim_threshold", FlagType::numbers, "N", "Also trim borders whose alpha is at most N"},
    {"--trim-margin", "trim_margin", FlagType::numbers, "N", "Leave N clear pixels on each side when trimming"},
    {"--separate", "separate", FlagType::on, "", "Give each folder pages of its own"},
    {"--clear-pixels", "clear_pixels", FlagType::word, "ACTION", "The colour under alpha 0: zero (default) or keep"},
    {"--no-trim", "trim", FlagType::off, "", "Keep transparent borders"},
    {"--crop", "trim", FlagType::own_word, "", "Make the trimmed box each sprite's size"},
    {"--rotate", "rotate", FlagType::on, "", "Let sprites be stored turned"},
    {"--anticlockwise", "rotate", FlagType::own_word, "", "Let them be stored turned anticlockwise, as libGDX needs"},
    {"--mesh", "mesh", FlagType::vertices, "N", "Give each sprite a mesh of at most N vertices, such as 16"},
    {"--nest", "mesh", FlagType::nest, "", "Give sprites meshes, and pack them by their shapes"},
    {"--bleed", "bleed", FlagType::on, "", "Give clear pixels the colour of the nearest visible ones"},
    {"--premultiply", "premultiply", FlagType::on, "", "Store premultiplied alpha"},
    {"--no-indexed", "indexed", FlagType::off, "", "Write RGBA pages, however few their colours"},
    {"--image", "image", FlagType::formats, "LIST", "Formats of the pages: png (default), webp, bc7 or astc"},
    {"--colors", "image", FlagType::colors, "N", "Reduce each PNG or WebP page to N colours, from 2 to 256"},
    {"--compression", "compression", FlagType::word, "EFFORT", "fast, default or best"},
    {"--scales", "scales", FlagType::numbers, "LIST", "Such as 1,0.5"},
    {"--source-scale", "source_scale", FlagType::numbers, "N", "The resolution that the art is drawn at (default: 1)"},
    {"--filter", "filter", FlagType::word, "FILTER", "nearest or smooth (default: nearest for whole multiples)"},
});

constexpr std::array rule_flags = std::to_array<PackFlag>({
    {"--export", "export", FlagType::formats, "LIST", "Formats for game engines, such as phaser,godot"},
    {"--include", "include", FlagType::words, "PATTERN", "Take only these files; may be repeated"},
    {"--exclude", "exclude", FlagType::words, "PATTERN", "Leave these files out; may be repeated"},
    {"--frame-ms", "frame_ms", FlagType::numbers, "N", "How long each frame lasts (default: 100)"},
    {"--nine-patches", "nine_patches", FlagType::on, "", "Read the marks around NAME.9.png as borders (default)"},
    {"--no-nine-patches", "nine_patches", FlagType::off, "", "Pack NAME.9.png as it is, with its marks"},
    {"--endings", "endings", FlagType::on, "", "Keep the files' endings in the sprites' names"},
    {"--color-profiles", "color_profiles", FlagType::word, "ACTION", "If one is not sRGB: warn (default) or ignore"},
    {"--no-animations", "animations", FlagType::off, "", "Do not group numbered names into animations"},
});

struct GivenFlag {
  const PackFlag* flag = nullptr;
  bool is_set = false;
  std::string text;
  std::vector<std::string> texts;

  bool is_given() const { return is_set || !text.empty() || !texts.empty(); }
};

struct PackArguments {
  std::string folder;
  std::string output;
  std::string name;
  bool strict = false;
  uint64_t memory = default_memory;
  std::array<GivenFlag, atlas_flags.size()> atlas;
  std::array<GivenFlag, rule_flags.size()> rule;
};

void write_numbers(JsonWriter& json, const GivenFlag& given) {
  const Words parts = split(given.text, ',');
  if (parts.size() > 1) json.array();
  for (const std::string_view part : parts) {
    const std::optional<double> number = parse_number<double>(part);
    if (!number) throw UsageError(fmt::format("{} takes a number, not {}", given.flag->name, in_quotes(part)));
    json.value(*number);
  }
  if (parts.size() > 1) json.end();
}

/// Writes the "image" list for --colors. `others` are the flags of the same table, which include --image.
void write_reduced_formats(JsonWriter& json, const GivenFlag& given, std::span<const GivenFlag> others) {
  const auto image =
      std::ranges::find_if(others, [](const GivenFlag& one) { return one.flag->type == FlagType::formats; });
  const std::string formats = image->is_given() ? join(image->texts, ",") : "png";
  json.array();
  for (const std::string_view format : split(formats, ',')) {
    json.object().member("format", format);
    if (format == "png" || format == "webp" || formats == format) write_numbers(json.key("colors"), given);
    json.end();
  }
  json.end();
}

/// Writes the "mesh" object. `given` is --mesh or --nest. With --nest, the vertex count of --mesh is written too.
void write_mesh(JsonWriter& json, const GivenFlag& given, std::span<const GivenFlag> others) {
  const auto vertices =
      std::ranges::find_if(others, [](const GivenFlag& one) { return one.flag->type == FlagType::vertices; });
  json.object().member("nest", given.flag->type == FlagType::nest);
  if (vertices->is_given()) write_numbers(json.key("vertices"), *vertices);
  json.end();
}

void write_flag(JsonWriter& json, const GivenFlag& given, std::span<const GivenFlag> others) {
  json.key(given.flag->key);
  switch (given.flag->type) {
    case FlagType::on: json.value(true); break;
    case FlagType::off: json.value(false); break;
    case FlagType::own_word: json.value(std::string_view(given.flag->name).substr(2)); break;
    case FlagType::numbers: write_numbers(json, given); break;
    case FlagType::word: json.value(given.text); break;
    case FlagType::words: json.list(given.texts); break;
    case FlagType::formats: json.list(split(join(given.texts, ","), ',')); break;
    case FlagType::colors: write_reduced_formats(json, given, others); break;
    case FlagType::vertices:
    case FlagType::nest: write_mesh(json, given, others); break;
  }
}

/// The rule that the flags of `pack` stand for. Its JSON has one key on each line, so a diagnostic's line number tells
/// which flag it is about.
class RuleOfFlags {
 public:
  RuleOfFlags(const PackArguments& arguments, const std::string& name)
      : path_(rule_path(name).path), folder_(arguments.folder) {
    JsonWriter json;
    json.object(JsonWriter::lines).keep_order().member("kind", "sprites").member("source", tidy_path(folder_));
    line_ = 3;
    add_flags(json, arguments.rule);
    json.key("atlas").object(JsonWriter::lines).keep_order();
    ++line_;
    add_flags(json, arguments.atlas);
    file_.emplace(path_, json.take());
  }

  const Json& json() const { return file_->root(); }

  /// Makes the diagnostics point at the flag that caused them, or else at the art folder, since there is no rule file.
  void point_at_flags(std::vector<Diagnostic>& diagnostics) const {
    for (Diagnostic& diagnostic : diagnostics) {
      if (diagnostic.position.file != path_) continue;
      const auto flag = flags_by_line_.find(diagnostic.position.line);
      diagnostic.position = {flag != flags_by_line_.end() ? flag->second : folder_};
    }
  }

 private:
  void add_flags(JsonWriter& json, std::span<const GivenFlag> flags) {
    for (const GivenFlag& given : flags) {
      const auto overrules = [&](const GivenFlag& other) {
        return &other > &given && other.is_given() && std::string_view(other.flag->key) == given.flag->key;
      };
      if (!given.is_given() || std::ranges::any_of(flags, overrules)) continue;
      write_flag(json, given, flags);
      flags_by_line_[++line_] = given.flag->name;
    }
  }

  std::string path_;
  std::string folder_;
  /// The number of the last line of JSON that was written.
  int line_ = 0;
  std::map<int, std::string> flags_by_line_;
  std::optional<JsonFile> file_;
};

Exit run_pack(const PackArguments& arguments, const Project& project, Console& console) {
  const std::string name = arguments.name.empty() ? name_of_folder(project.disk, arguments.folder) : arguments.name;
  const RuleOfFlags flags(arguments, name);
  Diagnostics found;
  const PackRequest request{parse_rule(name, flags.json(), project.kinds, found), tidy_path(arguments.folder),
                            arguments.output, arguments.strict, arguments.memory};
  if (found.has_errors()) {
    std::vector<Diagnostic> mistakes = found.sorted();
    flags.point_at_flags(mistakes);
    for (const Diagnostic& mistake : mistakes) console.report(mistake);
    return Exit::usage;
  }

  const FileStat art = project.disk.stat(arguments.folder);
  if (art.kind != FileKind::folder) {
    throw Error({arguments.folder}, art.exists() ? "this is no folder" : "there is no such folder",
                "name the folder that holds the art");
  }
  if (art.is_same_file(project.disk.stat(arguments.output))) {
    throw UsageError("-o names the art's own folder", "name another, so that no page is taken for a sprite");
  }
  const auto start = std::chrono::steady_clock::now();
  AtlasReport report = pack(project.disk, request, found.sorted(), console.progress());
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  flags.point_at_flags(report.diagnostics);
  show(report, describe_bake(report, taken.count()), console);
  return exit_for(console);
}

Exit run_init(const InitRequest& request, const Project& project, Console& console) {
  init(request, project,
       {console.progress(), [&](const std::string& line) { console.print(line); },
        [&](const Diagnostic& note) { console.report(note); }});
  return Exit::success;
}

void add_pack_options(std::span<const PackFlag> flags, std::span<GivenFlag> given, std::vector<Option>& options) {
  for (size_t i = 0; i < flags.size(); ++i) {
    const PackFlag& flag = flags[i];
    given[i].flag = &flag;
    Option option{flag.name, &given[i].text, flag.value, flag.help};
    if (*flag.value == 0) option.target = &given[i].is_set;
    if (flag.type == FlagType::words || flag.type == FlagType::formats) option.target = &given[i].texts;
    options.push_back(std::move(option));
  }
}

}  // namespace

Command pack_command() {
  const auto arguments = std::make_shared<PackArguments>();
  std::vector<Option> options = {
      {"FOLDER", &arguments->folder, "", "The folder of art", true},
      {"-o,--output", &arguments->output, "DIR", "The folder to write the atlas in", true},
      {"--name", &arguments->name, "NAME", "The atlas's name in the manifest and exports (default: FOLDER's)"},
      {"--strict", &arguments->strict, "", "Fail on warnings"},
      memory_option(arguments->memory)};
  add_pack_options(atlas_flags, arguments->atlas, options);
  add_pack_options(rule_flags, arguments->rule, options);
  return {.name = "pack",
          .summary = "Pack a folder of sprites, with no project",
          .example = "pack art/units -o atlas --max-size 1024 --export phaser",
          .takes = Takes::json,
          .options = std::move(options),
          .run = running(run_pack, arguments)};
}

Command init_command() {
  const auto arguments = std::make_shared<InitRequest>();
  std::string kinds_help;
  for (const Kind* kind : all_kinds()) kinds_help += fmt::format("{}{}", kinds_help.empty() ? "" : ", ", kind->name);
  kinds_help += fmt::format(" (default: what FOLDER holds, or {})", all_kinds().front()->name);
  return {.name = "init",
          .summary = "Start a project, or write a rule for a folder of art",
          .example = "-C my-game init --kind hats",
          .takes = Takes::project,
          .options = {{"FOLDER", &arguments->folder, "",
                       "Art that is there already, or another packer's settings file (default: write some art)"},
                      {"--from", &arguments->from, "PACKER",
                       "libgdx, texturepacker, free-tex-packer or gdx-texture-packer-gui (default: by the file)"},
                      {"--kind", &arguments->kind, "KIND", kinds_help},
                      {"--name", &arguments->name, "NAME", "The atlas's name (default: FOLDER's, or the kind's)"},
                      {"--schemas", &arguments->only_schemas, "", "Only write rules/schemas afresh, after an upgrade"}},
          .run = running(run_init, arguments)};
}

}  // namespace spritebake
