// Literals of every kind, and the property names that object literals share with classes and patterns.
#include "base/unicode.h"
#include "frontend/parser.h"

namespace shoal::frontend {

Node* Parser::parse_number() {
  check_legacy_octal();
  Node* node = nullptr;
  if (at(Token::BigInt)) {
    node = make<BigIntLiteral>(position(), scanner_.text());
  } else if (building_) {
    node = make<NumberLiteral>(position(), scanner_.number_value());
  }
  advance();
  return node;
}

Node* Parser::parse_string() {
  check_legacy_octal();
  Node* node = building_ ? make<StringLiteral>(position(), scanner_.string_value()) : nullptr;
  advance();
  return node;
}

Parser::Expression Parser::parse_regexp() {
  const std::optional<uint32_t> flags_begin = scanner_.rescan_as_regexp();
  if (!flags_begin) return fail("Invalid regular expression: missing /");
  const Text pattern = scanner_.text(position() + 1, *flags_begin - 1);
  const Text flags = scanner_.text(*flags_begin, lexeme().end);
  // The pre-parser has already checked a skipped function.
  if (options_.validate_regexp != nullptr && request_.goal != Goal::SkippedFunction) {
    if (const std::optional<std::string> problem = options_.validate_regexp(pattern, flags)) {
      return fail("{}", utf8_to_utf16(*problem));
    }
  }
  Node* node = make<RegExpLiteral>(position(), pattern, flags);
  advance();
  return {node};
}

// Steps over a piece of a template. If a substitution follows, adds it to the list and stops at the next piece.
bool Parser::parse_substitution() {
  const bool continues = at(Token::Template) && scanner_.template_continues();
  advance();
  if (!continues) return false;
  add(parse_expression().node);
  if (at(Token::RightBrace)) {
    scanner_.rescan_as_template();
    if (at(Token::Template)) return true;
  }
  fail_unexpected();
  return false;
}

Parser::Expression Parser::parse_template() {
  const uint32_t begin = position();
  const size_t parts = begin_list();
  do {
    const std::optional<Text> cooked = scanner_.template_cooked_value();
    if (!cooked) fail("Invalid escape sequence in a template");
    add(make<StringLiteral>(position(), cooked.value_or(Text())));
  } while (parse_substitution());
  return {make<TemplateLiteral>(begin, end_list(parts))};
}

Parser::Expression Parser::parse_tagged_template(Node* tag) {
  const uint32_t begin = position();
  const size_t arguments = begin_list();
  auto* object = make<TemplateObject>(begin);
  add(object);
  std::vector<StringLiteral*> strings;
  do {
    if (!building_) continue;
    const std::optional<Text> cooked = scanner_.template_cooked_value();
    strings.push_back(cooked ? make<StringLiteral>(position(), *cooked) : nullptr);
    strings.push_back(make<StringLiteral>(position(), scanner_.template_raw_value()));
  } while (parse_substitution());
  if (building_) object->strings = tree_.arena.copy<StringLiteral*>(strings);
  return {make<Call>(begin, tag, end_list(arguments))};
}

Parser::Expression Parser::parse_array_literal() {
  const uint32_t begin = position();
  const size_t elements = begin_list();
  advance();
  while (before(Token::RightBracket)) {
    if (accept(Token::Comma)) {
      add(nullptr);
      continue;
    }
    const uint32_t element_begin = position();
    const bool is_spread = accept(Token::Ellipsis);
    Node* element = parse_assignment().node;
    add(is_spread ? make<Spread>(element_begin, element) : element);
    if (!accept(Token::Comma)) break;
  }
  expect(Token::RightBracket);
  return {make<ArrayLiteral>(begin, end_list(elements)), 0, Form::Literal};
}

Parser::Expression Parser::parse_object_literal() {
  const uint32_t begin = position();
  const size_t properties = begin_list();
  advance();
  bool has_prototype = false;
  while (before(Token::RightBrace)) {
    add(parse_object_property(has_prototype));
    if (!accept(Token::Comma)) break;
  }
  expect(Token::RightBrace);
  return {make<ObjectLiteral>(begin, end_list<Property>(properties)), 0, Form::Literal};
}

Property* Parser::parse_object_property(bool& has_prototype) {
  const uint32_t begin = position();
  if (accept(Token::Ellipsis)) {
    Node* source = parse_assignment().node;
    return make<Property>(begin, PropertyKind::Spread, false, false, nullptr, source);
  }
  PropertyHead head = parse_property_head();
  if (head.lexeme.token == Token::PrivateName) fail_from(head.lexeme.begin, "Unexpected identifier '{}'", head.text);

  Node* value = nullptr;
  if (head.has_modifier() || at(Token::LeftParen)) {
    if (head.kind == PropertyKind::Value) head.kind = PropertyKind::Method;
    value = parse_method(head, FunctionKind::Method);
  } else if (accept(Token::Colon)) {
    if (head.text == u"__proto__") {
      head.kind = PropertyKind::Prototype;
      if (std::exchange(has_prototype, true)) cover_error_ = std::min(cover_error_, begin);
    }
    value = parse_assignment().node;
  } else {
    value = use_shorthand(head).node;
    if (at(Token::Assign)) {
      cover_error_ = std::min(cover_error_, position());
      advance();
      parse_assignment();
    }
  }
  return make<Property>(begin, head.kind, false, head.is_computed, head.key, value);
}

Parser::Expression Parser::use_shorthand(const PropertyHead& head) {
  if (!is_identifier(head.lexeme.token)) return fail_unexpected();
  check_identifier(head.lexeme.name, head.lexeme.begin);
  return use(head.lexeme.name, head.lexeme.begin);
}

// The key, with any `async`, `*`, `get` or `set` before it.
Parser::PropertyHead Parser::parse_property_head() {
  PropertyHead head{.begin = position()};
  if (at(Token::Async) || at(Token::Get) || at(Token::Set)) {
    const Lexeme next = scanner_.peek();
    const bool key_follows = is_word(next.token) || in_range(next.token, Token::Number, Token::PrivateName) ||
                             next.token == Token::LeftBracket;
    if (at(Token::Async)) {
      head.is_async = !next.newline_before && (key_follows || next.token == Token::Mul);
    } else if (key_follows) {
      head.kind = at(Token::Get) ? PropertyKind::Getter : PropertyKind::Setter;
    }
    if (head.has_modifier()) advance();
  }
  head.is_generator = accept(Token::Mul);
  parse_property_key(head);
  return head;
}

void Parser::parse_property_key(PropertyHead& head) {
  head.lexeme = lexeme();
  if (is_word(token()) || at(Token::PrivateName)) {
    head.text = lexeme().name->text();
    head.key = is_word(token()) ? make<StringLiteral>(position(), head.text)
                                : static_cast<Node*>(use_implicit(lexeme().name, position()));
    advance();
  } else if (at(Token::String)) {
    head.text = scanner_.string_value();
    head.key = parse_string();
  } else if (at(Token::Number) || at(Token::BigInt)) {
    head.key = parse_number();
  } else {
    head.is_computed = true;
    expect(Token::LeftBracket);
    head.key = parse_assignment().node;
    expect(Token::RightBracket);
  }
}

}  // namespace shoal::frontend
