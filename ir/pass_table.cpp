#include "ir/pass_table.h"

#include <cmath>

#include "ir/passes/passes.h"
#include "ir/passes/pipelines.h"
#include "ir/text_format.h"

namespace shoal::ir {
namespace {

template <typename... Arguments>
tl::unexpected<std::string> complain(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  return tl::make_unexpected(fmt::format(text, std::forward<Arguments>(arguments)...));
}

std::string_view before(char mark, std::string_view text) { return text.substr(0, text.find(mark)); }
std::string_view after(char mark, std::string_view text) {
  return text.substr(std::min(before(mark, text).size() + 1, text.size()));
}

std::string text_of(const Parameters& parameters) {
  std::string text;
  for (const auto& [name, value] : parameters) text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  return text;
}

tl::expected<void, std::string> apply(Step& step, std::string_view settings) {
  for (; !settings.empty(); settings = after(':', settings)) {
    const std::string_view name = before('=', before(':', settings));
    const std::string_view text = after('=', before(':', settings));
    const auto parameter = step.parameters.find(name);
    if (parameter == step.parameters.end()) {
      return complain("the pass {} has no parameter '{}'; it has {}", step.pass->name, name,
                      step.parameters.empty() ? "none" : text_of(step.pass->parameters));
    }
    parameter->second = to_number<double>(text).value_or(NAN);
    if (!std::isfinite(parameter->second))
      return complain("the parameter {} of {} takes a number, not '{}'", name, step.pass->name, text);
  }
  return {};
}

}  // namespace

PassTable::PassTable() {
#define PASS(function, name, is_required, description, ...) \
  passes_.push_back({name, description, {__VA_ARGS__}, function, is_required});
#include "ir/passes/passes.def"
#undef PASS
}

tl::expected<void, std::string> PassTable::add(Pass pass) {
  if (pass.name.empty() || pass.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos)
    return complain("a pass's name is made of small letters, digits, '-' and '_', unlike '{}'", pass.name);
  constexpr std::string_view kReserved[] = {"quick", "llvm", "build", "all"};
  if (find(pass.name) || std::ranges::count(kReserved, pass.name) != 0)
    return complain("the name '{}' is taken", pass.name);
  passes_.push_back(std::move(pass));
  return {};
}

tl::expected<const Pass*, std::string> PassTable::find(std::string_view name) const {
  const auto pass = std::ranges::find(passes_, name, &Pass::name);
  if (pass == passes_.end()) return complain("there is no pass '{}'; --list-passes names them", name);
  return &*pass;
}

std::string PassTable::list() const {
  std::string optional;
  std::string required;
  for (const Pass& pass : passes_) {
    (pass.is_required ? required : optional) +=
        fmt::format("{:22} {}{}{}\n", pass.name, pass.description, pass.is_required ? " (required)" : "",
                    pass.parameters.empty() ? "" : fmt::format(" [{}]", text_of(pass.parameters)));
  }
  return optional + required;
}

Pipeline PassTable::with_plugins(std::span<const std::string_view> names) const {
  Pipeline pipeline;
  const auto last_simplify = std::ranges::find(std::views::reverse(names), "simplify");
  for (const std::string_view& name : names) {
    if (&name == &*last_simplify) {
      for (const Pass& pass : passes_) {
        if (!pass.plugin.empty()) pipeline.emplace_back(pass);
      }
    }
    const auto pass = find(name);
    SHOAL_CHECK(pass);
    pipeline.emplace_back(**pass);
  }
  return pipeline;
}

Pipeline PassTable::quick_pipeline() const { return with_plugins(kQuickPipeline); }
Pipeline PassTable::llvm_pipeline() const { return with_plugins(kLlvmPipeline); }

tl::expected<Pipeline, std::string> PassTable::parse(std::span<const std::string> steps) const {
  Pipeline pipeline;
  for (const std::string& text : steps) {
    if (text == "quick" || text == "llvm") {
      std::ranges::move(text == "quick" ? quick_pipeline() : llvm_pipeline(), std::back_inserter(pipeline));
    } else if (!text.empty()) {
      TRY(apply(pipeline.emplace_back(*TRY(find(before(':', text)))), after(':', text)));
    }
  }
  for (size_t i = 0; i + 1 < pipeline.size(); ++i) {
    if (pipeline[i].pass->is_required) return complain("no pass can follow {}", pipeline[i].pass->name);
  }
  return pipeline;
}

tl::expected<void, std::string> PassTable::set_parameters(Pipeline& pipeline, std::string_view setting) const {
  Step sample(*TRY(find(before(':', setting))));
  if (after(':', setting).empty()) return complain("expected PASS:PARAMETER=VALUE, not '{}'", setting);
  TRY(apply(sample, after(':', setting)));
  for (Step& step : pipeline) {
    if (step.pass == sample.pass) TRY(apply(step, after(':', setting)));
  }
  return {};
}

}  // namespace shoal::ir
