// The kind `characters`: paper dolls from raw generated art. Each body and each item is a job whose images are sheets.
#pragma once

#include "engine/kind.hpp"

namespace spritebake {

Description describe_characters(const Rule& rule, Sources& sources);

const Kind& characters_kind();

}  // namespace spritebake
