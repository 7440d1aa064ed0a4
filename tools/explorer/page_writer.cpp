#include "tools/explorer/page_writer.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/check.h"
#include "tools/explorer/page_data.h"

namespace shoal::explorer {
namespace {

constexpr size_t kMostPageBytes = 45'000'000;
// Which compiles matter is known only at the end, so more are kept than will fit.
constexpr size_t kMostPackedBytes = 8 * kMostPageBytes;
constexpr int kCompressionLevel = 4;
// The run comes before the application, and the details after it, so the page works while they are still loading.
constexpr std::string_view kRunMarker = "<!--run-->";
constexpr std::string_view kDetailsMarker = "<!--details-->";

// Base 64 has no character that means anything in HTML, so no text of the program can end the element.
std::string chunk(std::string_view name, std::string_view json) {
  uLongf size = compressBound(json.size());
  std::string packed(size, '\0');
  SHOAL_CHECK(compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(json.data()),
                        json.size(), kCompressionLevel) == Z_OK);
  return fmt::format("<script type=\"text/plain\" id=\"{}\">{}</script>\n", name,
                     absl::Base64Escape({packed.data(), size}));
}

// From 0 up to the size of `weights`, heaviest first.
std::vector<Index> by_weight(const std::vector<double>& weights) {
  std::vector<Index> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index index) { return std::pair(-weights[index], index); });
  return order;
}

// Functions count by their time, then by whether they were compiled.
std::vector<double> function_weights(const Run& run, const std::vector<FunctionSamples>& samples) {
  std::vector<double> weights;
  for (const FunctionSamples& function : samples) weights.push_back(function.with_callees);
  for (const CompileRecord& compile : run.compiles) {
    for (const Inlining& inlining : compile.inlinings) weights[inlining.function] += 1;
  }
  return weights;
}

// Higher tiers count for more, and so does code with a story to tell.
std::vector<double> compile_weights(const Run& run, const std::vector<double>& functions) {
  std::vector<double> weights;
  for (const CompileRecord& compile : run.compiles)
    weights.push_back(functions[compile.spot.function] * std::pow(4, static_cast<int>(compile.tier)));
  for (const DeoptRecord& deopt : run.deopts) weights[deopt.compile] += 100;
  return weights;
}

}  // namespace

void PageWriter::add(const Listings& listings) {
  if (packed_bytes_ > kMostPackedBytes) {
    ++dropped_;
    return;
  }
  const std::string& packed = compiles_[listings.compile] =
      chunk(fmt::format("compile-{}", listings.compile), listings_json(listings));
  packed_bytes_ += packed.size();
}

std::string PageWriter::write(Run& run) {
  const std::string_view shell = page_template();
  const std::string whole_run = chunk("run", run_json(run));
  const size_t room = kMostPageBytes - std::min(kMostPageBytes, shell.size() + whole_run.size());
  const auto omitted_before = run.omitted;

  std::string details;
  const std::vector<FunctionSamples> samples = samples_by_function(run);
  const std::vector<double> weights = function_weights(run, samples);
  for (const Index index : by_weight(weights)) {
    const FunctionRecord& function = run.functions[index];
    if (function.list_bytecode && details.size() < room / 2) {
      details += chunk(fmt::format("function-{}", index), function_json(function, samples[index].by_offset));
    } else {
      ++run.omitted["functions' syntax trees and bytecode, the coldest"];
    }
  }
  for (const Index index : by_weight(compile_weights(run, weights))) {
    const auto packed = compiles_.find(index);
    if (packed == compiles_.end()) continue;
    if (details.size() + packed->second.size() < room) {
      details += packed->second;
    } else {
      ++run.omitted["compiles' graphs and machine code, the coldest"];
    }
  }
  if (dropped_ != 0) run.omitted["later compiles' graphs and machine code"] = dropped_;

  std::string page(shell);
  page.replace(shell.rfind(kDetailsMarker), kDetailsMarker.size(), details);
  page.replace(shell.find(kRunMarker), kRunMarker.size(),
               run.omitted == omitted_before ? whole_run : chunk("run", run_json(run)));
  return page;
}

}  // namespace shoal::explorer
