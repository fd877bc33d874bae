#include "switching/importers.hpp"

#include <array>

#include "base/path.hpp"

namespace spritebake {

// Each of these is defined in the source file for its packer.
using Import = void(const SettingsFile& file, const RuleStarter& start, Diagnostics& diagnostics);
Import import_texturepacker, import_free_tex_packer, import_gdx_project;

std::span<const Importer> all_importers() {
  static constexpr std::array importers = {Importer{"texturepacker", ".tps", import_texturepacker},
                                           Importer{"free-tex-packer", ".ftpp", import_free_tex_packer},
                                           Importer{"gdx-texture-packer-gui", ".tpproj", import_gdx_project}};
  return importers;
}

std::string SettingsFile::find(const std::string& typed) const {
  std::string given = tidy_path(typed);
  const bool has_drive = given.size() > 2 && given[1] == ':';
  if (given.empty() || exists(given) || (!is_absolute(given) && !has_drive && !given.starts_with("~/"))) return given;
  for (std::string_view rest = given; rest.find('/') != std::string_view::npos;) {
    rest.remove_prefix(rest.find('/') + 1);
    for (const char* folder : {".", "..", "../..", "../../.."}) {
      if (std::string near = join_path(folder, rest); !is_absolute(rest) && exists(near)) return near;
    }
  }
  return given;
}

std::string SettingsFile::source_of_file(const std::string& art_file) const {
  return join_path(source_for(parent_of(art_file)), file_name(art_file));
}

void refuse_lookalike(const std::string& path, std::string_view bytes) {
  if (extension_of(path) != ".atlas") return;
  const auto has = [&](std::string_view text) { return bytes.find(text) != std::string_view::npos; };
  if (has("images {") || has("extrude_borders:")) {
    throw Error({path}, "this is an atlas of Defold's editor, which Defold packs itself",
                R"(run `init` on the folder of its images, and add "export": "defold" to the rule)");
  }
  throw Error({path}, "this is what libGDX's packer or Spine wrote, and holds no settings",
              "run `init FOLDER --from libgdx` on the folder of its images, or name a .tpproj file");
}

}  // namespace spritebake
