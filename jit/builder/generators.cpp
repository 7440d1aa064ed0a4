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
  Node* generator = expect_kind(call.receiver, CellKind::Generator);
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
