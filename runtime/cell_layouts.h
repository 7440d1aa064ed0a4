// Tells the collector how to scan and finalize the runtime's cells.
#pragma once

#include "gc/heap.h"

namespace shoal {

class Runtime;
struct ArrayBuffer;

void set_runtime_layouts(gc::Heap& heap);
// For the cells that hold code: scripts, functions, scopes, modules and generators.
void set_code_layouts(Runtime& rt);

// For a buffer that is dead or detached.
void release_memory(ArrayBuffer* buffer);

}  // namespace shoal
