#include "base/natural_order.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace spritebake {

std::string natural_key(std::string_view name) {
  constexpr size_t number_width = 20;
  const std::string text = decomposed(fold_case(name));
  std::string key;
  for (size_t at = 0; at < text.size();) {
    const size_t digits = std::min(text.find_first_not_of("0123456789", at), text.size()) - at;
    if (digits > 0) key.append(number_width - std::min(digits, number_width), '0');
    const size_t length = digits > 0 ? digits : text[at] == '\xCC' ? 2 : 1;
    if (text[at] != '\xCC') key.append(text, at, length);
    at += length;
  }
  return key;
}

}  // namespace spritebake
