#include "cli/parser.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>
#include <map>
#include <variant>

#include "cache/cache.hpp"

namespace spritebake {
namespace {

constexpr int most_threads = 1024;

[[noreturn]] void refuse(const Option& option, const std::string& text, const char* wanted) {
  throw UsageError(fmt::format("{} takes {}, not {}", split(option.names, ',').back(), wanted, in_quotes(text)));
}

int read_count(const Option& option, const std::string& text) {
  int count = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 0) refuse(option, text, "a whole number from 0");
  return count;
}

/// Parses a size in bytes, such as "4096", "64M" or "1.5GiB". Each unit is 1,024 times the one before.
uint64_t read_size(const Option& option, const std::string& text) {
  const size_t digits = number_length(text);
  double size = parse_number<double>(text.substr(0, digits)).value_or(-1);
  const std::string unit = to_lower(text.substr(digits));
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool matches = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
    if (matches && size >= 0 && size < 1e18) return static_cast<uint64_t>(size);
    size *= 1024;
  }
  refuse(option, text, "a size such as 512M or 1.5G");
}

void add_option(CLI::App& app, const Option& option) {
  const auto assign = [option](const std::string& text) {
    if (text.empty()) refuse(option, text, "a value");  // most likely a shell variable that is not set
    if (auto* const* count = std::get_if<int*>(&option.target)) **count = read_count(option, text);
    if (auto* const* size = std::get_if<uint64_t*>(&option.target)) **size = read_size(option, text);
    if (auto* const* word = std::get_if<std::string*>(&option.target))
      **word = option.takes_path() ? typed_path(text) : text;
  };
  CLI::Option* added = nullptr;
  if (auto* const* flag = std::get_if<bool*>(&option.target)) {
    added = app.add_flag(option.names, **flag, option.help);
  } else if (auto* const* list = std::get_if<std::vector<std::string>*>(&option.target)) {
    // A list option takes one value each time that it is given, so that it cannot swallow the arguments after it.
    added = app.add_option(option.names, **list, option.help)->allow_extra_args(!option.names.starts_with('-'));
  } else {
    added = app.add_option_function<std::string>(option.names, assign, option.help);
  }
  added->type_name(option.value)->required(option.required);
}

/// Adds a command to the parser. A name such as "hat animate" becomes the subcommand `animate` of a group `hat`.
CLI::App* add_command(CLI::App& app, const Command& command, CommonOptions& common, std::span<char* const> arguments) {
  const Words words = split(command.name, ' ');
  CLI::App* parent = &app;
  if (words.size() > 1) {
    const std::string group(words.front());
    const std::vector<CLI::App*> found = app.get_subcommands([&](CLI::App* sub) { return sub->get_name() == group; });
    parent = found.empty() ? app.add_subcommand(group)->require_subcommand(1) : found.front();
    parent->description(parent->get_description() + (found.empty() ? "" : "; ") + command.summary);
  }
  CLI::App* sub = parent->add_subcommand(std::string(words.back()), command.summary);
  sub->allow_windows_style_options(false);
  sub->footer("Example:\n  spritebake " + command.example);
  // Add the options only if the command's name is on the command line.
  // Adding them for every command would cost 5% of the time of a bake that has nothing to do.
  if (std::find(arguments.begin(), arguments.end(), words.back()) == arguments.end()) return sub;
  for (const Option& option : options_of(command, common)) add_option(*sub, option);
  return sub;
}

/// Turns a parse error into a message. If a word was not recognised, the message names it and suggests the closest
/// option or subcommand of the innermost command that was parsed.
UsageError explain(CLI::App& app, const CLI::ParseError& error) {
  CLI::App* reached = &app;
  std::string line = "spritebake";
  while (!reached->get_subcommands().empty()) {
    reached = reached->get_subcommands().front();
    line += " " + reached->get_name();
  }
  const std::string see_help = fmt::format("see `{} --help`", line);
  const std::vector<std::string> unknown = app.remaining(true);
  if (unknown.empty() && reached == &app) return UsageError("a command is missing", see_help);
  if (unknown.empty()) return UsageError(error.what(), see_help);
  const std::string& word = unknown.front();
  const bool is_option = word.starts_with('-');
  std::vector<std::string> known;
  if (is_option) {
    for (const CLI::Option* option : reached->get_options()) {
      if (option->nonpositional()) known.push_back(option->get_name());
    }
  } else {
    for (const CLI::App* sub : reached->get_subcommands([](CLI::App*) { return true; }))
      known.push_back(sub->get_name());
  }
  if (std::find(known.begin(), known.end(), word) != known.end()) {
    return UsageError(fmt::format("{} goes after the command", word), see_help);
  }
  if (known.empty()) return UsageError("there is one argument too many: " + in_quotes(word), see_help);
  return UsageError(fmt::format("there is no {} {}", is_option ? "option" : "command", in_quotes(word)),
                    suggest(word, {known.begin(), known.end()}));
}

}  // namespace

std::vector<Option> options_of(const Command& command, CommonOptions& common) {
  std::vector<Option> options = command.options;
  if (command.takes != Takes::nothing && command.takes != Takes::json) {
    options.push_back({"-C", &common.project, "PROJECT", "The project's folder"});
    options.push_back({"--out", &common.out, "DIR", "The output folder (default: as spritebake.json says, or out)"});
    options.push_back({"--cache", &common.cache, "DIR", "The cache folder (default: .spritebake in the project)"});
    options.push_back({"-j,--jobs", &common.threads, "N", "Threads (default: one for each core)"});
    options.push_back(memory_option(common.memory));
  }
  if (command.takes == Takes::json || command.takes == Takes::project_and_json) {
    options.push_back({"--json", &common.json, "", "Print the result as one JSON object"});
  }
  return options;
}

const Command* parse_command_line(std::span<char* const> arguments, std::span<const Command> commands,
                                  CommonOptions& common) {
  CLI::App app("Bakes rules/ and art_src/ into texture atlases in out/, doing only what an edit calls for.",
               "spritebake");
  app.set_version_flag("--version", fmt::format("spritebake {}", program_version()));
  app.add_option("-C", common.project, "The project's folder (default: the current one)")->type_name("PROJECT");
  app.require_subcommand(1);
  app.allow_windows_style_options(false);  // "/art" is a path
  app.footer("Exit status: 0 success; 1 bad input, an I/O failure or a mismatch; 2 wrong usage.");
  std::map<const CLI::App*, const Command*> by_parser;
  for (const Command& command : commands) by_parser[add_command(app, command, common, arguments)] = &command;
  try {
    app.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw explain(app, error);
  }
  common.project = typed_path(common.project);
  if (common.threads > most_threads) throw UsageError(fmt::format("-j takes at most {}", most_threads));
  const CLI::App* chosen = &app;
  while (!by_parser.contains(chosen)) chosen = chosen->get_subcommands().front();
  return by_parser.at(chosen);
}

}  // namespace spritebake
