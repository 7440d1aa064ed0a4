#include "runtime/stand_ins.h"

#include "runtime/library.h"
#include "runtime/options.h"

namespace shoal {
namespace {

// In the interpreter a stand-in is slower than the method, so it waits until the site looks like being optimized.
bool is_warm(Runtime& rt, const CallSite& site, const Array* array) {
  constexpr uint64_t kWarmElements = 1024;
  constexpr uint64_t kElementsWorthOneCall = 8;
  return rt.options.eager || site.count * (array->length + kElementsWorthOneCall) >= kWarmElements;
}

}  // namespace

Value call_method_or_stand_in(Runtime& rt, FunctionInfo* caller, CallSite& site, NativeFunction* method, Value receiver,
                              std::span<const Value> arguments) {
  Realm& realm = *caller->realm;
  const bool applies = rt.compiler && rt.options.max_tier > Tier::Baseline &&
                       arguments.size() == stand_in_argument_count(method->known) && arguments[0].is_callable() &&
                       method->executable->realm == &realm && receiver.is<Array>() &&
                       is_plain_array_shape(realm, rt.shape_of(receiver.cell())) && rt.is_intact(Protector::Species);
  if (applies && site.state == CallSite::State::OneTarget && is_warm(rt, site, receiver.as<Array>())) {
    if (Function* stand_in = rt.library->make_stand_in(method)) {
      site.state = CallSite::State::StandIn;
      site.target = stand_in;
      rt.heap.write_barrier(caller);
    }
  }
  if (!applies || site.state != CallSite::State::StandIn) return to_word(call(rt, method, receiver, arguments));
  const Value second = arguments.size() > 1 ? arguments[1] : realm.intrinsic(Intrinsic::Array);
  return to_word(call(rt, site.target, receiver, {arguments[0], second}));
}

}  // namespace shoal
