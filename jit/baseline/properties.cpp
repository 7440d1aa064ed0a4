// Properties and elements. The code finds the site's entry for the shape, in rsi, and executes it if its action is
// among those that the site had when it was compiled. The object is in rcx.
#include <algorithm>

#include "jit/baseline/baseline_compiler.h"
#include "runtime/typed_array.h"

namespace shoal::jit::baseline {

using Action = CacheEntry::Action;

namespace {

constexpr Mem kAction = byte_ptr(rsi, offsetof(CacheEntry, action));
constexpr Mem kElementsKind = byte_ptr(rsi, offsetof(CacheEntry, elements_kind));
constexpr Mem kIsArray = byte_ptr(rsi, offsetof(CacheEntry, is_array));
constexpr Mem kSlot = dword_ptr(rsi, offsetof(CacheEntry, slot));
constexpr Mem kCount = dword_ptr(rsi, offsetof(CacheEntry, count));
constexpr Mem kOperand = qword_ptr(rsi, offsetof(CacheEntry, operand));

// The distinct results of classify on the site's entries, or the fallback if the site has not run.
template <typename T>
std::vector<T> cases_of(PropertySite& site, std::initializer_list<T> fallback, const auto& classify) {
  if (site.state == PropertySite::State::Uninitialized) return fallback;
  std::vector<T> cases;
  for (uint32_t i = 0; i < site.entry_count; ++i) {
    const std::optional<T> found = classify(site.entry(i));
    if (found && std::ranges::count(cases, *found) == 0) cases.push_back(*found);
  }
  return cases;
}

std::vector<Action> actions_of(PropertySite& site, std::initializer_list<Action> fallback,
                               std::initializer_list<Action> supported) {
  return cases_of(site, fallback, [&](const CacheEntry& entry) {
    return std::ranges::count(supported, entry.action) != 0 ? std::optional(entry.action) : std::nullopt;
  });
}

// A packed kind stands for its holey one too.
std::vector<ElementsKind> kinds_of(PropertySite& site, Action action) {
  using enum ElementsKind;
  return cases_of(site, {PackedValues, PackedInt32, PackedDouble},
                  [&](const CacheEntry& entry) -> std::optional<ElementsKind> {
                    const ElementsKind kind = entry.elements_kind;
                    if (entry.action != action) return std::nullopt;
                    if (entry.is_array)
                      return is_int32(kind) ? PackedInt32 : is_double(kind) ? PackedDouble : PackedValues;
                    if (!is_typed(kind) || element_type(kind) > ElementType::Float64) return std::nullopt;
                    return kind;
                  });
}

}  // namespace

void BaselineCompiler::find_entry(bytecode::operand::PropertySite site, Label slow) {
  const Label found = newLabel();
  test(rcx, kNotCellMask);
  jnz(slow);
  lea(rsi, site_field(site, 0, 8));
  mov(edx, ptr(rcx, offsetof(Cell, shape_id)));
  cmp(edx, ptr(rsi, offsetof(CacheEntry, shape)));
  jne(aside([&] {
    call_stub(Stub::FindEntry);
    je(found);
    jmp(slow);
  }));
  bind(found);
}

// From the site in rsi to its other entry for the shape in edx. Sets the zero flag if there is one.
void BaselineCompiler::emit_find_entry_stub() {
  const Label done = newLabel();
  movzx(edi, byte_ptr(rsi, offsetof(PropertySite, entry_count)));
  mov(rsi, ptr(rsi, offsetof(PropertySite, rest)));
  for (uint32_t count = 2; count <= PropertySite::kMaxEntries; ++count) {
    cmp(edi, count);
    jb(done);
    if (count > 2) add(rsi, sizeof(CacheEntry));
    cmp(edx, ptr(rsi, offsetof(CacheEntry, shape)));
    je(done);
  }
  bind(done);
  ret();
}

void BaselineCompiler::jump_unless_applies(Label slow) {
  const Label applies = newLabel();
  mov(rdx, ptr(rsi, offsetof(CacheEntry, condition)));
  test(rdx, rdx);
  jz(applies);
  cmp(byte_ptr(rdx, offsetof(Assumption, is_broken)), 0);
  jne(slow);
  bind(applies);
}

// Emits compare(item), which sets the zero flag for a match, and body(item) for each item. The first is in line.
template <typename T>
void BaselineCompiler::choose(std::span<const T> items, Label slow, const auto& compare, const auto& body) {
  const Label done = newLabel();
  Label otherwise = slow;
  const auto emit_case = [&](T item) {
    compare(item);
    jne(otherwise);
    body(item);
    inc(kCount);
  };
  for (size_t i = items.size(); i-- > 1;) {
    otherwise = aside([&] {
      emit_case(items[i]);
      jmp(done);
    });
  }
  emit_case(items[0]);
  bind(done);
}

void BaselineCompiler::emit_load(Register object, bytecode::operand::PropertySite site,
                                 std::initializer_list<Action> likely) {
  const std::vector<Action> actions =
      actions_of(so_far<PropertySite>(site), likely,
                 {Action::LoadInline, Action::LoadOverflow, Action::LoadFromHolder, Action::Constant,
                  Action::ArrayLength, Action::StringLength, Action::TypedArrayLength});
  if (actions.empty()) return step();
  with_slow_path([&](Label slow) {
    mov(rcx, slot(object));
    find_entry(site, slow);
    choose<Action>(
        actions, slow, [&](Action action) { cmp(kAction, static_cast<uint8_t>(action)); },
        [&](Action action) {
          if (action != Action::LoadInline && action != Action::LoadOverflow && action != Action::ArrayLength)
            jump_unless_applies(slow);
          if (action == Action::Constant) {
            mov(kAcc, kOperand);
          } else if (action == Action::LoadInline) {
            mov(edx, kSlot);
            mov(kAcc, ptr(rcx, rdx, 3));
          } else if (action <= Action::LoadFromHolder) {
            if (action == Action::LoadFromHolder) mov(rcx, kOperand);
            mov(rcx, ptr(rcx, offsetof(Object, overflow)));
            mov(edx, kSlot);
            mov(kAcc, ptr(rcx, rdx, 3, sizeof(ValueArray)));
          } else {
            action == Action::TypedArrayLength
                ? mov(rdx, ptr(rcx, offsetof(TypedArray, fixed_length)))
                : mov(edx,
                      ptr(rcx, action == Action::ArrayLength ? offsetof(Array, length) : offsetof(String, length)));
            cmp(rdx, INT32_MAX);
            ja(slow);
            lea(kAcc, ptr(rdx, kInt32Tag));
          }
        });
  });
}

void BaselineCompiler::visit(const op::LdaNamedProperty& instruction) {
  const bool is_length = function_.name_at(instruction.name) == rt_.names.length;
  is_length ? emit_load(instruction.object, instruction.site, {Action::ArrayLength})
            : emit_load(instruction.object, instruction.site, {Action::LoadInline, Action::Constant});
}

void BaselineCompiler::visit(const op::LdaIterationLength& instruction) {
  emit_load(instruction.array, instruction.site, {Action::ArrayLength});
}

// FieldType::admit of the accumulator, which leaves the value to store in r8. Keeps rcx and rsi.
void BaselineCompiler::admit(const Mem& type, FieldType expected, Label slow) {
  const Label done = newLabel();
  const auto in_general = [&] {
    lea(rdi, type);
    call_stub(Stub::Admit);
    jz(slow);
  };
  mov(r8, kAcc);
  const bool is_simple =
      expected.types == types::kInt32 || expected.types == types::kDouble || expected.types == types::kBoolean;
  if (!is_simple && expected.shape == 0) return in_general();
  const Label otherwise = aside([&] {
    in_general();
    jmp(done);
  });
  if (is_simple) {
    jump_unless_type(kAcc, expected.types, otherwise);
    test(byte_ptr(type.baseReg().as<Gpq>(), type.offsetLo32() + static_cast<int32_t>(offsetof(FieldType, types))),
         expected.types.bits);
    jz(otherwise);
  } else {
    test(kAcc, kNotCellMask);
    jnz(otherwise);
    mov(edx, ptr(kAcc, offsetof(Cell, shape_id)));
    cmp(edx, type.cloneAdjusted(offsetof(FieldType, shape)));
    jne(otherwise);
  }
  bind(done);
}

// Clears the zero flag if the FieldType at rdi admits the accumulator. Re-encodes r8 if need be.
void BaselineCompiler::emit_admit_stub() {
  const Mem admitted = word_ptr(rdi, offsetof(FieldType, types));
  const Label refuses = newLabel();
  const auto when = [&](TypeSet type, const auto& body) {
    const Label next = newLabel();
    jump_unless_type(kAcc, type, next);
    body();
    test(admitted, type.bits);
    ret();
    bind(next);
  };
  when(types::kPlainObject, [&] {
    const Label has_no_shape = newLabel();
    mov(edx, ptr(rdi, offsetof(FieldType, shape)));
    test(edx, edx);
    jz(has_no_shape);
    cmp(edx, ptr(kAcc, offsetof(Cell, shape_id)));
    jne(refuses);
    bind(has_no_shape);
  });
  when(types::kInt32, [&] {
    const Label stays = newLabel();
    cmp(admitted, types::kDouble.bits);
    jne(stays);
    xorps(xmm0, xmm0);
    cvtsi2sd(xmm0, eax);
    movq(r8, xmm0);
    sub(r8, kInt32Tag);
    ret();
    bind(stays);
  });
  for (const TypeSet type : {types::kNull, types::kString, types::kUndefined, types::kBoolean, types::kDouble})
    when(type, [] {});
  bind(refuses);
  xor_(edx, edx);
  ret();
}

// After the accumulator has been stored in a field.
void BaselineCompiler::write_barrier(const Gpq& owner, const Mem& field) {
  const Label done = newLabel();
  test(kAcc, kNotCellMask);
  jnz(done);
  test(byte_ptr(owner, offsetof(Cell, gc_flags)), Cell::kNeedsBarrier);
  jnz(aside([&] {
    lea(rdx, field);
    mov(rdi, owner);
    call_stub(Stub::Barrier);
    jmp(done);
  }));
  bind(done);
}

// For the field at rdx of the cell in rdi. Keeps rsi too.
void BaselineCompiler::emit_barrier_stub() {
  push(rbp);
  mov(rbp, rsp);
  push(kAcc);
  push(rsi);
  mov(rsi, rdi);
  mov(rdi, reinterpret_cast<uint64_t>(&rt_.heap));
  call_function(+[](gc::Heap* heap, Cell* owner, const void* field) { heap->record_write(owner, field); });
  pop(rsi);
  pop(kAcc);
  pop(rbp);
  ret();
}

void BaselineCompiler::emit_store(const op::StaNamedProperty& instruction) {
  PropertySite& site = so_far<PropertySite>(instruction.site);
  const std::vector<Action> actions = actions_of(site, {Action::StoreInline, Action::AddInline},
                                                 {Action::StoreInline, Action::StoreOverflow, Action::AddInline});
  if (actions.empty()) return step();
  with_slow_path([&](Label slow) {
    mov(rcx, slot(instruction.object));
    find_entry(instruction.site, slow);
    admit(ptr(rsi, offsetof(CacheEntry, type)), site.first.type, slow);
    choose<Action>(
        actions, slow, [&](Action action) { cmp(kAction, static_cast<uint8_t>(action)); },
        [&](Action action) {
          if (action == Action::AddInline) {
            jump_unless_applies(slow);
            // An old object takes the slow path, which has the barrier for its shape.
            test(byte_ptr(rcx, offsetof(Cell, gc_flags)), Cell::kNeedsBarrier);
            jnz(slow);
            mov(rdx, kOperand);
            mov(edx, ptr(rdx, offsetof(Shape, id)));
            mov(ptr(rcx, offsetof(Cell, shape_id)), edx);
          } else if (action == Action::StoreOverflow) {
            mov(rcx, ptr(rcx, offsetof(Object, overflow)));
          }
          const Mem field = qword_ptr(rcx, rdx, 3, action == Action::StoreOverflow ? sizeof(ValueArray) : 0);
          mov(edx, kSlot);
          mov(field, r8);
          write_barrier(rcx, field);
        });
  });
}

void BaselineCompiler::visit(const op::StaNamedProperty& instruction) { emit_store(instruction); }
void BaselineCompiler::visit(const op::DefineNamedProperty& instruction) {
  emit_store(reinterpret_cast<const op::StaNamedProperty&>(instruction));
}

// With the key in r8. Calls access(kind, element) with the index known to be in bounds, and rcx holding the store.
void BaselineCompiler::access_element(bytecode::operand::PropertySite site, Action action,
                                      std::span<const ElementsKind> kinds, Label slow,
                                      const std::function<void(ElementsKind, Mem)>& access) {
  jump_unless_type(r8, types::kInt32, slow);
  // A negative index becomes one that is out of all bounds.
  movsxd(r8, r8d);
  find_entry(site, slow);
  cmp(kAction, static_cast<uint8_t>(action));
  jne(slow);
  const auto compare = [&](ElementsKind kind) {
    movzx(edx, kElementsKind);
    if (is_dense(kind)) or_(edx, 1);
    cmp(edx, static_cast<uint8_t>(is_dense(kind) ? holey(kind) : kind));
  };
  choose(kinds, slow, compare, [&](ElementsKind kind) {
    if (is_typed(kind)) {
      const auto size = static_cast<uint32_t>(size_of(element_type(kind)));
      jump_unless_applies(slow);
      cmp(r8, ptr(rcx, offsetof(TypedArray, fixed_length)));
      jae(slow);
      mov(rcx, ptr(rcx, offsetof(TypedArray, data)));
      return access(kind, ptr(rcx, r8, std::countr_zero(size), 0, size));
    }
    cmp(kIsArray, 0);
    je(slow);
    mov(edx, ptr(rcx, offsetof(Array, length)));
    cmp(r8, rdx);
    jae(slow);
    mov(rcx, ptr(rcx, offsetof(Array, elements)));
    access(kind, qword_ptr(rcx, r8, 3, sizeof(ElementsStore)));
  });
}

void BaselineCompiler::load_element(ElementsKind kind, const Mem& element, Label slow) {
  if (is_dense(kind)) {
    mov(rdx, element);
    cmp(rdx, static_cast<int64_t>(is_double(kind) ? boxing::kDoubleHole : boxing::kHole));
    je(slow);
    if (is_double(kind)) sub(rdx, kInt32Tag);
    mov(kAcc, rdx);
    return;
  }
  const ElementType type = element_type(kind);
  if (type >= ElementType::Float32) {
    if (type == ElementType::Float32) xorps(xmm0, xmm0);
    type == ElementType::Float32 ? cvtss2sd(xmm0, element) : movsd(xmm0, element);
    // A step makes a NaN canonical.
    ucomisd(xmm0, xmm0);
    jp(slow);
    return box_double(xmm0);
  }
  const bool is_signed = type == ElementType::Int8 || type == ElementType::Int16;
  element.size() == 4 ? mov(edx, element) : is_signed ? movsx(edx, element) : movzx(edx, element);
  if (type == ElementType::Uint32) {
    test(edx, edx);
    js(slow);
  }
  lea(kAcc, ptr(rdx, kInt32Tag));
}

void BaselineCompiler::store_element(ElementsKind kind, const Mem& element, bool may_fill_holes, Label slow) {
  const auto load_number = [&] {
    const Label done = newLabel();
    jump_unless_type(kAcc, types::kDouble, aside([&] {
                       jump_unless_type(kAcc, types::kInt32, slow);
                       xorps(xmm0, xmm0);
                       cvtsi2sd(xmm0, eax);
                       jmp(done);
                     }));
    lea(rdx, ptr(kAcc, kInt32Tag));
    movq(xmm0, rdx);
    bind(done);
  };
  if (is_dense(kind)) {
    // An entry with a shape to widen to is left to a step.
    cmp(kOperand, boxing::kHole);
    jne(slow);
    if (may_fill_holes) {
      jump_unless_applies(slow);
    } else {
      cmp(element, static_cast<int64_t>(is_double(kind) ? boxing::kDoubleHole : boxing::kHole));
      je(slow);
    }
  }
  if (is_double(kind) || (is_typed(kind) && element_type(kind) >= ElementType::Float32)) {
    load_number();
    if (element.size() == 4) cvtsd2ss(xmm0, xmm0);
    element.size() == 4 ? movss(element, xmm0) : movsd(element, xmm0);
    return;
  }
  if (kind != ElementsKind::PackedValues) jump_unless_type(kAcc, types::kInt32, slow);
  if (is_typed(kind) && element_type(kind) == ElementType::Uint8Clamped) {
    cmp(eax, UINT8_MAX);
    ja(slow);
  }
  const uint32_t size = element.size();
  mov(element, size == 8 ? Gp(rax) : size == 4 ? Gp(eax) : size == 2 ? Gp(ax) : Gp(al));
  if (kind == ElementsKind::PackedValues) write_barrier(rcx, element);
}

void BaselineCompiler::visit(const op::LdaKeyedProperty& instruction) {
  const std::vector<ElementsKind> kinds = kinds_of(so_far<PropertySite>(instruction.site), Action::LoadElement);
  if (kinds.empty()) return step();
  with_slow_path([&](Label slow) {
    mov(rcx, slot(instruction.object));
    mov(r8, kAcc);
    access_element(instruction.site, Action::LoadElement, kinds, slow,
                   [&](ElementsKind kind, Mem element) { load_element(kind, element, slow); });
  });
}

void BaselineCompiler::visit(const op::StaKeyedProperty& instruction) {
  PropertySite& site = so_far<PropertySite>(instruction.site);
  const std::vector<ElementsKind> kinds = kinds_of(site, Action::StoreElement);
  if (kinds.empty()) return step();
  with_slow_path([&](Label slow) {
    mov(rcx, slot(instruction.object));
    mov(r8, slot(instruction.key));
    access_element(instruction.site, Action::StoreElement, kinds, slow,
                   [&](ElementsKind kind, Mem element) { store_element(kind, element, site.saw_hole, slow); });
  });
}

}  // namespace shoal::jit::baseline
