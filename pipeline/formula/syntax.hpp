// A formula as it was written.
#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"
#include "image/image.hpp"

namespace spritebake::formula {

/// A byte of a JSON string.
struct Place {
  const Json* text = nullptr;
  size_t offset = 0;

  Position position() const { return text->is_string() ? text->position_within(offset) : text->position(); }
};

struct Expression {
  enum class Form : uint8_t {
    number,
    color,
    name,
    call,
    /// The sign or word in `word`, before one operand.
    prefix,
    /// Operands of one precedence, taken from the left. A list, so that a long sum is not a deep tree.
    chain,
  };

  Form form = Form::number;
  Place place;
  float number = 0;
  Rgba color = clear_pixel;
  std::string word;
  std::vector<Expression> operands;
  /// Those between a chain's operands.
  std::vector<std::string> operators;
};

/// `text` is a string, a list of strings that are its lines, or a number. Throws an Error at the first mistake.
Expression parse(const Json& text);

bool is_name(std::string_view word);

}  // namespace spritebake::formula
