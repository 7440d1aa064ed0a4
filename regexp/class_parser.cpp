// Character classes: ranges, escapes such as \d and \p{...}, and the set expressions of the v flag.
// Under the i flag every set that leaves a function here is closed over case.
#include <unicode/usetiter.h>

#include <algorithm>

#include "regexp/parser.h"
#include "regexp/properties.h"

namespace shoal::regexp {
namespace {

void add_spaces(icu::UnicodeSet& set) {
  set.add('\t', '\r').add(' ').add(0xa0).add(0x1680).add(0x2000, 0x200a).add(0x2028, 0x2029);
  set.add(0x202f).add(0x205f).add(0x3000).add(0xfeff);
}

}  // namespace

Parser::ClassPart Parser::single_character(char32_t c) {
  ClassPart part{.character = c};
  part.set->add(static_cast<UChar32>(c));
  return part;
}

std::unique_ptr<icu::UnicodeSet> Parser::word_characters() const {
  auto set = std::make_unique<icu::UnicodeSet>('0', '9');
  apply_ignore_case(set->add('A', 'Z').add('_').add('a', 'z'));
  return set;
}

// A class with strings tries the longest first, then single characters, then the empty string.
NodePointer Parser::make_class(std::unique_ptr<icu::UnicodeSet> set) const {
  if (!set->hasStrings()) return make_node({.kind = NodeKind::Set, .set = std::move(set)});
  std::vector<NodePointer> alternatives;
  for (icu::UnicodeSetIterator strings(*set); strings.skipToStrings().next();) {
    const icu::UnicodeString& string = strings.getString();
    alternatives.push_back(make_node({.kind = NodeKind::Sequence}));
    for (int32_t i = 0; i < string.length(); i = string.moveIndex32(i, 1))
      alternatives.back()->children.push_back(make_character(string.char32At(i)));
  }
  set->removeAllStrings();
  alternatives.push_back(make_class(std::move(set)));
  std::ranges::sort(alternatives, std::greater(),
                    [](const NodePointer& node) { return node->set ? 1 : node->children.size(); });
  return make_node({.kind = NodeKind::Alternation, .children = std::move(alternatives)});
}

// From the "[" on.
Parser::Parsed<Parser::ClassPart> Parser::parse_class() {
  ++position_;
  const bool negated = take(u"^");
  if (++nesting_ > kMaxNesting) return error("Character classes are nested too deeply");
  ClassPart contents = TRY(flags_.has(Flag::UnicodeSets) ? parse_set_expression() : parse_class_ranges());
  --nesting_;
  if (negated && contents.may_contain_strings) return error("Negated character class may contain strings");
  if (negated) contents.set->complement();
  contents.character.reset();
  return contents;
}

Parser::Parsed<Parser::ClassPart> Parser::parse_class_ranges() {
  ClassPart result;
  while (!take(u"]")) {
    const ClassPart first = TRY(parse_class_atom());
    result.set->addAll(*first.set);
    if (at(u"-]") || !take(u"-")) continue;
    const ClassPart last = TRY(parse_class_atom());
    if (first.character && last.character) {
      if (*first.character > *last.character) return error("Range out of order in character class");
      result.set->add(static_cast<UChar32>(*first.character), static_cast<UChar32>(*last.character));
    } else {
      if (unicode_) return error("Invalid character class");
      result.set->add('-').addAll(*last.set);
    }
  }
  apply_ignore_case(*result.set);
  return result;
}

Parser::Parsed<Parser::ClassPart> Parser::parse_class_atom() {
  if (peek() == kEnd) return error("Unterminated character class");
  if (at_class_escape()) return parse_class_escape();
  return single_character(peek() == '\\' ? TRY(parse_character_escape(true)) : take_character(unicode_));
}

Parser::Parsed<Parser::ClassPart> Parser::parse_set_expression() {
  ClassPart result;
  for (bool is_first = true; !take(u"]"); is_first = false) {
    ClassPart operand = TRY(parse_set_operand());
    if (at(u"&&") || at(u"--")) {
      if (!is_first) return error("Invalid set operation in character class");
      return parse_set_operation(std::move(operand), text_.substr(position_, 2));
    }
    if (operand.character && take(u"-")) {
      const char32_t last = TRY(parse_set_character());
      if (*operand.character > last) return error("Range out of order in character class");
      apply_ignore_case(operand.set->add(static_cast<UChar32>(*operand.character), static_cast<UChar32>(last)));
    }
    result.set->addAll(*operand.set);
    result.may_contain_strings |= operand.may_contain_strings;
  }
  return result;
}

Parser::Parsed<Parser::ClassPart> Parser::parse_set_operation(ClassPart left, std::u16string_view operation) {
  const bool intersects = operation == u"&&";
  while (!take(u"]")) {
    if (!take(operation) || (intersects && at(u"&"))) return error("Invalid set operation in character class");
    const ClassPart right = TRY(parse_set_operand());
    if (intersects) {
      left.set->retainAll(*right.set);
      left.may_contain_strings &= right.may_contain_strings;
    } else {
      left.set->removeAll(*right.set);
    }
  }
  return left;
}

Parser::Parsed<Parser::ClassPart> Parser::parse_set_operand() {
  if (peek() == '[') return parse_class();
  if (at_class_escape()) return parse_class_escape();
  ClassPart operand = take(u"\\q{") ? TRY(parse_string_disjunction()) : single_character(TRY(parse_set_character()));
  apply_ignore_case(*operand.set);
  return operand;
}

// From after the "\q{".
Parser::Parsed<Parser::ClassPart> Parser::parse_string_disjunction() {
  ClassPart result;
  do {
    icu::UnicodeString string;
    while (peek() != '|' && peek() != '}') string.append(static_cast<UChar32>(TRY(parse_set_character())));
    result.may_contain_strings |= string.countChar32() != 1;
    result.set->add(string);
  } while (take(u"|"));
  ++position_;
  return result;
}

Parser::Parsed<char32_t> Parser::parse_set_character() {
  const char32_t c = peek();
  if (c == kEnd) return error("Unterminated character class");
  if (c == '\\') {
    if (!is_one_of(peek(1), "&-!#%,:;<=>@`~")) return parse_character_escape(true);
    ++position_;
  } else if (is_one_of(c, "()[]{}/-|")) {
    return error("Invalid character in character class");
  } else if (c == peek(1) && is_one_of(c, "&!#$%*+,.:;<=>?@^`~")) {
    return error("Invalid set operation in character class");
  }
  return take_character(true);
}

bool Parser::at_class_escape() const { return peek() == '\\' && is_one_of(peek(1), unicode_ ? "dDsSwWpP" : "dDsSwW"); }

Parser::Parsed<Parser::ClassPart> Parser::parse_class_escape() {
  const char32_t letter = peek(1) | 0x20;
  const bool negated = peek(1) != letter;
  position_ += 2;
  ClassPart part = letter == 'p' ? TRY(parse_property()) : ClassPart();
  if (letter == 'd') part.set->add('0', '9');
  if (letter == 's') add_spaces(*part.set);
  if (letter == 'w') part.set = word_characters();
  if (negated && part.may_contain_strings) return error("Invalid property name");

  // With i, \P{Lu} matches "A" under u, where "a" is a member, but not under v, which folds before it complements.
  if (letter == 'p' && flags_.has(Flag::UnicodeSets)) apply_ignore_case(*part.set);
  if (negated) part.set->complement();
  if (letter == 'p' && flags_.has(Flag::Unicode)) apply_ignore_case(*part.set);
  return part;
}

// From after the "\p".
Parser::Parsed<Parser::ClassPart> Parser::parse_property() {
  const auto take_word = [&] {
    std::string word;
    while (digit_value(peek()) < 36 || peek() == '_') word += static_cast<char>(take_character(false));
    return word;
  };
  if (!take(u"{")) return error("Invalid property name");
  const std::string name = take_word();
  const std::optional<Property> property = find_property(name, take(u"=") ? std::optional(take_word()) : std::nullopt);
  if (!take(u"}") || !property || (property->holds_strings() && !flags_.has(Flag::UnicodeSets)))
    return error("Invalid property name");
  ClassPart part{.may_contain_strings = property->holds_strings()};
  if (purpose_ == Purpose::Compile) *part.set = property->members();
  return part;
}

}  // namespace shoal::regexp
