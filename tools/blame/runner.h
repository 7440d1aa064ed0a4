// Runs `shoal` in a process of its own, so that a crash or a hang is just another outcome.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shoal::blame {

using Words = std::vector<std::string>;

struct Outcome {
  std::string output;
  std::string errors;
  int status = 0;
  int signal = 0;
  bool is_hung = false;
  double seconds = 0;  // Of processor time, so that a busy machine does not look like a hang.
  // What --opt-bisect said, which is not among the errors.
  std::string last_rewrite;
};

Outcome run(const Words& command, double most_seconds);

enum class Symptom : uint8_t { None, WrongAnswer, Crash, Hang };

Symptom compare(const Outcome& expected, const Outcome& actual);
// A few lines on the first difference.
std::string describe_difference(const Outcome& expected, const Outcome& actual);

// Each without its end.
std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace shoal::blame
