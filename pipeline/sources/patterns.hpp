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

/// `*` matches any text within one part of the path, `?` matches one character, and a part `**` matches any number of
/// parts. A backslash escapes the next character.
/// A pattern matches at any depth, unless it has a slash before its last character. If it ends with a slash, it matches
/// only folders. A pattern that matches a folder also matches everything in that folder.
class Glob {
 public:
  explicit Glob(std::string_view pattern);

  /// `path` is split at its slashes.
  bool matches(const Words& path) const;
  /// Returns the literal text between the wildcards, which is at least one string. Every matching path, written with a
  /// slash at both ends, contains all of these strings. For example, "ui/*.png" gives "/ui/" and ".png/".
  std::vector<std::string> literals() const;

 private:
  std::vector<std::string> parts_;
};

/// All the names of one file, sprite or layer, each split at its slashes. The views point into the caller's strings.
using Aliases = std::vector<Words>;

/// One pattern or a list of patterns from a rule. It remembers which of them have matched something.
class Patterns {
 public:
  explicit Patterns(const Json& value);

  /// Warns of each pattern that matched nothing. `noun` says what the patterns were tried on, and `example`
  /// is one such name, or empty. It gives no warning after an error, since a pattern may name the very
  /// thing that could not be read.
  void warn_of_unmatched(std::string_view noun, std::string_view example, Diagnostics& diagnostics) const;

  /// Returns one character for each pattern: '1' if it has matched, and '0' if not.
  std::string matches() const;
  /// Marks the patterns that matched in a copy of this list. `matches` is the result of that copy's `matches()`.
  void add_matches(std::string_view matches);
  /// Removes the patterns that have matched, except for the negated ones, which start with `!`.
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

  /// Returns the indices of the lists that select something with these names, in ascending order.
  /// In each list, the last pattern that matches any alias decides. It selects, unless it starts with `!`.
  std::vector<size_t> selecting(const Aliases& aliases);
  bool selects(const Aliases& aliases) { return !selecting(aliases).empty(); }

 private:
  struct Row {
    size_t list;
    Patterns::Pattern* pattern;
  };

  /// The rows whose literal is in `path`, each once.
  std::vector<size_t> candidates(const Words& path) const;

  /// The patterns of all lists, in the rule's order.
  std::vector<Row> rows_;
  /// Indices of rows, by the hash of the literal that each is filed under. A hash collision only costs a needless try.
  std::unordered_map<size_t, std::vector<size_t>> filed_;
  /// The lengths of the filed literals, by their first byte.
  std::map<char, std::set<size_t>> lengths_;
};

/// The pattern that matches this path and what lies under it, and nothing else.
std::string pattern_for(std::string_view path);

}  // namespace spritebake
