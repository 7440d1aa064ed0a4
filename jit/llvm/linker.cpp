#include "jit/llvm/linker.h"

#include <llvm/ExecutionEngine/JITLink/JITLink.h>
#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>

namespace shoal::jit {
namespace {

namespace jitlink = llvm::jitlink;
namespace orc = llvm::orc;

// Puts all of an object's segments in one block that the caller owns. Nothing in them is ever written by the code.
class CodeSpaceMemoryManager final : public jitlink::JITLinkMemoryManager {
 public:
  const std::function<CodeMemory(size_t)>* allocate_block = nullptr;

  void allocate(const jitlink::JITLinkDylib* /*library*/, jitlink::LinkGraph& graph,
                OnAllocatedFunction on_allocated) override {
    jitlink::BasicLayout layout(graph);
    size_t size = 0;
    for (auto& [group, segment] : layout.segments())
      size = llvm::alignTo(size, segment.Alignment) + segment.ContentSize + segment.ZeroFillSize;
    const CodeMemory memory = (*allocate_block)(size);
    if (!memory.start) return on_allocated(llvm::createStringError("the code space is full"));
    std::memset(memory.writable, 0, size);

    size_t offset = 0;
    for (auto& [group, segment] : layout.segments()) {
      offset = llvm::alignTo(offset, segment.Alignment);
      segment.Addr = orc::ExecutorAddr::fromPtr(memory.start + offset);
      segment.WorkingMem = reinterpret_cast<char*>(memory.writable + offset);
      offset += segment.ContentSize + segment.ZeroFillSize;
    }
    if (llvm::Error error = layout.apply()) return on_allocated(std::move(error));
    on_allocated(std::make_unique<Allocation>(memory.start));
  }

  void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction on_deallocated) override {
    for (FinalizedAlloc& allocation : allocations) allocation.release();
    on_deallocated(llvm::Error::success());
  }

 private:
  class Allocation final : public InFlightAlloc {
   public:
    explicit Allocation(const uint8_t* start) : start_(start) {}
    void finalize(OnFinalizedFunction on_finalized) override {
      on_finalized(FinalizedAlloc(orc::ExecutorAddr::fromPtr(start_)));
    }
    void abandon(OnAbandonedFunction on_abandoned) override { on_abandoned(llvm::Error::success()); }

   private:
    const uint8_t* start_;
  };
};

}  // namespace

struct Linker::Session {
  orc::ExecutionSession execution{
      llvm::cantFail(orc::SelfExecutorProcessControl::Create(nullptr, std::make_unique<orc::InPlaceTaskDispatcher>()))};
  CodeSpaceMemoryManager memory;
  orc::ObjectLinkingLayer layer{execution, memory};
  orc::JITDylib& library = execution.createBareJITDylib("code");
};

Linker::Linker() : session_(std::make_unique<Session>()) {
  // For the C library's rounding functions, on a processor that has no instructions for them.
  session_->library.addGenerator(llvm::cantFail(orc::DynamicLibrarySearchGenerator::GetForCurrentProcess(0)));
  session_->execution.setErrorReporter(llvm::consumeError);
}

Linker::~Linker() { llvm::consumeError(session_->execution.endSession()); }

tl::expected<const uint8_t*, std::string> Linker::link(std::unique_ptr<llvm::MemoryBuffer> object,
                                                       const std::string& symbol,
                                                       const std::function<CodeMemory(size_t)>& allocate) {
  session_->memory.allocate_block = &allocate;
  const orc::ResourceTrackerSP tracker = session_->library.createResourceTracker();
  if (llvm::Error error = session_->layer.add(tracker, std::move(object)))
    return tl::make_unexpected(toString(std::move(error)));
  auto definition = session_->execution.lookup({&session_->library}, symbol);
  llvm::consumeError(tracker->remove());
  session_->execution.getSymbolStringPool()->clearDeadEntries();
  if (!definition) return tl::make_unexpected(toString(definition.takeError()));
  return definition->getAddress().toPtr<const uint8_t*>();
}

}  // namespace shoal::jit
