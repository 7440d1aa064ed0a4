#pragma once

#include "runtime/value.h"

namespace shoal::shell {

enum class Strictness : uint8_t { Loose, Strict };

// What Node's assert.deepEqual and assert.deepStrictEqual test.
Result<bool> deeply_equal(Runtime& rt, Value a, Value b, Strictness strictness);

}  // namespace shoal::shell
