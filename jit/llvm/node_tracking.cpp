#include "jit/llvm/node_tracking.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/IR/AssemblyAnnotationWriter.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FormattedStream.h>

namespace shoal::jit {
namespace {

// Notes the line of the text on which each instruction starts.
struct LineFinder final : llvm::AssemblyAnnotationWriter {
  void emitInstructionAnnot(const llvm::Instruction* instruction, llvm::formatted_raw_ostream& stream) override {
    if (const llvm::DebugLoc& location = instruction->getDebugLoc()) nodes[stream.getLine()] = location.getLine() - 1;
  }

  std::unordered_map<size_t, uint32_t> nodes;
};

}  // namespace

void start_tracking(llvm::Function& function) {
  llvm::Module& module = *function.getParent();
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  llvm::DIBuilder builder(module);
  llvm::DIFile* file = builder.createFile("graph", "");
  builder.createCompileUnit(llvm::dwarf::DW_LANG_C, file, "", true, "", 0, "", llvm::DICompileUnit::LineTablesOnly);
  function.setSubprogram(builder.createFunction(file, function.getName(), "", file, 0,
                                                builder.createSubroutineType(builder.getOrCreateTypeArray({})), 0,
                                                llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
  builder.finalize();
}

llvm::DILocation* location_of(const llvm::Function& function, const ir::Node* node) {
  return llvm::DILocation::get(function.getContext(), static_cast<uint32_t>(node->id()) + 1, 0,
                               function.getSubprogram());
}

std::vector<listing::LlvmLine> list_llvm(const llvm::Function& function) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  LineFinder finder;
  function.print(stream, &finder);

  std::vector<listing::LlvmLine> lines;
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(text).rtrim(), '\n')) {
    const auto node = finder.nodes.find(lines.size());
    // Metadata is attached by number, which says nothing here.
    lines.push_back(
        {line.substr(0, line.find(", !")).str(), node == finder.nodes.end() ? listing::kNone : node->second});
  }
  return lines;
}

std::vector<listing::CodeRange> read_ranges(std::string_view object_file, const ir::Schedule& schedule) {
  std::unordered_map<uint32_t, const ir::Node*> nodes_by_line;
  for (const ir::Node* node : schedule.live_nodes()) nodes_by_line[static_cast<uint32_t>(node->id()) + 1] = node;

  const auto object = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({object_file, "code"}));
  const std::unique_ptr<llvm::DWARFContext> dwarf = llvm::DWARFContext::create(*object);
  std::vector<listing::CodeRange> ranges;
  for (const auto& unit : dwarf->compile_units()) {
    for (const llvm::DWARFDebugLine::Row& row : dwarf->getLineTableForUnit(unit.get())->Rows)
      ranges.push_back(range_from(row.Address.Address, nodes_by_line[row.Line]));
  }
  return ranges;
}

}  // namespace shoal::jit
