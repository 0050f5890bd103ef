// A model as the walk sees it, whatever format it came from. Plain data: readers fill it in, then it is constant.
//
// Each value is defined once. A region's nodes are in execution order, and may read any value that was defined before
// them in it or in a region around it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/arena.hpp"
#include "symshape/pack.h"

namespace symshape::core {

using ValueId = uint32_t;
using NodeId = uint32_t;
using RegionId = uint32_t;
using OpTypeId = uint32_t;
inline constexpr ValueId kNoValue = UINT32_MAX;  // an omitted operand or result
inline constexpr NodeId kNoNode = UINT32_MAX;
inline constexpr RegionId kMainRegion = 0;

struct DeclaredDim {
  int64_t size = -1;        // negative if dynamic
  std::string_view name{};  // as the file has it, placeholders too
};

// What is kept of an integer constant that is too long to track.
struct ElementSummary {
  int64_t least;
  int64_t greatest;
  int64_t first;
  std::optional<int64_t> step;  // if each element is that much more than the one before
  friend bool operator==(const ElementSummary&, const ElementSummary&) = default;
};

// A type as the file states it, with the contents of a small constant.
struct DeclaredType {
  enum class Kind : uint8_t { unknown, tensor, list, pattern_list };

  Kind kind = Kind::unknown;
  bool has_rank = false;
  symshape_dtype dtype = SYMSHAPE_DTYPE_UNKNOWN;
  std::span<const DeclaredDim> dims{};
  std::span<const DeclaredType* const> items{};  // a list's items, or the one pattern of a list of unknown length
  // At most one of these is filled: with all the elements, or with the one that fills the tensor.
  std::span<const int64_t> integers{};
  std::span<const double> reals{};
  const ElementSummary* summary = nullptr;
};

// As symshape_attribute, but with a declared type where that has a value.
struct Attribute {
  std::string_view name{};
  int32_t kind = SYMSHAPE_ATTRIBUTE_ABSENT;
  uint32_t count = 0;
  union {
    const int64_t* integers = nullptr;
    const double* reals;
    const symshape_text* texts;
    const DeclaredType* value;
  };
};

struct OpType {
  std::string_view name;  // "pd_op.conv2d", "builtin.combine", "custom_op.f", "ai.onnx.Conv", "com.microsoft.Gelu"
  int64_t version = 0;    // of the opset
  std::string_view written_as{};  // for messages, where the file has another name for the op
  bool mishandles_empty = false;  // its kernel may fail on an empty tensor, or give other sizes than its rule does
};

struct Node {
  OpTypeId type = 0;
  uint32_t number = 0;       // its position in the file, which messages show as #number
  std::string_view scope{};  // where it came from in the source model, if the file says
  std::span<const ValueId> operands{};
  std::span<const ValueId> results{};
  std::span<const Attribute> attributes{};
  std::span<const RegionId> regions{};
  std::span<const ValueId> overwrites{};  // values whose memory it writes, once it has read its operands
};

struct Region {
  std::vector<ValueId> arguments;
  std::vector<NodeId> nodes;
  std::vector<ValueId> yields;  // empty in the main region, which has Graph::outputs
};

struct ValueSlot {
  // Unique in the graph. Empty for a value that a reader made up, which reports leave out.
  std::string_view name{};
  const DeclaredType* declared = nullptr;  // may be wrong, except for inputs and constants
  NodeId producer = kNoNode;               // none for inputs, constants and region arguments
  ValueId first_version = kNoValue;        // of the variable that an op wrote it to, if that had an earlier value
};

// An input or output, under the name that a runtime's caller uses.
struct Port {
  std::string_view name;
  ValueId value;
};

// A constant that a caller may replace, as an ONNX initializer that is also an input.
struct Default {
  Port port;
  const DeclaredType* as_input;
};

// What the file tells of all its ops, such as the release that wrote them. Each op has it as an attribute, and an
// analysis in which a rule reads it lists the assumption.
struct FileAttribute {
  Attribute attribute;
  std::string_view assumption;
};

enum class Format : uint8_t { built, paddle, onnx };

struct Graph {
  Format format = Format::built;
  Arena arena;                            // owns all that the views in this graph point to
  std::shared_ptr<const Graph> original;  // or this one does, if this is a copy
  std::vector<OpType> op_types;
  std::vector<Node> nodes;
  std::vector<Region> regions = std::vector<Region>(1);
  std::vector<ValueSlot> values;
  std::vector<Port> inputs;
  std::vector<Default> defaults;
  std::vector<Port> outputs;
  std::vector<std::pair<ValueId, ValueId>> aliases;  // that the format makes one memory; rules state views
  std::vector<ValueId> constants;     // weights and literals of every region; their declared types are trusted
  std::vector<std::string> warnings;  // from the reader
  std::vector<FileAttribute> file_attributes;

  // These copy the name.
  ValueId add_value(std::string_view name, const DeclaredType* declared = nullptr);
  RegionId add_region();
  // Appends to the region, and makes the node its results' producer.
  NodeId add_node(RegionId region, const Node& node);
};

inline ValueId first_version(const Graph& graph, ValueId id) {
  return graph.values[id].first_version != kNoValue ? graph.values[id].first_version : id;
}

// A graph to change, whose views still point into the original.
std::shared_ptr<Graph> copy_of(std::shared_ptr<const Graph> graph);

// The graph with these of its defaults, by index, as its last inputs.
std::shared_ptr<const Graph> with_defaults_replaced(std::shared_ptr<const Graph> graph,
                                                    std::span<const uint32_t> replaced);

// "add", "Conv": the op's name without its dialect or domain.
std::string_view short_op_name(const Graph& graph, NodeId node);

// "add #412", or "add #412 (neck/Add)" with the scope. Safe to print.
std::string node_label(const Graph& graph, NodeId node, bool with_scope = true);

}  // namespace symshape::core
