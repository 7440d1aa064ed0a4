#include "ir/value_tests.h"

#include "base/boxing.h"

namespace shoal::ir {
namespace {

// Never changes for an object. A string's kind does, but stays that of a string.
constexpr Access kKind{4, AliasClass::Shape, MemoryType::Uint8};

class TypeTest {
 public:
  TypeTest(Assembler& a, Node* value, TypeSet wanted)
      : a_(a),
        value_(value),
        bits_(a.bitcast(value, Rep::Int64)),
        possible_(value->type.set),
        wanted_(wanted & possible_) {}

  // Whether some cells pass and others do not.
  bool needs_kind() const { return wanted_.may_be(types::kCell) && (possible_ - wanted_).may_be(types::kCell); }

  Node* test_bits() {
    if (!wanted_.may_be(types::kCell)) return is_immediate(wanted_);
    const TypeSet unwanted = possible_ - wanted_;
    const TypeSet immediates = possible_ - types::kCell;
    if (unwanted.may_be(types::kCell)) return is_immediate(wanted_ - types::kCell);
    if (unwanted == immediates) return is_cell();
    return a_.negation(is_immediate(unwanted));
  }

  Node* is_cell() {
    if (possible_.is(types::kCell)) return a_.boolean(true);
    if (!possible_.may_be(types::kNumber)) return a_.add(Op::Below, {a_.int64(boxing::kThrown), bits_});
    if (!possible_.may_be(types::kOddball | types::kHole)) return a_.negation(is_number());
    Node* has_cell_tag = equals(masked(boxing::kNotCellMask), 0);
    return possible_.may_be(types::kHole) ? a_.add(Op::And, {has_cell_tag, a_.negation(equals(bits_, boxing::kHole))})
                                          : has_cell_tag;
  }

  // The value must be a cell.
  Node* test_kind() {
    struct Span {
      TypeSet type;
      int32_t begin;
      int32_t end;
    };
    static constexpr Span kSpans[] = {
        {types::kString, 0, cell_kinds::kSymbol},
        {types::kSymbol, cell_kinds::kSymbol, cell_kinds::kBigInt},
        {types::kBigInt, cell_kinds::kBigInt, cell_kinds::kFirstInternal},
        {types::kInternal, cell_kinds::kFirstInternal, cell_kinds::kFirstObject},
        {types::kPlainObject, cell_kinds::kFirstObject, cell_kinds::kFirstCallable},
        {types::kCallable, cell_kinds::kFirstCallable, UINT8_MAX + 1},
    };
    Node* kind = a_.load(value_, kKind);
    Node* result = a_.boolean(false);
    for (const Span* span = std::begin(kSpans); span != std::end(kSpans); ++span) {
      if (!span->type.is(wanted_)) continue;
      const int32_t begin = span->begin;
      while (span + 1 != std::end(kSpans) && !span[1].type.is(possible_ - wanted_)) ++span;
      Node* is_in_span = a_.add(Op::And, {a_.negation(a_.add(Op::Less, {kind, a_.int32(begin)})),
                                          a_.add(Op::Less, {kind, a_.int32(span->end)})});
      result = either(result, is_in_span);
    }
    return result;
  }

 private:
  Node* equals(Node* bits, uint64_t constant) { return a_.add(Op::Equal, {bits, a_.int64(constant)}); }
  Node* masked(uint64_t mask) { return a_.add(Op::And, {bits_, a_.int64(mask)}); }
  Node* either(Node* x, Node* y) { return a_.add(Op::Or, {y, x}); }
  Node* is_number() { return a_.negation(a_.add(Op::Below, {bits_, a_.int64(boxing::kDoubleOffset)})); }
  Node* is_int32() { return a_.negation(a_.add(Op::Below, {bits_, a_.int64(boxing::kInt32Tag)})); }

  Node* is_immediate(TypeSet set) {
    Node* result = a_.boolean(false);
    if (set.may_be(types::kDouble)) {
      const bool excludes_int32 = (possible_ - set).may_be(types::kInt32);
      result = excludes_int32 ? a_.add(Op::And, {is_number(), a_.negation(is_int32())}) : is_number();
    } else if (set.may_be(types::kInt32)) {
      result = is_int32();
    }
    if (types::kNullish.is(set)) {
      result = either(result, equals(masked(~boxing::kUndefinedBit), boxing::kNull));
    } else if (set.may_be(types::kNullish)) {
      result = either(result, equals(bits_, set.may_be(types::kNull) ? boxing::kNull : boxing::kUndefined));
    }
    if (set.may_be(types::kBoolean)) result = either(result, equals(masked(~uint64_t{1}), boxing::kFalse));
    if (set.may_be(types::kHole)) result = either(result, equals(bits_, boxing::kHole));
    return result;
  }

  Assembler& a_;
  Node* value_;
  Node* bits_;
  TypeSet possible_;
  TypeSet wanted_;
};

}  // namespace

Node* test_types(Assembler& a, Node* value, TypeSet wanted) {
  TypeTest test(a, value, wanted);
  if (!test.needs_kind()) return test.test_bits();
  Label done;
  a.jump_unless(test.is_cell(), done, {test.test_bits()});
  return a.join(done, test.test_kind());
}

void guard_types(Assembler& a, Node* value, TypeSet wanted, ExitPlan plan) {
  TypeTest test(a, value, wanted);
  if (!test.needs_kind() || !(wanted & value->type.set).is(types::kCell))
    return a.guard(test_types(a, value, wanted), plan);
  a.guard(test.is_cell(), plan);
  a.guard(test.test_kind(), plan);
}

}  // namespace shoal::ir
