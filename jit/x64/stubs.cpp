#include "jit/x64/stubs.h"

#include <asmjit/x86.h>

#include "jit/code_registry.h"

namespace shoal::jit {
namespace {

using namespace asmjit::x86;

template <typename Write>
std::unique_ptr<CodeBlock> assemble(CodeSpace& space, Write write) {
  asmjit::CodeHolder holder;
  holder.init(asmjit::Environment::host());
  Assembler a(&holder);
  write(a);
  std::unique_ptr<CodeBlock> block = space.allocate_stub(holder.codeSize());
  if (block) holder.copyFlattenedData(block->writable(), block->size());
  return block;
}

}  // namespace

std::unique_ptr<CodeBlock> make_exit_stub(CodeSpace& space, ExitHandler handler, void* context) {
  const Gp in_dwarf_order[] = {rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8, r9, r10, r11, r12, r13, r14, r15};
  const auto general = [](int index) {
    return qword_ptr(rsp, static_cast<int32_t>(offsetof(SavedRegisters, general)) + 8 * index);
  };
  const auto vector = [](int index) {
    return qword_ptr(rsp, static_cast<int32_t>(offsetof(SavedRegisters, vector)) + 8 * index);
  };
  const auto is_frame_register = [](int index) {
    return index == SavedRegisters::kStackPointer || index == SavedRegisters::kFramePointer;
  };
  const bool has_avx = __builtin_cpu_supports("avx");
  const int vector_count = __builtin_cpu_supports("avx512f") ? 32 : 16;

  return assemble(space, [&](Assembler& a) {
    a.push(rbp);
    a.mov(rbp, rsp);
    a.sub(rsp, sizeof(SavedRegisters));
    for (int i = 0; i < 16; ++i) {
      if (!is_frame_register(i)) a.mov(general(i), in_dwarf_order[i]);
    }
    for (int i = 0; i < vector_count; ++i) has_avx ? a.vmovsd(vector(i), xmm(i)) : a.movsd(vector(i), xmm(i));
    if (has_avx) a.vzeroupper();

    // These two as they were before the call.
    a.mov(rax, qword_ptr(rbp));
    a.mov(general(SavedRegisters::kFramePointer), rax);
    a.lea(rax, qword_ptr(rbp, 16));
    a.mov(general(SavedRegisters::kStackPointer), rax);
    a.mov(rax, qword_ptr(rbp, 8));
    a.mov(qword_ptr(rsp, offsetof(SavedRegisters, return_address)), rax);

    a.mov(rdi, reinterpret_cast<uint64_t>(context));
    a.mov(rsi, rsp);
    a.mov(rax, reinterpret_cast<uint64_t>(handler));
    a.call(rax);

    for (int i = 0; i < 16; ++i) {
      if (!is_frame_register(i)) a.mov(in_dwarf_order[i], general(i));
    }
    a.leave();
    a.ret();
  });
}

std::unique_ptr<CodeBlock> make_invalidation_stub(CodeSpace& space, InvalidatedReturn* state,
                                                  const void* return_address) {
  return assemble(space, [&](Assembler& a) {
    a.mov(r11, reinterpret_cast<uint64_t>(state));
    a.mov(qword_ptr(r11, offsetof(InvalidatedReturn, result)), rax);
    a.mov(dword_ptr(r11, offsetof(InvalidatedReturn, is_pending)), 1);
    a.mov(eax, boxing::kThrown);
    a.mov(r11, reinterpret_cast<uint64_t>(return_address));
    a.jmp(r11);
  });
}

}  // namespace shoal::jit
