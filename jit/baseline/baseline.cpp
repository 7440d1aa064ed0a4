// The pass over the bytecode, the frame, and the calls of steps.
//
//   return address | rbp | rbx r13 r14 r15 | ... registers | Frame   <- rsp
//
// A loop's entry saves the same machine registers, but goes on in the frame that the interpreter made.
#include "jit/baseline/baseline.h"

#include <algorithm>

#include "base/event_log.h"
#include "jit/baseline/baseline_compiler.h"

namespace shoal::jit {
namespace baseline {
namespace {

constexpr Gpq kSaved[] = {kFrame, kFeedback, kInt32Tag, kNotCellMask};
constexpr uint32_t kMostUnrolledStores = 32;

Value overflow_stack(Runtime& rt) { return to_word(throw_stack_overflow(rt)); }

}  // namespace

BaselineCompiler::BaselineCompiler(asmjit::CodeHolder& holder, Runtime& rt, FunctionInfo& function)
    : Assembler(&holder),
      rt_(rt),
      function_(function),
      code_(*function.code),
      sections_{holder.textSection()},
      epilogue_(newLabel()) {}

std::map<Offset, Label> BaselineCompiler::compile() {
  std::map<Offset, Label> loop_entries;
  for (const bytecode::Handler& handler : code_.handlers) label_at(handler.target);
  bytecode::for_each_instruction(code_.instructions, [&](bytecode::Instruction instruction) {
    if (instruction.opcode() != bytecode::Opcode::JumpLoop) return;
    const Offset header = instruction.offset() + instruction.as<op::JumpLoop>().target;
    loop_entries[header] = aside([&] {
      save_registers();
      load_constants();
      lea(kFrame, ptr(rdi, kFrameBias));
      mov(rcx, reinterpret_cast<uint64_t>(&rt_.top_frame));
      mov(ptr(rcx), rdi);
      mov(eax, boxing::kUndefined);
      jmp(label_at(header));
    });
  });

  emit_prologue();
  while (next_ < code_.instructions.size()) {
    const bytecode::Instruction instruction(code_.instructions, offset_ = next_);
    next_ = instruction.next();
    if (loop_entries.contains(offset_)) align(asmjit::AlignMode::kCode, 16);
    if (const auto label = labels_.find(offset_); label != labels_.end()) bind(label->second);
    begin_range(offset_);
    switch (instruction.opcode()) {
#define OP(Name, ...)                  \
  case bytecode::Opcode::Name:         \
    visit(instruction.as<op::Name>()); \
    break;
#include "bytecode/opcodes.def"
#undef OP
    }
  }
  bind(epilogue_);
  begin_range(listing::kNone);
  emit_epilogue();
  for (const auto& [handler, landing] : landings_) {
    bind(landing);
    mov(rcx, reinterpret_cast<uint64_t>(&rt_.exception));
    mov(kAcc, ptr(rcx));
    mov(qword_ptr(rcx), boxing::kHole);
    jmp(label_at(handler));
  }
  emit_stubs();
  return loop_entries;
}

void BaselineCompiler::save_registers() {
  push(rbp);
  mov(rbp, rsp);
  for (const Gpq& saved : kSaved) push(saved);
}

void BaselineCompiler::load_constants() {
  mov(kFeedback, reinterpret_cast<uint64_t>(function_.feedback));
  mov(kInt32Tag, boxing::kInt32Tag);
  lea(kNotCellMask, ptr(kInt32Tag, boxing::kOddballTag));
}

// An Entry: the callee in rdi, the receiver in rsi, the count in edx, the arguments at rcx, and new.target in r8.
void BaselineCompiler::emit_prologue() {
  // Registers are cleared in pairs, so there is room for one more.
  const auto frame_size =
      static_cast<int32_t>((sizeof(InterpreterFrame) + (code_.register_count + 2) * sizeof(Value)) & ~size_t{15});
  save_registers();
  mov(r9, reinterpret_cast<uint64_t>(&rt_));
  lea(rax, ptr(rsp, -frame_size));
  cmp(rax, ptr(r9, offsetof(Runtime, stack_limit)));
  jb(aside([&] {
    mov(rdi, r9);
    call_function(overflow_stack);
    mov(kFrame, ptr(rbp, -8));
    leave();
    ret();
  }));
  mov(rsp, rax);
  lea(kFrame, ptr(rax, kFrameBias));
  load_constants();

  mov(r10, ptr(r9, offsetof(Runtime, top_frame)));
  mov(frame_field(offsetof(Frame, caller)), r10);
  mov(ptr(r9, offsetof(Runtime, top_frame)), rax);
  mov(r10, reinterpret_cast<uint64_t>(function_.instructions));
  mov(frame_field(offsetof(Frame, pc)), r10);
  mov(slot(Register::Callee), rdi);
  mov(slot(Register::NewTarget), r8);
  mov(r10, ptr(rdi, offsetof(Function, context)));
  mov(slot(Register::Context), r10);
  mov(slot(Register::This), rsi);
  mov(eax, boxing::kUndefined);
  copy_arguments();

  const auto finish_entering = [&] {
    mov(rdi, rsp);
    mov(rsi, rcx);
    mov(edx, edx);
    call_function(interpreter::finish_entering);
    mov(eax, boxing::kUndefined);
  };
  mov(r10, ptr(rdi, offsetof(Callable, executable)));
  sub(dword_ptr(r10, offsetof(FunctionInfo, countdown)), 1);
  if (function_.keeps_arguments) return finish_entering();
  const Label done = newLabel();
  js(aside([&] {
    finish_entering();
    jmp(done);
  }));
  bind(done);
}

// And makes the other registers undefined, which is what rax holds.
void BaselineCompiler::copy_arguments() {
  const uint32_t count = code_.parameter_count;
  const auto parameter_at = [](const Gpq& index) {
    return qword_ptr(kFrame, index, 3, slot(Register::FirstParameter).offsetLo32());
  };
  const auto fill_slowly = [&](uint32_t end) {
    const Label again = newLabel();
    const Label is_missing = newLabel();
    mov(r10d, end);
    bind(again);
    dec(r10d);
    mov(r11, rax);
    cmp(r10d, edx);
    jae(is_missing);
    cmp(r10d, count);
    jae(is_missing);
    mov(r11, ptr(rcx, r10, 3));
    bind(is_missing);
    mov(parameter_at(r10), r11);
    test(r10d, r10d);
    jnz(again);
  };
  const uint32_t total = code_.register_count - index_of(Register::FirstParameter);
  if (total > 2 * kMostUnrolledStores) return fill_slowly(total);

  if (count != 0) {
    const Label done = newLabel();
    cmp(edx, count);
    jb(aside([&] {
      fill_slowly(count);
      jmp(done);
    }));
    for (uint32_t i = 0; i < count; ++i) {
      mov(r10, ptr(rcx, static_cast<int32_t>(i * sizeof(Value))));
      mov(slot(bytecode::parameter(i)), r10);
    }
    bind(done);
  }
  if (total == count) return;
  movq(xmm0, rax);
  punpcklqdq(xmm0, xmm0);
  for (uint32_t i = count; i < total; i += 2)
    movups(xmmword_ptr(kFrame, slot(bytecode::parameter(i)).offsetLo32()), xmm0);
}

void BaselineCompiler::emit_epilogue() {
  mov(rcx, reinterpret_cast<uint64_t>(&rt_.top_frame));
  mov(rdx, frame_field(offsetof(Frame, caller)));
  mov(ptr(rcx), rdx);
  int32_t offset = 0;
  for (const Gpq& saved : kSaved) mov(saved, ptr(rbp, offset -= 8));
  leave();
  ret();
}

void BaselineCompiler::enter_section(size_t depth) {
  if (depth == sections_.size()) {
    const char name[] = {static_cast<char>('0' + depth), '\0'};
    code()->newSection(&sections_.emplace_back(), name, SIZE_MAX, asmjit::SectionFlags::kExecutable, 1);
  }
  section(sections_[depth_ = depth]);
}

Label BaselineCompiler::label_at(Offset offset) {
  const auto [entry, is_new] = labels_.try_emplace(offset);
  if (is_new) entry->second = newLabel();
  return entry->second;
}

// Where to go with Value::thrown() in the accumulator.
Label BaselineCompiler::on_exception() {
  const bytecode::Handler* handler = code_.find_handler(offset_);
  if (handler == nullptr) return epilogue_;
  const auto [entry, is_new] = landings_.try_emplace(handler->target);
  if (is_new) entry->second = newLabel();
  return entry->second;
}

void BaselineCompiler::save_position() {
  mov(r10, reinterpret_cast<uint64_t>(function_.instructions + offset_));
  mov(frame_field(offsetof(Frame, pc)), r10);
}

void BaselineCompiler::step() {
  mov(edi, offset_);
  mov(r11, reinterpret_cast<uint64_t>(interpreter::kSteps[code_.instructions[offset_]]));
  call_stub(Stub::Step);
  cmp(kAcc, boxing::kThrown);
  je(on_exception());
}

void BaselineCompiler::call_stub(Stub stub) {
  Label& label = stubs_[static_cast<size_t>(stub)];
  if (!label.isValid()) label = newLabel();
  call(label);
}

void BaselineCompiler::emit_stubs() {
  const auto begin = [&](Stub stub) {
    const Label& label = stubs_[static_cast<size_t>(stub)];
    if (label.isValid()) bind(label);
    return label.isValid();
  };
  if (begin(Stub::Step)) {
    mov(r8, kAcc);
    mov(rax, reinterpret_cast<uint64_t>(function_.instructions));
    add(rdi, rax);
    lea(rsi, slot(Register::Callee));
    mov(rdx, kFeedback);
    mov(rcx, reinterpret_cast<uint64_t>(&rt_));
    jmp(r11);
  }
  if (begin(Stub::FindEntry)) emit_find_entry_stub();
  if (begin(Stub::Admit)) emit_admit_stub();
  if (begin(Stub::Barrier)) emit_barrier_stub();
  if (begin(Stub::ExpectCallee)) emit_expect_callee_stub();
}

}  // namespace baseline

namespace {

constexpr size_t kMaxBytecodeBytes = size_t{1} << 20;

struct AbortOnError : asmjit::ErrorHandler {
  void handleError(asmjit::Error, const char* message,
                   asmjit::BaseEmitter*) override {  // NOLINT(readability-identifier-naming)
    fail_check(message, __FILE__, __LINE__);
  }
};

}  // namespace

std::optional<BaselineCode> compile_baseline(Runtime& rt, FunctionInfo* function, CodeSpace& space) {
  if (function->code->instructions.size() > kMaxBytecodeBytes) return std::nullopt;
  AbortOnError on_error;
  asmjit::CodeHolder holder;
  holder.init(asmjit::Environment::host());
  holder.setErrorHandler(&on_error);
  baseline::BaselineCompiler compiler(holder, rt, *function);
  std::vector<std::pair<asmjit::Label, bytecode::Offset>> ranges;
  if (rt.events().wants<event::CodeMapped>()) compiler.ranges = &ranges;
  const std::map<bytecode::Offset, asmjit::Label> loops = compiler.compile();
  SHOAL_CHECK(holder.flatten() == asmjit::kErrorOk && holder.resolveUnresolvedLinks() == asmjit::kErrorOk &&
              !holder.hasUnresolvedLinks());

  BaselineCode code{.block = space.allocate(holder.codeSize()), .size = holder.codeSize()};
  if (code.block == nullptr) return std::nullopt;
  const auto start = reinterpret_cast<uint64_t>(code.block->start());
  SHOAL_CHECK(holder.relocateToBase(start) == asmjit::kErrorOk &&
              holder.copyFlattenedData(code.block->writable(), code.size) == asmjit::kErrorOk);
  code.entry = reinterpret_cast<Entry>(start);
  for (const auto& [header, label] : loops) {
    code.loop_entries.emplace_back(header, reinterpret_cast<LoopEntry>(start + holder.labelOffsetFromBase(label)));
  }
  for (const auto& [label, offset] : ranges)
    code.ranges.push_back({.start = static_cast<uint32_t>(holder.labelOffsetFromBase(label)), .origin = {0, offset}});
  std::ranges::sort(code.ranges, {}, [](const auto& range) { return std::pair(range.start, range.origin.offset); });
  return code;
}

LoopEntry BaselineCode::loop_entry(bytecode::Offset header) const {
  return std::ranges::lower_bound(loop_entries, header, {}, &std::pair<bytecode::Offset, LoopEntry>::first)->second;
}

}  // namespace shoal::jit
