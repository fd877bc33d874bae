// Recursive descent, with one level for each precedence.
#include "formula/syntax.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"

namespace spritebake::formula {
namespace {

constexpr size_t most_tokens = 100'000;
constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

/// From the loosest.
const std::array<Words, 5>& precedences() {
  static const std::array<Words, 5> levels{
      {{"or"}, {"and"}, {"<", "<=", ">", ">=", "==", "!="}, {"+", "-"}, {"*", "/", "mod"}}};
  return levels;
}
constexpr size_t comparisons = 2;

bool starts_number(char letter) { return letter == '.' || (letter >= '0' && letter <= '9'); }

size_t token_length(std::string_view rest) {
  if (starts_number(rest.front())) return std::max<size_t>(number_length(rest), 1);

  if (rest.front() == '#' || name_letters.find(rest.front()) != std::string_view::npos) {
    return std::min(rest.find_first_not_of(name_letters, 1), rest.size());
  }
  if (rest.size() > 1 && rest[1] == '=' && std::string_view("<>=!").find(rest.front()) != std::string_view::npos)
    return 2;
  size_t length = 1;
  while (length < rest.size() && (rest[length] & 0xC0) == 0x80) ++length;  // the whole of a UTF-8 letter
  return length;
}

std::string_view remedy_for(std::string_view token) {
  if (token == "%") return R"(write "mod")";
  if (token == "^") return "write sqr(a), or multiply";
  if (token == "=") return R"(write "==")";
  if (token == "&" || token == "|" || token == "!") return R"(write "and", "or" or "not")";
  if (token == "?") return "write if(condition, a, b)";
  if (is_name(token) || token == "(") return R"(put an operator before it; a product needs "*")";
  return {};
}

class Parser {
 public:
  explicit Parser(std::span<const Json> lines) : lines_(lines), place_{&lines.front()} { advance(); }

  Expression whole() {
    Expression expression = chain(0);
    if (!token_.empty()) fail_to_find("an operator or the end");
    return expression;
  }

 private:
  using Form = Expression::Form;

  [[noreturn]] void fail(std::string message, std::string_view note = {}) const {
    throw Error(place_.position(), std::move(message), std::string(note));
  }
  [[noreturn]] void fail_to_find(std::string_view wanted) const {
    if (token_.empty()) fail(fmt::format("the formula ends where {} should follow", wanted));
    fail(fmt::format("found {} where {} should be", in_quotes(token_), wanted), remedy_for(token_));
  }

  /// The token is empty at the end.
  void advance() {
    if (++tokens_ > most_tokens) fail("this formula is past the limit of " + count_of(most_tokens, "symbol"));
    place_.offset += token_.size();
    for (;; place_ = {place_.text + 1}) {
      const std::string_view line = place_.text->string();
      place_.offset = std::min(line.find_first_not_of(" \t\r\n", place_.offset), line.size());
      const std::string_view rest = line.substr(place_.offset);
      token_ = rest.empty() ? rest : rest.substr(0, token_length(rest));
      if (!token_.empty() || place_.text == &lines_.back()) return;
    }
  }

  bool take(std::string_view wanted) {
    if (token_ != wanted) return false;
    advance();
    return true;
  }

  Expression nested(size_t level) {
    if (++depth_ > limits::nesting) {
      fail(fmt::format("this formula is nested past the limit of {} levels", limits::nesting),
           "name some of its parts");
    }
    Expression expression = chain(level);
    --depth_;
    return expression;
  }

  Expression chain(size_t level) {
    if (level == precedences().size()) return operand();
    std::vector<Expression> operands;
    std::vector<std::string> operators;
    for (operands.push_back(chain(level + 1)); std::ranges::count(precedences()[level], token_) > 0;
         operands.push_back(chain(level + 1))) {
      if (level == comparisons && !operators.empty()) fail("comparisons cannot be chained", "write a < b and b < c");
      operators.emplace_back(token_);
      advance();
    }
    if (operators.empty()) return std::move(operands.front());
    const Place start = operands.front().place;
    return {.form = Form::chain, .place = start, .operands = std::move(operands), .operators = std::move(operators)};
  }

  Expression operand() {
    if (take("(")) {
      Expression inner = nested(0);
      if (!take(")")) fail_to_find("\")\"");
      return inner;
    }
    Expression expression{.place = place_, .word = std::string(token_)};
    if (take("-") || take("+") || take("not")) {
      expression.form = Form::prefix;
      expression.operands.push_back(nested(expression.word == "not" ? comparisons : precedences().size()));
    } else if (is_name(token_)) {
      advance();
      expression.form = take("(") ? Form::call : Form::name;
      if (expression.form == Form::call) read_arguments(expression);
    } else {
      read_literal(expression);
    }
    return expression;
  }

  void read_arguments(Expression& call) {
    if (take(")")) return;
    do {
      call.operands.push_back(nested(0));
    } while (take(","));
    if (!take(")")) fail_to_find("\",\" or \")\"");
  }

  void read_literal(Expression& literal) {
    if (token_.starts_with('#')) {
      const std::optional<Rgba> color = parse_color(token_);
      if (!color) fail(in_quotes(token_) + " is no colour", "write #RRGGBB or #RRGGBBAA");
      literal.form = Form::color;
      literal.color = *color;
    } else if (token_.empty() || !starts_number(token_.front())) {
      fail_to_find("a value");
    } else if (const std::optional<float> number = parse_number<float>(token_)) {
      literal.number = *number;
    } else {
      fail(in_quotes(token_) + " is no number that a formula can hold", "numbers lie between 1e-38 and 3e38, or are 0");
    }
    advance();
  }

  std::span<const Json> lines_;
  Place place_;
  std::string_view token_;
  size_t tokens_ = 0;
  int depth_ = 0;
};

}  // namespace

bool is_name(std::string_view word) {
  const bool is_operator = word == "and" || word == "or" || word == "not" || word == "mod";
  return !word.empty() && !is_operator && !starts_number(word.front()) &&
         word.find_first_not_of(name_letters) == std::string_view::npos;
}

Expression parse(const Json& text) {
  if (text.is_number()) return {.place = {&text}, .number = static_cast<float>(text.number(-3e38, 3e38))};
  if (text.one_or_many().empty()) text.fail("this formula has no lines");
  return Parser(text.one_or_many()).whole();
}

}  // namespace spritebake::formula
