// The man page, made from the table of commands.
#include <variant>

#include "cache/cache.hpp"
#include "cli/parser.hpp"

namespace spritebake {
namespace {

constexpr const char* manual_frame = R"(.TH SPRITEBAKE 1 "" "spritebake {version}" "User Commands"
.SH NAME
spritebake \- bake sprite atlases incrementally and reproducibly
.SH SYNOPSIS
.B spritebake
[\fB\-C\fR \fIPROJECT\fR] \fICOMMAND\fR [\fIOPTIONS\fR]
.SH DESCRIPTION
Turns source art and JSON rules into texture atlases.
The same inputs give the same bytes, and an edit remakes only what it touches.
Results go to standard output; progress, warnings and errors go to standard error.
Relative paths on the command line start from the current folder, whatever \fB\-C\fR says.
.SH COMMANDS
{commands}.SH EXIT STATUS
0 for success; 1 for bad input, an I/O failure or a mismatch; 2 for wrong usage.
.SH ENVIRONMENT
.TP
.B PIXELLAB_API_KEY
The key that \fBgenerate\fR uses.
.TP
.B NO_COLOR
If set, messages on a terminal have no colours.
.TP
.B SPRITEBAKE_SIMD
Forces an instruction set, such as AVX2.
.SH FILES
.TP
.I rules/NAME.json
The rule of one atlas.
.TP
.I out/NAME/
Its pages and manifest.
.TP
.I .spritebake/
The cache. Deleting it is always safe.
.SH SEE ALSO
The full manual is in \fIshare/doc/spritebake\fR under the installation's prefix.)";

/// Escapes what roff would read as a request or print as a typographic mark, so that examples can be pasted.
std::string roff_text(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '`': escaped += "\\(ga"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

/// "-j, --jobs N" or "NAME...", with its fonts.
std::string roff_term(const Option& option) {
  if (!option.names.starts_with('-')) {
    const bool repeats = std::holds_alternative<std::vector<std::string>*>(option.target);
    return fmt::format(R"(\fI{}\fR{})", roff_text(option.names), repeats ? "..." : "");
  }
  std::vector<std::string> names;
  for (const std::string_view name : split(option.names, ',')) names.push_back("\\fB" + roff_text(name) + "\\fR");
  return join(names, ", ") + (option.value.empty() ? "" : " \\fI" + roff_text(option.value) + "\\fR");
}

std::string roff_section(const Command& command) {
  CommonOptions unused;
  std::string usage;
  std::string list;
  for (const Option& option : options_of(command, unused)) {
    const std::string term = roff_term(option);
    if (option.required) {
      usage += " " + term;
    } else if (!option.names.starts_with('-')) {
      usage += " [" + term + "]";
    }
    list += fmt::format(".TP\n{}\n{}\n", term, roff_text(option.help));
  }
  return fmt::format(".SS {}{}\n{}.\n{}.PP\nExample: \\fBspritebake {}\\fR\n", roff_text(command.name), usage,
                     roff_text(command.summary), list, roff_text(command.example));
}

std::string man_page(std::span<const Command> commands) {
  std::string sections;
  for (const Command& command : commands) sections += roff_section(command);
  return fmt::format(manual_frame, fmt::arg("version", program_version()), fmt::arg("commands", sections));
}

Exit print_manual(const Project& /*project*/, Console& console) {
  console.print(man_page(all_commands()));
  return Exit::success;
}

}  // namespace

Command manual_command() {
  return {.name = "manual",
          .summary = "Print the man page",
          .example = "manual | man -l -",
          .takes = Takes::nothing,
          .run = print_manual};
}

}  // namespace spritebake
