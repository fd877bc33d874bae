#pragma once

#include <string>

namespace spritebake {

/// page/index.html, with the style sheets and scripts beside it put in.
const std::string& page_html();

}  // namespace spritebake
