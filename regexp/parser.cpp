#include "regexp/parser.h"

#include <algorithm>
#include <iterator>

#include "regexp/case_folding.h"

namespace shoal::regexp {
namespace {

NodePointer with_body(Node node, NodePointer body) {
  node.children.push_back(std::move(body));
  return make_node(std::move(node));
}

NodePointer join(NodeKind kind, std::vector<NodePointer> children) {
  if (children.size() == 1) return std::move(children.front());
  // (?:a|\d) is the class [a\d], which needs no choice point.
  if (kind == NodeKind::Alternation && std::ranges::all_of(children, &Node::is_single_character)) {
    auto set = std::make_unique<icu::UnicodeSet>();
    for (const NodePointer& child : children) set->addAll(child->characters());
    return make_node({.kind = NodeKind::Set, .set = std::move(set)});
  }
  return make_node({.kind = kind, .children = std::move(children)});
}

}  // namespace

Parser::Parser(std::u16string_view text, Flags flags, Purpose purpose)
    : text_(text), flags_(flags), purpose_(purpose), unicode_(flags.either_unicode()) {}

tl::expected<std::unique_ptr<Pattern>, std::string> Parser::parse() {
  count_groups();
  Parsed<NodePointer> root = total_captures_ > kMaxCaptures ? error("Too many captures") : parse_disjunction();
  if (root && peek() != kEnd) root = error("Unmatched ')'");
  if (root && capture_resets_ > kMaxCaptureResets) root = error("Regular expression too large");
  for (const std::u16string& name : referenced_names_)
    if (root && std::ranges::find(group_names_, name, &GroupName::name) == group_names_.end())
      root = error("Invalid named capture referenced");
  if (!root) {
    const std::string literal = "/" + utf16_to_utf8(text_) + "/" + flags_.to_string();
    return tl::unexpected("Invalid regular expression: " + literal + ": " + root.error());
  }
  return std::make_unique<Pattern>(std::move(*root), flags_, next_capture_, has_back_references_,
                                   std::move(group_names_));
}

bool Parser::take(std::u16string_view word) {
  if (!at(word)) return false;
  position_ += word.size();
  return true;
}

char32_t Parser::take_character(bool as_code_point) {
  const char32_t c = as_code_point ? code_point_at(text_, position_) : char32_t{text_[position_]};
  position_ += code_unit_count(c);
  return c;
}

// Saturates at kUnbounded, which no subject's length reaches.
std::optional<uint32_t> Parser::take_decimal() {
  if (!is_ascii_digit(peek())) return std::nullopt;
  uint64_t value = 0;
  for (; is_ascii_digit(peek()); ++position_) value = std::min<uint64_t>(value * 10 + digit_value(peek()), kUnbounded);
  return value;
}

std::optional<char32_t> Parser::take_hex(size_t digits) {
  char32_t value = 0;
  for (size_t i = 0; i < digits; ++i) {
    if (!is_hex_digit(peek(i))) return std::nullopt;
    value = value * 16 + digit_value(peek(i));
  }
  position_ += digits;
  return value;
}

// What \1 and \k mean depends on groups that may come after them.
void Parser::count_groups() {
  bool in_class = false;
  for (; position_ < text_.size(); ++position_) {
    const char32_t c = peek();
    if (c == '\\') ++position_;
    if (c == '[' || c == ']') in_class = c == '[';
    if (c != '(' || in_class) continue;
    const bool named = at(u"(?<") && peek(3) != '=' && peek(3) != '!';
    has_named_groups_ |= named;
    if (named || peek(1) != '?') ++total_captures_;
  }
  position_ = 0;
}

Parser::Parsed<NodePointer> Parser::parse_disjunction() {
  const auto outer_names = std::ssize(rival_names_);
  std::vector<std::u16string> inner_names;
  std::vector<NodePointer> alternatives;
  do {
    std::vector<NodePointer> terms;
    while (peek() != kEnd && peek() != '|' && peek() != ')') terms.push_back(TRY(parse_term()));
    alternatives.push_back(join(NodeKind::Sequence, std::move(terms)));
    std::move(rival_names_.begin() + outer_names, rival_names_.end(), std::back_inserter(inner_names));
    rival_names_.resize(outer_names);
  } while (take(u"|"));
  std::ranges::move(inner_names, std::back_inserter(rival_names_));
  return join(NodeKind::Alternation, std::move(alternatives));
}

Parser::Parsed<NodePointer> Parser::parse_term() {
  const bool multiline = flags_.has(Flag::Multiline);
  if (take(u"^")) return make_node({.kind = multiline ? NodeKind::LineStart : NodeKind::InputStart});
  if (take(u"$")) return make_node({.kind = multiline ? NodeKind::LineEnd : NodeKind::InputEnd});
  if (const bool negated = take(u"\\B"); negated || take(u"\\b"))
    return make_node({.kind = NodeKind::WordBoundary, .negated = negated, .set = word_characters()});
  if (at(u"(?<=") || at(u"(?<!") || (unicode_ && (at(u"(?=") || at(u"(?!")))) return parse_group();

  const uint32_t first_capture = next_capture_;
  NodePointer atom = TRY(parse_atom());
  uint32_t min = 0;
  uint32_t max = kUnbounded;
  if (take(u"+")) {
    min = 1;
  } else if (take(u"?")) {
    max = 1;
  } else if (!take(u"*") && !take_braced_quantifier(min, max)) {
    return atom;
  }
  if (min > max) return error("numbers out of order in {} quantifier");
  capture_resets_ += next_capture_ - first_capture;
  return with_body({.kind = NodeKind::Repeat,
                    .greedy = !take(u"?"),
                    .min = min,
                    .max = max,
                    .first_capture = first_capture,
                    .capture_end = next_capture_},
                   std::move(atom));
}

bool Parser::take_braced_quantifier(uint32_t& min, uint32_t& max) {
  if (peek() != '{' || !is_ascii_digit(peek(1))) return false;
  const size_t start = position_++;
  min = *take_decimal();
  max = take(u",") ? take_decimal().value_or(kUnbounded) : min;
  if (take(u"}")) return true;
  position_ = start;
  return false;
}

Parser::Parsed<NodePointer> Parser::parse_atom() {
  switch (peek()) {
    case '(':
      return parse_group();
    case '[':
      return make_class(TRY(parse_class()).set);
    case '\\':
      return parse_atom_escape();
    case '.': {
      ++position_;
      auto set = std::make_unique<icu::UnicodeSet>(0, kMaxCodePoint);
      if (!flags_.has(Flag::DotAll)) set->remove('\n').remove('\r').remove(0x2028, 0x2029);
      return make_class(std::move(set));
    }
    case '*':
    case '+':
    case '?':
      return error("Nothing to repeat");
    case '{':
      if (uint32_t ignored = 0; take_braced_quantifier(ignored, ignored)) return error("Nothing to repeat");
      [[fallthrough]];
    case '}':
    case ']':
      if (unicode_) return error("Lone quantifier brackets");
      [[fallthrough]];
    default:
      return make_character(take_character(unicode_));
  }
}

Parser::Parsed<NodePointer> Parser::parse_group() {
  ++position_;
  if (const bool behind = at(u"?<"); take(u"?=") || take(u"?!") || take(u"?<=") || take(u"?<!")) {
    NodePointer node = make_node({.kind = NodeKind::Lookaround, .behind = behind, .first_capture = next_capture_});
    node->negated = text_[position_ - 1] == '!';
    node->children.push_back(TRY(parse_group_body()));
    node->capture_end = next_capture_;
    capture_resets_ += next_capture_ - node->first_capture;
    return node;
  }
  if (take(u"?<")) {
    std::u16string name = TRY(parse_group_name());
    if (std::ranges::count(rival_names_, name) > 0) return error("Duplicate capture group name");
    rival_names_.push_back(name);
    group_names_.push_back({std::move(name), next_capture_});
  } else if (take(u"?")) {
    const Flags outer = flags_;
    Parsed<NodePointer> body = parse_modifiers().and_then([&] { return parse_group_body(); });
    flags_ = outer;
    return body;
  }
  const uint32_t index = next_capture_++;
  NodePointer body = TRY(parse_group_body());
  return with_body({.kind = NodeKind::Capture, .index = index}, std::move(body));
}

Parser::Parsed<NodePointer> Parser::parse_group_body() {
  if (++nesting_ > kMaxNesting) return error("Groups are nested too deeply");
  NodePointer body = TRY(parse_disjunction());
  --nesting_;
  if (!take(u")")) return error("Unterminated group");
  return body;
}

// The part of (?ims-ims:...) up to the colon.
Parser::Parsed<void> Parser::parse_modifiers() {
  Flags seen;
  bool adding = true;
  for (; !take(u":"); ++position_) {
    const char32_t letter = peek();
    if (letter == '-' && std::exchange(adding, false)) continue;
    if (letter != 'i' && letter != 'm' && letter != 's') return error("Invalid group");
    const Flag flag = *flag_named(letter);
    if (seen.has(flag)) return error("Repeated flag in flag group");
    seen.set(flag);
    flags_.set(flag, adding);
  }
  if (!adding && seen == Flags()) return error("Invalid flag group");
  return {};
}

// From after the "<" to after the ">".
Parser::Parsed<std::u16string> Parser::parse_group_name() {
  std::u16string name;
  do {
    std::optional<char32_t> c;
    if (peek() != kEnd) c = take(u"\\u") ? take_unicode_escape(true) : take_character(true);
    if (!c || !(name.empty() ? is_identifier_start(*c) : is_identifier_part(*c)))
      return error("Invalid capture group name");
    append_code_point(name, *c);
  } while (!take(u">"));
  return name;
}

Parser::Parsed<NodePointer> Parser::parse_atom_escape() {
  if (at_class_escape()) {
    std::unique_ptr<icu::UnicodeSet> set = TRY(parse_class_escape()).set;
    return make_class(std::move(set));
  }
  Node reference{.kind = NodeKind::BackReference, .ignore_case = flags_.has(Flag::IgnoreCase)};
  const size_t start = position_;
  if ((unicode_ || has_named_groups_) && take(u"\\k")) {
    if (!take(u"<")) return error("Invalid named reference");
    reference.name = TRY(parse_group_name());
    referenced_names_.push_back(reference.name);
  } else {
    ++position_;
    reference.index = peek() == '0' ? 0 : take_decimal().value_or(0);
    if (reference.index == 0 || reference.index >= total_captures_) {
      position_ = start;
      return make_character(TRY(parse_character_escape(false)));
    }
  }
  has_back_references_ = true;
  return make_node(std::move(reference));
}

// From the backslash on.
Parser::Parsed<char32_t> Parser::parse_character_escape(bool in_class) {
  ++position_;
  if (peek() == kEnd) return error("\\ at end of pattern");
  const char32_t c = take_character(unicode_);
  switch (c) {
    case 'f':
      return '\f';
    case 'n':
      return '\n';
    case 'r':
      return '\r';
    case 't':
      return '\t';
    case 'v':
      return '\v';
    case 'b':  // Outside a class this is an assertion, and never gets here.
      return '\b';
    case 'c':
      if (is_ascii_letter(peek()) || (in_class && !unicode_ && (is_ascii_digit(peek()) || peek() == '_')))
        return take_character(false) % 32;
      if (unicode_) return error("Invalid unicode escape");
      --position_;
      return '\\';
    case 'x':
      if (const std::optional<char32_t> value = take_hex(2)) return *value;
      break;
    case 'u':
      if (const std::optional<char32_t> value = take_unicode_escape(unicode_)) return *value;
      if (unicode_) return error("Invalid Unicode escape");
      break;
    case 'k':
      if (has_named_groups_) return error("Invalid escape");
      break;
    default:
      if (c == '0' && !is_ascii_digit(peek())) return 0;
      if (!unicode_ && is_octal_digit(c)) {
        char32_t value = c - '0';
        for (int digits = 1; digits < 3 && value < 32 && is_octal_digit(peek()); ++digits)
          value = value * 8 + (take_character(false) - '0');
        return value;
      }
  }
  if (unicode_ && !is_one_of(c, "^$\\.*+?()[]{}|/") && !(in_class && c == '-')) return error("Invalid escape");
  return c;
}

// From after the "\u".
std::optional<char32_t> Parser::take_unicode_escape(bool unicode) {
  if (unicode && peek() == '{' && is_hex_digit(peek(1))) {
    char32_t value = 0;
    for (++position_; is_hex_digit(peek()) && value <= kMaxCodePoint; ++position_)
      value = value * 16 + digit_value(peek());
    if (value > kMaxCodePoint || !take(u"}")) return std::nullopt;
    return value;
  }
  const std::optional<char32_t> lead = take_hex(4);
  if (const size_t after = position_; unicode && lead && is_lead_surrogate(*lead) && take(u"\\u")) {
    const std::optional<char32_t> trail = take_hex(4);
    if (trail && is_trail_surrogate(*trail)) return combine_surrogates(*lead, *trail);
    position_ = after;
  }
  return lead;
}

void Parser::apply_ignore_case(icu::UnicodeSet& set) const {
  if (flags_.has(Flag::IgnoreCase) && purpose_ == Purpose::Compile) close_over_case(set, unicode_);
}

NodePointer Parser::make_character(char32_t c) const {
  NodePointer node = make_node({.kind = NodeKind::Character, .character = c});
  if (!flags_.has(Flag::IgnoreCase)) return node;
  auto set = std::make_unique<icu::UnicodeSet>(node->characters());
  apply_ignore_case(*set);
  node->ignore_case = true;
  if (set->size() == 1) return node;
  node->kind = NodeKind::Set;
  node->character = set->charAt(0);
  node->set = std::move(set);
  return node;
}

}  // namespace shoal::regexp
