#include "ir/pattern.h"

#include <fmt/core.h>

#include "ir/text_format.h"

namespace shoal::ir {

Parsed<Pattern> Pattern::parse(std::string_view text) {
  TextReader in(text);
  in.next_line();
  Pattern pattern = TRY(parse_term(in, 0));
  TRY(in.expect_line_end());
  return pattern;
}

Parsed<Pattern> Pattern::parse_term(TextReader& in, int depth) {
  constexpr int kDeepest = 100;
  if (depth == kDeepest) return in.fail("the pattern is nested too deeply");
  Pattern pattern;
  const bool is_tagged = in.accept("#");
  std::string_view word = in.word();
  if (const std::optional<Literal> literal = parse_literal(word, is_tagged)) {
    pattern.constant_ = {literal->rep, literal->bits};
    return pattern;
  }
  if (is_tagged || word.empty()) return in.fail("expected an operation, a name or a constant");
  if (!std::isupper(word[0])) {
    if (in.accept(":")) pattern = TRY(parse_term(in, depth + 1));
    if (word != "_") pattern.name_ = word;
    return pattern;
  }
  for (;; word = in.word()) {
    const auto* info = std::ranges::find(kOpTable, word, &OpInfo::name);
    if (info == std::end(kOpTable)) return in.fail(fmt::format("there is no operation '{}'", word));
    pattern.ops_.push_back(static_cast<Op>(info - kOpTable));
    if (!in.accept("|")) break;
  }
  if (!in.accept("(")) return pattern;
  do {
    pattern.inputs_.push_back(TRY(parse_term(in, depth + 1)));
  } while (in.accept(","));
  TRY(in.expect(")"));
  return pattern;
}

Match Pattern::match(Node* node) const {
  Match match;
  // The node itself is the one to be rewritten, so it does not pass for what it narrows.
  match.is_found = (ops_.empty() || std::ranges::count(ops_, node->op()) != 0) && matches(node, match);
  return match.is_found ? match : Match();
}

bool Pattern::matches(Node* node, Match& match) const {
  const Node* value = node->underlying();
  if (!name_.empty()) {
    const Node* named = match.nodes.try_emplace(name_, node).first->second->underlying();
    const bool are_equal_constants =
        named->is_constant() && named->rep() == value->rep() && value->is_constant(named->payload());
    if (named != value && !are_equal_constants) return false;
  }
  if (constant_) return value->is_constant() && constant_ == std::pair(value->rep(), value->payload());
  if (ops_.empty()) return true;
  while (std::ranges::count(ops_, node->op()) == 0) {
    if (!node->narrows()) return false;
    node = node->input(0);
  }
  for (uint32_t i = 0; i < inputs_.size(); ++i) {
    if (i == node->input_count() || !inputs_[i].matches(node->input(i), match)) return false;
  }
  return true;
}

}  // namespace shoal::ir
