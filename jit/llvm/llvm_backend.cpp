// The top tier's back end: LLVM IR, a short pipeline, code for the host's processor, and a link. This folder is a
// shared module that the compiler thread loads when it is first needed, since libLLVM alone takes longer than a small
// program.
#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "jit/llvm/linker.h"
#include "jit/llvm/node_tracking.h"
#include "jit/llvm/stack_maps.h"
#include "jit/llvm/translate.h"

namespace shoal::jit {
namespace {

// The graph's own passes have done most of the work, and each guard makes LLVM's slower.
constexpr const char* kScalarPasses = "early-cse<memssa>,instcombine<no-verify-fixpoint>,jump-threading,simplifycfg,";
constexpr const char* kLoopPasses =
    "loop-mssa(loop-rotate,licm,simple-loop-unswitch<nontrivial>),simplifycfg,loop(indvars),gvn,instcombine<no-verify-"
    "fixpoint>,"
    "loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,";
constexpr const char* kFinalPasses = "sink";

constexpr const char* kSymbol = "optimized";

std::unique_ptr<llvm::TargetMachine> make_host_machine() {
  static const bool kIsInitialized = !llvm::InitializeNativeTarget() && !llvm::InitializeNativeTargetAsmPrinter();
  SHOAL_CHECK(kIsInitialized);
  llvm::orc::JITTargetMachineBuilder builder = llvm::cantFail(llvm::orc::JITTargetMachineBuilder::detectHost());
  // With None, the register allocator gives up when an exit has more live values than there are registers.
  builder.setCodeGenOptLevel(llvm::CodeGenOptLevel::Default);
  builder.setRelocationModel(llvm::Reloc::PIC_);
  builder.setCodeModel(llvm::CodeModel::Small);
  builder.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return llvm::cantFail(builder.createTargetMachine());
}

uint32_t vector_bytes_of(const llvm::TargetMachine& machine) {
  const llvm::MCSubtargetInfo& processor = *machine.getMCSubtargetInfo();
  return processor.checkFeatures("+avx512vl,-prefer-256-bit") ? 64 : processor.checkFeatures("+avx2") ? 32 : 16;
}

class LlvmBackend final : public Backend {
 public:
  tl::expected<MachineCode, std::string> compile(const BackendInput& input) override {
    llvm::LLVMContext context;
    llvm::Module module("", context);
    module.setDataLayout(machine_->createDataLayout());
    module.setTargetTriple(machine_->getTargetTriple());
    llvm::Function& function = *translate(input, module, kSymbol, vector_bytes_);
    if (input.verify) {
      std::string problems;
      llvm::raw_string_ostream stream(problems);
      if (llvm::verifyFunction(function, &stream)) return tl::make_unexpected("invalid LLVM IR: " + problems);
    }

    const std::string usual =
        std::string(kScalarPasses) + (input.schedule.loops().empty() ? "" : kLoopPasses) + kFinalPasses;
    optimize(module, input.own_passes ? *input.own_passes : usual);
    if (input.listing) {
      llvm::raw_string_ostream stream(*input.listing);
      function.print(stream);
    }

    if (input.llvm_lines) *input.llvm_lines = list_llvm(function);

    auto object = llvm::orc::SimpleCompiler(*machine_)(module);
    if (!object) return tl::make_unexpected(toString(object.takeError()));
    MachineCode code = describe_object((*object)->getBuffer());
    if (input.maps_code) code.ranges = read_ranges((*object)->getBuffer(), input.schedule);
    code.entry = TRY(linker_.link(std::move(*object), kSymbol, input.allocate));
    return code;
  }

  std::string check_passes(const std::string& pipeline) override {
    llvm::ModulePassManager passes;
    return pipeline.empty() ? "" : toString(llvm::PassBuilder(machine_.get()).parsePassPipeline(passes, pipeline));
  }

 private:
  void optimize(llvm::Module& module, const std::string& pipeline) {
    if (pipeline.empty()) return;
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager components;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder(machine_.get());
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
    llvm::ModulePassManager passes;
    llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
    passes.run(module, modules);
  }

  std::unique_ptr<llvm::TargetMachine> machine_ = make_host_machine();
  uint32_t vector_bytes_ = vector_bytes_of(*machine_);
  Linker linker_;
};

}  // namespace
}  // namespace shoal::jit

extern "C" [[gnu::visibility("default")]] shoal::jit::Backend* shoal_make_backend() {
  return new shoal::jit::LlvmBackend();
}
