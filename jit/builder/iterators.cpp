// The built-in iterators, made and stepped inline. Escape analysis then turns an iterator, its results and its
// [key, value] pairs into variables, which leaves the loop that one would write by hand.
#include "jit/builder/builder.h"
#include "runtime/stand_ins.h"

namespace shoal::jit {

namespace op = bytecode::op;

namespace {

constexpr ir::Range kIndices{0, 1 << 30};

}  // namespace

Node* Builder::allocate_iterator(CellKind kind, Intrinsic prototype, const Fields& fields) {
  Shape* shape = Shape::initial(rt_, kind, function_->realm->intrinsic(prototype));
  return allocate(kind, shape, sizeof(Object) + fields.size() * sizeof(Value), fields);
}

Node* Builder::make_array_iterator(const Call& call, Yields yields) {
  const std::optional<Facts::Shaped> array = known_shapes(call.receiver);
  if (!array || array->shapes.size() != 1 || !is_plain_array_shape(*function_->realm, array->shapes[0])) return nullptr;
  Node* iterator = allocate_iterator(
      CellKind::ArrayIterator, Intrinsic::ArrayIteratorPrototype,
      {{heap_.immutable("iterated", offsetof(ArrayIterator, iterated)), array->guarded},
       {heap_.library_state(offsetof(ArrayIterator, index)), box(a_.int32(0))},
       {heap_.immutable("yields", offsetof(ArrayIterator, yields)), box(a_.int32(static_cast<int32_t>(yields)))}});
  building_.iterated_shapes[iterator] = array->shapes[0];
  return iterator;
}

Node* Builder::make_string_iterator(const Call& call) {
  if (failures().count > 0) return nullptr;
  return allocate_iterator(
      CellKind::StringIterator, Intrinsic::StringIteratorPrototype,
      {{heap_.immutable("iterated", offsetof(StringIterator, string)), expect(call.receiver, types::kString)},
       {heap_.library_state(offsetof(StringIterator, index)), box(a_.int32(0))}});
}

Node* Builder::make_collection_iterator(const Call& call, CellKind kind, Yields yields) {
  if (failures().count > 0) return nullptr;
  Node* table =
      a_.load(expect_kind(call.receiver, kind), heap_.library_state(offsetof(Collection, table)), types::kInternal);
  const bool is_map = kind == CellKind::Map;
  return allocate_iterator(
      is_map ? CellKind::MapIterator : CellKind::SetIterator,
      is_map ? Intrinsic::MapIteratorPrototype : Intrinsic::SetIteratorPrototype,
      {{heap_.library_state(offsetof(MapIterator, table)), table},
       {heap_.library_state(offsetof(MapIterator, index)), box(a_.int32(0))},
       {heap_.immutable("yields", offsetof(MapIterator, yields)), box(a_.int32(static_cast<int32_t>(yields)))}});
}

bool Builder::may_step_inline() const { return failures().count == 0 && function_->realm->iterator_result_shape; }

// Whether the instructions after this call test the result's `done`, and drop the result if it is true.
bool Builder::ignores_value_when_done() const {
  using bytecode::Opcode;
  const auto after = [&](bytecode::Instruction instruction) {
    return bytecode::Instruction(code_.instructions, instruction.next());
  };
  if (instruction_.opcode() != Opcode::CallProperty) return false;
  bytecode::Instruction save = after(instruction_);
  if (save.opcode() == Opcode::JumpIfObject)
    save = {code_.instructions, save.offset() + save.as<op::JumpIfObject>().target};
  if (save.opcode() != Opcode::Star || after(save).opcode() != Opcode::LdaNamedProperty) return false;
  const Register result = save.as<op::Star>().target;
  const auto& load = after(save).as<op::LdaNamedProperty>();
  const bytecode::Instruction test = after(after(save));
  return load.object == result && function_->name_at(load.name) == rt_.names.done &&
         test.opcode() == Opcode::JumpIfToBooleanTrue &&
         !analysis_.live_before(test.offset() + test.as<op::JumpIfToBooleanTrue>().target).contains(index_of(result));
}

Node* Builder::iterator_result(Node* value, Node* is_done) {
  Shape* shape = function_->realm->iterator_result_shape;
  return allocate_object(shape,
                         {{heap_.view(*shape->at(0)).access, value}, {heap_.view(*shape->at(1)).access, box(is_done)}});
}

// A value that never merges with undefined keeps its type, and need not be allocated. So where nobody will look, even
// the last result has one, made from whatever the step had at hand.
Node* Builder::step_result(Node* is_done, const std::function<Node*()>& value) {
  return iterator_result(
      ignores_value_when_done() ? value() : choose(is_done, [&] { return undefined(); }, value, 0.1), is_done);
}

Node* Builder::yielded_value(Node* yields, Node* key, Node* value) {
  const auto is = [&](Yields choice) {
    return a_.add(Op::Equal, {yields, box(a_.int32(static_cast<int32_t>(choice)))});
  };
  return choose(
      is(Yields::Entries), [&] { return allocate_array(ElementsKind::PackedValues, 0, {key, value}); },
      [&] { return a_.select(is(Yields::Keys), key, value); });
}

Node* Builder::step_array_iterator(const Call& call) {
  const auto shape = building_.iterated_shapes.find(call.receiver->underlying());
  if (shape == building_.iterated_shapes.end() || !may_step_inline() || !rt_.is_intact(Protector::NoIndexedPrototypes))
    return nullptr;
  heap_.assume(rt_.protector(Protector::NoIndexedPrototypes));
  const ElementsKind kind = shape->second->elements_kind;
  Node* iterator = shape->first;
  const ir::Access index_field = heap_.library_state(offsetof(ArrayIterator, index));
  Node* array =
      expect_shapes(a_.load(iterator, heap_.immutable("iterated", offsetof(ArrayIterator, iterated)), types::kObject),
                    {shape->second});
  Node* index = to_int32(a_.load(iterator, index_field, types::kNumber));
  checkpoint();

  Join stepped;
  Fork at_end = fork_unless(a_.add(Op::Below, {index, array_length(array)}), 0.9);
  Node* checked = a_.narrow(index, kIndices);
  jump(stepped, {a_.boolean(false), a_.add(Op::Add, {checked, a_.int32(1)}, ir::kNeverWraps),
                 read_element(elements_of(array, true), checked, kind, undefined())});
  resume(std::move(at_end));
  jump(stepped,
       {a_.boolean(true), a_.int32(ArrayIterator::kExhausted), box(is_double(kind) ? a_.float64(0) : a_.int32(0))});
  const std::vector<Node*> step = bind(stepped);
  if (step.empty()) return undefined();

  Node* yields = a_.load(iterator, heap_.immutable("yields", offsetof(ArrayIterator, yields)), types::kInt32);
  Node* result = step_result(step[0], [&] { return yielded_value(yields, box(index), step[2]); });
  store(iterator, nullptr, index_field, box(step[1]));
  return result;
}

Node* Builder::step_string_iterator(const Call& call) {
  if (!may_step_inline()) return nullptr;
  Node* iterator = expect_kind(call.receiver, CellKind::StringIterator);
  const ir::Access index_field = heap_.library_state(offsetof(StringIterator, index));
  Node* string = a_.load(iterator, heap_.immutable("iterated", offsetof(StringIterator, string)), types::kString);
  Node* index = to_int32(a_.load(iterator, index_field, types::kInt32));
  Node* is_done = a_.negation(a_.add(Op::Below, {index, string_length(string)}));
  checkpoint();
  Node* unit = choose(
      is_done, [&] { return a_.int32(0); }, [&] { return code_unit_at(string, a_.narrow(index, kIndices)); }, 0.1);
  expect_whole_code_point(unit);
  Node* result = step_result(is_done, [&] { return single_character(unit); });
  store(iterator, nullptr, index_field, box(a_.select(is_done, index, a_.add(Op::Add, {index, a_.int32(1)}))));
  return result;
}

Node* Builder::step_collection_iterator(const Call& call, CellKind kind) {
  if (!may_step_inline()) return nullptr;
  Node* iterator = expect_kind(call.receiver, kind);
  const ir::Access table_field = heap_.library_state(offsetof(MapIterator, table));
  const ir::Access index_field = heap_.library_state(offsetof(MapIterator, index));
  const auto has_entry = [&](Node* table, Node* index) {
    const ir::Access used = heap_.library_state(offsetof(HashTable, used), ir::MemoryType::Int32);
    return a_.add(Op::Below, {index, a_.load(table, used, ir::Range{0, 2 * HashTable::kMaxSize})});
  };
  const auto read_entry = [&](Node* table, Node* index, size_t offset, TypeSet types) {
    Node* words = a_.int32(sizeof(HashTable::Entry) / sizeof(Value));
    Node* position = a_.add(Op::Mul, {a_.narrow(index, ir::Range{0, 2 * HashTable::kMaxSize}), words}, ir::kNeverWraps);
    return a_.load(table, position, heap_.library_state(sizeof(HashTable) + offset), types);
  };
  Node* table = expect(a_.load(iterator, table_field, types::kInternal | types::kHole), types::kInternal);
  Node* index = to_int32(a_.load(iterator, index_field, types::kInt32));
  checkpoint();

  // The runtime steps over removed entries, and follows a table that has been replaced.
  Node* successor =
      a_.load(table, heap_.library_state(offsetof(HashTable, successor)), types::kInternal | types::kHole);
  const auto is_removed = [&] {
    return a_.is(read_entry(table, index, offsetof(HashTable::Entry, key), types::kValue | types::kHole), types::kHole);
  };
  Node* has_changed =
      a_.add(Op::Or, {a_.negation(a_.is(successor, types::kHole)),
                      choose(has_entry(table, index), is_removed, [&] { return a_.boolean(false); }, 0.9)});
  Join found;
  Fork is_current = fork_unless(has_changed, ir::kUnlikely);
  constexpr ir::Leaf kSeeks{.is_cold = true, .may_collect = false};
  jump(found, {call_leaf(COLD_HELPER(helpers::latest_table), {table}, types::kInternal, kSeeks),
               a_.add(Op::UnboxInt32,
                      {call_leaf(COLD_HELPER(helpers::next_entry_index), {table, index}, types::kInt32, kSeeks)})});
  resume(std::move(is_current));
  jump(found, {table, index});
  const std::vector<Node*> place = bind(found);
  if (place.empty()) return undefined();

  Join stepped;
  Fork at_end = fork_unless(has_entry(place[0], place[1]), 0.9);
  jump(stepped,
       {a_.boolean(false), place[0], read_entry(place[0], place[1], offsetof(HashTable::Entry, key), types::kValue),
        read_entry(place[0], place[1], offsetof(HashTable::Entry, value), types::kValue)});
  resume(std::move(at_end));
  jump(stepped, {a_.boolean(true), heap_.constant(Value::hole()), undefined(), undefined()});
  const std::vector<Node*> step = bind(stepped);

  Node* yields = a_.load(iterator, heap_.immutable("yields", offsetof(MapIterator, yields)), types::kInt32);
  Node* result = step_result(step[0], [&] { return yielded_value(yields, step[2], step[3]); });
  store(iterator, nullptr, table_field, step[1]);
  store(iterator, nullptr, index_field, box(a_.add(Op::Add, {place[1], a_.int32(1)})));
  return result;
}

}  // namespace shoal::jit
