// Resuming a generator is a plain call of its function. Where the generator was made in the same graph, that call
// inlines, and escape analysis turns the generator's saved registers and its results into variables.
#include "bytecode/generator_layout.h"
#include "jit/builder/builder.h"
#include "runtime/generator.h"

namespace shoal::jit {

namespace word = bytecode::generator_word;

Node* Builder::make_generator() {
  Function* function = heap_.constant_as<Function>(callee_.node);
  if (!function || function_->description->is_async || code_.register_count > kMaxInlineElements) return nullptr;
  const Instances instances = instances_of(rt_, function);
  if (!instances.initial_shape) return nullptr;
  heap_.assume(instances.prototype_unchanged);
  return allocate(CellKind::Generator, Shape::initial(rt_, CellKind::Generator, instances.initial_shape->prototype),
                  sizeof(Generator) + code_.register_count * sizeof(Value),
                  {{heap_.generator_function(), callee_.node}});
}

Node* Builder::resume_generator(const Call& call) {
  if (failures().count > 0) return nullptr;
  Node* generator = expect(call.receiver, types::kObject);
  Node* is_generator =
      a_.add(Op::Equal, {a_.load(generator, heap_.kind()), a_.int32(static_cast<int32_t>(CellKind::Generator))});
  generator = a_.add_guard(Op::GuardThat, {generator, is_generator}, plan(ExitReason::WrongValue));
  Node* point =
      expect(a_.load(generator, heap_.internal_slot(word::kResumePoint)), types::kInt32, ExitReason::WrongValue);
  guard(a_.add(Op::Less, {a_.int32(bytecode::kNotSuspended), to_int32(point)}), ExitReason::WrongValue);
  store(generator, nullptr, heap_.internal_slot(word::kSentMode), undefined());
  store(generator, nullptr, heap_.internal_slot(word::kSentValue),
        call.arguments.empty() ? undefined() : call.arguments[0]);
  return this->call(
      {a_.load(generator, heap_.generator_function(), types::kCallable), point, {}, generator, nullptr, call.count});
}

}  // namespace shoal::jit
