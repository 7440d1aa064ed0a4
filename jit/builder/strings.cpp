// Reading, comparing and joining strings. runtime/js_string.h draws their layouts.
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
  // Any call may flatten a rope, but what was read of a flat string or a slice stays true.
  const ir::Access kind_field = heap_.field("string kind", offsetof(Cell, raw_kind), ir::MemoryType::Uint8);
  const auto has_kind = [&](CellKind kind) {
    return a_.add(Op::Equal, {a_.load(string, kind_field), a_.int32(static_cast<int32_t>(kind))});
  };

  Join found;
  Fork is_indirect =
      fork_unless(heap_.constant_as<FlatString>(string) ? a_.boolean(true) : has_kind(CellKind::FlatString), 0.8);
  jump(found, {string, index});
  resume(std::move(is_indirect));
  const auto flatten = [&] {
    call_leaf(COLD_HELPER(helpers::flatten), {string}, {}, {.writes = kind_field.alias, .is_cold = true});
    return string;
  };
  Node* slice = a_.narrow(choose(has_kind(CellKind::RopeString), flatten, [&] { return string; }, ir::kUnlikely));
  Node* parent = a_.load(slice, heap_.field("string kind", offsetof(SlicedString, parent)), types::kString);
  Node* offset = a_.load(slice, heap_.field("string kind", offsetof(SlicedString, offset), ir::MemoryType::Int32),
                         ir::Range{0, String::kMaxLength});
  jump(found, {parent, a_.add(Op::Add, {index, offset}, ir::kNeverWraps)});
  const std::vector<Node*> place = bind(found);
  if (place.empty()) return a_.int32(0);

  const auto read = [&](ir::MemoryType type) {
    return [&, type] {
      return a_.load(a_.narrow(place[0]), place[1], heap_.immutable("characters", sizeof(FlatString), type));
    };
  };
  return choose(has_string_flag(place[0], String::kTwoByte), read(ir::MemoryType::Uint16), read(ir::MemoryType::Uint8),
                0.1);
}

Node* Builder::single_character(Node* unit) {
  const auto from_table = [&] {
    Node* table = heap_.address(rt_.single_characters, "single characters");
    return a_.load(table, a_.narrow(unit), heap_.immutable("single characters", 0), types::kString);
  };
  const auto made = [&] {
    return call_leaf(COLD_HELPER(single_character_string), {unit}, types::kString, {.is_cold = true});
  };
  return choose(a_.add(Op::Less, {unit, a_.int32(std::size(rt_.single_characters))}), from_table, made, 0.99);
}

Node* Builder::strings_equal(Node* left, Node* right) {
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

Node* Builder::concatenate(Node* left, Node* right) {
  left = expect(left, types::kString);
  right = expect(right, types::kString);
  // With the length checked here, the runtime cannot throw.
  Node* length = a_.add(Op::Add, {string_length(left), string_length(right)}, ir::kNeverWraps);
  guard(a_.add(Op::Less, {length, a_.int32(String::kMaxLength + 1)}), ExitReason::Overflow);
  return call_leaf(HELPER(shoal::concatenate), {left, right}, types::kString);
}

}  // namespace shoal::jit
