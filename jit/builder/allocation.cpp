// Objects, arrays and closures, made inline so that escape analysis can see them.
#include "jit/builder/builder.h"
#include "runtime/inline_cache.h"

namespace shoal::jit {

namespace op = bytecode::op;

namespace {

constexpr uint32_t kMaxInlineElements = 64;

}  // namespace

Node* Builder::allocate(CellKind kind, Shape* shape, size_t bytes, std::vector<std::pair<ir::Access, Node*>> fields) {
  // The stores that fill in the cell can then share one checkpoint.
  checkpoint();
  ir::Layout layout{static_cast<uint8_t>(kind), static_cast<uint16_t>(bytes / gc::kWordSize), {ir::kShapeAccess}};
  std::vector<Node*> inputs = {a_.int32(shape ? static_cast<int32_t>(heap_.use_shape(shape)) : 0)};
  for (const auto& [access, value] : fields) {
    layout.fields.push_back(access);
    inputs.push_back(value);
  }
  Node* cell = a_.add_list(Op::New, Rep::Tagged, inputs, a_.graph().add_layout(std::move(layout)));
  if (shape) learn_shapes(cell, {shape});
  return cell;
}

Node* Builder::allocate_object(Shape* shape, std::vector<std::pair<ir::Access, Node*>> fields) {
  return allocate(CellKind::Ordinary, shape, shape->settled_size_in_words() * gc::kWordSize, std::move(fields));
}

// A null element is a hole.
Node* Builder::allocate_array(ElementsKind kind, uint32_t allocation_site, std::vector<Node*> elements) {
  Node* length = a_.int32(static_cast<int32_t>(elements.size()));
  std::vector<std::pair<ir::Access, Node*>> items = {{heap_.capacity(), length}};
  ir::Access item = heap_.items(kind);
  for (Node* element : elements) {
    if (element || is_double(kind))
      items.emplace_back(item, element ? to_element(element, kind) : a_.constant(Rep::Float64, boxing::kDoubleHole));
    item.offset += sizeof(Value);
  }
  Node* store = elements.empty() ? heap_.constant(rt_.empty_store)
                                 : allocate(is_double(kind) ? CellKind::DoubleArray : CellKind::ValueArray, nullptr,
                                            item.offset, std::move(items));
  const ir::Access site_field =
      heap_.immutable("allocation site", offsetof(Array, allocation_site), ir::MemoryType::Int32);
  return allocate(CellKind::Array, function_->realm->array_shape(kind), sizeof(Array),
                  {{heap_.array_elements(), store},
                   {heap_.array_length(), length},
                   {site_field, a_.int32(static_cast<int32_t>(allocation_site))}});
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
  if (call.arguments.empty()) return allocate_array(kind, call.site->allocation_site, {});
  Node* length = to_int32(call.arguments[0]);
  if (length->is_constant() && length->type.range.is({1, kMaxInlineElements})) {
    return allocate_array(holey(kind), call.site->allocation_site, std::vector<Node*>(length->integer()));
  }
  guard(a_.add(Op::Below, {length, a_.int32(kMaxDenseLength + 1)}), ExitReason::OutOfBounds);
  return call_leaf(HELPER(cached::create_array_of_length), {address_of(call.site), length}, types::kPlainObject);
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
  std::vector<std::pair<ir::Access, Node*>> fields;
  for (uint32_t i = 0; i < values.size(); ++i) {
    const FieldView field = heap_.view(*shape->at(i));
    fields.emplace_back(field.access, admit(values[i], field.type));
  }
  acc() = allocate_object(shape, std::move(fields));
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
