// Completion scripts for bash, zsh and fish, made from the table of commands.
//
// All three scripts work the same way. They use the words typed so far to pick a menu, such as "spritebake hat". They
// then offer that menu's options, its subcommands, the project's atlases, or files.
#include <map>
#include <set>

#include "cli/parser.hpp"

namespace spritebake {
namespace {

struct Shell {
  std::string_view name;
  /// Separates the alternatives in a list of patterns, such as the "|" in a `case` branch.
  std::string_view alternative;
  /// The format string for one menu's `case` branch. It takes the menu's name, its operands and its choices.
  std::string_view menu_case;
  std::string_view script;
};

constexpr std::string_view bourne_case = "    {}) operands={} choices=({}) ;;\n";

constexpr std::string_view bash_script = R"sh(_spritebake() {
  local menu=spritebake project=. operands choices choice i
  COMPREPLY=()
  for ((i = 1; i < COMP_CWORD; i++)); do
    [[ ${COMP_WORDS[i - 1]} == -C ]] && project=${COMP_WORDS[i]/#\~/$HOME} && continue
    case "$menu ${COMP_WORDS[i]}" in @MENUS@) menu+=" ${COMP_WORDS[i]}" ;; esac
  done
  case $menu in
@CASES@  esac
  [[ $2 == -* ]] && operands=words
  case $3 in
    @PATH_OPTIONS@) operands=files ;;
    @VALUE_OPTIONS@) return ;;
  esac
  case $operands in
    files) compopt -o default ;;
    atlases)
      for choice in "$project/rules/$2"*.json; do
        choice=${choice##*/}
        [[ -f $project/rules/$choice ]] && COMPREPLY+=("$(printf %q "${choice%.json}")")
      done ;;
    words)
      for choice in "${choices[@]%%:*}"; do
        [[ $choice == "$2"* && ($2 == -* || $choice != -*) ]] && COMPREPLY+=("$choice")
      done ;;
  esac
  return 0
}
complete -F _spritebake spritebake)sh";

constexpr std::string_view zsh_script = R"sh(#compdef spritebake
local menu=spritebake project=. operands i
local -a choices
for ((i = 2; i < CURRENT; i++)); do
  [[ $words[i-1] == -C ]] && project=${${(Q)words[i]}/#\~/$HOME} && continue
  case "$menu $words[i]" in @MENUS@) menu+=" $words[i]" ;; esac
done
case $menu in
@CASES@esac
if [[ $PREFIX == -* ]]; then operands=words; else choices=(${choices:#-*}); fi
case $words[CURRENT-1] in
  @PATH_OPTIONS@) operands=files ;;
  @VALUE_OPTIONS@) return 1 ;;
esac
case $operands in
  files) _files ;;
  atlases) compadd -- $project/rules/*.json(N:t:r) ;;
  words) _describe spritebake choices ;;
esac)sh";

constexpr std::string_view fish_script = R"sh(function __spritebake_complete
  set -l menu spritebake
  set -l project .
  set -l current (commandline -ct)
  set -l previous ''
  set -l operands
  set -l choices
  for word in (commandline -opc)
    if test "$previous" = -C
      set project (string replace -r -- '^~' $HOME $word)
    else if contains -- "$menu $word" @MENUS@
      set menu "$menu $word"
    end
    set previous $word
  end
  switch $menu
@CASES@  end
  if string match -q -- '-*' "$current"
    set operands words
  else
    set choices (string match -v -- '-*' $choices)
  end
  contains -- $previous @PATH_OPTIONS@; and set operands files
  contains -- $previous @VALUE_OPTIONS@; and return
  switch $operands
    case files
      __fish_complete_path "$current"
    case atlases
      for rule in $project/rules/*.json
        basename -- $rule .json
      end
    case words
      string replace -- : \t $choices
  end
end
complete -c spritebake -f -a '(__spritebake_complete)')sh";

constexpr Shell shells[] = {
    {"bash", "|", bourne_case, bash_script},
    {"fish", " ", "    case {}\n      set operands {}\n      set choices {}\n", fish_script},
    {"zsh", "|", bourne_case, zsh_script},
};

struct Menu {
  /// How a positional argument is completed: "words" (from `choices`), "atlases" or "files".
  std::string_view operands = "words";
  /// "WORD:HELP", for each command and option.
  std::set<std::string> choices = {"--help:Print the help"};
};

struct Menus {
  std::map<std::string, Menu> by_name;
  /// The options that take a path, and the options that take any other value.
  std::set<std::string> path_options;
  std::set<std::string> value_options;
};

void add_to_menus(const Command& command, Menus& menus) {
  std::string name = "spritebake";
  for (const std::string_view word : split(command.name, ' ')) {
    const std::string help = command.name.ends_with(word) ? command.summary : fmt::format("The {} commands", word);
    menus.by_name[name].choices.insert(fmt::format("{}:{}", word, help));
    name += fmt::format(" {}", word);
  }
  Menu& menu = menus.by_name[name];
  CommonOptions unused;
  for (const Option& option : options_of(command, unused)) {
    if (!option.names.starts_with('-')) {
      if (menu.operands == "words") menu.operands = option.names == "NAME" ? "atlases" : "files";
      continue;
    }

    for (const std::string_view word : split(option.names, ',')) {
      menu.choices.insert(fmt::format("{}:{}", word, option.help));
      if (!option.value.empty()) (option.takes_path() ? menus.path_options : menus.value_options).emplace(word);
    }
  }
}

/// Quotes each word and joins them. Bash, zsh and fish all read this way of quoting the same.
std::string shell_words(const std::set<std::string>& words, std::string_view separator) {
  std::vector<std::string> quoted;
  quoted.reserve(words.size());
  for (const std::string& word : words) quoted.push_back("'" + with_all_replaced(word, "'", R"('\'')") + "'");
  return join(quoted, separator);
}

std::string script_for(const Shell& shell, const Menus& menus) {
  std::set<std::string> names;
  std::string cases;
  for (const auto& [name, menu] : menus.by_name) {
    names.insert(name);
    cases += fmt::format(fmt::runtime(shell.menu_case), shell_words({name}, ""), menu.operands,
                         shell_words(menu.choices, " "));
  }
  std::string script = with_all_replaced(std::string(shell.script), "@MENUS@", shell_words(names, shell.alternative));
  script = with_all_replaced(script, "@PATH_OPTIONS@", shell_words(menus.path_options, shell.alternative));
  script = with_all_replaced(script, "@VALUE_OPTIONS@", shell_words(menus.value_options, shell.alternative));
  return with_all_replaced(script, "@CASES@", cases);
}

std::string completion_script(std::string_view shell, std::span<const Command> commands) {
  Menus menus;
  menus.by_name["spritebake"].choices.insert({"-C:The project's folder", "--version:Print the version"});
  for (const Command& command : commands) add_to_menus(command, menus);
  Words known;
  for (const Shell& candidate : shells) {
    if (candidate.name == shell) return script_for(candidate, menus);
    known.push_back(candidate.name);
  }
  throw UsageError("there is no completion for the shell " + in_quotes(shell), suggest(shell, known));
}

Exit print_completion(const std::string& shell, const Project& /*project*/, Console& console) {
  console.print(completion_script(shell, all_commands()));
  return Exit::success;
}

}  // namespace

Command completion_command() {
  const auto shell = std::make_shared<std::string>();
  return {.name = "completion",
          .summary = "Print a shell's completion script",
          .example = "completion bash",
          .takes = Takes::nothing,
          .options = {{"SHELL", shell.get(), "", "bash, fish or zsh", true}},
          .run = running(print_completion, shell)};
}

}  // namespace spritebake
