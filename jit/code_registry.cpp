#include "jit/code_registry.h"

#include <set>

#include "jit/function_record.h"
#include "jit/x64/stubs.h"
#include "runtime/options.h"
#include "runtime/reporting.h"

namespace shoal::jit {

CodeSpace& CodeRegistry::space() {
  if (!space_) space_ = std::make_shared<CodeSpace>(rt_.options.code_space_bytes, rt_.options.perf);
  return *space_;
}

void CodeRegistry::install(const std::shared_ptr<Code>& code) {
  FunctionInfo* function = code->function();
  FunctionRecord& record = FunctionRecord::of(function);
  std::shared_ptr<Code>& slot = code->loop_header ? record.loop_code[*code->loop_header] : record.code;
  // LLVM's code replaces quick code, also if that was made while LLVM was at work.
  if (slot) retire(*slot);
  slot = code;
  rt_.heap.write_barrier(function);
  code->state = Code::State::Installed;
  by_entry_[code->machine.entry] = code.get();

  record.connect(function);
}

void CodeRegistry::retire(Code& code) {
  code.state = Code::State::Discarded;
  retired_.push_back(code.shared_from_this());
}

void CodeRegistry::discard(Code& code) {
  if (code.state != Code::State::Installed) return;
  retire(code);
  rt_.events().report([&] { return event::Discarded{code.serial}; });
  FunctionInfo* function = code.function();
  FunctionRecord& record = FunctionRecord::of(function);
  record.count_calls(function);
  record.start_over();
  if (code.loop_header) {
    record.loop_code.erase(*code.loop_header);
    return;
  }
  record.code.reset();
  record.wind(function, 1);
  record.connect(function);
}

void CodeRegistry::invalidate(Code& code, std::string_view reason) {
  if (code.state == Code::State::Invalidated) return;
  // Retired code that is not running keeps nothing alive, not even its function.
  if (code.state != Code::State::Discarded)
    rt_.events().report(
        [&] { return event::Invalidated{code.place(), std::string(reason), code.serial, running_place(rt_)}; });
  discard(code);
  code.state = Code::State::Invalidated;
  for_each_frame([&](NativeLink& link, const Place& place) {
    if (place.code != &code || code.exit_at(place.return_address)) return;
    // A leaf call has no exit after it, and so must not break assumptions.
    SHOAL_CHECK(code.call_at(place.return_address));
    std::unique_ptr<CodeBlock>& stub = code.invalidation_stubs[place.return_address];
    if (!stub) {
      stub = make_invalidation_stub(*space_, &invalidated_return, place.return_address);
      SHOAL_CHECK(stub);
      redirected_[stub->start()] = place;
    }
    link.return_address = stub->start();
  });
}

void CodeRegistry::sweep() {
  if (retired_.empty()) return;
  std::set<const Code*> running;
  for_each_frame([&](NativeLink& /*link*/, const Place& place) { running.insert(place.code); });
  std::erase_if(retired_, [&](const std::shared_ptr<Code>& code) { return !running.contains(code.get()); });
}

void CodeRegistry::forget(const Code& code) {
  by_entry_.erase(code.machine.entry);
  for (const auto& [return_address, stub] : code.invalidation_stubs) redirected_.erase(stub->start());
}

CodeRegistry::Place CodeRegistry::find(const void* return_address) const {
  if (!space_ || !space_->contains(return_address)) return {};
  if (const auto stub = redirected_.find(return_address); stub != redirected_.end()) return stub->second;
  const auto nearest = by_entry_.upper_bound(return_address);
  return nearest != by_entry_.end() && nearest->second->contains(return_address)
             ? Place{nearest->second, return_address}
             : Place{};
}

void CodeRegistry::for_each_frame(const std::function<void(NativeLink&, const Place&)>& visit) const {
  if (by_entry_.empty()) return;
  for_each_link(rt_, [&](NativeLink& link) {
    if (const Place place = find(link.return_address); place.code) visit(link, place);
  });
}

}  // namespace shoal::jit
