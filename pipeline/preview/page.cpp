#include "preview/page.hpp"

#include "base/embedded.hpp"
#include "base/error.hpp"

namespace spritebake {

/// Sorted by name.
std::span<const EmbeddedFile> preview_page_files();

const std::string& page_html() {
  static const std::string html = [] {
    std::string page;
    std::string styles;
    std::string scripts;
    std::string_view last_script;
    for (const auto& [name, bytes] : preview_page_files()) {
      if (name == "index.html") page = bytes;
      if (name == "main.js") last_script = bytes;
      if (name.ends_with(".css")) styles += bytes;
      if (name.ends_with(".js") && name != "main.js") scripts += bytes;
    }
    const auto put = [&](std::string_view mark, const std::string& text) {
      page.replace(page.find(mark), mark.size(), text);
    };
    put("<!-- scripts -->", fmt::format("<script>\n{}{}</script>", scripts, last_script));
    put("<!-- styles -->", fmt::format("<style>\n{}</style>", styles));
    return page;
  }();
  return html;
}

}  // namespace spritebake
