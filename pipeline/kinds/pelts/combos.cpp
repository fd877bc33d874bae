#include "kinds/pelts/combos.hpp"

#include <algorithm>

namespace spritebake::pelts {

Combos::Combos(const SourcePath& dicts, Sources& sources) {
  read(dicts / "tortie_patches_combos.json", {"patches_tortie"}, sources);
  read(dicts / "white_patches_combos.json", {white_sheets.begin(), white_sheets.end()}, sources);
}

void Combos::read(const SourcePath& path, Words sheets, Sources& sources) {
  if (sources.kind_of(path) == FileKind::absent) return;
  files_.push_back({std::move(sheets)});
  sources.diagnostics().attempt([&] {
    const Json& combos = sources.json(path, DuplicateKeys::last_wins);
    if (!combos.is_object()) combos.fail("combos must be an object", R"(write {"NAME": ["PART", "PART"]})");
    files_.back().combos = &combos;
  });
}

const ComboFile* Combos::file_for(std::string_view sheet) const {
  for (const ComboFile& file : files_) {
    if (std::find(file.sheets.begin(), file.sheets.end(), sheet) != file.sheets.end()) return &file;
  }
  return nullptr;
}

}  // namespace spritebake::pelts
