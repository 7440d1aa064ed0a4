// The quick tier's back end: selection.h, linear_scan.h, then emitter.h. It needs SSE4.1.
#pragma once

#include <memory>

#include "jit/backend.h"

namespace shoal::jit::quick {

std::unique_ptr<Backend> make_backend();

}  // namespace shoal::jit::quick
