// A model between parsing and linking: its nodes are in the file's order, and refer to values by name.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/intern_table.hpp"
#include "core/graph/graph.hpp"

namespace symshape::host::onnx {

using NameId = uint32_t;
inline constexpr NameId kNoName = UINT32_MAX;  // the empty name of an omitted operand or result

// Each function has names of its own; the main graph and its subgraphs share those of kModelOwner.
using OwnerId = uint32_t;
inline constexpr OwnerId kModelOwner = UINT32_MAX;

class NameTable {
 public:
  // `text` must outlive the table.
  NameId intern(OwnerId owner, std::string_view text) {
    const auto matches = [&](NameId id) { return names_[id].owner == owner && (*this)[id] == text; };
    const auto add = [&] {
      names_.push_back({text.data(), static_cast<uint32_t>(text.size()), owner});
      return static_cast<NameId>(names_.size() - 1);
    };
    return table_.find_or_add(core::mix_hash(std::hash<std::string_view>()(text), owner), matches, add);
  }
  std::string_view operator[](NameId id) const { return {names_[id].data, names_[id].size}; }
  [[nodiscard]] size_t size() const { return names_.size(); }

 private:
  struct Name {
    const char* data;
    uint32_t size;
    OwnerId owner;
  };

  core::InternTable table_;
  std::vector<Name> names_;
};

struct SourceGraph;

// An attribute that only linking can finish: it holds graphs, or stands for an attribute of its function.
struct LateAttribute {
  core::Attribute value;
  std::string_view reference;
  std::span<const SourceGraph* const> graphs;
};

struct SourceNode {
  uint32_t callee = 0;  // an OpTypeId, or for a call the function's OwnerId
  uint32_t number = 0;
  uint32_t operand_count = 0;
  uint32_t read_count = 0;
  uint32_t result_count = 0;
  bool is_call = false;
  const NameId* names = nullptr;  // the operands, then what its graphs capture, then the results
  std::string_view scope;
  std::span<const core::Attribute> attributes;
  std::span<const LateAttribute> late_attributes;

  [[nodiscard]] std::span<const NameId> operands() const { return {names, operand_count}; }
  [[nodiscard]] std::span<const NameId> reads() const { return {names, read_count}; }
  [[nodiscard]] std::span<const NameId> results() const { return {names + read_count, result_count}; }
};

struct Declaration {
  NameId name;
  const core::DeclaredType* type;
};

// A GraphProto, or a function's body.
struct SourceGraph {
  std::string_view bytes;
  std::vector<SourceNode> nodes;
  std::vector<Declaration> inputs;  // with the type of the contents, for an optional
  std::vector<Declaration> outputs;
  std::vector<Declaration> initializers;
  std::vector<Declaration> value_infos;
  std::vector<NameId> captures;  // read but not defined; not listed for the main graph
  bool has_optional_inputs = false;
};

using Opsets = std::map<std::string_view, int64_t>;  // by domain, the default one being "ai.onnx"

struct SourceFunction {
  std::string_view bytes;
  std::string_view name;
  Opsets opsets;
  // Parsed at the first call.
  const SourceGraph* body = nullptr;
  std::vector<LateAttribute> defaults;
};

}  // namespace symshape::host::onnx
