// The source text of the stand-ins that runtime/stand_ins.h describes. Each must do just what its native method does
// for a plain array, even if the callback changes that array or its prototypes.
#include "builtins/library_state.h"
#include "runtime/scripts.h"
#include "runtime/stand_ins.h"

namespace shoal {
namespace {

// In the order of Known. They may read no global variable, and a store to an element defines it.
constexpr std::u16string_view kSources[] = {
    uR"(every(test) {
      for (let index = 0, length = this.length; index < length; index++)
        if (index in this && !test(this[index], index, this)) return false;
      return true;
    })",
    uR"(filter(test) {
      const result = [];
      for (let index = 0, length = this.length; index < length; index++) {
        if (!(index in this)) continue;
        const value = this[index];
        if (test(value, index, this)) result[result.length] = value;
      }
      return result;
    })",
    uR"(find(test) {
      for (let index = 0, length = this.length; index < length; index++) {
        const value = this[index];
        if (test(value, index, this)) return value;
      }
    })",
    uR"(findIndex(test) {
      for (let index = 0, length = this.length; index < length; index++)
        if (test(this[index], index, this)) return index;
      return -1;
    })",
    uR"(forEach(visit) {
      for (let index = 0, length = this.length; index < length; index++)
        if (index in this) visit(this[index], index, this);
    })",
    uR"(map(transform, Array) {
      const length = this.length;
      const result = Array(length);
      for (let index = 0; index < length; index++)
        if (index in this) result[index] = transform(this[index], index, this);
      return result;
    })",
    uR"(reduce(combine, total) {
      for (let index = 0, length = this.length; index < length; index++)
        if (index in this) total = combine(total, this[index], index, this);
      return total;
    })",
    uR"(some(test) {
      for (let index = 0, length = this.length; index < length; index++)
        if (index in this && test(this[index], index, this)) return true;
      return false;
    })",
};

// JavaScript has no syntax for defining an element. The two instructions have the same operands.
void define_stored_elements(const bytecode::FunctionDescription& description) {
  auto code = std::make_shared<bytecode::FunctionCode>(*description.code);
  for (bytecode::Offset offset = 0; offset < code->instructions.size();) {
    const bytecode::Instruction instruction(code->instructions, offset);
    if (instruction.opcode() == bytecode::Opcode::StaKeyedProperty)
      code->instructions[offset] = static_cast<uint8_t>(bytecode::Opcode::DefineKeyedProperty);
    offset = instruction.next();
  }
  description.code = std::move(code);
}

// A function that is never called. Its description is shared by all the copies.
Result<Function*> compile_model(Runtime& rt, std::u16string_view source) {
  const std::u16string text = u"'use strict'; (function " + std::u16string(source) + u")";
  auto* model = TRY(run_script(rt, Script::make(rt, "native", text))).as<Function>();
  const bytecode::FunctionDescription& description = *model->info()->description;
  if (!description.code) TRY(generate_bytecode(rt, model->info()->script, description));
  define_stored_elements(description);
  return model;
}

}  // namespace

Function* LibraryState::make_stand_in(NativeFunction* method) {
  const size_t index = static_cast<size_t>(method->known) - static_cast<size_t>(kFirstWithStandIn);
  stand_in_models.resize(std::size(kSources));
  if (!stand_in_models[index]) {
    const Result<Function*> model = compile_model(rt, kSources[index]);
    // Only a nearly full stack can make this fail, and then the native method will do.
    if (!model) {
      rt.take_exception();
      return nullptr;
    }
    stand_in_models[index] = *model;
  }
  const FunctionInfo* model = stand_in_models[index]->info();
  FunctionInfo* info = FunctionInfo::make(rt, model->script, model->description);
  rt.store(info, info->stands_in_for, method);
  return Function::make(rt, info, info->realm->empty_context);
}

}  // namespace shoal
