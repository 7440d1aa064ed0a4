// Globals, contexts, and the engine's own slots.
#include "jit/builder/builder.h"
#include "runtime/errors.h"
#include "runtime/generator.h"
#include "runtime/inline_cache.h"

namespace shoal::jit {

namespace op = bytecode::op;

namespace {

constexpr uint32_t kMaxInlineSlots = 64;
constexpr uint32_t kFirstSavedRegister = sizeof(Generator) / sizeof(Value);

}  // namespace

Node* Builder::load_global(uint32_t name, GlobalSite& site, bool is_inside_typeof) {
  PropertyCell* cell = site.cell;
  if (!cell || cell->value.is_hole()) {
    return call_helper(
        HELPER(cached::load_global),
        {owner(), address_of(&site), heap_.constant(function_->constants[name]), a_.int32(is_inside_typeof)});
  }
  const ir::Type type = heap_.type_of(cell->field, cell);
  return cell->field.is_constant ? heap_.constant(cell->value)
                                 : a_.load(heap_.constant(cell), heap_.global(function_->name_at(name)), type);
}

void Builder::visit(const op::LdaGlobal& op) { acc() = load_global(op.name, site<GlobalSite>(op.site), false); }
void Builder::visit(const op::LdaGlobalInsideTypeof& op) {
  acc() = load_global(op.name, site<GlobalSite>(op.site), true);
}

void Builder::visit(const op::StaGlobal& op) {
  GlobalSite& feedback = site<GlobalSite>(op.site);
  PropertyCell* cell = feedback.cell;
  if (!cell || cell->value.is_hole() || !cell->is_writable || cell->field.is_constant || !may_guess()) {
    call_helper(HELPER(cached::store_global),
                {owner(), address_of(&feedback), heap_.constant(function_->constants[op.name]), acc()});
    return;
  }
  Node* value = admit(acc(), heap_.type_of(cell->field, cell));
  store(heap_.constant(cell), nullptr, heap_.global(function_->name_at(op.name)), value);
}

// A scope that has only ever had one context, such as a module's, makes that context a constant.
Node* Builder::know_context(Node* context, Context* sample) {
  if (!sample) return context;
  ScopeInfo* scope = sample->scope;
  if (!scope) return heap_.constant(sample);
  if (scope->context_count != 1 || !scope->only_context) {
    building_.contexts[context].sample = sample;
    return context;
  }
  if (!scope->has_one_context) rt_.store(scope, scope->has_one_context, Assumption::make(rt_));
  heap_.assume(scope->has_one_context);
  return heap_.constant(scope->only_context);
}

Node* Builder::parent_of(Node* context) {
  if (const Context* constant = heap_.constant_as<Context>(context)) return heap_.constant(constant->parent);
  const ContextFacts facts = building_.contexts[context];
  if (facts.parent) return facts.parent;
  return know_context(a_.load(context, heap_.parent_context(), types::kInternal),
                      facts.sample ? facts.sample->parent : nullptr);
}

void Builder::merge_context_facts(Node* phi, Node* first, bool has_same_parent) {
  Context* constant = heap_.constant_as<Context>(first);
  const ContextFacts facts = building_.contexts[first];
  building_.contexts[phi] = {constant ? constant : facts.sample, has_same_parent ? facts.parent : nullptr};
}

Node* Builder::context_at(uint32_t depth) {
  Node* context = reg(Register::Context);
  if (context->is(Op::Phi)) context = know_context(context, building_.contexts[context].sample);
  for (; depth > 0; --depth) context = parent_of(context);
  return context;
}

void Builder::visit(const op::LdaContextSlot& op) {
  acc() = a_.load(context_at(op.depth), heap_.context_slot(op.slot));
}

void Builder::visit(const op::LdaImmutableContextSlot& op) {
  Node* context = context_at(op.depth);
  Context* constant = heap_.constant_as<Context>(context);
  if (constant && !constant->slots()[op.slot].is_hole()) {
    acc() = heap_.constant(constant->slots()[op.slot]);
    return;
  }
  // A call can still fill a slot that held the hole, so only a load whose hole ends in an exit outlives calls.
  const bytecode::Instruction test(code_.instructions, next_);
  const bool may_go_on_with_hole =
      record_.failures_at(next_).count > 0 ||
      (test.opcode() == bytecode::Opcode::JumpIfNotHole &&
       (!building_.prunes || site<BranchSite>(test.as<op::JumpIfNotHole>().counts).not_taken != 0));
  acc() = a_.load(context, heap_.context_slot(op.slot, may_go_on_with_hole ? 0 : ir::Access::kSetOnce));
}

void Builder::visit(const op::StaContextSlot& op) {
  store(context_at(op.depth), nullptr, heap_.context_slot(op.slot), acc());
}

// With an original, its slots are copied.
Node* Builder::make_context(ScopeInfo* scope, Node* parent, Node* original) {
  Node* context = nullptr;
  // The runtime has to see a scope's first two contexts, to tell whether there is only one.
  if (scope->context_count < 2 || scope->slot_count > kMaxInlineSlots) {
    Node* made = original ? call_repeatable(HELPER(Context::clone), {original})
                          : call_repeatable(HELPER(Context::make), {heap_.constant(scope), parent});
    context = a_.narrow(made, types::kInternal);
  } else {
    Fields fields = {{heap_.parent_context(), parent},
                     {heap_.immutable("scope", offsetof(Context, scope)), heap_.constant(scope)}};
    for (uint32_t i = 0; original && i < scope->slot_count; ++i)
      fields.emplace_back(heap_.context_slot(i), a_.load(original, heap_.context_slot(i)));
    context = allocate(CellKind::Context, nullptr, sizeof(Context) + scope->slot_count * sizeof(Value), fields);
  }
  building_.contexts[context].parent = parent;
  return context;
}

void Builder::visit(const op::PushContext& op) {
  if (exit_if_unreached(function_->scopes[op.scope]->context_count > 0)) return;
  reg(Register::Context) = make_context(function_->scopes[op.scope], context_at(0), nullptr);
}

void Builder::visit(const op::CloneContext& op) {
  reg(Register::Context) = make_context(function_->scopes[op.scope], context_at(1), context_at(0));
}

void Builder::visit(const op::PopContext& /*op*/) { reg(Register::Context) = context_at(1); }

void Builder::visit(const op::ThrowIfHole& op) {
  if (may_guess(ExitReason::Hole)) {
    acc() = expect(acc(), types::kAny - types::kHole, ExitReason::Hole);
    return;
  }
  Fork is_initialized = fork_unless(a_.is(narrowed(acc()), types::kHole), ir::kUnlikely);
  call_helper(HELPER(throw_uninitialized), {heap_.constant(function_->constants[op.name])});
  a_.exit(plan(ExitReason::Unreached));
  resume(std::move(is_initialized));
  acc() = assume_type(acc(), types::kAny - types::kHole);
}

// The bytecode knows the cell's kind from its branches, so the access must stay below them.
void Builder::visit(const op::LdaInternalSlot& op) {
  acc() = a_.load(a_.narrow(reg(op.cell)), heap_.internal_slot(op.word));
}

void Builder::visit(const op::StaInternalSlot& op) {
  store(reg(op.cell), nullptr, heap_.internal_slot(op.word), acc());
}

void Builder::visit(const op::SuspendGenerator& op) {
  for (uint32_t i = 0; i < op.registers.count; ++i)
    store(reg(op.generator), nullptr, heap_.internal_slot(kFirstSavedRegister + i), reg(op.registers[i]));
}

void Builder::visit(const op::ResumeGenerator& op) {
  Node* generator = a_.narrow(reg(op.generator));
  for (uint32_t i = 0; i < op.registers.count; ++i)
    reg(op.registers[i]) = a_.load(generator, heap_.internal_slot(kFirstSavedRegister + i));
}

}  // namespace shoal::jit
