// Plays an artist, and the accidents that befall a project: random edits to a fixture, from a seed.
#pragma once

#include "promises/fixtures.hpp"

namespace spritebake {

class Editor {
 public:
  Editor(TestProject& project, const Fixture& fixture, uint32_t seed)
      : project_(project), fixture_(fixture), random_(seed) {}

  // Each returns an account of what it did.

  /// Changes the art, the rule or the lock. If the last bake failed it often repairs them, or few bakes would succeed.
  std::string edit_input(bool last_bake_failed);
  /// Changes a pixel of an image, and seldom the size of its file.
  std::string repaint();
  std::string edit_output();
  std::string edit_cache();
  /// Bakes to another `--out` from now on.
  std::string change_out();
  /// Puts a file or a link of the user's in the output, often under a name that a bake may come to want, or puts a copy
  /// of the atlas or a link to it beside it.
  std::string add_foreign();
  std::string remove_foreign();

  /// What no bake may change, by path from the project's folder.
  const Tree& foreign() const { return foreign_; }

  /// From 0 to count - 1. Unlike a standard distribution, it gives the same numbers with every library.
  int below(size_t count) { return static_cast<int>(random_() % count); }

 private:
  /// Empty if the folder has no such file.
  std::string any_file(const std::string& folder, std::string_view ending = "");
  std::string new_image_name();
  std::string add_image();
  std::string copy_image(bool keep_original);
  /// Makes a bitmap font of one of the images, and returns its key for the rule.
  std::string add_font();
  std::string edit_rule();
  std::string pin_layout();
  std::string repair();
  std::string reinstall();
  std::string damage(const std::string& file);

  TestProject& project_;
  const Fixture& fixture_;
  std::mt19937 random_;
  Tree cache_backup_;
  Tree foreign_;
  /// The files, links and folders that hold it.
  std::vector<std::string> foreign_roots_;
};

}  // namespace spritebake
