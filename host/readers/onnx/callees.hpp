// Says what a node's domain and op type stand for: an op at some opset, or a function of the model.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/readers/onnx/source.hpp"

namespace symshape::host::onnx {

struct OpName {
  std::string_view domain{};
  std::string_view op_type{};
  std::string_view overload{};

  friend auto operator<=>(const OpName&, const OpName&) = default;
};

struct Callee {
  uint32_t id;  // as SourceNode::callee
  bool is_function;
};

// "ai.onnx" for the empty domain.
std::string_view full_domain(std::string_view domain);
// Those that a model or a function imports, in its fields with this key.
Opsets read_opsets(std::string_view bytes, uint32_t key);

class Callees {
 public:
  Callees(core::Graph& graph, Opsets opsets) : graph_(graph), opsets_(std::move(opsets)) {}

  // Takes a FunctionProto. All come before the first find.
  void add_function(std::string_view bytes);

  Callee find(OwnerId owner, const OpName& name);
  // The op that copies a value.
  core::OpTypeId identity();
  SourceFunction& function(OwnerId owner) { return functions_[owner]; }

 private:
  struct Seen {
    OwnerId owner;
    OpName name;
    Callee callee;
  };

  Callee resolve(OwnerId owner, OpName name);
  [[nodiscard]] std::optional<int64_t> imported_version(OwnerId owner, std::string_view domain) const;
  int64_t version_of(OwnerId owner, std::string_view domain);
  core::OpTypeId op_type(std::string_view domain, std::string_view op, int64_t version);

  core::Graph& graph_;
  Opsets opsets_;
  std::vector<SourceFunction> functions_;
  std::map<OpName, OwnerId> function_ids_;
  std::map<std::pair<std::string, int64_t>, core::OpTypeId> op_type_ids_;
  std::set<std::pair<std::string_view, int64_t>> checked_opsets_;
  core::InternTable table_;
  std::vector<Seen> seen_;
};

}  // namespace symshape::host::onnx
