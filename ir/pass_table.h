// The passes that there are, and pipelines of them as the command line spells them: `hoist:least-share=0.5,lower`.
#pragma once

#include <deque>

#include "base/result.h"
#include "ir/graph.h"

namespace shoal::ir {

struct Pass {
  std::string name;
  std::string description = {};
  Parameters parameters = {};  // With their default values.
  std::function<void(Graph&)> run;
  bool is_required = false;
  std::string plugin = {};  // The file that it came from, unless it is built in.
};

// One run of a pass.
struct Step {
  explicit Step(const Pass& pass) : pass(&pass), parameters(pass.parameters) {}

  const Pass* pass;
  Parameters parameters;
};

using Pipeline = std::vector<Step>;

// The builder does the work of these as it goes, if they are anywhere in the pipeline.
inline constexpr std::string_view kInlinePass = "inline";
inline constexpr std::string_view kUnrollPass = "unroll";
inline constexpr std::string_view kUnboxArgumentsPass = "unbox-arguments";
inline constexpr std::string_view kBuilderPasses[] = {kInlinePass, kUnrollPass, kUnboxArgumentsPass};

// Errors are messages for the user.
class PassTable {
 public:
  PassTable();
  PassTable(const PassTable&) = delete;

  tl::expected<void, std::string> add(Pass pass);
  tl::expected<const Pass*, std::string> find(std::string_view name) const;
  // A line for each pass, its name first.
  std::string list() const;

  // What the two optimizing tiers run. A plugin's passes come just before the last `simplify`.
  Pipeline quick_pipeline() const;
  Pipeline llvm_pipeline() const;

  // Each is NAME[:PARAMETER=VALUE...], or `quick` or `llvm` for all that such a tier runs.
  tl::expected<Pipeline, std::string> parse(std::span<const std::string> steps) const;
  // Applies NAME:PARAMETER=VALUE... to every run of that pass.
  tl::expected<void, std::string> set_parameters(Pipeline& pipeline, std::string_view setting) const;

 private:
  Pipeline with_plugins(std::span<const std::string_view> names) const;

  std::deque<Pass> passes_;
};

}  // namespace shoal::ir
