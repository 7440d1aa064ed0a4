// Shoal as a library. docs/embedding.md has an example.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <variant>
#include <vector>

namespace shoal::embed {

struct Undefined {
  bool operator==(const Undefined&) const = default;
};

// Keeps an object, a function, a symbol or a BigInt alive. It may outlive its engine, but is of use only to that.
struct Reference {
  struct Slot;
  std::shared_ptr<const Slot> slot;
};

// Strings are UTF-8.
using Value = std::variant<Undefined, std::nullptr_t, bool, double, std::string, Reference>;

struct Error {
  // For an exception, its stack trace if it has one.
  std::string message;
  // What was thrown. If a host function leaves this undefined, it throws an Error with the message.
  Value thrown = {};
};

using Result = tl::expected<Value, Error>;

// It must not throw a C++ exception.
using HostFunction = std::function<Result(std::span<const Value> arguments)>;

struct Settings {
  size_t heap_megabytes = 4096;
  // The thread must have this much stack left, and half a megabyte more.
  size_t stack_kilobytes = 4096;
  bool jitless = false;
};

// An engine and its references belong to the thread that made it. Any number of engines may run at once.
class Engine {
 public:
  explicit Engine(const Settings& settings = {});
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  // Runs a script, and gives the value of its last statement. Unless a host function is running, this and the three
  // below then run the jobs of promises.
  Result evaluate(std::string_view code, std::string_view name = "<script>");
  Result call(const Value& function, const std::vector<Value>& arguments = {}, const Value& receiver = {});
  Result get(const Value& object, const Value& key);
  Result set(const Value& object, const Value& key, const Value& value);

  Value global();
  Value make_object();
  Result make_array(const std::vector<Value>& items);
  // The engine keeps `function` until it ends.
  Value make_function(std::string_view name, HostFunction function);

 private:
  class Host;
  std::unique_ptr<Host> host_;
};

}  // namespace shoal::embed
