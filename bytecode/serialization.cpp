// Each type lists its fields once, in `fields`, for the writer and the reader alike.
#include "bytecode/serialization.h"

#include <any>
#include <cstring>
#include <unordered_map>

#include "frontend/function_summaries.h"
#include "frontend/module_description.h"
#include "frontend/scope_description.h"

namespace shoal::bytecode {
namespace {

using namespace frontend;

void fields(auto& archive, BigIntConstant& x) { archive(x.digits, x.radix); }
void fields(auto& archive, TemplateConstant& x) { archive(x.cooked, x.raw); }
void fields(auto& archive, JumpTable& x) { archive(x.first_value, x.targets); }
void fields(auto& archive, EvalSite& x) { archive(x.scope, x.is_strict); }
void fields(auto& archive, FunctionSummaries& x) { archive(x.functions, x.free_variables, x.name_text, x.name_bounds); }
void fields(auto& archive, ImportAttribute& x) { archive(x.key, x.value); }
void fields(auto& archive, ModuleRequest& x) { archive(x.specifier, x.attributes, x.position); }
void fields(auto& archive, ImportedName& x) { archive(x.request, x.name, x.position); }
void fields(auto& archive, ImportEntry& x) { archive(x.source, x.slot); }
void fields(auto& archive, LocalExport& x) { archive(x.name, x.slot, x.is_assigned, x.is_var); }
void fields(auto& archive, IndirectExport& x) { archive(x.name, x.source); }
void fields(auto& archive, ModuleDescription& x) {
  archive(x.requests, x.imports, x.local_exports, x.indirect_exports, x.star_exports, x.has_top_level_await);
}
void fields(auto& archive, ScopeDescription& x) {
  archive(x.parent, x.kind, x.is_strict, x.has_eval_variables, x.slot_count, x.created_at, x.variables, x.names);
}
void fields(auto& archive, FunctionDescription& x) {
  archive(static_cast<FunctionHeader&>(x), x.name, x.inferred_name, x.code, x.outer_scope, x.summaries);
}
void fields(auto& archive, FunctionCode& x) {
  archive(x.instructions, x.constants, x.handlers, x.jump_tables, x.positions, x.scopes, x.functions,
          x.sites_with_cells, x.globals, x.eval_sites, x.mapped_slots, x.module, x.register_count, x.parameter_count,
          x.feedback_words, x.arguments_register, x.rest_register, x.arguments_have_callee);
}

template <typename T>
concept Plain = std::is_trivially_copyable_v<T>;

template <typename T>
concept Sequence = requires(T sequence) { sequence.resize(0); };

// A shared object is stored where it first occurs, and after that by its number, counted from 1.
class Writer {
 public:
  void operator()(const auto&... values) { (write(values), ...); }
  std::string take() { return std::move(bytes_); }

 private:
  template <typename T>
  void write(const T& value) {
    if constexpr (Plain<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      fields(*this, const_cast<T&>(value));
    }
  }
  template <Sequence T>
  void write(const T& items) {
    write(static_cast<uint32_t>(items.size()));
    if constexpr (Plain<typename T::value_type>) {
      bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof items[0]);
    } else {
      for (const auto& item : items) write(item);
    }
  }
  void write(const std::optional<std::u16string>& text) {
    write(text.has_value());
    if (text) write(*text);
  }
  void write(const Constant& constant) {
    write(static_cast<uint8_t>(constant.index()));
    std::visit(*this, constant);
  }
  template <typename T>
  void write(const std::shared_ptr<const T>& object) {
    if (object == nullptr) return write(uint32_t{0});
    const auto [entry, is_new] = numbers_.try_emplace(object.get(), numbers_.size() + 1);
    write(entry->second);
    if (is_new) write(*object);
  }

  std::string bytes_;
  std::unordered_map<const void*, uint32_t> numbers_;
};

// Past the end, or a fault, it reads zeros.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  void operator()(auto&... values) { (read(values), ...); }
  bool ended_exactly() const { return bytes_.empty() && !is_malformed_; }

 private:
  void read_bytes(void* target, size_t count) {
    is_malformed_ |= count > bytes_.size();
    if (count == 0) return;
    is_malformed_ ? std::memset(target, 0, count) : std::memcpy(target, bytes_.data(), count);
    bytes_.remove_prefix(std::min(count, bytes_.size()));
  }
  template <typename T>
  T next() {
    T value;
    read(value);
    return value;
  }

  template <typename T>
  void read(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = next<uint8_t>() != 0;
    } else if constexpr (Plain<T>) {
      read_bytes(&value, sizeof value);
    } else {
      fields(*this, value);
    }
  }
  template <Sequence T>
  void read(T& items) {
    // Each item takes at least a byte.
    const auto count = next<uint32_t>();
    is_malformed_ |= count > bytes_.size();
    if (is_malformed_) return;
    items.resize(count);
    if constexpr (Plain<typename T::value_type>) {
      read_bytes(items.data(), items.size() * sizeof items[0]);
    } else {
      for (auto& item : items) read(item);
    }
  }
  void read(std::optional<std::u16string>& text) {
    if (next<bool>()) read(text.emplace());
  }
  void read(Constant& constant) {
    const size_t index = next<uint8_t>();
    [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      ((index == kIndex ? read(constant.emplace<kIndex>()) : void()), ...);
    }(std::make_index_sequence<std::variant_size_v<Constant>>());
  }
  template <typename T>
  void read(std::shared_ptr<const T>& object) {
    const auto number = next<uint32_t>();
    if (number == 0) return;
    if (number <= objects_.size()) {
      const auto* earlier = std::any_cast<std::shared_ptr<const T>>(&objects_[number - 1]);
      is_malformed_ |= earlier == nullptr;
      if (earlier) object = *earlier;
      return;
    }
    // It is listed only once it is whole, so that nothing can come to hold itself.
    const size_t index = objects_.size();
    objects_.emplace_back();
    const auto fresh = std::make_shared<T>();
    read(*fresh);
    objects_[index] = object = fresh;
  }

  std::string_view bytes_;
  bool is_malformed_ = false;
  std::vector<std::any> objects_;
};

}  // namespace

std::string serialize(const FunctionDescription& function) {
  Writer writer;
  writer(function);
  return writer.take();
}

std::shared_ptr<const FunctionDescription> deserialize(std::string_view bytes) {
  auto function = std::make_shared<FunctionDescription>();
  Reader reader(bytes);
  reader(*function);
  return reader.ended_exactly() ? function : nullptr;
}

}  // namespace shoal::bytecode
