#include "frontend/names.h"

namespace shoal::frontend {
namespace {

constexpr uint32_t kInitialCapacity = 256;

struct Word {
  std::u16string_view text;
  Token token;
};

constexpr Word kWords[] = {
#define TOKEN(...)
#define OPERATOR(...)
#define WORD(Name, text) {u##text, Token::Name},
#include "frontend/tokens.def"
#undef WORD
#undef OPERATOR
#undef TOKEN
};

}  // namespace

NameTable::NameTable(Arena& arena) : arena_(arena), entries_(kInitialCapacity), mask_(kInitialCapacity - 1) {
  for (const Word& word : kWords) intern(word.text)->token = word.token;
  this_name = intern(u"this");
  arguments = intern(u"arguments");
  new_target = intern(u"new.target");
  callee = intern(u".callee");
  home_object = intern(u".home_object");
  initializer = intern(u".initializer");
  module = intern(u".module");
  default_export = intern(u"*default*");
  for (Name* name : {this_name, arguments, new_target, callee}) name->is_implicit = true;
}

Name* NameTable::add(Entry& entry, std::u16string_view text, uint32_t hash) {
  const auto length = static_cast<uint32_t>(text.size());
  Name* name = new (arena_.allocate(sizeof(Name) + length * sizeof text[0])) Name{length};
  text.copy(reinterpret_cast<char16_t*>(name + 1), length);
  entry = {name, hash, length};
  if (++count_ * 2 <= entries_.size()) return name;

  const std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(entries_.size() * 4));
  mask_ = static_cast<uint32_t>(entries_.size() - 1);
  for (const Entry& moved : old) {
    if (moved.name == nullptr) continue;
    uint32_t index = moved.hash;
    while (entries_[index & mask_].name != nullptr) ++index;
    entries_[index & mask_] = moved;
  }
  return name;
}

}  // namespace shoal::frontend
