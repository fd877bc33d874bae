// The images under the rule's "source". Each is asked of the engine once, however many layers name it.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "engine/sources.hpp"

namespace spritebake::layers {

class ArtFolder {
 public:
  ArtFolder(Sources& sources, SourcePath folder) : sources_(sources), folder_(std::move(folder)) {}

  /// `where` is the place in the rule that names the file.
  Recipe image(const std::string& name, const Position& where);
  const Sheet& sheet(const std::string& name, Size cell, const Position& where);

 private:
  SourcePath existing(const std::string& name, const Position& where);

  Sources& sources_;
  SourcePath folder_;
  std::map<std::string, Recipe> images_;
  std::map<std::pair<std::string, Size>, Sheet> sheets_;
};

}  // namespace spritebake::layers
