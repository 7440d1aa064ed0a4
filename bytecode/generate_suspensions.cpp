// `yield` and `await`.
//
// Suspending saves the registers in the generator and returns. Resuming calls the function again with the generator in
// the new.target register, where it stays. A Switch in the prologue then leads to the resume point or, if that is in a
// loop, to the loop's header, which has a Switch of its own; so no loop is ever entered from the side.
//
// A generator that is not async keeps its own state and makes its own result objects, so that `next` is only a call.
#include <ranges>

#include "bytecode/generator.h"
#include "bytecode/generator_layout.h"

namespace shoal::bytecode {
namespace {

constexpr Register kGenerator = Register::NewTarget;

}  // namespace

void Generator::dispatch_resumption() {
  resume_point_ = new_register();
  Label first_call;
  load(kGenerator);
  jump(Opcode::JumpIfUndefined, first_call);
  // The runtime has taken the resume point out of the generator, and passes it as the receiver.
  load(Register::This);
  store(resume_point_);
  resume_levels_.push_back({emit_switch(0), 0});
  bind(first_call);
  load_number(kNotSuspended);
  store(resume_point_);
}

// An async function does this first of all, and a generator once its parameters are bound.
void Generator::begin_resumable() {
  call_runtime(RuntimeFunction::CreateGenerator, {Register::Callee});
  store(kGenerator);
  if (header_.is_generator) suspend([&] { load(kGenerator); });
}

// Returns what load_result leaves in the accumulator. The code that follows runs on resumption.
void Generator::suspend(Body load_result) {
  if (!is_reachable()) return;
  const RegisterRange live{Register::Context, static_cast<uint16_t>(next_register_ - index_of(Register::Context))};
  load_number(resume_point_count_++);
  emit<op::StaInternalSlot>(kGenerator, generator_word::kResumePoint);
  emit<op::SuspendGenerator>(kGenerator, live);
  load_result();
  emit<op::Return>();

  Offset target = bind_entry();
  for (const ResumeLevel& level : std::views::reverse(resume_levels_)) {
    code_.jump_tables[level.table].targets.push_back(std::exchange(target, level.header));
  }
  // This also sets resume_point_ back to kNotSuspended.
  emit<op::ResumeGenerator>(kGenerator, live);
  if (!is_plain_generator()) return;
  load_number(kNotSuspended);
  emit<op::StaInternalSlot>(kGenerator, generator_word::kResumePoint);
}

// Of the value in the accumulator.
void Generator::make_iterator_result(bool is_done) {
  const Temporaries temporaries(this);
  const RegisterRange values = new_registers(2);
  store(values[0]);
  is_done ? emit<op::LdaTrue>() : emit<op::LdaFalse>();
  store(values[1]);
  const auto first_name = static_cast<uint32_t>(code_.constants.size());
  for (const char16_t* name : {u"value", u"done"}) add_constant(std::u16string(name));
  emit<op::CreateObjectLiteral>(first_name, values, values.count);
}

void Generator::mark_completed() {
  emit<op::LdaUndefined>();
  emit<op::StaInternalSlot>(kGenerator, generator_word::kResumePoint);
}

void Generator::complete_by_returning() {
  const Register value = save();
  mark_completed();
  load(value);
  make_iterator_result(true);
}

// A parameter's initializer may throw before there is a generator.
void Generator::complete_by_throwing() {
  const Register exception = save();
  Label done;
  load(kGenerator);
  jump(Opcode::JumpIfUndefined, done);
  mark_completed();
  bind(done);
  load(exception);
  emit<op::ReThrow>();
}

void Generator::load_sent(uint16_t word) { emit<op::LdaInternalSlot>(kGenerator, word); }

void Generator::mark_suspension() {
  emit<op::LdaTrue>();
  emit<op::StaInternalSlot>(kGenerator, generator_word::kIsMarked);
}

// Awaits the accumulator.
void Generator::await() {
  call_runtime(RuntimeFunction::Await, {kGenerator, kAccumulator});
  suspend([&] { header_.is_generator ? emit<op::LdaUndefined>() : load_sent(generator_word::kPromise); });
  Label is_fulfilled;
  load_sent(generator_word::kSentMode);
  jump(Opcode::JumpIfUndefined, is_fulfilled);
  load_sent(generator_word::kSentValue);
  emit<op::ReThrow>();
  bind(is_fulfilled);
  load_sent(generator_word::kSentValue);
}

void Generator::visit(const ast::Await& node) {
  load(*node.operand);
  set_position(node.position);
  await();
}

void Generator::visit(const ast::Yield& node) {
  node.operand != nullptr ? load(*node.operand) : emit<op::LdaUndefined>();
  set_position(node.position);
  if (node.delegates) return generate_delegation();
  if (header_.is_async) await();
  const Register value = save();
  if (header_.is_async) mark_suspension();
  suspend([&] {
    load(value);
    if (!header_.is_async) make_iterator_result(false);
  });

  Label goes_on;
  Label throws;
  load_sent(generator_word::kSentMode);
  jump(Opcode::JumpIfUndefined, goes_on);
  jump(Opcode::JumpIfToBooleanTrue, throws);
  load_sent(generator_word::kSentValue);
  if (header_.is_async) await();
  perform({Exit::Kind::Return});
  bind(throws);
  load_sent(generator_word::kSentValue);
  emit<op::Throw>();
  bind(goes_on);
  load_sent(generator_word::kSentValue);
}

// `yield*` of the accumulator (ECMA-262 15.5.5).
void Generator::generate_delegation() {
  const bool is_async = header_.is_async;
  const Iteration iteration = open_iteration(is_async, false);
  emit<op::LdaUndefined>();
  const Register mode = save();
  const Register received = save();
  const Register result = save();

  const auto load_method = [&] {
    Label is_next;
    Label is_throw;
    Label has_method;
    load(mode);
    jump(Opcode::JumpIfUndefined, is_next);
    jump(Opcode::JumpIfToBooleanTrue, is_throw);
    emit<op::LdaNamedProperty>(iteration.object, string_constant(u"return"));
    jump(Opcode::JumpIfNotNullish, has_method);
    load(received);
    if (is_async) await();
    perform({Exit::Kind::Return});
    bind(is_throw);
    emit<op::LdaNamedProperty>(iteration.object, string_constant(u"throw"));
    jump(Opcode::JumpIfNotNullish, has_method);
    close(iteration);
    throw_with(RuntimeFunction::ThrowTypeError, {u"The iterator does not provide a 'throw' method"});
    bind(is_next);
    load(iteration.next);
    bind(has_method);
  };
  const auto await_returned_value = [&] {
    Label is_not_return;
    load(mode);
    jump(Opcode::JumpIfUndefined, is_not_return);
    jump(Opcode::JumpIfToBooleanTrue, is_not_return);
    try_catch(
        [&] {
          load(received);
          await();
          store(received);
        },
        [&] {
          store(received);
          emit<op::LdaTrue>();
          store(mode);
        });
    bind(is_not_return);
  };

  Label is_done;
  in_loop(true, [&] {
    load_method();
    store(result);
    emit<op::CallProperty>(result, iteration.object, RegisterRange{received, 1});
    if (is_async) await();
    check_iterator_result();
    store(result);
    emit<op::LdaNamedProperty>(result, string_constant(u"done"));
    jump(Opcode::JumpIfToBooleanTrue, is_done);
    // A generator passes the inner result on as it is.
    if (is_async) {
      emit<op::LdaNamedProperty>(result, string_constant(u"value"));
      store(result);
      mark_suspension();
    }
    suspend([&] { load(result); });
    load_sent(generator_word::kSentValue);
    store(received);
    load_sent(generator_word::kSentMode);
    store(mode);
    if (is_async) await_returned_value();
  });

  Label is_value;
  bind(is_done);
  emit<op::LdaNamedProperty>(result, string_constant(u"value"));
  store(result);
  load(mode);
  jump(Opcode::JumpIfUndefined, is_value);
  jump(Opcode::JumpIfToBooleanTrue, is_value);
  load(result);
  perform({Exit::Kind::Return});
  bind(is_value);
  load(result);
}

}  // namespace shoal::bytecode
