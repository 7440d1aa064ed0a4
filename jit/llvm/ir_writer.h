// LLVM's IRBuilder, taught the graph's types and operations. Each works on one value or on a vector of them.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "ir/graph.h"

namespace shoal::jit {

class IrWriter : public llvm::IRBuilder<> {
 public:
  IrWriter(const ir::Graph& graph, llvm::LLVMContext& context)
      : IRBuilder(context), graph_(graph), alias_tags_(graph.alias_class_count()) {}

  llvm::Type* type_of(ir::Rep rep);
  llvm::Type* type_of(ir::MemoryType type);
  // Of a Constant or a Reference. Otherwise null.
  llvm::Constant* constant_of(const ir::Node* node);

  // For a node whose result depends on nothing but its inputs. Otherwise null.
  llvm::Value* compute(const ir::Node* node, llvm::ArrayRef<llvm::Value*> inputs);
  // The wrapped result of checked arithmetic, and whether it overflowed.
  std::pair<llvm::Value*, llvm::Value*> compute_checked(const ir::Node* node, llvm::Value* left, llvm::Value* right);

  llvm::Value* pointer(llvm::Value* address) { return CreateIntToPtr(address, getPtrTy()); }
  // The index is null if the access has none.
  llvm::Value* address_of(ir::Access access, llvm::Value* base, llvm::Value* index, llvm::GEPNoWrapFlags flags = {});
  // Between what memory holds and what a node does.
  llvm::Value* widen_loaded(llvm::Value* loaded, ir::MemoryType type);
  llvm::Value* narrow_to_store(llvm::Value* value, ir::MemoryType type);
  void tag(llvm::Instruction* access, ir::AliasClass alias);

  llvm::BasicBlock* next_block();
  // Goes on in a new block where the condition holds.
  void leave_unless(llvm::Value* condition, llvm::BasicBlock* elsewhere, double probability = 1);
  llvm::MDNode* weights(double probability);

 private:
  llvm::MDNode* alias_type(ir::AliasClass alias);

  const ir::Graph& graph_;
  std::vector<llvm::MDNode*> alias_tags_;
};

}  // namespace shoal::jit
