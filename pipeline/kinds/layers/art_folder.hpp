// The images and textures under the rule's "source". Each is asked of the engine once, however many layers name it.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engine/texture_file.hpp"

namespace spritebake::layers {

class ArtFolder {
 public:
  ArtFolder(const Json& rule, Sources& sources)
      : sources_(sources), folder_(sources.folder(rule.at("source"))), shared_(rule, sources) {}

  /// `where` is the place in the rule that names the file.
  Recipe image(const std::string& name, const Position& where);
  const Sheet& sheet(const std::string& name, Size cell, const Position& where);
  /// Both are null after a mistake in a definition, which has been reported.
  Recipe texture(const std::string& name, Size size, const Position& where);
  Recipe drawn(const formula::Expression& expression, Size size) const;

 private:
  /// The paths of all the files with one ending, for messages about a file that is missing.
  struct Listing {
    std::vector<std::string> paths;
    Suggester suggester;
  };

  const Listing& listing_of(std::string_view ending);
  SourcePath existing(const std::string& name, std::string_view ending, const Position& where);

  Sources& sources_;
  SourcePath folder_;
  SharedDefinitions shared_;
  std::map<std::string, TextureFile> textures_;
  std::map<std::string, Recipe> images_;
  std::map<std::pair<std::string, Size>, Sheet> sheets_;
  std::map<std::string, Listing, std::less<>> listings_;
};

}  // namespace spritebake::layers
