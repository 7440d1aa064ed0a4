// The evaluator's memory: regions of bytes, each of which stands for a cell or a buffer.
//
// A trace shows regions by name and by content, never by address, so it does not depend on the order in which they were
// made. One that the graph makes gets its name when the trace first shows it, which is when it escapes.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "ir/node.h"

namespace shoal::ir {

class ModelHeap {
 public:
  // These return addresses. A region with no name is one that the graph has made, and starts as zeros.
  uint64_t make_buffer(std::string name);
  uint64_t make_cell(std::string name, uint8_t kind, ShapeId shape);
  uint64_t make_list(std::span<const uint64_t> values);
  // The simplest value of the type: 0, undefined, or a region with this name.
  uint64_t invent(const std::string& name, Rep rep, const Type& type);

  bool contains(uint64_t address, MemoryType type) const;
  uint64_t read(uint64_t address, MemoryType type) const;
  void write(uint64_t address, MemoryType type, uint64_t value);
  // Like `write`, but the trace takes the value as known.
  void preset(uint64_t address, MemoryType type, uint64_t value);
  // Like `read`, but what nothing has said of a region from before the run is invented, to suit the load.
  uint64_t read_for(const Node* load, uint64_t address);

  TypeSet type_of(uint64_t value) const;
  ShapeId shape_of(uint64_t value) const;

  std::string show(Rep rep, uint64_t value);
  // A line for each field of a named region that has changed since the trace last showed it.
  std::string show_writes();

 private:
  struct Field {
    MemoryType type;
    std::optional<std::string> shown;
  };
  struct Region {
    uint64_t address;
    std::string name;
    bool is_fresh;
    bool is_list = false;
    std::map<uint32_t, uint8_t> bytes;
    std::map<uint32_t, Field> fields;
  };

  const Region* find(uint64_t address) const;
  Region* find(uint64_t address);
  void put_bytes(uint64_t address, MemoryType type, uint64_t value);
  std::string show_pointer(Region& region, uint64_t address);
  std::string show_field(const Region& region, uint32_t offset, MemoryType type);

  std::deque<Region> regions_;
  std::map<std::string, Region*> named_;
  uint32_t escaped_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace shoal::ir
