#include "atlas/settings.hpp"

#include "base/limits.hpp"

namespace spritebake {

AtlasSettings read_atlas_settings(const Json& atlas, Diagnostics& diagnostics) {
  constexpr int widest_padding = 1024;
  AtlasSettings settings;
  Words known;
  const auto read = [&](std::string_view key, auto&& assign) {
    known.push_back(key);
    if (const Json* value = atlas.find(key)) diagnostics.attempt([&] { assign(*value); });
  };
  read("max_size", [&](const Json& value) { settings.max_size = value.integer(1, limits::image_side); });
  read("padding", [&](const Json& value) { settings.padding = value.integer(0, widest_padding); });
  read("trim", [&](const Json& value) { settings.trim = value.boolean(); });
  read("compression", [&](const Json& value) {
    settings.compression = static_cast<Compression>(value.choice({"fast", "default", "best"}));
  });
  atlas.check_keys(known, diagnostics);
  return settings;
}

}  // namespace spritebake
