// Builds a graph op by op from names, and keeps it well formed whatever it is given.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/graph/graph.hpp"

namespace symshape::host {

// A call that is refused throws core::Error and changes nothing. An empty name is an omitted operand or result.
class GraphBuilder {
 public:
  using Names = std::span<const std::string_view>;

  // Where the types and attributes that are passed in must live.
  core::Arena& arena() { return graph_->arena; }

  void add_input(std::string_view name, const core::DeclaredType* type);
  void add_constant(std::string_view name, const core::DeclaredType* type);
  void add_op(std::string_view op, int64_t version, std::string_view scope, Names operands, Names results);
  // These two apply to the latest op of the current region.
  void add_attribute(const core::Attribute& attribute);
  void begin_region(Names arguments);
  void end_region(Names yields);
  void add_output(std::string_view name);
  // Leaves the builder empty.
  std::unique_ptr<core::Graph> finish();

 private:
  // A region that is being filled, with the parts of its latest op that may still grow.
  struct Frame {
    core::RegionId region = core::kMainRegion;
    core::NodeId latest = core::kNoNode;
    std::vector<core::Attribute> attributes{};
    std::vector<core::RegionId> regions{};
  };
  struct Definition {
    core::ValueId value;
    core::RegionId region;
  };

  void check_new(Names names) const;
  core::ValueId define(std::string_view name, const core::DeclaredType* type = nullptr);
  [[nodiscard]] core::ValueId find(std::string_view name) const;
  [[nodiscard]] std::vector<core::ValueId> find_all(Names names) const;
  core::OpTypeId op_type(std::string_view op, int64_t version);
  Frame& frame_with_op();
  void seal_latest_op();
  void check_in_main_region() const;

  std::unique_ptr<core::Graph> graph_ = std::make_unique<core::Graph>();
  std::vector<Frame> frames_ = std::vector<Frame>(1);
  std::unordered_map<std::string_view, Definition> definitions_;
  std::unordered_map<std::string_view, std::unordered_map<int64_t, core::OpTypeId>> op_types_;
};

}  // namespace symshape::host
