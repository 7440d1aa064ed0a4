// Any text as saved feedback for feedback_program.js. No file may change the program's answer.
#include <fstream>

#include "base/unicode.h"
#include "engine/engine.h"
#include "jit/experiment.h"
#include "tools/shell/feedback_file.h"
#include "unittests/fuzz/target.h"

namespace shoal {
namespace {

std::string run(std::vector<jit::SavedFunction> feedback, Tier max_tier) {
  static const std::u16string kProgram = [] {
    std::ifstream file(SHOAL_FEEDBACK_PROGRAM);
    SHOAL_CHECK(file.is_open());
    return utf8_to_utf16(std::string(std::istreambuf_iterator<char>(file), {}));
  }();
  const auto experiment = std::make_shared<jit::Experiment>();
  Engine engine({.max_tier = max_tier, .predictable = true, .experiment = experiment, .verify = true});
  jit::FeedbackKeeper keeper(engine, std::move(feedback));
  experiment->feedback = &keeper;
  const Result<Value> answer = engine.run_script({"feedback_program.js", kProgram});
  SHOAL_CHECK(answer && answer->is_string());
  const StackScope scope(engine);
  return answer->as<String>()->to_utf8(engine);
}

}  // namespace

void fuzz(std::string_view input) {
  static const std::string kAnswer = run({}, Tier::Interpreter);
  auto feedback = shell::parse_feedback_file(input);
  if (feedback) SHOAL_CHECK(run(std::move(*feedback), Tier::Quick) == kAnswer);
}

}  // namespace shoal
