// The property names and symbols that the engine itself uses often. For a rare one, PropertyKey::from_text will do.
#pragma once

#include "runtime/property_key.h"

namespace shoal {

// clang-format off
#define SHOAL_NAMES(X) \
  X(length, "length") X(name, "name") X(prototype, "prototype") X(constructor, "constructor") X(value, "value") \
  X(done, "done") X(next, "next") X(message, "message") X(stack, "stack") X(cause, "cause") X(errors, "errors") \
  X(to_string, "toString") X(value_of, "valueOf") X(to_json, "toJSON") X(to_locale_string, "toLocaleString") \
  X(to_iso_string, "toISOString") X(join, "join") X(get, "get") X(set, "set") X(has, "has") X(add, "add") \
  X(size, "size") X(keys, "keys") X(writable, "writable") X(enumerable, "enumerable") \
  X(configurable, "configurable") X(callee, "callee") X(caller, "caller") X(arguments, "arguments") X(then, "then") \
  X(resolve, "resolve") X(reject, "reject") X(promise, "promise") X(index, "index") X(input, "input") \
  X(groups, "groups") X(indices, "indices") X(last_index, "lastIndex") X(exec, "exec") X(flags, "flags") \
  X(source, "source") X(global, "global") X(raw, "raw") X(undefined, "undefined") X(object, "object") \
  X(boolean, "boolean") X(number, "number") X(string, "string") X(symbol, "symbol") X(bigint, "bigint") \
  X(function, "function") X(apply, "apply") X(construct, "construct") X(define_property, "defineProperty") \
  X(delete_property, "deleteProperty") X(get_own_property_descriptor, "getOwnPropertyDescriptor") \
  X(get_prototype_of, "getPrototypeOf") X(set_prototype_of, "setPrototypeOf") X(is_extensible, "isExtensible") \
  X(prevent_extensions, "preventExtensions") X(own_keys, "ownKeys") X(stack_trace_limit, "stackTraceLimit") \
  X(return_, "return") X(throw_, "throw") X(default_, "default") X(null_, "null") X(true_, "true") \
  X(false_, "false") X(proto, "__proto__") X(empty, "")

#define SHOAL_WELL_KNOWN_SYMBOLS(X) \
  X(async_dispose, "asyncDispose") X(async_iterator, "asyncIterator") X(dispose, "dispose") \
  X(has_instance, "hasInstance") X(is_concat_spreadable, "isConcatSpreadable") X(iterator, "iterator") \
  X(match, "match") X(match_all, "matchAll") X(replace, "replace") X(search, "search") X(species, "species") \
  X(split, "split") X(to_primitive, "toPrimitive") X(to_string_tag, "toStringTag") X(unscopables, "unscopables")
// clang-format on

#define X(member, text) PropertyKey member;
struct Names {
  SHOAL_NAMES(X)
};

struct WellKnownSymbols {
  SHOAL_WELL_KNOWN_SYMBOLS(X)
};
#undef X

}  // namespace shoal
