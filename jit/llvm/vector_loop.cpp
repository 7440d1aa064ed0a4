// Branches become masks. Each node gets a vector, and one with a stride also gets its first lane as a scalar, which is
// what addresses are made from. LLVM removes whichever of the two is not used.
#include "jit/llvm/vector_loop.h"

#include "ir/effects.h"

namespace shoal::jit {
namespace {

using ir::Node;
using ir::Op;
using ir::Reduction;
using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;  // NOLINT(readability-identifier-naming)

// In a long loop, two registers of 64-bit lanes share each round's tests.
uint32_t lanes_for(const ir::VectorPlan& plan, uint32_t vector_bytes) {
  constexpr double kLongLoop = 100;
  return std::max(vector_bytes / (plan.loop->iterations < kLongLoop ? plan.widest_bytes : 4), 4U);
}

class VectorLoopWriter {
 public:
  VectorLoopWriter(IrWriter& b, const ir::VectorPlan& plan, uint32_t vector_bytes,
                   const std::function<Value*(const Node*)>& invariant)
      : b_(b), plan_(plan), lanes_(lanes_for(plan, vector_bytes)), invariant_(invariant) {}

  std::map<const Node*, Value*> run() {
    llvm::BasicBlock* entry = b_.GetInsertBlock();
    stop_ = b_.next_block();
    llvm::BasicBlock* top = b_.next_block();
    std::map<const Node*, Value*> starts;
    for (const Node* counter : plan_.counters) starts[counter] = initial(counter);
    for (const Reduction& reduction : plan_.reductions) starts[reduction.phi] = start_of(reduction);
    b_.CreateBr(top);

    b_.SetInsertPoint(top);
    for (const Node* phi : plan_.loop->header->phis) {
      phis_[phi] = b_.CreatePHI(starts[phi]->getType(), 2);
      phis_[phi]->addIncoming(starts[phi], entry);
    }
    for (const Node* counter : plan_.counters) begin_counter(counter);
    for (const Reduction& reduction : plan_.reductions) {
      const bool is_ordered = reduction.kind == Reduction::Kind::OrderedSum;
      vectors_[reduction.phi] = is_ordered ? zero_for(reduction) : phis_[reduction.phi];
    }
    for (const ir::Block* block : plan_.blocks) write_block(*block);
    for (const Reduction& reduction : plan_.reductions) check(reduction);
    write_stores();
    for (const Node* counter : plan_.counters) end_counter(counter);
    for (const Reduction& reduction : plan_.reductions) {
      Value* next = vector(reduction.phi->input(1));
      if (reduction.kind == Reduction::Kind::OrderedSum) next = b_.CreateFAddReduce(phis_[reduction.phi], next);
      phis_[reduction.phi]->addIncoming(next, b_.GetInsertBlock());
    }
    b_.CreateBr(top);

    b_.SetInsertPoint(stop_);
    std::map<const Node*, Value*> ends(phis_.begin(), phis_.end());
    for (const Reduction& reduction : plan_.reductions) ends[reduction.phi] = result_of(reduction);
    return ends;
  }

 private:
  struct Access {
    const Node* node;
    Value* lowest;  // Address.
    Value* mask;
  };

  Value* splat(Value* value) { return value->getType()->isVectorTy() ? value : b_.CreateVectorSplat(lanes_, value); }
  Value* any(Value* mask) { return mask->getType()->isVectorTy() ? b_.CreateOrReduce(mask) : mask; }
  Value* initial(const Node* phi) { return invariant_(phi->input(0)); }
  Value* scalar(const Node* node) { return scalars_.contains(node) ? scalars_[node] : invariant_(node); }
  Value* vector(const Node* node) { return plan_.stride_of(node) == 0 ? splat(scalar(node)) : vectors_.at(node); }
  // A scalar where that will do.
  Value* lanes_of(const Node* node) { return plan_.stride_of(node) == 0 ? scalar(node) : vector(node); }

  // A mask is a scalar if all lanes agree.
  Value* select(Value* mask, Value* then, Value* otherwise) {
    if (!mask->getType()->isVectorTy() && then->getType() == otherwise->getType())
      return b_.CreateSelect(mask, then, otherwise);
    return b_.CreateSelect(mask, splat(then), splat(otherwise));
  }
  Value* both(Value* mask, Value* condition) {
    return mask == b_.getTrue() ? condition : select(mask, condition, b_.getFalse());
  }

  void stop_if(Value* condition) { b_.leave_unless(b_.CreateNot(any(condition)), stop_, 0.99); }

  // Of an int32 with a stride, as 64 bits, and as if no lane wrapped.
  Value* first_lane(const Node* node) { return b_.CreateSExt(scalar(node), b_.getInt64Ty()); }
  Value* last_lane(const Node* node) {
    return b_.CreateAdd(first_lane(node), b_.getInt64(*plan_.stride_of(node) * (lanes_ - 1)));
  }

  // Comparing a counter with a limit gives the same in all lanes if it does in the first and the last.
  void stop_unless(const Node* condition, bool holds, Value* mask) {
    if (condition->is(Op::Not) && plan_.stride_of(condition) != 0)
      return stop_unless(condition->input(0), !holds, mask);
    const auto has_stride = [&](const Node* input) { return input->rep() == ir::Rep::Int32 && plan_.stride_of(input); };
    const auto is_counter = [&](const Node* input) {
      return plan_.stride_of(input) == 0 || std::ranges::count(plan_.counters, input);
    };
    const bool is_bounds = condition->is(Op::Below) && holds && plan_.stride_of(condition->input(1)) == 0 &&
                           condition->input(1)->type.range.min >= 0;
    const bool is_limit = condition->is(Op::Less) && std::ranges::all_of(condition->inputs(), is_counter);
    if (mask != b_.getTrue() || plan_.stride_of(condition) == 0 || !(is_bounds || is_limit) ||
        !std::ranges::all_of(condition->inputs(), has_stride))
      return stop_if(both(mask, holds ? b_.CreateNot(lanes_of(condition)) : lanes_of(condition)));
    const auto fails = is_bounds ? llvm::CmpInst::ICMP_UGE : holds ? llvm::CmpInst::ICMP_SGE : llvm::CmpInst::ICMP_SLT;
    stop_if(b_.CreateICmp(fails, last_lane(condition->input(0)), last_lane(condition->input(1))));
    stop_if(b_.CreateICmp(fails, first_lane(condition->input(0)), first_lane(condition->input(1))));
  }

  Value* step_of(const Node* counter) {
    const Node* next = counter->input(1);
    return unchecked(next->op()) == Op::Add ? invariant_(next->input(1)) : b_.CreateNeg(invariant_(next->input(1)));
  }

  void begin_counter(const Node* counter) {
    Value* first = splat(scalars_[counter] = phis_[counter]);
    vectors_[counter] =
        b_.CreateAdd(first, b_.CreateMul(b_.CreateStepVector(first->getType()), splat(step_of(counter))));
    // Checks have been left out on the strength of the counter's range, which a lane past the loop's end may be
    // outside.
    const ir::Range range = counter->type.range;
    if (const ir::Stride stride = plan_.stride_of(counter); stride && counter->rep() == ir::Rep::Int32) {
      Value* last = last_lane(counter);
      stop_if(*stride > 0 ? b_.CreateICmpSGT(last, b_.getInt64(range.max))
                          : b_.CreateICmpSLT(last, b_.getInt64(range.min)));
    }
  }

  void end_counter(const Node* counter) {
    Value* distance = b_.CreateMul(step_of(counter), llvm::ConstantInt::get(phis_[counter]->getType(), lanes_));
    phis_[counter]->addIncoming(b_.CreateAdd(phis_[counter], distance), b_.GetInsertBlock());
  }

  Value* zero_for(const Reduction& reduction) {
    llvm::Type* type = b_.type_of(reduction.phi->rep());
    return splat(reduction.op == Op::FloatAdd ? llvm::ConstantFP::getNegativeZero(type)
                                              : llvm::Constant::getNullValue(type));
  }

  // Where using the initial value twice would change the result, it is left out until the end.
  static bool starts_at_zero(const Reduction& reduction) {
    return reduction.op == Op::Add || reduction.op == Op::FloatAdd || reduction.op == Op::Xor;
  }

  Value* start_of(const Reduction& reduction) {
    if (reduction.kind == Reduction::Kind::OrderedSum) return initial(reduction.phi);
    return starts_at_zero(reduction) ? zero_for(reduction) : splat(initial(reduction.phi));
  }

  void check(const Reduction& reduction) {
    Value* next = vector(reduction.phi->input(1));
    Value* first = initial(reduction.phi);
    const auto magnitude = [&](Value* number) { return b_.CreateUnaryIntrinsic(Intrinsic::fabs, number); };
    const auto constant = [&](double number) { return llvm::ConstantFP::get(b_.getDoubleTy(), number); };
    if (reduction.kind == Reduction::Kind::IntegerSum && reduction.op == Op::Add) {
      Value* size = b_.CreateXor(first, b_.CreateAShr(first, 31));
      Value* room = splat(b_.CreateUDiv(b_.CreateSub(b_.getInt32(INT32_MAX), size), b_.getInt32(lanes_)));
      stop_if(b_.CreateICmpUGT(b_.CreateBinaryIntrinsic(Intrinsic::abs, next, b_.getFalse()), room));
    } else if (reduction.kind == Reduction::Kind::IntegerSum) {
      stop_if(b_.CreateFCmpUNE(first, b_.CreateUnaryIntrinsic(Intrinsic::trunc, first)));
      stop_if(b_.CreateFCmpUGT(magnitude(first), constant(0x1p51)));
      stop_if(b_.CreateFCmpUGT(magnitude(next), splat(constant(0x1p51 / lanes_))));
    } else if (reduction.kind == Reduction::Kind::Extreme && next->getType()->isFPOrFPVectorTy()) {
      // Of 0 and -0, whichever came first would stay.
      stop_if(b_.createIsFPClass(next, llvm::fcNegZero));
    }
  }

  Value* result_of(const Reduction& reduction) {
    Value* lanes = phis_[reduction.phi];
    Value* first = initial(reduction.phi);
    switch (reduction.op) {
      case Op::Add:
        return b_.CreateAdd(first, b_.CreateAddReduce(lanes));
      case Op::Xor:
        return b_.CreateXor(first, b_.CreateXorReduce(lanes));
      case Op::And:
        return b_.CreateAndReduce(lanes);
      case Op::Or:
        return b_.CreateOrReduce(lanes);
      case Op::Min:
        return b_.CreateIntMinReduce(lanes, true);
      case Op::Max:
        return b_.CreateIntMaxReduce(lanes, true);
      case Op::FloatMin:
        return b_.CreateFPMinimumReduce(lanes);
      case Op::FloatMax:
        return b_.CreateFPMaximumReduce(lanes);
      default:
        return reduction.kind == Reduction::Kind::OrderedSum ? lanes : b_.CreateFAddReduce(first, lanes);
    }
  }

  void write_block(const ir::Block& block) {
    Value* mask = nullptr;
    for (uint32_t i = 0; &block != plan_.loop->header && i < block.predecessors.size(); ++i) {
      if (!plan_.runs(block.predecessors[i])) continue;
      Value* edge = edges_.at({block.predecessors[i], &block});
      for (const Node* phi : block.phis) {
        const Node* input = phi->input(i);
        if (plan_.stride_of(phi)) scalars_[phi] = mask ? select(edge, scalar(input), scalars_[phi]) : scalar(input);
        vectors_[phi] = mask ? select(edge, vector(input), vectors_[phi]) : vector(input);
      }
      mask = mask ? select(mask, b_.getTrue(), edge) : edge;
    }
    if (plan_.in_every_lane.contains(&block)) mask = b_.getTrue();

    for (const Node* node : block.nodes) {
      if (plan_.strides.contains(node)) write_node(node, mask);
    }
    const bool splits = std::ranges::all_of(block.successors, [&](const ir::Block* next) { return plan_.runs(next); });
    for (const ir::Block* next : block.successors) {
      const bool holds = next->head->is(Op::IfTrue);
      if (!plan_.runs(next)) {
        block.tail ? stop_unless(block.tail->input(0), !holds, mask) : stop_if(mask);
      } else if (block.tail && splits) {
        Value* condition = lanes_of(block.tail->input(0));
        edges_[{&block, next}] = both(mask, holds ? condition : b_.CreateNot(condition));
      } else {
        edges_[{&block, next}] = mask;
      }
    }
  }

  void write_node(const Node* node, Value* mask) {
    if (node->is(Op::Guard)) return stop_unless(node->input(0), true, mask);
    if (node->is(Op::Load) || node->is(Op::Store)) return write_access(node, mask);
    const ir::Stride stride = plan_.stride_of(node);
    // Two strides may cancel, with inputs that still differ by lane.
    const bool is_uniform =
        std::ranges::all_of(node->inputs(), [&](Node* input) { return plan_.stride_of(input) == 0; });
    llvm::SmallVector<Value*> inputs;
    for (const Node* input : node->inputs()) {
      if (input->rep() != ir::Rep::State) inputs.push_back(is_uniform ? scalar(input) : vector(input));
    }
    Value* result = compute(node, inputs, mask);
    if (is_uniform) {
      scalars_[node] = result;
      return;
    }
    vectors_[node] = result;
    if (!stride) return;
    Value* left = scalar(node->input(0));
    Value* right = scalar(node->input(1));
    scalars_[node] = unchecked(node->op()) == Op::Add ? b_.CreateAdd(left, right) : b_.CreateSub(left, right);
  }

  Value* compute(const Node* node, llvm::ArrayRef<Value*> inputs, Value* mask) {
    if (node->is_guard()) {
      const auto [result, overflows] = b_.compute_checked(node, inputs[0], inputs[1]);
      // One term cannot wrap a sum back to where it is small enough to pass `check`.
      const auto is_only_term = [&](const Reduction& sum) {
        return sum.phi == node->input(0) && sum.phi->input(1) == node;
      };
      if (std::ranges::none_of(plan_.reductions, is_only_term)) stop_if(both(mask, overflows));
      return result;
    }
    if (node->info().effect == ir::Effect::Trap && !node->input(1)->is_constant()) {
      // Doubles divide int32s exactly enough, in vectors, and without trapping in a lane that is masked off.
      llvm::Type* doubles = inputs[0]->getType()->getWithNewType(b_.getDoubleTy());
      Value* ratio = b_.CreateFDiv(b_.CreateSIToFP(inputs[0], doubles), b_.CreateSIToFP(inputs[1], doubles));
      Value* quotient = b_.CreateFreeze(b_.CreateFPToSI(ratio, inputs[0]->getType()));
      return node->is(Op::Div) ? quotient : b_.CreateSub(inputs[0], b_.CreateMul(quotient, inputs[1]));
    }
    Value* result = b_.compute(node, inputs);
    if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(result)) instruction->dropPoisonGeneratingFlags();
    return result;
  }

  int64_t step_in_memory(const Node* access) const { return access->index() ? *plan_.stride_of(access->index()) : 0; }
  Value* in_memory_order(const Node* access, Value* lanes) {
    return step_in_memory(access) < 0 ? b_.CreateVectorReverse(splat(lanes)) : splat(lanes);
  }

  void write_access(const Node* node, Value* mask) {
    const ir::Access access = node->access();
    Value* address = b_.address_of(access, scalar(node->base()), node->index() ? scalar(node->index()) : nullptr);
    llvm::Type* type = b_.type_of(access.type);
    if (step_in_memory(node) < 0) address = b_.CreateConstGEP1_64(type, address, 1 - int64_t{lanes_});
    accesses_.push_back({node, address, mask});
    if (node->is(Op::Store)) return;

    const bool is_uniform = step_in_memory(node) == 0;
    auto* loaded_type = llvm::FixedVectorType::get(type, is_uniform ? 1 : lanes_);
    const llvm::Align alignment(size_of(access.type));
    llvm::Instruction* load = nullptr;
    if (mask == b_.getTrue()) {
      load = b_.CreateAlignedLoad(is_uniform ? type : loaded_type, address, alignment);
    } else {
      Value* wanted = is_uniform ? b_.CreateVectorSplat(1, any(mask)) : in_memory_order(node, mask);
      load = b_.CreateMaskedLoad(loaded_type, address, alignment, wanted, llvm::Constant::getNullValue(loaded_type));
    }
    b_.tag(load, access.alias);
    if (is_uniform) {
      scalars_[node] =
          b_.widen_loaded(load->getType() == type ? load : b_.CreateExtractElement(load, uint64_t{0}), access.type);
    } else {
      vectors_[node] = b_.widen_loaded(in_memory_order(node, load), access.type);
    }
  }

  // Whether `other` has missed a value that the store would have given it, had the lanes run one after another.
  Value* conflict(const Access& store, const Access& other) {
    const auto bytes = [&](const Access& access) {
      return uint64_t{size_of(access.node->access().type)} * (step_in_memory(access.node) == 0 ? 1 : lanes_);
    };
    const int64_t step = step_in_memory(store.node);
    Value* ahead = b_.CreatePtrDiff(b_.getInt8Ty(), store.lowest, other.lowest);
    if (step != step_in_memory(other.node) || bytes(store) != bytes(other))
      return b_.CreateICmpULT(b_.CreateAdd(ahead, b_.getInt64(bytes(store) - 1)),
                              b_.getInt64(bytes(store) + bytes(other) - 1));
    // In step, they only conflict if the store is ahead, or comes first in the same lane.
    const uint64_t least = &other < &store ? 1 : 0;
    return b_.CreateICmpULT(b_.CreateSub(step > 0 ? ahead : b_.CreateNeg(ahead), b_.getInt64(least)),
                            b_.getInt64(bytes(store) - least));
  }

  void write_stores() {
    for (const Access& store : accesses_) {
      for (const Access& other : accesses_) {
        const bool is_later_store = other.node->is(Op::Store) && &other >= &store;
        if (store.node->is(Op::Store) && !is_later_store &&
            may_alias(store.node->access().alias, other.node->access().alias))
          stop_if(conflict(store, other));
      }
    }
    for (const auto& [node, address, mask] : accesses_) {
      if (!node->is(Op::Store)) continue;
      Value* lanes = in_memory_order(node, b_.narrow_to_store(vector(node->input(1)), node->access().type));
      const llvm::Align alignment(size_of(node->access().type));
      b_.tag(b_.CreateMaskedStore(lanes, address, alignment, in_memory_order(node, mask)), node->access().alias);
    }
  }

  IrWriter& b_;
  const ir::VectorPlan& plan_;
  uint32_t lanes_;
  const std::function<Value*(const Node*)>& invariant_;
  llvm::BasicBlock* stop_ = nullptr;
  std::map<const Node*, llvm::PHINode*> phis_;
  std::unordered_map<const Node*, Value*> scalars_;
  std::unordered_map<const Node*, Value*> vectors_;
  std::map<std::pair<const ir::Block*, const ir::Block*>, Value*> edges_;
  std::vector<Access> accesses_;  // In order.
};

}  // namespace

std::map<const Node*, Value*> write_vector_loop(IrWriter& b, const ir::VectorPlan& plan, uint32_t vector_bytes,
                                                const std::function<Value*(const Node*)>& invariant) {
  return VectorLoopWriter(b, plan, vector_bytes, invariant).run();
}

}  // namespace shoal::jit
