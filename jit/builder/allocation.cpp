// Objects, arrays and closures, made inline so that escape analysis can see them.
#include "jit/builder/builder.h"
#include "runtime/inline_cache.h"
#include "runtime/shape_tree.h"

namespace shoal::jit {

namespace op = bytecode::op;

namespace {

// The collector sees objects as they end up: a literal with this shape, a constructor's with a later one.
bool should_pretenure(Runtime& rt, Shape* shape) {
  TreeShape* later = tree_shape(shape);
  while (later && !rt.heap.keeps_surviving(later->id))
    later = later->transition_count() == 1 ? later->only_transition : nullptr;
  return later != nullptr;
}

}  // namespace

Node* Builder::allocate(CellKind kind, Shape* shape, size_t bytes, const Fields& fields) {
  // The stores that fill in the cell can then share one checkpoint.
  checkpoint();
  ir::Layout layout{static_cast<uint8_t>(kind), static_cast<uint16_t>(bytes / gc::kWordSize), {ir::kShapeAccess}};
  layout.is_pretenured = kind == CellKind::Ordinary && should_pretenure(rt_, shape);
  std::vector<Node*> inputs = {a_.int32(shape ? static_cast<int32_t>(heap_.use_shape(shape)) : 0)};
  for (const auto& [access, value] : fields) {
    layout.fields.push_back(access);
    inputs.push_back(value);
  }
  Node* cell = a_.add_list(Op::New, Rep::Tagged, inputs, a_.graph().add_layout(std::move(layout)));
  if (shape) learn_shapes(cell, {shape});
  return cell;
}

Node* Builder::allocate_object(Shape* shape, const Fields& fields) {
  return allocate(CellKind::Ordinary, shape, shape->settled_size_in_words() * gc::kWordSize, fields);
}

// A null element is a hole.
Node* Builder::allocate_store(ElementsKind kind, const std::vector<Node*>& elements) {
  if (elements.empty()) return heap_.constant(rt_.empty_store);
  Fields items = {{heap_.capacity(), a_.int32(static_cast<int32_t>(elements.size()))}};
  ir::Access item = heap_.items(kind);
  for (Node* element : elements) {
    if (element || is_double(kind))
      items.emplace_back(item, element ? to_element(element, kind) : a_.constant(Rep::Float64, boxing::kDoubleHole));
    item.offset += sizeof(Value);
  }
  return allocate(is_double(kind) ? CellKind::DoubleArray : CellKind::ValueArray, nullptr, item.offset, items);
}

// Full of holes.
Node* Builder::allocate_store(ElementsKind kind, Node* capacity) {
  if (is_double(kind)) return call_leaf(HELPER(helpers::double_store), {capacity}, types::kInternal);
  constexpr int32_t kHeaderWords = sizeof(ValueArray) / gc::kWordSize;
  const auto in_line = [&] {
    Node* store = a_.add(Op::NewZeroed, Rep::Tagged, {a_.add(Op::Add, {capacity, a_.int32(kHeaderWords)})},
                         static_cast<uint8_t>(CellKind::ValueArray), types::kInternal);
    a_.store(store, heap_.capacity(), capacity);
    // The capacity is read from wherever this is, so it must be below the store.
    return a_.narrow(store);
  };
  Node* is_small = a_.add(Op::Less, {capacity, a_.int32(gc::kMaxInlineAllocation / gc::kWordSize - kHeaderWords)});
  return choose(
      is_small, in_line, [&] { return call_leaf(HELPER(helpers::value_store), {capacity}, types::kInternal); }, 0.9);
}

Node* Builder::allocate_array(ElementsKind kind, uint32_t allocation_site, Node* store, Node* length) {
  const ir::Access site_field =
      heap_.immutable("allocation site", offsetof(Array, allocation_site), ir::MemoryType::Int32);
  return allocate(CellKind::Array, function_->realm->array_shape(kind), sizeof(Array),
                  {{heap_.array_elements(), store},
                   {heap_.array_length(), length},
                   {site_field, a_.int32(static_cast<int32_t>(allocation_site))}});
}

Node* Builder::allocate_array(ElementsKind kind, uint32_t allocation_site, const std::vector<Node*>& elements) {
  Node* array = allocate_array(kind, allocation_site, allocate_store(kind, elements),
                               a_.int32(static_cast<int32_t>(elements.size())));
  building_.initial_lengths[array] = elements.size();
  return array;
}

// A copy of one that the runtime has made, but for the elements, the length and the callee.
Node* Builder::allocate_arguments(const std::vector<Node*>& arguments) {
  Object* model = make_arguments(rt_, callee_.sample, {});
  Shape* shape = rt_.shape_of(model);
  Fields items = {{heap_.capacity(), a_.int32(static_cast<int32_t>(model->overflow->capacity))},
                  {heap_.object_elements(), allocate_store(ElementsKind::HoleyValues, arguments)}};
  for (uint32_t i = 0; i < shape->property_count; ++i) {
    Property& property = *shape->at(i);
    const Value value =
        property.key == rt_.names.length ? Value::number(arguments.size()) : model->overflow->data()[property.slot];
    items.emplace_back(heap_.view(property).access, value == callee_.sample ? callee_.node : heap_.constant(value));
  }
  Node* overflow =
      allocate(CellKind::ValueArray, nullptr, sizeof(ValueArray) + model->overflow->capacity * sizeof(Value), items);
  Node* object = allocate(CellKind::Arguments, shape, sizeof(Object), {{heap_.overflow(), overflow}});
  building_.initial_lengths[object] = arguments.size();
  return object;
}

// The items of an array or an arguments object that this graph made, on the bet that it is still as long.
std::optional<std::vector<Node*>> Builder::unpack(Node* list) {
  const auto length = building_.initial_lengths.find(list->underlying());
  if (length == building_.initial_lengths.end() || failures().count > 0) return std::nullopt;
  Shape* shape = rt_.shape(list->underlying()->input(0)->integer());
  const bool is_array = shape->object_kind == CellKind::Array;
  Node* checked = expect_shapes(list, {shape});
  Node* count = a_.int32(static_cast<int32_t>(length->second));
  Node* actual = is_array ? array_length(checked)
                          : to_int32(a_.load(a_.load(checked, heap_.overflow(), types::kInternal),
                                             heap_.view(*shape->find(rt_.names.length)).access));
  guard(a_.add(Op::Equal, {actual, count}), ExitReason::WrongValue);
  std::vector<Node*> items;
  Node* store = a_.narrow(elements_of(checked, is_array));
  for (uint32_t i = 0; i < length->second; ++i)
    items.push_back(read_element(store, a_.int32(static_cast<int32_t>(i)), shape->elements_kind, nullptr));
  return items;
}

void Builder::visit(const op::CreateArrayLiteral& op) {
  LiteralSite& feedback = site<LiteralSite>(op.site);
  if (exit_if_unreached(feedback.shape != nullptr)) return;
  const std::vector<Node*> values = values_of(op.values);
  if (!feedback.shape || values.size() > kMaxInlineElements || !may_guess()) {
    acc() = call_helper(HELPER(helpers::array_literal),
                        {owner(), address_of(&feedback), argument_list(values), a_.int32(op.values.count)},
                        types::kPlainObject);
    return;
  }
  ElementsKind kind = join(feedback.shape->elements_kind, rt_.allocation_sites[feedback.allocation_site]);
  acc() = allocate_array(kind, feedback.allocation_site, values);
}

// Array() and Array(length). Null for any other use.
Node* Builder::array_of_length(const Call& call) {
  const bool is_plain =
      call.new_target->is_constant(boxing::kUndefined) || call.new_target->underlying() == call.callee->underlying();
  if (!call.site || !call.site->allocation_site || !is_plain || call.arguments.size() > 1 || failures().count > 0)
    return nullptr;
  const ElementsKind kind = rt_.allocation_sites[call.site->allocation_site];
  if (call.arguments.empty()) return allocate_array(kind, call.site->allocation_site, std::vector<Node*>());
  Node* length = to_int32(call.arguments[0]);
  if (length->is_constant() && length->type.range.is({1, kMaxInlineElements})) {
    return allocate_array(holey(kind), call.site->allocation_site, std::vector<Node*>(length->integer()));
  }
  guard(a_.add(Op::Below, {length, a_.int32(kMaxDenseLength + 1)}), ExitReason::OutOfBounds);
  return allocate_array(holey(kind), call.site->allocation_site, allocate_store(kind, length), length);
}

void Builder::visit(const op::CreateObjectLiteral& op) {
  Shape* shape = site<LiteralSite>(op.site).shape;
  if (exit_if_unreached(shape != nullptr)) return;
  const std::vector<Node*> values = values_of(op.values);
  if (!shape || shape->is_deprecated || shape->is_dictionary || !may_guess()) {
    acc() = call_helper(HELPER(helpers::object_literal), {owner(), address_of(&op), argument_list(values)},
                        types::kPlainObject);
    return;
  }
  Fields fields;
  for (uint32_t i = 0; i < values.size(); ++i) {
    const FieldView field = heap_.view(*shape->at(i));
    fields.emplace_back(field.access, admit(values[i], field.type));
  }
  acc() = allocate_object(shape, fields);
}

void Builder::visit(const op::CreateClosure& op) {
  FunctionInfo* function = function_->functions[op.function];
  acc() = allocate(CellKind::Function, function->closure_shape, sizeof(Function),
                   {{heap_.executable(), heap_.constant(function)}, {heap_.closure_context(), context_at(0)}});
}

void Builder::visit(const op::CreateThis& op) {
  ConstructSite& feedback = site<ConstructSite>(op.site);
  Node* callee = reg(op.callee);
  Node* new_target = reg(op.new_target);

  // The Construct that follows knows whether the callee is always the same.
  bytecode::Instruction construct = instruction_;
  while (construct.opcode() != bytecode::Opcode::Construct && construct.info().flow == bytecode::Flow::Next)
    construct = {code_.instructions, construct.next()};
  if (construct.opcode() == bytecode::Opcode::Construct) {
    const CallSite& call = site<CallSite>(construct.as<op::Construct>().site);
    if (exit_if_unreached(call.count != 0)) return;
    if (!heap_.value_of(callee) && call.state == CallSite::State::OneTarget && may_guess(ExitReason::WrongTarget)) {
      callee = expect_value(callee, call.target, ExitReason::WrongTarget);
      if (new_target == reg(op.callee)) new_target = callee;
    }
  }

  if (Callable* constructor = heap_.constant_as<Callable>(callee); constructor && is_constructor(constructor)) {
    if (!constructor->is<Function>() || !constructor->as<Function>()->info()->is_base_constructor()) {
      acc() = heap_.constant(Value::hole());
      return;
    }
    if (!heap_.value_of(new_target) && feedback.new_target && may_guess(ExitReason::WrongValue)) {
      new_target = expect_value(new_target, feedback.new_target, ExitReason::WrongValue);
    }
    Function* target = heap_.constant_as<Function>(new_target);
    if (const Instances instances = target ? instances_of(rt_, target) : Instances(); instances.initial_shape) {
      heap_.assume(instances.prototype_unchanged);
      acc() = allocate_object(instances.initial_shape);
      return;
    }
  }
  acc() = call_helper(HELPER(cached::create_this), {owner(), address_of(&feedback), callee, new_target},
                      types::kPlainObject | types::kHole);
}

void Builder::visit(const op::SelectConstructResult& op) {
  Node* result = narrowed(acc());
  acc() = choose(
      a_.is(result, types::kObject), [&] { return assume_type(result, types::kObject); },
      [&] { return assume_type(reg(op.receiver), types::kObject); }, 0.1);
}

}  // namespace shoal::jit
