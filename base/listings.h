// A function in each of its forms, as plain data for events to carry. Each form points into the one before it:
//
//   source position <- syntax node, instruction <- graph node <- line of LLVM IR, range of machine code
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shoal::listing {

inline constexpr uint32_t kNone = UINT32_MAX;

// A tree is a list of these, each before its children.
struct SyntaxNode {
  uint32_t depth;
  uint32_t position;
  std::string text;
};

struct Instruction {
  uint32_t offset;
  uint32_t position;
  std::string text;
};

// What the instruction at this offset has recorded. The text is empty if that is nothing.
struct Feedback {
  uint32_t offset;
  std::string text;
};

// An instruction in one of the copies of functions that a graph is made of. Copy 0 is the function being compiled.
struct Origin {
  uint32_t inlining = 0;
  uint32_t offset = kNone;
};

struct Node {
  enum class Kind : uint8_t { Control, Guard, Effect, Pinned, Value, Constant, State };

  uint32_t id;
  Kind kind;
  std::string_view op;
  std::string payload;
  std::string type;
  std::string_view exit_reason;
  std::vector<uint32_t> inputs;
  uint32_t control;  // The link of the chain that it follows or hangs from.
  Origin origin;
};

struct Removal {
  uint32_t id;
  uint32_t replacement;
};

// A block goes by the id of its first node, which does not change from pass to pass.
struct Block {
  std::vector<uint32_t> nodes;
  std::vector<uint32_t> successors;
  uint32_t loop;        // The header of the innermost loop that it is in.
  uint32_t outer_loop;  // For a header, that of the loop around its own.
  double frequency;
};

// What a pass did to the graph. Ids are never reused.
struct Step {
  std::string pass;
  std::vector<Node> nodes;  // Those that are new, or differ.
  std::vector<Removal> removed;
  std::vector<Block> blocks;  // The whole schedule, or nothing if the graph is as it was.
};

struct LlvmLine {
  std::string text;
  uint32_t node;
};

struct Compilation {
  std::vector<Step> steps;  // The first is the builder's.
  std::vector<LlvmLine> llvm;
};

// Machine code from this offset to the start of the next range.
struct CodeRange {
  uint32_t start;
  uint32_t node = kNone;
  Origin origin;
};

}  // namespace shoal::listing
