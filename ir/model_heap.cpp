#include "ir/model_heap.h"

#include <fmt/format.h>

#include "base/arithmetic.h"
#include "ir/text_format.h"
#include "ir/typer.h"

namespace shoal::ir {
namespace {

// A region's number is above these bits of an address, and the offset in them.
constexpr int kOffsetBits = 24;

uint32_t offset_of(uint64_t address) { return address & ((1 << kOffsetBits) - 1); }

}  // namespace

const ModelHeap::Region* ModelHeap::find(uint64_t address) const {
  const uint64_t index = (address >> kOffsetBits) - 1;
  return index < regions_.size() ? &regions_[index] : nullptr;
}

ModelHeap::Region* ModelHeap::find(uint64_t address) { return const_cast<Region*>(std::as_const(*this).find(address)); }

uint64_t ModelHeap::make_buffer(std::string name) {
  Region& region =
      regions_.emplace_back(Region{.address = (regions_.size() + 1) << kOffsetBits, .is_fresh = name.empty()});
  if (!name.empty()) named_[region.name = std::move(name)] = &region;
  return region.address;
}

uint64_t ModelHeap::make_cell(std::string name, uint8_t kind, ShapeId shape) {
  const uint64_t cell = make_buffer(std::move(name));
  put_bytes(cell + kKindOffset, MemoryType::Int32, kind);
  preset(cell, MemoryType::Int32, shape);
  return cell;
}

uint64_t ModelHeap::make_list(std::span<const uint64_t> values) {
  const uint64_t list = make_buffer("");
  find(list)->is_list = true;
  for (size_t i = 0; i < values.size(); ++i) write(list + i * sizeof(uint64_t), MemoryType::Tagged, values[i]);
  return list;
}

uint64_t ModelHeap::invent(const std::string& name, Rep rep, const Type& type) {
  if (rep == Rep::Int64 && !type.range.is_known()) return make_buffer(name);
  if (rep != Rep::Tagged) {
    const int64_t least = std::clamp<int64_t>(0, type.range.min, type.range.max);
    return rep == Rep::Float64 ? std::bit_cast<uint64_t>(static_cast<double>(least)) : least;
  }
  for (const uint64_t bits : {boxing::kUndefined, boxing::kInt32Tag, boxing::kDoubleOffset, boxing::kFalse}) {
    if (type.set.may_be(type_of_bits(bits))) return bits;
  }
  for (const uint8_t kind : {cell_kinds::kFirstObject, cell_kinds::kFirstCallable, cell_kinds::kFirstString,
                             cell_kinds::kSymbol, cell_kinds::kBigInt, cell_kinds::kFirstInternal}) {
    if (type.set.may_be(type_of_kind(kind))) return make_cell(name, kind, type.shape);
  }
  return type.set.may_be(types::kNull) ? boxing::kNull : boxing::kHole;
}

bool ModelHeap::contains(uint64_t address, MemoryType type) const {
  return find(address) && find(address) == find(address + size_of(type) - 1);
}

uint64_t ModelHeap::read(uint64_t address, MemoryType type) const {
  const std::map<uint32_t, uint8_t>& bytes = find(address)->bytes;
  uint64_t bits = 0;
  for (auto byte = bytes.lower_bound(offset_of(address));
       byte != bytes.end() && byte->first < offset_of(address) + size_of(type); ++byte)
    bits |= uint64_t{byte->second} << 8 * (byte->first - offset_of(address));
  if (type == MemoryType::Float32)
    return std::bit_cast<uint64_t>(static_cast<double>(std::bit_cast<float>(static_cast<uint32_t>(bits))));
  const bool is_signed = type == MemoryType::Int8 || type == MemoryType::Int16 || type == MemoryType::Int32;
  const uint32_t spare = 64 - 8 * size_of(type);
  return is_signed ? static_cast<int64_t>(bits << spare) >> spare : bits;
}

void ModelHeap::put_bytes(uint64_t address, MemoryType type, uint64_t value) {
  if (type == MemoryType::Float32) value = std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(value)));
  for (uint32_t i = 0; i < size_of(type); ++i) find(address)->bytes[offset_of(address) + i] = value >> 8 * i;
}

void ModelHeap::write(uint64_t address, MemoryType type, uint64_t value) {
  put_bytes(address, type, value);
  find(address)->fields[offset_of(address)].type = type;
}

void ModelHeap::preset(uint64_t address, MemoryType type, uint64_t value) {
  write(address, type, value);
  Region& region = *find(address);
  if (!region.name.empty()) region.fields[offset_of(address)].shown = show_field(region, offset_of(address), type);
}

uint64_t ModelHeap::read_for(const Node* load, uint64_t address) {
  const Region& region = *find(address);
  const MemoryType type = load->access().type;
  const auto next = region.bytes.lower_bound(offset_of(address));
  const bool is_untouched = next == region.bytes.end() || next->first >= offset_of(address) + size_of(type);
  if (is_untouched && !region.is_fresh)
    put_bytes(address, type, invent(fmt::format("{}.{}", region.name, offset_of(address)), load->rep(), load->type));
  return read(address, type);
}

TypeSet ModelHeap::type_of(uint64_t value) const {
  if (!boxing::points_to_cell(value)) return type_of_bits(value);
  return find(value) ? type_of_kind(read(value + kKindOffset, MemoryType::Uint8)) : types::kInternal;
}

ShapeId ModelHeap::shape_of(uint64_t value) const {
  return contains(value, MemoryType::Int32) ? read(value, MemoryType::Int32) : 0;
}

// A number looks the same in either encoding, and so does every NaN, since passes may choose.
std::string ModelHeap::show(Rep rep, uint64_t value) {
  if (Region* region = rep == Rep::Tagged || rep == Rep::Int64 ? find(value) : nullptr)
    return show_pointer(*region, value);
  if (rep == Rep::Tagged && type_of_bits(value) == types::kDouble) {
    const auto number = std::bit_cast<double>(value - boxing::kDoubleOffset);
    if (const auto integer = exact_int32(number)) return fmt::format("#{}", *integer);
    return "#" + show(Rep::Float64, value - boxing::kDoubleOffset);
  }
  const bool is_nan = rep == Rep::Float64 && __builtin_isnan(std::bit_cast<double>(value));
  return print_literal({rep, is_nan && value != boxing::kDoubleHole ? boxing::kCanonicalNaN : value});
}

std::string ModelHeap::show_field(const Region& region, uint32_t offset, MemoryType type) {
  return show(rep_of(type), read(region.address + offset, type));
}

std::string ModelHeap::show_pointer(Region& region, uint64_t address) {
  constexpr uint32_t kDeepest = 64;
  const std::string displacement = offset_of(address) ? fmt::format("+{}", offset_of(address)) : "";
  if (!region.name.empty()) return region.name + displacement;
  if (depth_ == kDeepest) return "...";
  if (!region.is_list) named_[region.name = fmt::format("new{}", ++escaped_)] = &region;
  std::vector<std::string> parts;
  ++depth_;
  for (auto& [offset, field] : region.fields) {
    // Zeros are left out, since a cell starts with them whether or not they are stored.
    const bool is_shown = region.is_list || read(region.address + offset, field.type) != 0;
    const std::string text = show_field(region, offset, field.type);
    if (is_shown) parts.push_back(region.is_list || offset == 0 ? text : fmt::format("+{}={}", offset, text));
    // From now on a cell in the field goes by its name alone.
    field.shown = region.is_list ? text : show_field(region, offset, field.type);
  }
  --depth_;
  if (region.is_list) return fmt::format("[{}]", fmt::join(parts, ", "));
  return fmt::format("{}{{{}}}{}", region.name, fmt::join(parts, ", "), displacement);
}

std::string ModelHeap::show_writes() {
  std::string lines;
  for (const auto& [name, region] : named_) {
    for (auto& [offset, field] : region->fields) {
      const bool is_still_zero = region->is_fresh && !field.shown && read(region->address + offset, field.type) == 0;
      const std::string text = show_field(*region, offset, field.type);
      if (is_still_zero || text == field.shown) continue;
      lines += fmt::format("write {}+{} = {}\n", name, offset, text);
      field.shown = show_field(*region, offset, field.type);
    }
  }
  return lines;
}

}  // namespace shoal::ir
