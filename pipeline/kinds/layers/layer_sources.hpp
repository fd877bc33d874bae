// The table of what a layer can draw. A new source is one more row.
#pragma once

#include <span>
#include <string_view>

#include "kinds/layers/layer.hpp"

namespace spritebake::layers {

struct SourceForm {
  /// The key of a layer that chooses this source.
  std::string_view key;
  /// Reads the key's value, or throws an Error.
  Source (*read)(const Json& value, LayerReader& reader);
};

std::span<const SourceForm> source_forms();

}  // namespace spritebake::layers
