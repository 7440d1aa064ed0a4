// The cases of a back end's switch that are never an instruction in a block: they shape the blocks, describe states, or
// are gone after lowering. The switch has no default, so a back end that lacks any other operation fails to build.
#define OP(...)
#define HIGH(Name, ...) case Op::Name:
#include "ir/ops.def"
#undef OP
case Op::Start:
case Op::Merge:
case Op::Loop:
case Op::IfTrue:
case Op::IfFalse:
case Op::Case:
case Op::Default:
case Op::Branch:
case Op::Switch:
case Op::Return:
case Op::Exit:
case Op::Phi:
case Op::Constant:
case Op::Reference:
case Op::FrameState:
case Op::Virtual:
case Op::VirtualAgain:
