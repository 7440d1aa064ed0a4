// Parses a pattern by recursive descent (22.2.1, and B.1.2 when neither u nor v is given).
// parser.cpp holds the structure and escapes; class_parser.cpp holds character classes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "regexp/pattern.h"

namespace shoal::regexp {

class Parser {
 public:
  // Bounds the native stack that every walk over the tree needs.
  static constexpr int kMaxNesting = 256;
  static constexpr uint32_t kMaxCaptures = 32767;
  // Each quantifier and lookaround resets the captures within it, so nesting multiplies the size of the program.
  static constexpr uint32_t kMaxCaptureResets = 1 << 18;

  // CheckSyntax skips the costly parts, case folding and Unicode properties, and gives a tree that is of no use.
  enum class Purpose : uint8_t { Compile, CheckSyntax };

  Parser(std::u16string_view text, Flags flags, Purpose purpose);
  tl::expected<std::unique_ptr<Pattern>, std::string> parse();

 private:
  template <typename T>
  using Parsed = tl::expected<T, const char*>;
  static tl::unexpected<const char*> error(const char* message) { return tl::unexpected(message); }

  // A part of a class. Only a part that is one character can be the end of a range.
  struct ClassPart {
    std::unique_ptr<icu::UnicodeSet> set = std::make_unique<icu::UnicodeSet>();
    std::optional<char32_t> character;
    bool may_contain_strings = false;
  };

  static constexpr char32_t kEnd = kMaxCodePoint + 1;
  char32_t peek(size_t ahead = 0) const {
    return position_ + ahead < text_.size() ? char32_t{text_[position_ + ahead]} : kEnd;
  }
  bool at(std::u16string_view word) const { return text_.substr(position_).starts_with(word); }
  bool take(std::u16string_view word);
  char32_t take_character(bool as_code_point);
  std::optional<uint32_t> take_decimal();
  std::optional<char32_t> take_hex(size_t digits);

  void count_groups();
  Parsed<NodePointer> parse_disjunction();
  Parsed<NodePointer> parse_term();
  Parsed<NodePointer> parse_atom();
  Parsed<NodePointer> parse_group();
  Parsed<NodePointer> parse_group_body();
  Parsed<void> parse_modifiers();
  Parsed<std::u16string> parse_group_name();
  bool take_braced_quantifier(uint32_t& min, uint32_t& max);
  Parsed<NodePointer> parse_atom_escape();
  Parsed<char32_t> parse_character_escape(bool in_class);
  std::optional<char32_t> take_unicode_escape(bool unicode);

  Parsed<ClassPart> parse_class();
  Parsed<ClassPart> parse_class_ranges();
  Parsed<ClassPart> parse_class_atom();
  Parsed<ClassPart> parse_set_expression();
  Parsed<ClassPart> parse_set_operation(ClassPart left, std::u16string_view operation);
  Parsed<ClassPart> parse_set_operand();
  Parsed<ClassPart> parse_string_disjunction();
  Parsed<char32_t> parse_set_character();
  bool at_class_escape() const;
  Parsed<ClassPart> parse_class_escape();
  Parsed<ClassPart> parse_property();
  static ClassPart single_character(char32_t c);

  void apply_ignore_case(icu::UnicodeSet& set) const;
  std::unique_ptr<icu::UnicodeSet> word_characters() const;
  NodePointer make_character(char32_t c) const;
  NodePointer make_class(std::unique_ptr<icu::UnicodeSet> set) const;

  std::u16string_view text_;
  size_t position_ = 0;
  Flags flags_;  // Changes within a group that has modifiers.
  Purpose purpose_;
  bool unicode_;
  int nesting_ = 0;

  uint32_t total_captures_ = 1;
  uint32_t next_capture_ = 1;
  uint64_t capture_resets_ = 0;
  bool has_named_groups_ = false;
  bool has_back_references_ = false;
  std::vector<GroupName> group_names_;
  std::vector<std::u16string> referenced_names_;
  std::vector<std::u16string> rival_names_;  // Of groups that could take part in a match together with the next one.
};

inline NodePointer make_node(Node node) { return std::make_unique<Node>(std::move(node)); }

}  // namespace shoal::regexp
