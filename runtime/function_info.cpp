#include "runtime/function_info.h"

#include <algorithm>
#include <cstdio>

#include "base/unicode.h"
#include "bytecode/printer.h"
#include "frontend/scope_description.h"
#include "runtime/allocation.h"
#include "runtime/array.h"
#include "runtime/bigint.h"
#include "runtime/feedback.h"
#include "runtime/module.h"
#include "runtime/options.h"
#include "runtime/properties.h"
#include "runtime/reporting.h"
#include "runtime/scripts.h"
#include "runtime/state.h"

namespace shoal {
namespace {

using bytecode::FunctionCode;
using bytecode::FunctionDescription;

ClosureKind closure_kind_of(const FunctionDescription& function) {
  if (function.is_generator) return function.is_async ? ClosureKind::AsyncGenerator : ClosureKind::Generator;
  if (function.is_async) return ClosureKind::Async;
  if (function.is_class_constructor()) return ClosureKind::Class;
  return function.is_constructor() ? ClosureKind::Function : ClosureKind::Method;
}

Value compile_and_enter(Callable* callee, Value receiver, uint32_t count, const Value* arguments, Value new_target) {
  FunctionInfo* info = callee->as<Function>()->info();
  if (!info->compile()) return Value::thrown();
  return info->runtime->interpreter_entry(callee, receiver, count, arguments, new_target);
}

FunctionInfo* make_info(Runtime& rt, Realm* realm, Script* script,
                        std::shared_ptr<const FunctionDescription> description) {
  Shape* closure_shape = realm->closure_shape(closure_kind_of(*description));
  auto* info = allocate_fixed<FunctionInfo>(rt);
  info->entry = compile_and_enter;
  info->runtime = &rt;
  info->realm = realm;
  info->closure_shape = closure_shape;
  info->script = script;
  if (description->is_constructor()) {
    const bool is_derived = description->kind == frontend::FunctionKind::DerivedConstructor;
    info->constructs = is_derived ? FunctionInfo::Constructs::Derived : FunctionInfo::Constructs::Base;
  }
  info->description = std::move(description);
  rt.heap.write_barrier(info);
  return info;
}

// ECMA-262 13.2.8.4
Value make_template_object(Runtime& rt, const bytecode::TemplateConstant& constant) {
  Array* cooked = make_array(rt);
  Array* raw = make_array(rt);
  for (size_t i = 0; i < constant.raw.size(); ++i) {
    const std::optional<std::u16string>& text = constant.cooked[i];
    push_dense_element(rt, cooked, text ? Value(intern(rt, std::u16string_view(*text))) : Value::undefined());
    push_dense_element(rt, raw, intern(rt, std::u16string_view(constant.raw[i])));
  }
  add_property(rt, cooked, rt.names.raw, raw, kFrozen);
  SHOAL_CHECK(set_integrity_level(rt, raw, IntegrityLevel::Frozen) &&
              set_integrity_level(rt, cooked, IntegrityLevel::Frozen));
  return cooked;
}

Value make_constant(Runtime& rt, const bytecode::Constant& constant) {
  if (const auto* text = std::get_if<std::u16string>(&constant)) return intern(rt, std::u16string_view(*text));
  if (const auto* number = std::get_if<double>(&constant)) return Value::from_untrusted_double(*number);
  if (const auto* bigint = std::get_if<bytecode::BigIntConstant>(&constant))
    return BigInt::from_digits(rt, bigint->digits, bigint->radix);
  if (const auto* strings = std::get_if<bytecode::TemplateConstant>(&constant))
    return make_template_object(rt, *strings);
  return rt.symbols.iterator.symbol();
}

size_t table_words(const FunctionCode& code) {
  return code.feedback_words + code.constants.size() + code.scopes.size() + code.functions.size();
}

// The four tables share one block, which starts with the feedback.
void link(Runtime& rt, FunctionInfo* info) {
  const FunctionCode& code = *info->description->code;
  info->feedback = new uint64_t[table_words(code)]();
  rt.heap.report_external(static_cast<ptrdiff_t>(table_words(code) * sizeof(uint64_t) + code.instructions.size()));
  info->constants = reinterpret_cast<Value*>(info->feedback + code.feedback_words);
  info->scopes = reinterpret_cast<ScopeInfo**>(info->constants + code.constants.size());
  info->functions = reinterpret_cast<FunctionInfo**>(info->scopes + code.scopes.size());
  info->instructions = code.instructions.data();
  info->register_count = code.register_count;
  info->parameter_count = code.parameter_count;
  info->keeps_arguments = code.arguments_register || code.rest_register;
  info->code = info->description->code;

  for (size_t i = 0; i < code.constants.size(); ++i) {
    info->constants[i] = make_constant(rt, code.constants[i]);
    rt.heap.write_barrier(info);
  }
  for (size_t i = 0; i < code.scopes.size(); ++i) {
    ScopeInfo* scope = info->scopes[i] = allocate_fixed<ScopeInfo>(rt);
    scope->description = code.scopes[i];
    scope->slot_count = code.scopes[i]->slot_count;
    rt.heap.write_barrier(info);
  }
  for (size_t i = 0; i < code.functions.size(); ++i) {
    info->functions[i] = make_info(rt, info->realm, info->script, code.functions[i]);
    rt.heap.write_barrier(info);
  }
}

template <typename Visit>
void for_each_site_with_cells(FunctionInfo* info, Visit visit) {
  for (const bytecode::SiteWithCells site : info->code->sites_with_cells) {
    switch (site.type) {
#define X(Site)                                  \
  case bytecode::OperandType::Site:              \
    visit(info->feedback_at<Site>({site.word})); \
    break;
      X(CallSite)
      X(ConstructSite)
      X(PropertySite)
      X(GlobalSite)
      X(LiteralSite)
#undef X
      default:
        SHOAL_UNREACHABLE();
    }
  }
}

void trace_function_info(Cell* cell, gc::Visitor& visitor) {
  auto* info = static_cast<FunctionInfo*>(cell);
  visitor.visit(info->realm);
  visitor.visit(info->script);
  visitor.visit(info->closure_shape);
  visitor.visit(info->stands_in_for);
  visitor.visit(info->model);
  if (info->compiler_data) info->compiler_data->trace(visitor);
  if (!info->is_compiled()) return;
  const FunctionCode& code = *info->code;
  for (Value& constant : std::span(info->constants, code.constants.size()))
    visitor.visit_word(reinterpret_cast<uint64_t&>(constant));
  for_each_site_with_cells(info, [&](auto& site) { trace(site, visitor); });
  if (!visitor.is_major()) return;
  for (ScopeInfo*& scope : std::span(info->scopes, code.scopes.size())) visitor.visit(scope);
  for (FunctionInfo*& inner : std::span(info->functions, code.functions.size())) visitor.visit(inner);
}

void prune_function_info(gc::Cell* cell, gc::WeakVisitor& visitor) {
  auto* info = static_cast<FunctionInfo*>(cell);
  if (!info->is_compiled()) return;
  if (info->compiler_data) info->compiler_data->prune(visitor);
  for_each_site_with_cells(info, [&](auto& site) {
    if constexpr (requires { prune(site, visitor); }) prune(site, visitor);
  });
}

void trace_scope(gc::Cell* cell, gc::Visitor& visitor) {
  visitor.visit(static_cast<ScopeInfo*>(cell)->has_one_context);
  visitor.visit_weak(static_cast<ScopeInfo*>(cell)->only_context);
}

void prune_scope(gc::Cell* cell, gc::WeakVisitor& visitor) {
  if (auto* scope = static_cast<ScopeInfo*>(cell); !visitor.update(scope->only_context)) scope->only_context = nullptr;
}

void finalize_function_info(FunctionInfo* info) {
  if (!info->is_compiled()) return;
  for_each_site_with_cells(info, [](auto& site) {
    if constexpr (requires { release(site); }) release(site);
  });
  delete[] info->feedback;
  info->runtime->heap.report_external(
      -static_cast<ptrdiff_t>(table_words(*info->code) * sizeof(uint64_t) + info->code->instructions.size()));
}

ptrdiff_t external_size(const Script& script) {
  return static_cast<ptrdiff_t>(script.source.size() * sizeof(char16_t));
}

}  // namespace

void set_code_layouts(Runtime& rt) {
  const auto set_layout = [&](CellKind kind, decltype(gc::CellLayout::trace) trace,
                              decltype(gc::CellLayout::finalize) finalize,
                              decltype(gc::CellLayout::prune) prune = nullptr) {
    rt.heap.set_layout(static_cast<uint8_t>(kind), {1, gc::CellLayout::kToEnd, trace, finalize, prune});
  };
  set_layout(
      CellKind::Script, [](gc::Cell* cell, gc::Visitor& visitor) { visitor.visit(static_cast<Script*>(cell)->origin); },
      [](gc::Cell* cell) {
        auto* script = static_cast<Script*>(cell);
        script->runtime->heap.report_external(-external_size(*script));
        std::destroy_at(script);
      });
  set_layout(
      CellKind::ScopeInfo, trace_scope,
      [](gc::Cell* cell) { std::destroy_at(&static_cast<ScopeInfo*>(cell)->description); }, prune_scope);
  set_layout(
      CellKind::FunctionInfo,
      [](gc::Cell* cell, gc::Visitor& visitor) { trace_function_info(static_cast<Cell*>(cell), visitor); },
      [](gc::Cell* cell) {
        auto* info = static_cast<FunctionInfo*>(cell);
        finalize_function_info(info);
        std::destroy_at(info);
      },
      prune_function_info);
  set_layout(
      CellKind::Module, [](gc::Cell* cell, gc::Visitor& visitor) { static_cast<Module*>(cell)->trace(visitor); },
      [](gc::Cell* cell) { std::destroy_at(static_cast<Module*>(cell)); });
}

Function* model_of(Runtime& rt, Function* closure) {
  FunctionInfo* info = closure->info();
  if (info->model) return info->model;
  const gc::NoCollectionScope no_collection(rt.heap);
  auto* model = allocate_fixed<Function>(rt, info->closure_shape->id);
  model->executable = info;
  Context** link = &model->context;
  for (*link = closure->context; *link && (*link)->parent; link = &(*link)->parent) {
    auto* outline = allocate_fixed<Context>(rt);
    outline->parent = (*link)->parent;
    outline->scope = (*link)->scope;
    *link = outline;
  }
  rt.store(info, info->model, model);
  return model;
}

Script* Script::make(Runtime& rt, std::string name, std::u16string source) {
  auto* script = allocate_fixed<Script>(rt);
  std::construct_at(&script->name, std::move(name));
  std::construct_at(&script->source, std::move(source));
  script->runtime = &rt;
  rt.heap.report_external(external_size(*script));
  rt.events().report([&] { return event::ScriptLoaded{key_of(script), script->name, script->source}; });
  return script;
}

Script::LineAndColumn Script::locate(uint32_t position) {
  if (line_starts.empty()) {
    line_starts.push_back(0);
    for (uint32_t i = 0; i < source.size(); ++i) {
      if (is_line_terminator(source[i]) && !(source[i] == '\r' && source[i + 1] == '\n')) line_starts.push_back(i + 1);
    }
  }
  const auto after = std::ranges::upper_bound(line_starts, position);
  return {static_cast<uint32_t>(after - line_starts.begin()), position - after[-1] + 1};
}

FunctionInfo* FunctionInfo::make(Runtime& rt, Script* script, std::shared_ptr<const FunctionDescription> description) {
  return make_info(rt, &rt.realm(), script, std::move(description));
}

Result<void> FunctionInfo::compile() {
  if (is_compiled()) return {};
  Runtime& rt = *runtime;
  if (description->code == nullptr) TRY(generate_bytecode(rt, script, *description));
  link(rt, this);
  entry = rt.interpreter_entry;
  report_linked(this);
  if (rt.options.print_feedback && rt.options.passes_filter(name())) {
    auto& functions = rt.state().functions_to_print;
    if (functions == nullptr) functions = std::make_unique<gc::RootedVector<FunctionInfo*>>(rt.heap);
    functions->push_back(this);
  }
  if (rt.options.print_bytecode && rt.options.passes_filter(name())) {
    std::fputs((bytecode::print_bytecode(*description, *code, script->source) + "\n").c_str(), stdout);
  }
  return {};
}

std::string FunctionInfo::name() const { return description->display_name(); }

event::Place FunctionInfo::place_of(bytecode::Offset offset) const {
  const uint32_t position = is_compiled() ? code->position_at(offset) : description->source_begin;
  const auto [line, column] = script->locate(position);
  return {name(), script->name, line, column, key_of(this), offset, position};
}

}  // namespace shoal
