// The frame, the blocks, calls and exits.
#include "jit/quick/emitter.h"

#include "jit/quick/quick_backend.h"

namespace shoal::jit::quick {

using namespace x86;
using ir::Block;
using ir::Op;

namespace {

constexpr Gp kArguments[] = {rdi, rsi, rdx, rcx, r8, r9};

Location location_of(const asmjit::Operand& place) {
  constexpr uint16_t kDwarfNumbers[] = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};
  constexpr uint16_t kDwarfFirstVector = 17;
  if (place.isImm()) return {Location::Kind::Constant, 0, place.as<asmjit::Imm>().value()};
  if (place.isMem()) return {Location::Kind::Stack, kDwarfNumbers[rbp.id()], place.as<Mem>().offset()};
  return {Location::Kind::Register,
          static_cast<uint16_t>(Reg::isXmm(place) ? kDwarfFirstVector + place.id() : kDwarfNumbers[place.id()]), 0};
}

class QuickBackend final : public Backend {
 public:
  tl::expected<MachineCode, std::string> compile(const BackendInput& input) override { return Emitter(input).run(); }
};

struct AbortOnError final : asmjit::ErrorHandler {
  void handleError(asmjit::Error /*error*/, const char* message, asmjit::BaseEmitter* /*origin*/) override {
    fail_check(message, __FILE__, __LINE__);
  }
};

}  // namespace

std::unique_ptr<Backend> make_backend() { return std::make_unique<QuickBackend>(); }

Emitter::Emitter(const BackendInput& input)
    : input_(input),
      selection_(input.graph, input.schedule, input.exits),
      allocation_(input.graph, input.schedule, selection_),
      saved_count_(std::popcount(allocation_.used_registers() & kCalleeSaved)) {}

tl::expected<MachineCode, std::string> Emitter::run() {
  AbortOnError on_error;
  holder_.init(asmjit::Environment::host());
  holder_.attach(&a_);
  a_.setErrorHandler(&on_error);
  a_.addEncodingOptions(asmjit::EncodingOptions::kOptimizeForSize);
  for (size_t i = 0; i < input_.schedule.blocks().size(); ++i) block_labels_.push_back(a_.newLabel());

  emit_prologue();
  const std::vector<const Block*> blocks = layout();
  for (size_t i = 0; i < blocks.size(); ++i) emit_block(*blocks[i], i + 1 < blocks.size() ? blocks[i + 1] : nullptr);
  begin_range(nullptr);
  emit_exits();
  code_.size = a_.offset();
  a_.align(asmjit::AlignMode::kData, 8);
  for (const auto& [bits, label] : pool_) {
    a_.bind(label);
    a_.embedUInt64(bits);
  }

  const CodeMemory memory = input_.allocate(holder_.codeSize());
  if (!memory.start) return tl::make_unexpected("the code space is full");
  holder_.copyFlattenedData(memory.writable, holder_.codeSize());
  code_.entry = memory.start;
  return std::move(code_);
}

// Where a jump to the block ends up, if it would do nothing but jump on.
const Block* Emitter::skip_empty(const Block* block) const {
  const auto does_nothing = [&](const Block* candidate) {
    return candidate->index != 0 && !candidate->tail && !candidate->is_loop_header() &&
           std::ranges::none_of(candidate->nodes, [&](const Node* node) { return selection_.is_emitted(node); }) &&
           std::ranges::all_of(phi_moves(*candidate), [](const Move& move) { return move.to == move.from; });
  };
  while (does_nothing(block)) block = block->successors[0];
  return block;
}

// The schedule's order, but with the rare paths at the end.
std::vector<const Block*> Emitter::layout() const {
  constexpr double kRare = 0.03;
  std::vector<const Block*> common;
  std::vector<const Block*> rare;
  std::vector<bool> is_rare(block_labels_.size());
  for (const Block* block : input_.schedule.blocks()) {
    const Block* above = block->dominator;
    is_rare[block->index] =
        above && (is_rare[above->index] || (block->loop == above->loop && block->frequency < kRare * above->frequency));
    if (skip_empty(block) == block) (is_rare[block->index] ? rare : common).push_back(block);
  }
  common.insert(common.end(), rare.begin(), rare.end());
  return common;
}

void Emitter::emit_prologue() {
  uint32_t longest_list = 0;
  std::vector<Move> parameters;
  a_.bind(entry_ = a_.newLabel());
  for (const Node* node : input_.schedule.live_nodes()) {
    if (node->is(Op::ArgumentList)) longest_list = std::max(longest_list, node->input_count());
    if (!node->is(Op::Parameter)) continue;
    const int reg = register_of_parameter(input_.graph, node);
    parameters.push_back({place_of(node), reg < kFirstVector ? Operand(gpq(reg)) : Operand(xmm(reg - kFirstVector))});
    // A caller may leave anything in the top half.
    if (node->rep() == ir::Rep::Int32) a_.mov(gpd(reg), gpd(reg));
  }
  a_.push(rbp);
  a_.mov(rbp, rsp);
  for (uint32_t reg = 0; reg < kFirstVector; ++reg) {
    if ((allocation_.used_registers() & kCalleeSaved) >> reg & 1) a_.push(gpq(reg));
  }
  const uint32_t words = allocation_.slot_count() + longest_list;
  if (const uint32_t padded = words + (words + saved_count_) % 2) a_.sub(rsp, 8 * padded);
  move_all(std::move(parameters));
}

void Emitter::emit_epilogue() {
  int32_t offset = 0;
  for (uint32_t reg = 0; reg < kFirstVector; ++reg) {
    if ((allocation_.used_registers() & kCalleeSaved) >> reg & 1) a_.mov(gpq(reg), qword_ptr(rbp, offset -= 8));
  }
  a_.leave();
  a_.ret();
}

std::vector<Emitter::Move> Emitter::phi_moves(const Block& block) const {
  std::vector<Move> moves;
  for (const Node* phi : block.successors[0]->phis)
    moves.push_back({place_of(phi), place_of(phi->input(block.index_in_successor))});
  return moves;
}

void Emitter::emit_block(const Block& block, const Block* next) {
  a_.bind(block_labels_[block.index]);
  for (const Node* node : block.nodes) {
    if (!selection_.is_emitted(node)) continue;
    begin_range(node);
    emit(node);
  }
  begin_range(block.tail);
  const auto go_to = [&](const Block* target) {
    if (target != next) a_.jmp(block_labels_[target->index]);
  };
  if (!block.tail) {
    move_all(phi_moves(block));
    go_to(skip_empty(block.successors[0]));
  } else if (block.tail->is(Op::Branch)) {
    const Block* paths[] = {skip_empty(block.successors[1]), skip_empty(block.successors[0])};
    const bool jumps_if = paths[1] != next;
    jump_if(block.tail->input(0), jumps_if, block_labels_[paths[jumps_if]->index]);
    go_to(paths[!jumps_if]);
  } else if (block.tail->is(Op::Switch)) {
    const std::span<Block* const> paths = block.successors;
    emit_switch(in_register(block.tail->input(0), rax), paths.first(paths.size() - 1),
                block_labels_[skip_empty(paths.back())->index]);
  } else if (block.tail->is(Op::Return)) {
    move(rax, place_of(block.tail->input(0)));
    emit_epilogue();
  } else {
    a_.jmp(exit_of(block.tail));
  }
}

// A table of jumps. The cases are sorted, and dense, since they come from one in the bytecode.
void Emitter::emit_switch(Gp key, std::span<Block* const> cases, Label otherwise) {
  if (cases.empty()) {
    a_.jmp(otherwise);
    return;
  }
  const int64_t first = cases.front()->head->integer();
  const Label table = a_.newLabel();
  a_.mov(eax, key);
  a_.sub(eax, first);
  a_.cmp(eax, cases.back()->head->integer() - first);
  a_.ja(otherwise);
  constexpr int kJumpSize = 5;
  a_.imul(eax, eax, kJumpSize);
  a_.lea(r11, ptr(table));
  a_.add(rax, r11);
  a_.jmp(rax);
  a_.bind(table);
  int64_t value = first;
  for (const Block* path : cases) {
    for (; value < path->head->integer(); ++value) a_.long_().jmp(otherwise);
    a_.long_().jmp(block_labels_[skip_empty(path)->index]);
    ++value;
  }
}

void Emitter::emit_call(const Node* call) {
  const std::vector<const Node*>& saved = allocation_.saved_around(call);
  for (const Node* value : saved) move(slot(allocation_.home_of(value).slot), place_of(value));

  // A slow path keeps all general registers but the ones that it was given its arguments in.
  const bool is_cold = call->is(Op::CallLeaf) && call->leaf().is_cold;
  const bool is_self = call->is(Op::CallSelf);
  std::vector<Move> moves;
  if (!is_self) moves.push_back({rax, place_of(call->input(0))});
  uint32_t general = 0;
  uint32_t vector = 0;
  for (const Node* argument : call->inputs() | std::views::drop(is_self ? 0 : 1)) {
    SHOAL_CHECK(general < std::size(kArguments) || argument->rep() == ir::Rep::Float64);
    moves.push_back({argument->rep() == ir::Rep::Float64 ? Operand(xmm(vector++)) : Operand(kArguments[general++]),
                     place_of(argument)});
  }
  const uint32_t pushed = is_cold ? general + general % 2 : 0;
  for (uint32_t i = 0; i < pushed; ++i) a_.push(kArguments[i]);
  move_all(std::move(moves));
  is_self ? a_.call(entry_) : a_.call(rax);
  if (call->info().effect == ir::Effect::Any)
    code_.call_returns.push_back({static_cast<uint32_t>(a_.offset()), input_.exits.numbers[call]});
  for (uint32_t i = pushed; i-- > 0;) a_.pop(kArguments[i]);

  if (call->rep() != ir::Rep::None) finish(call, call->rep() == ir::Rep::Float64 ? Operand(xmm0) : Operand(rax));
  for (const Node* value : saved) move(place_of(value), slot(allocation_.home_of(value).slot));
}

asmjit::Label Emitter::exit_of(const Node* guard) {
  return failed_guards_.emplace_back(a_.newLabel(), input_.exits.numbers[guard]).first;
}

// A value has the same home at every guard, so those that share a state share one site.
void Emitter::emit_exits() {
  const ExitTable& table = input_.exits.table;
  std::ranges::sort(failed_guards_, {}, [&](const auto& failed) { return table.guards[failed.second].exit; });
  const Label leave = a_.newLabel();
  a_.bind(leave);
  emit_epilogue();

  Label shared;
  uint32_t previous = UINT32_MAX;
  for (const auto& [label, guard] : failed_guards_) {
    a_.bind(label);
    a_.mov(eax, guard);
    const uint32_t exit = table.guards[guard].exit;
    if (std::exchange(previous, exit) == exit) {
      a_.jmp(shared);
      continue;
    }
    a_.bind(shared = a_.newLabel());
    a_.call(pooled(reinterpret_cast<uint64_t>(input_.exit_stub)));
    ExitSite& site = code_.exit_sites.emplace_back(static_cast<uint32_t>(a_.offset()), location_of(rax).dwarf_register);
    site.locations.push_back(location_of(rax));
    for (const Node* value : input_.exits.live_values[exit]) site.locations.push_back(location_of(place_of(value)));
    a_.jmp(leave);
  }
}

}  // namespace shoal::jit::quick
