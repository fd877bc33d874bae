// The stages, from a rule to its files.
#pragma once

#include <optional>

#include "atlas/layout.hpp"
#include "engine/exporting.hpp"
#include "engine/output.hpp"
#include "engine/workspace.hpp"

namespace spritebake {

/// An atlas in which every sprite has its place.
struct AtlasPlan {
  Rule rule;
  Description description;
  /// The sprites, and after them the loose images.
  std::vector<Sprite> measured;
  Pins pins;
  Layout layout;
  std::vector<ExportedFile> exports;

  std::span<const Sprite> sprites() const { return std::span(measured).first(description.sprites.size()); }
};

enum class Lock : uint8_t { obey, ignore };

/// Reads, describes, renders and packs. If it returns nothing, the workspace's diagnostics hold every error.
std::optional<AtlasPlan> plan_atlas(const std::string& name, Workspace& work, Lock lock = Lock::obey);

/// Encodes, and hands every file to `output`.
AtlasSummary write_atlas(const AtlasPlan& plan, Output& output, Workspace& work);

}  // namespace spritebake
