#include "cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <map>

#include "engine/version.hpp"

namespace spritebake {
namespace {

constexpr int most_threads = 1024;

void add_option(CLI::App& app, const Option& option) {
  CLI::Option* added = std::visit(
      [&]<class Value>(Value* target) {
        if constexpr (std::is_same_v<Value, bool>) {
          return app.add_flag(option.names, *target, option.help);
        } else {
          return app.add_option(option.names, *target, option.help);
        }
      },
      option.target);
  const bool is_argument = !option.names.starts_with('-');
  if (std::holds_alternative<int*>(option.target)) added->check(CLI::Range(0, INT_MAX).description(""));
  if (std::holds_alternative<uint64_t*>(option.target)) added->transform(CLI::AsSizeValue(false).description(""));
  // A list option takes one value each time that it is given, so that it cannot swallow the arguments after it.
  if (!is_argument) added->allow_extra_args(false);
  added->type_name(option.value)->required(option.required);
}

/// "hat animate" is the subcommand `animate` of a group `hat`.
CLI::App* add_command(CLI::App& app, const Command& command, CommonOptions& common) {
  const Words words = split(command.name, ' ');
  CLI::App* parent = &app;
  if (words.size() > 1) {
    const std::string group(words.front());
    const std::vector<CLI::App*> found = app.get_subcommands([&](CLI::App* sub) { return sub->get_name() == group; });
    parent = found.empty() ? app.add_subcommand(group)->require_subcommand(1) : found.front();
    parent->description(parent->get_description() + (found.empty() ? "" : "; ") + command.summary);
  }
  CLI::App* sub = parent->add_subcommand(std::string(words.back()), command.summary);
  sub->footer("Example:\n  spritebake " + command.example);
  for (const Option& option : command.options) add_option(*sub, option);
  if (command.takes == Takes::project || command.takes == Takes::project_and_json) {
    sub->add_option("-C", common.project, "The project's folder")->type_name("PROJECT");
    add_option(*sub, {"--out", &common.out, "DIR", "The output folder (default: out in the project)"});
    add_option(*sub, {"--cache", &common.cache, "DIR", "The cache folder (default: .spritebake in the project)"});
    add_option(*sub, {"-j,--jobs", &common.threads, "N", "Threads (default: one for each core)"});
  }
  if (command.takes == Takes::json || command.takes == Takes::project_and_json) {
    add_option(*sub, {"--json", &common.json, "", "Print the result as one JSON object"});
  }
  return sub;
}

/// Names the word that the innermost command reached did not know, and the nearest that it does.
UsageError explain(CLI::App& app, const CLI::ParseError& error) {
  CLI::App* reached = &app;
  std::string line = "spritebake";
  while (!reached->get_subcommands().empty()) {
    reached = reached->get_subcommands().front();
    line += " " + reached->get_name();
  }
  const std::string see_help = fmt::format("see `{} --help`", line);
  const std::vector<std::string> unknown = app.remaining(true);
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
  if (known.empty()) return UsageError("there is one argument too many: " + in_quotes(word), see_help);
  return UsageError(fmt::format("there is no {} {}", is_option ? "option" : "command", in_quotes(word)),
                    suggest(word, {known.begin(), known.end()}));
}

}  // namespace

const Command* parse_command_line(std::span<char* const> arguments, std::span<const Command> commands,
                                  CommonOptions& common) {
  CLI::App app("Bakes rules/ and art_src/ into texture atlases in out/, doing only what an edit calls for.",
               "spritebake");
  app.set_version_flag("--version", fmt::format("spritebake {}", program_version()));
  app.add_option("-C", common.project, "The project's folder (default: the current one)")->type_name("PROJECT");
  app.require_subcommand(1);
  app.footer("Exit status: 0 success; 1 bad input, an I/O failure or a mismatch; 2 wrong usage.");
  std::map<const CLI::App*, const Command*> by_parser;
  for (const Command& command : commands) by_parser[add_command(app, command, common)] = &command;
  try {
    app.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw explain(app, error);
  }
  if (common.threads > most_threads) throw UsageError(fmt::format("-j takes at most {}", most_threads));
  const CLI::App* chosen = &app;
  while (!by_parser.contains(chosen)) chosen = chosen->get_subcommands().front();
  return by_parser.at(chosen);
}

}  // namespace spritebake
