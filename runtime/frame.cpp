#include "runtime/frame.h"

#include "runtime/compiler.h"
#include "runtime/function_info.h"
#include "runtime/runtime.h"

namespace shoal {
namespace {

// What a frame pointer points to.
struct NativeLink {
  const NativeLink* caller;
  const void* return_address;
};

FrameSummary summarize(Frame* frame) {
  if (!frame->pc) {
    const CallInfo& call = static_cast<NativeFrame*>(frame)->call;
    return {nullptr, call.callee, 0};
  }
  InterpreterFrame& interpreted = *static_cast<InterpreterFrame*>(frame);
  FunctionInfo* info = interpreted.function()->info();
  return {info, nullptr, static_cast<bytecode::Offset>(frame->pc - info->instructions)};
}

}  // namespace

[[gnu::noinline]] void walk_stack(Runtime& rt, const std::function<bool(const FrameSummary&)>& visitor) {
  const auto visit = [&](const FrameSummary& summary) {
    NativeFunction* method = summary.function ? summary.function->stands_in_for : nullptr;
    return visitor(method ? FrameSummary{nullptr, method, 0} : summary);
  };
  Frame* frame = rt.top_frame;
  const auto* link = static_cast<const NativeLink*>(__builtin_frame_address(0));
  for (; rt.compiler && reinterpret_cast<uintptr_t>(link) < rt.stack_base; link = link->caller) {
    for (; frame && static_cast<const void*>(frame) < link; frame = frame->caller) {
      if (!visit(summarize(frame))) return;
    }
    for (const FrameSummary& summary : rt.compiler->frames_at(link->return_address)) {
      if (!visit(summary)) return;
    }
    if (link->caller <= link) break;
  }
  while (frame && visit(summarize(frame))) frame = frame->caller;
}

}  // namespace shoal
