#include "tools/blame/shrinker.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <unordered_set>

#include "tools/blame/outline.h"
#include "tools/blame/runner.h"

namespace shoal::blame {
namespace {

// Each step works from the end of the text to its start. So an edit moves nothing that is still to be tried, and uses
// go before their definitions.
class Shrinker {
 public:
  Shrinker(std::string text, const std::function<bool(const std::string&)>& still_fails)
      : text_(std::move(text)), still_fails_(still_fails) {}

  std::string run() {
    for (size_t before = SIZE_MAX; text_.size() < before;) {
      before = text_.size();
      for (size_t depth = 0; !items_at(depth).empty(); ++depth) delete_items(depth);
      for (size_t depth = 0; !items_at(depth).empty(); ++depth) simplify_items(depth);
    }
    tidy();
    return text_;
  }

 private:
  std::vector<Item> items_at(size_t depth) const {
    std::vector<Item> items = outline(text_);
    std::erase_if(items, [&](const Item& item) { return item.depth != depth; });
    return items;
  }

  bool accept(std::string candidate) {
    if (candidate.size() >= text_.size() || !tried_.insert(std::hash<std::string>()(candidate)).second ||
        !still_fails_(candidate))
      return false;
    text_ = std::move(candidate);
    return true;
  }

  bool replace(Span span, const std::string& replacement) {
    return accept(std::string(text_).replace(span.begin, span.end - span.begin, replacement));
  }

  // All of them, then each half, each quarter, and so on.
  void delete_items(size_t depth) {
    for (size_t run = std::bit_ceil(items_at(depth).size()); run > 0; run /= 2) {
      const std::vector<Item> items = items_at(depth);
      for (size_t end = items.size(); end > 0; end -= std::min(run, end)) {
        std::string candidate = text_;
        for (size_t i = end; i-- > end - std::min(run, end);)
          candidate.erase(items[i].span.begin, items[i].span.end - items[i].span.begin);
        accept(std::move(candidate));
      }
    }
  }

  // Puts the inside of a block in place of its statement, or 0 in place of what other brackets hold.
  void simplify_items(size_t depth) {
    const std::vector<Item> items = items_at(depth);
    for (size_t index = items.size(); index-- > 0;) {
      const Item& item = items[index];
      const auto unwrap = [&](const Group& group) {
        return replace(item.span, text_.substr(group.inside.begin, group.inside.end - group.inside.begin));
      };
      if (std::ranges::any_of(item.groups, unwrap)) continue;
      for (size_t group = item.groups.size(); group-- > 0;) {
        if (item.groups[group].bracket != '{') replace(item.groups[group].inside, "0");
      }
    }
  }

  void tidy() {
    std::string candidate;
    for (const std::string_view line : lines_of(text_)) {
      if (line.find_first_not_of(" \t\r") != std::string_view::npos) (candidate += line) += '\n';
    }
    accept(std::move(candidate));
    if (!text_.ends_with('\n')) text_ += '\n';
  }

  std::string text_;
  const std::function<bool(const std::string&)>& still_fails_;
  std::unordered_set<size_t> tried_;
};

}  // namespace

std::string shrink(std::string program, const std::function<bool(const std::string&)>& still_fails) {
  return Shrinker(std::move(program), still_fails).run();
}

}  // namespace shoal::blame
