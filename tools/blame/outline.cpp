#include "tools/blame/outline.h"

#include <algorithm>
#include <cctype>

namespace shoal::blame {
namespace {

bool is_one_of(char c, std::string_view marks) { return marks.find(c) != std::string_view::npos; }

class Outliner {
 public:
  explicit Outliner(std::string_view text) : text_(text) {}

  std::vector<Item> run() {
    // A stray closing bracket is skipped.
    for (; position_ < text_.size(); ++position_) read_list('{', 0);
    return std::move(items_);
  }

 private:
  // Reads up to the closing bracket.
  void read_list(char bracket, size_t depth) {
    constexpr size_t kDeepest = 200;
    Item item{{position_, position_}, depth, {}};
    char last = bracket;
    bool is_declaration = false;
    while (position_ < text_.size() && !is_one_of(text_[position_], ")]}")) {
      const char c = text_[position_];
      is_declaration |= next_is("var ") || next_is("let ") || next_is("const ");
      if (is_one_of(c, "([{") && depth < kDeepest) {
        const size_t begin = ++position_;
        read_list(c, depth + 1);
        item.groups.push_back({c, {begin, position_}});
        position_ = std::min(position_ + 1, text_.size());
        last = c == '{' ? '}' : ')';
      } else if (!skip_comment()) {
        skip_token(last);
        if (!std::isspace(static_cast<unsigned char>(c))) last = c;
      }
      const bool may_end_here =
          bracket == '{' && (c == '{' || c == '\n') && !is_one_of(last, "=+-*&|?:,.<>") && !continues();
      if (c != ';' && (c != ',' || is_declaration) && !may_end_here) continue;
      finish(item);
      last = ';';
      is_declaration = false;
    }
    finish(item);
  }

  // White space stays with the next item.
  void finish(Item& item) {
    if (text_.find_first_not_of(" \t\r\n", item.span.begin) >= position_) return;
    item.span.end = position_;
    items_.push_back(item);
    item = {{position_, position_}, item.depth, {}};
  }

  bool next_is(std::string_view word) const { return text_.substr(position_).starts_with(word); }

  bool continues() const {
    const std::string_view rest = text_.substr(std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size()));
    return rest.starts_with("else") || rest.starts_with("catch") || rest.starts_with("finally") ||
           (!rest.empty() && is_one_of(rest[0], ".,;?:=&|*{"));
  }

  bool skip_comment() {
    if (!next_is("//") && !next_is("/*")) return false;
    const size_t end = next_is("//") ? text_.find('\n', position_) : text_.find("*/", position_ + 2);
    position_ = end == std::string_view::npos ? text_.size() : end + (next_is("//") ? 0 : 2);
    return true;
  }

  // One character, or all of a string or a regular expression.
  void skip_token(char last) {
    const char quote = text_[position_++];
    if (!is_one_of(quote, "'\"`") && !(quote == '/' && is_one_of(last, "([{,;=:!&|?"))) return;
    while (position_ < text_.size() && text_[position_] != quote && (quote == '`' || text_[position_] != '\n'))
      position_ += text_[position_] == '\\' ? 2 : 1;
    position_ = std::min(position_ + 1, text_.size());
  }

  std::string_view text_;
  size_t position_ = 0;
  std::vector<Item> items_;
};

}  // namespace

std::vector<Item> outline(std::string_view text) { return Outliner(text).run(); }

}  // namespace shoal::blame
