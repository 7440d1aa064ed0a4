#include "tools/explorer/sampler.h"

#include <unistd.h>

#include "runtime/frame.h"
#include "runtime/runtime.h"

namespace shoal::explorer {
namespace {

constexpr size_t kSearchedBytes = 1024;

}  // namespace

// The timer follows the wall clock, since the kernel advances a thread's own clock only at each tick.
Sampler::Sampler(const Runtime& rt, const Clock& clock) : rt_(rt), clock_(clock) {
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigevent notice{};
  notice.sigev_notify = SIGEV_THREAD_ID;
  notice.sigev_signo = SIGPROF;
  notice.sigev_value.sival_ptr = this;
  notice._sigev_un._tid = gettid();
  constexpr timespec kInterval{0, static_cast<long>(kSampleMilliseconds * 1e6)};
  constexpr itimerspec kSchedule{kInterval, kInterval};
  SHOAL_CHECK(sigaction(SIGPROF, &action, nullptr) == 0 && timer_create(CLOCK_MONOTONIC, &notice, &timer_) == 0 &&
              timer_settime(timer_, 0, &kSchedule, nullptr) == 0);
}

Sampler::~Sampler() { timer_delete(timer_); }

void Sampler::take(const std::function<void(const StackOutline&)>& visit) {
  for (const size_t end = written_; taken_ < end; ++taken_) visit(ring_[taken_ % kCapacity]);
}

void Sampler::on_signal(int /*signal*/, siginfo_t* info, void* context) {
  if (info->si_code != SI_TIMER) return;
  auto& self = *static_cast<Sampler*>(info->si_value.sival_ptr);
  if (self.written_ - self.taken_ == kCapacity) return;
  self.outline_stack(static_cast<ucontext_t*>(context)->uc_mcontext, self.ring_[self.written_ % kCapacity]);
  ++self.written_;
}

// Merges the chain of frame pointers and the list of interpreter frames by address, as walk_stack does.
void Sampler::outline_stack(const mcontext_t& machine, StackOutline& outline) const {
  const auto word_at = [](uintptr_t address) __attribute__((no_sanitize_address)) {
    return *reinterpret_cast<const uintptr_t*>(address);
  };
  const auto is_above = [&](uintptr_t address, uintptr_t floor) {
    return address >= floor && address < rt_.stack_base && address % sizeof(uintptr_t) == 0;
  };
  // A return address is that of the instruction after the call.
  const auto add_call = [&](uintptr_t return_address) { outline.items[outline.count++] = {return_address - 1, false}; };

  const auto top = static_cast<uintptr_t>(machine.gregs[REG_RSP]);
  outline.time = clock_.now();
  outline.is_in_event = rt_.events().is_reporting();
  outline.items[0] = {static_cast<uintptr_t>(machine.gregs[REG_RIP]), false};
  outline.count = 1;
  // A function that has made no frame has its return address here.
  add_call(word_at(top));

  auto link = static_cast<uintptr_t>(machine.gregs[REG_RBP]);
  // A library may use that register for something else, but then it has saved the old value near the top of the stack.
  const auto is_link = [&](uintptr_t address) {
    return is_above(address, top) && is_above(word_at(address), address + 1);
  };
  for (uintptr_t slot = top; !is_link(link) && is_above(slot, top) && slot < top + kSearchedBytes;
       slot += sizeof(uintptr_t))
    link = word_at(slot);
  auto frame = reinterpret_cast<uintptr_t>(rt_.top_frame);
  for (uintptr_t link_floor = top, frame_floor = top; outline.count < std::size(outline.items);) {
    const bool has_link = is_above(link, link_floor);
    if (is_above(frame, frame_floor) && (!has_link || frame < link)) {
      outline.items[outline.count++] = {word_at(frame + offsetof(Frame, pc)), true};
      frame_floor = frame + 1;
      frame = word_at(frame + offsetof(Frame, caller));
    } else if (has_link) {
      add_call(word_at(link + sizeof(uintptr_t)));
      link_floor = link + 1;
      link = word_at(link);
    } else {
      break;
    }
  }
}

}  // namespace shoal::explorer
