// Two engines on two threads. Each gets a function from the host, and is called with a value.
#include <shoal.h>

#include <cstdio>
#include <thread>

using namespace shoal::embed;

static Result sum_of_squares(double limit) {
  Engine engine;
  const Value square = engine.make_function("square", [](std::span<const Value> arguments) -> Result {
    const double* x = arguments.empty() ? nullptr : std::get_if<double>(arguments.data());
    if (!x) return tl::make_unexpected(Error{"square takes a number"});
    return *x * *x;
  });
  return engine.set(engine.global(), "square", square)
      .and_then([&](const Value&) {
        return engine.evaluate(
            "(limit) => { let sum = 0; for (let i = 1; i <= limit; i++) sum += square(i); return `${sum}`; }");
      })
      .and_then([&](const Value& function) { return engine.call(function, {limit}); });
}

int main() {
  Result results[2];
  std::thread other([&] { results[0] = sum_of_squares(10); });
  results[1] = sum_of_squares(200000);
  other.join();
  for (const Result& result : results)
    std::puts(result ? std::get_if<std::string>(&*result)->c_str() : result.error().message.c_str());
}
