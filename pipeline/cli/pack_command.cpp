// pack: its flags become the text of a rule, so that they are checked by the code that checks a rule's keys.
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "cli/reports.hpp"
#include "engine/tidy_path.hpp"
#include "start/pack.hpp"

namespace spritebake {
namespace {

struct PackFlag {
  enum class Type : uint8_t { on, off, numbers, word, words, formats };

  const char* name;
  const char* key;
  Type type;
  const char* value;
  const char* help;
};

using FlagType = PackFlag::Type;

constexpr std::array atlas_flags = std::to_array<PackFlag>({
    {"--max-size", "max_size", FlagType::numbers, "N", "The largest side of a page (default: 2048)"},
    {"--max-pages", "max_pages", FlagType::numbers, "N", "Fail if it takes more pages"},
    {"--padding", "padding", FlagType::numbers, "N", "Clear pixels between sprites (default: 1)"},
    {"--extrude", "extrude", FlagType::numbers, "N", "Repeat each sprite's edge pixels outward"},
    {"--multiple-of", "multiple_of", FlagType::numbers, "N", "Round each page's sides up to multiples of N"},
    {"--power-of-two", "power_of_two", FlagType::on, "", "Round each page's sides up to powers of two"},
    {"--no-trim", "trim", FlagType::off, "", "Keep transparent borders"},
    {"--rotate", "rotate", FlagType::on, "", "Let sprites be stored turned"},
    {"--bleed", "bleed", FlagType::on, "", "Give clear pixels the colour of the nearest visible ones"},
    {"--premultiply", "premultiply", FlagType::on, "", "Store premultiplied alpha"},
    {"--no-indexed", "indexed", FlagType::off, "", "Write RGBA pages, however few their colours"},
    {"--image", "image", FlagType::word, "FORMAT", "png (default) or webp"},
    {"--compression", "compression", FlagType::word, "EFFORT", "fast, default or best"},
    {"--scales", "scales", FlagType::numbers, "LIST", "Such as 1,0.5"},
    {"--filter", "filter", FlagType::word, "FILTER", "For scaling: nearest (default) or smooth"},
});

constexpr std::array rule_flags = std::to_array<PackFlag>({
    {"--export", "export", FlagType::formats, "LIST", "Formats for game engines, such as phaser,godot"},
    {"--include", "include", FlagType::words, "PATTERN", "Take only these files; may be repeated"},
    {"--exclude", "exclude", FlagType::words, "PATTERN", "Leave these files out; may be repeated"},
    {"--frame-ms", "frame_ms", FlagType::numbers, "N", "How long each frame lasts (default: 100)"},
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

std::string numbers_as_json(const GivenFlag& given) {
  std::vector<std::string> numbers;
  for (const std::string_view part : split(given.text, ',')) {
    double number = NAN;
    const char* end = part.data() + part.size();
    if (std::from_chars(part.data(), end, number).ptr != end || !std::isfinite(number)) {
      throw UsageError(fmt::format("{} takes a number, not {}", given.flag->name, in_quotes(part)));
    }
    numbers.push_back(fmt::format("{}", number));
  }
  return numbers.size() == 1 ? numbers.front() : json_array(numbers);
}

std::string flag_as_json(const GivenFlag& given) {
  switch (given.flag->type) {
    case FlagType::on: return "true";
    case FlagType::off: return "false";
    case FlagType::numbers: return numbers_as_json(given);
    case FlagType::word: return json_string(given.text);
    case FlagType::words: return json_strings(given.texts);
    case FlagType::formats: break;
  }
  const std::string all = join(given.texts, ",");
  const Words formats = split(all, ',');
  return json_strings(std::vector<std::string>(formats.begin(), formats.end()));
}

/// A rule with a key on each line, so that a line's number tells which flag a message is about.
class RuleOfFlags {
 public:
  explicit RuleOfFlags(const PackArguments& arguments) {
    rule_.name = arguments.name.empty() ? name_of_folder(arguments.folder) : arguments.name;
    std::string source = tidy_path(arguments.folder);
    rule_.source = source;
    rule_.memory = arguments.memory;
    if (source == default_out_folder) source += "/.";  // under its plain name, a rule cannot read that folder
    add_line(arguments.folder, fmt::format(R"({{"kind": "sprites", "source": {},)", json_string(source)));
    add_flags(arguments.rule);
    add_line(arguments.folder, R"("atlas": {)");
    add_flags(arguments.atlas);
    add_line(arguments.folder, "}}");
  }

  const LooseRule& rule() const { return rule_; }

  /// There is no rule file to point at.
  void point_at_flags(std::vector<Diagnostic>& diagnostics) const {
    for (Diagnostic& diagnostic : diagnostics) {
      if (diagnostic.position.file != rule_path(rule_.name).path) continue;
      diagnostic.position = {places_.at(static_cast<size_t>(std::max(diagnostic.position.line, 1) - 1))};
    }
  }

 private:
  void add_line(const std::string& place, const std::string& text) {
    places_.push_back(place);
    rule_.text += text + "\n";
  }

  void add_flags(std::span<const GivenFlag> flags) {
    for (const GivenFlag& given : flags) {
      if (given.is_given())
        add_line(given.flag->name, fmt::format(R"("{}": {},)", given.flag->key, flag_as_json(given)));
    }
  }

  LooseRule rule_;
  std::vector<std::string> places_;
};

Exit run_pack(const PackArguments& arguments, const Project& project, Console& console) {
  const RuleOfFlags flags(arguments);
  std::vector<Diagnostic> mistakes = check_loose_rule(project.disk, project.kinds, flags.rule(), console.progress());
  std::erase_if(mistakes, [](const Diagnostic& one) { return one.severity != Severity::error; });
  flags.point_at_flags(mistakes);
  for (const Diagnostic& mistake : mistakes) console.report(mistake);
  if (!mistakes.empty()) return Exit::usage;

  const FileStat art = project.disk.stat(arguments.folder);
  if (art.kind != FileKind::folder) {
    throw Error({arguments.folder}, art.exists() ? "this is no folder" : "there is no such folder",
                "name the folder that holds the art");
  }
  if (art.is_same_file(project.disk.stat(arguments.output))) {
    throw UsageError("-o names the art's own folder", "name another, so that no page is taken for a sprite");
  }
  const auto start = std::chrono::steady_clock::now();
  AtlasReport report = bake_loose_rule(project.disk, project.kinds, flags.rule(), arguments.output, arguments.strict,
                                       console.progress());
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  flags.point_at_flags(report.diagnostics);
  show(report, describe_bake(report, taken.count()), console);
  return exit_for(console);
}

void add_pack_options(std::span<const PackFlag> flags, std::span<GivenFlag> given, std::vector<Option>& options) {
  for (size_t i = 0; i < flags.size(); ++i) {
    const PackFlag& flag = flags[i];
    given[i].flag = &flag;
    Option option{flag.name, &given[i].text, flag.value, flag.help};
    if (flag.type == FlagType::on || flag.type == FlagType::off) option.target = &given[i].is_set;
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

}  // namespace spritebake
