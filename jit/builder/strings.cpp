// Reading, comparing and joining strings. runtime/js_string.h draws their layouts.
#include "base/unicode.h"
#include "jit/builder/builder.h"

namespace shoal::jit {

Node* Builder::string_length(Node* string) {
  if (const auto* constant = heap_.constant_as<String>(string)) return a_.int32(static_cast<int32_t>(constant->length));
  return a_.load(string, heap_.string_length(), ir::Range{0, String::kMaxLength});
}

// The hash in the other bits may yet be filled in, but these flags never change.
Node* Builder::has_string_flag(Node* string, uint32_t flag) {
  const auto* constant = heap_.constant_as<FlatString>(string);
  Node* flags = constant
                    ? a_.int32(static_cast<int32_t>(constant->flags))
                    : a_.load(string, heap_.immutable("string flags", offsetof(String, flags), ir::MemoryType::Uint8));
  return a_.negation(a_.add(Op::Equal, {a_.add(Op::And, {flags, a_.int32(static_cast<int32_t>(flag))}), a_.int32(0)}));
}

// The index must be in bounds.
Node* Builder::code_unit_at(Node* string, Node* index) {
  // What was read of a flat string or a slice stays true, and flattening a rope a second time does nothing. Interning
  // gives a slice another parent and offset for the same text, so those two must always be read together.
  const auto field = [&](size_t offset, ir::MemoryType type) {
    return heap_.field("string kind", offset, type, ir::Access::kSetOnce);
  };
  const ir::Access kind_field = field(offsetof(Cell, raw_kind), ir::MemoryType::Uint8);
  const auto has_kind = [&](CellKind kind) {
    return a_.add(Op::Equal, {a_.load(string, kind_field), a_.int32(static_cast<int32_t>(kind))});
  };

  Join found;
  Fork is_indirect =
      fork_unless(heap_.constant_as<FlatString>(string) ? a_.boolean(true) : has_kind(CellKind::FlatString), 0.8);
  jump(found, {string, a_.int32(0)});
  resume(std::move(is_indirect));
  const auto flatten = [&] {
    return call_leaf(COLD_HELPER(helpers::flatten), {string}, types::kString,
                     {.writes = a_.graph().alias_class("rope"), .is_cold = true, .is_repeatable = true});
  };
  Node* slice = a_.narrow(choose(has_kind(CellKind::RopeString), flatten, [&] { return string; }, ir::kUnlikely));
  Node* parent = a_.load(slice, field(offsetof(SlicedString, parent), ir::MemoryType::Tagged), types::kString);
  Node* offset =
      a_.load(slice, field(offsetof(SlicedString, offset), ir::MemoryType::Int32), ir::Range{0, String::kMaxLength});
  jump(found, {parent, offset});
  const std::vector<Node*> place = bind(found);
  if (place.empty()) return a_.int32(0);

  Node* position = a_.add(Op::Add, {index, place[1]}, ir::kNeverWraps);
  const auto read = [&](ir::MemoryType type) {
    return [&, type] {
      return a_.load(a_.narrow(place[0]), position, heap_.immutable("characters", sizeof(FlatString), type));
    };
  };
  return choose(has_string_flag(place[0], String::kTwoByte), read(ir::MemoryType::Uint16), read(ir::MemoryType::Uint8),
                0.1);
}

void Builder::expect_whole_code_point(Node* unit) {
  constexpr int32_t kSurrogateBits = 10;
  Node* block = a_.add(Op::ShiftRightLogical, {unit, a_.int32(kSurrogateBits)});
  guard(a_.negation(a_.add(Op::Equal, {block, a_.int32(lead_surrogate(0x10000) >> kSurrogateBits)})),
        ExitReason::Overflow);
}

Node* Builder::single_character(Node* unit) {
  const ir::Range tabled{0, std::ssize(rt_.single_characters) - 1};
  const auto from_table = [&](Node* index) {
    Node* table = heap_.address(rt_.single_characters, "single characters");
    return a_.load(table, index, heap_.single_characters(), types::kString);
  };
  Node* is_tabled = a_.add(Op::Less, {unit, a_.int32(tabled.max + 1)});
  // With no branch, the string is only looked up if more than its character is wanted.
  if (may_guess(ExitReason::Overflow))
    return from_table(a_.add_guard(Op::GuardThat, {unit, is_tabled}, plan(ExitReason::Overflow), {}, tabled));
  const auto made = [&] {
    return call_leaf(COLD_HELPER(single_character_string), {unit}, types::kString, {.is_cold = true});
  };
  return choose(is_tabled, [&] { return from_table(a_.narrow(unit)); }, made, 0.99);
}

// Null unless the string is known to be a single character.
Node* Builder::only_code_unit(Node* string) {
  if (auto* constant = heap_.constant_as<FlatString>(string); constant && constant->length == 1)
    return a_.int32(constant->view()[0]);
  const Node* load = string->underlying();
  return load->is(Op::LoadImmutable) && load->access() == heap_.single_characters() ? load->index() : nullptr;
}

Node* Builder::strings_equal(Node* left, Node* right) {
  if (Node* first = only_code_unit(left))
    if (Node* second = only_code_unit(right)) return a_.add(Op::Equal, {first, second});
  const auto by_content = [&] {
    return a_.add(Op::UnboxBool,
                  {call_leaf(COLD_HELPER(shoal::strings_equal), {left, right}, types::kBoolean, {.is_cold = true})});
  };
  const auto if_not_both_interned = [&] {
    return choose(a_.add(Op::Equal, {string_length(left), string_length(right)}), by_content,
                  [&] { return a_.boolean(false); });
  };
  Node* are_interned =
      a_.add(Op::And, {has_string_flag(left, String::kInterned), has_string_flag(right, String::kInterned)});
  return choose(are_interned, [&] { return a_.add(Op::Equal, {left, right}); }, if_not_both_interned, 0.9);
}

// An int32 with the sign of left - right.
Node* Builder::order_of_strings(Node* left, Node* right) {
  Node* first = only_code_unit(left);
  Node* second = only_code_unit(right);
  if (first && second) return a_.add(Op::Sub, {first, second}, ir::kNeverWraps);
  const auto in_full = [&] {
    return a_.add(Op::UnboxInt32, {call_leaf(HELPER(helpers::order_of_strings), {left, right}, types::kInt32)});
  };
  if (!first && !second) return in_full();
  // What is compared with one character is mostly one too.
  Node* other = first ? right : left;
  const auto by_units = [&] {
    Node* unit = code_unit_at(a_.narrow(other), a_.int32(0));
    return a_.add(Op::Sub, {first ? first : unit, second ? second : unit}, ir::kNeverWraps);
  };
  return choose(a_.add(Op::Equal, {string_length(other), a_.int32(1)}), by_units, in_full, 0.99);
}

Node* Builder::concatenate(Node* left, Node* right) {
  left = expect(left, types::kString);
  right = expect(right, types::kString);
  // With the length checked here, the runtime cannot throw.
  Node* length = a_.add(Op::Add, {string_length(left), string_length(right)}, ir::kNeverWraps);
  guard(a_.add(Op::Less, {length, a_.int32(String::kMaxLength + 1)}), ExitReason::Overflow);
  return call_leaf(HELPER(shoal::concatenate), {left, right}, types::kString);
}

}  // namespace shoal::jit
