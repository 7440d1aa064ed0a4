#include <deque>
#include <set>

#include "base/unicode.h"
#include "engine/embed/shoal.h"
#include "engine/engine.h"
#include "runtime/array.h"
#include "runtime/conversions.h"
#include "runtime/errors.h"
#include "runtime/properties.h"

namespace shoal::embed {
namespace {

using JsValue = shoal::Value;
using Outcome = shoal::Result<JsValue>;
using Slots = std::set<Reference::Slot*>;

Options options_for(const Settings& settings) {
  return {.jitless = settings.jitless,
          .max_old_space_bytes = settings.heap_megabytes << 20,
          .stack_bytes = settings.stack_kilobytes << 10};
}

}  // namespace

struct Reference::Slot {
  Slot(std::shared_ptr<Slots> roots, JsValue value) : roots(std::move(roots)), bits(value.bits()) {
    this->roots->insert(this);
  }
  Slot(const Slot&) = delete;
  ~Slot() { roots->erase(this); }

  std::shared_ptr<Slots> roots;
  uint64_t bits;
};

class Engine::Host final : public shoal::Engine {
 public:
  explicit Host(const Settings& settings) : Engine(options_for(settings)) {
    heap.add_roots([this](gc::Visitor& visitor) {
      for (Reference::Slot* slot : *roots_) visitor.visit_word(slot->bits);
    });
  }

  embed::Value to_host(JsValue value) {
    if (value.is_undefined()) return Undefined();
    if (value.is_null()) return nullptr;
    if (value.is_boolean()) return value.is_true();
    if (value.is_number()) return value.as_number();
    if (value.is_string()) return value.as<String>()->to_utf8(*this);
    return Reference{std::make_shared<Reference::Slot>(roots_, value)};
  }

  Outcome to_engine(const embed::Value& value) {
    if (const auto* boolean = std::get_if<bool>(&value)) return JsValue::boolean(*boolean);
    if (const auto* number = std::get_if<double>(&value))
      return std::isnan(*number) ? JsValue::nan() : JsValue::number(*number);
    if (const auto* text = std::get_if<std::string>(&value)) {
      if (text->size() > String::kMaxLength) return throw_range_error(*this, "Invalid string length");
      return make_string_from_utf8(*this, *text);
    }
    const auto* reference = std::get_if<Reference>(&value);
    if (!reference) return std::holds_alternative<Undefined>(value) ? JsValue::undefined() : JsValue::null();
    if (!reference->slot || reference->slot->roots != roots_)
      return throw_type_error(*this, "This reference is not one of this engine's");
    return JsValue::from_bits(reference->slot->bits);
  }

  shoal::Result<void> to_engine(const std::vector<embed::Value>& values, ValueList& list) {
    for (const embed::Value& value : values) list.push_back(TRY(to_engine(value)));
    return {};
  }

  // Every way into JavaScript.
  [[gnu::noinline]] embed::Result enter(const std::function<Outcome()>& run) {
    const bool is_outermost = stack_base == 0;
    const StackScope scope(*this);
    const Outcome outcome = run();
    if (outcome && (!is_outermost || run_jobs())) return to_host(*outcome);
    const JsValue thrown = take_exception();
    const JsValue stack = thrown.is_object() ? shoal::get(*this, thrown, names.stack).value_or(thrown) : thrown;
    take_exception();
    return tl::make_unexpected(
        Error{stack.is_string() ? stack.as<String>()->to_utf8(*this) : describe(*this, thrown), to_host(thrown)});
  }

  JsValue add_function(std::string_view name, HostFunction function) {
    const JsValue index = JsValue::number(functions_.size());
    functions_.push_back(std::move(function));
    return NativeFunction::make(*this, call_host, make_string_from_utf8(*this, name), 0, {&index, 1});
  }

 private:
  static Outcome call_host(Runtime& rt, const CallInfo& call) {
    auto& host = static_cast<Host&>(rt);
    std::vector<embed::Value> arguments;
    for (const JsValue argument : call.arguments()) arguments.push_back(host.to_host(argument));
    const embed::Result result = host.functions_[call.callee->captured()[0].as_int32()](arguments);
    if (result) return host.to_engine(*result);
    if (std::holds_alternative<Undefined>(result.error().thrown))
      return throw_error(rt, ErrorType::Error, "{}", {result.error().message});
    return throw_value(rt, TRY(host.to_engine(result.error().thrown)));
  }

  std::shared_ptr<Slots> roots_ = std::make_shared<Slots>();
  std::deque<HostFunction> functions_;
};

Engine::Engine(const Settings& settings) : host_(std::make_unique<Host>(settings)) {}

Engine::~Engine() = default;

Result Engine::evaluate(std::string_view code, std::string_view name) {
  return host_->enter([&] { return host_->run_script({std::string(name), utf8_to_utf16(code)}); });
}

Result Engine::call(const Value& function, const std::vector<Value>& arguments, const Value& receiver) {
  return host_->enter([&]() -> Outcome {
    ValueList list(host_->heap);
    TRY(host_->to_engine(arguments, list));
    const JsValue callee = TRY(host_->to_engine(function));
    return shoal::call(*host_, callee, TRY(host_->to_engine(receiver)), list);
  });
}

Result Engine::get(const Value& object, const Value& key) {
  return host_->enter([&]() -> Outcome {
    const PropertyKey name = TRY(to_property_key(*host_, TRY(host_->to_engine(key))));
    return shoal::get(*host_, TRY(host_->to_engine(object)), name);
  });
}

Result Engine::set(const Value& object, const Value& key, const Value& value) {
  return host_->enter([&]() -> Outcome {
    const PropertyKey name = TRY(to_property_key(*host_, TRY(host_->to_engine(key))));
    const JsValue base = TRY(host_->to_engine(object));
    TRY(shoal::set(*host_, base, name, TRY(host_->to_engine(value)), OnRefusal::Throw));
    return JsValue::undefined();
  });
}

Value Engine::global() { return host_->to_host(host_->realm().global_object()); }

Value Engine::make_object() { return host_->to_host(shoal::make_object(*host_)); }

Result Engine::make_array(const std::vector<Value>& items) {
  return host_->enter([&]() -> Outcome {
    ValueList list(host_->heap);
    TRY(host_->to_engine(items, list));
    return shoal::make_array(*host_, list);
  });
}

Value Engine::make_function(std::string_view name, HostFunction function) {
  return host_->to_host(host_->add_function(name, std::move(function)));
}

}  // namespace shoal::embed
