// A rule's lists of patterns, and the table that finds which of them select a file, a sprite or a layer.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/json.hpp"
#include "base/text.hpp"

namespace spritebake {

// Patterns in the manner of .gitignore. Matching takes at most the pattern's length times the path's.

/// `*` is any text within a part of the path, `?` one character, and a part `**` any number of parts. A backslash makes
/// the next character plain. A pattern matches at any depth unless a slash stands before its end, only folders if it
/// ends with one, and all that lies in a folder that it matches.
class Glob {
 public:
  explicit Glob(std::string_view pattern);

  /// `path` is split at its slashes.
  bool matches(const Words& path) const;
  /// The stretches of plain text between its wildcards; there is at least one. A path that matches holds each of them
  /// when it is written with a slash at both ends: "ui/*.png" gives "/ui/" and ".png/".
  std::vector<std::string> literals() const;

 private:
  std::vector<std::string> parts_;
};

/// The names that one thing goes by, each split at its slashes. They point into their callers' text.
using Aliases = std::vector<Words>;

/// A pattern or a list of them, which remembers those that have matched nothing.
class Patterns {
 public:
  explicit Patterns(const Json& value);

  /// `noun` is what they were tried on, and `example` one of those, or empty. It says nothing after an error, since a
  /// pattern may name just the thing that could not be read.
  void warn_of_unmatched(std::string_view noun, std::string_view example, Diagnostics& diagnostics) const;

  /// A character for each pattern, which says whether it has matched.
  std::string matches() const;
  /// Counts those as having matched that did in a copy, whose `matches` this is.
  void add_matches(std::string_view matches);
  /// Leaves only the patterns that have matched nothing so far, and those that take a match back.
  void drop_matched();

 private:
  friend class PatternTable;

  struct Pattern {
    Glob glob;
    const Json* value;
    bool negated;
    bool matched = false;
  };

  std::vector<Pattern> patterns_;
};

/// A rule may have an entry for each sprite, so trying every pattern on every sprite would take quadratic time.
/// Instead each pattern is filed under one of its literals, the one that the fewest others share, and is tried only on
/// paths that hold that text.
class PatternTable {
 public:
  /// The lists outlive the table, which marks their patterns as they match. A null list selects nothing.
  explicit PatternTable(std::span<Patterns* const> lists);
  explicit PatternTable(Patterns& list);

  /// The indices of the lists that select the thing, in rising order. In each list, the last pattern that matches any
  /// alias decides: yes, unless it starts with `!`.
  std::vector<size_t> selecting(const Aliases& aliases);
  bool selects(const Aliases& aliases) { return !selecting(aliases).empty(); }

 private:
  struct Row {
    size_t list;
    Patterns::Pattern* pattern;
  };

  /// The rows whose literal is in `path`, each once.
  std::vector<size_t> candidates(const Words& path) const;

  /// In the rule's order.
  std::vector<Row> rows_;
  /// By the hash of the literal. Two literals with one hash only cost a needless try.
  std::unordered_map<size_t, std::vector<size_t>> filed_;
  /// The lengths of the filed literals, by their first byte.
  std::map<char, std::set<size_t>> lengths_;
};

/// The pattern that matches this path and what lies under it, and nothing else.
std::string pattern_for(std::string_view path);

}  // namespace spritebake
