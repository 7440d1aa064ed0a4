// What the grammar says of a function apart from its parameters and body.
#pragma once

#include <cstdint>

namespace shoal::frontend {

enum class FunctionKind : uint8_t {
  Normal,
  Arrow,
  Method,
  Getter,
  Setter,
  BaseConstructor,
  DerivedConstructor,
  ClassInitializer,  // Defines the fields of an instance, or the static fields of a class.
  Script,
  Module,
  Eval,
};

// Syntax that depends on the enclosing code. Arrow functions and direct eval inherit it.
struct Permissions {
  bool new_target = false;
  bool super_property = false;
  bool super_call = false;
  bool arguments = true;
};

struct FunctionHeader {
  FunctionKind kind = FunctionKind::Normal;
  bool is_async = false;
  bool is_generator = false;
  bool is_strict = false;
  bool is_in_module = false;
  bool binds_own_name = false;  // A named function expression.
  Permissions permissions;
  uint16_t length = 0;  // The value of its `length` property.

  // Positions are in UTF-16 units from the start of the script.
  uint32_t source_begin = 0;  // The text that toString returns: for a constructor, its whole class.
  uint32_t source_end = 0;
  uint32_t parameters_begin = 0;  // The text that is parsed again on the first call.
  uint32_t body_end = 0;

  // The closure does not exist until the enclosing function has run past this position.
  uint32_t created_at = 0;

  bool is_arrow() const { return kind == FunctionKind::Arrow; }
  bool is_class_constructor() const {
    return kind == FunctionKind::BaseConstructor || kind == FunctionKind::DerivedConstructor;
  }
  bool is_constructor() const { return is_class_constructor() || (kind == FunctionKind::Normal && !is_resumable()); }
  bool is_resumable() const { return is_async || is_generator; }
  bool is_top_level() const { return kind >= FunctionKind::Script; }
};

}  // namespace shoal::frontend
