#include "jit/llvm/stack_maps.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Object/StackMapParser.h>

#include "jit/llvm/translate.h"

namespace shoal::jit {
namespace {

using Parser = llvm::StackMapParser<llvm::endianness::little>;

Location read_location(const Parser& parser, const Parser::LocationAccessor& location) {
  switch (location.getKind()) {
    case Parser::LocationKind::Register:
      return {Location::Kind::Register, location.getDwarfRegNum(), 0};
    case Parser::LocationKind::Indirect:
      return {Location::Kind::Stack, location.getDwarfRegNum(), location.getOffset()};
    case Parser::LocationKind::Constant:
      return {Location::Kind::Constant, 0, static_cast<int32_t>(location.getSmallConstant())};
    case Parser::LocationKind::ConstantIndex:
      return {Location::Kind::Constant, 0,
              static_cast<int64_t>(parser.getConstant(location.getConstantIndex()).getValue())};
    // No state holds the address of a stack slot.
    case Parser::LocationKind::Direct:
      break;
  }
  SHOAL_UNREACHABLE();
}

void read_records(const Parser& parser, MachineCode& code) {
  // Indexing would search from the first record each time.
  for (const Parser::RecordAccessor& record : parser.records()) {
    if (record.getID() >= kFirstCallId) {
      code.call_returns.push_back(
          {record.getInstructionOffset(), static_cast<uint32_t>(record.getID() - kFirstCallId)});
      continue;
    }
    ExitSite site{record.getInstructionOffset() + kExitCallSize, record.getLocation(0).getDwarfRegNum(), {}};
    for (uint16_t i = 1; i < record.getNumLocations(); ++i)
      site.locations.push_back(read_location(parser, record.getLocation(i)));
    code.exit_sites.push_back(std::move(site));
  }
}

}  // namespace

MachineCode describe_object(std::string_view object_file) {
  const auto object = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({object_file, "code"}));
  MachineCode code;
  for (const llvm::object::SectionRef& section : object->sections()) {
    if (section.isText()) code.size += section.getSize();
    if (llvm::cantFail(section.getName()) != ".llvm_stackmaps") continue;
    read_records(Parser(llvm::arrayRefFromStringRef(llvm::cantFail(section.getContents()))), code);
  }
  return code;
}

}  // namespace shoal::jit
