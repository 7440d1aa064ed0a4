// Type tests on the bits of a value (base/boxing.h), with no more steps than its known type calls for.
#pragma once

#include "ir/assembler.h"

namespace shoal::ir {

// May add branches.
Node* test_types(Assembler& a, Node* value, TypeSet wanted);
void guard_types(Assembler& a, Node* value, TypeSet wanted, ExitPlan plan);

}  // namespace shoal::ir
