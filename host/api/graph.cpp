// The C API's graphs: ops in order, and the life of each value.
#include <algorithm>
#include <memory>
#include <vector>

#include "core/queries/timeline.hpp"
#include "host/api/boundary.hpp"
#include "host/api/handles.hpp"
#include "symshape/arena.h"

using namespace symshape;
using api::non_null;

struct symshape_graph {
  core::Arena arena;
  symshape_graph_info info{};
};

namespace {

class GraphRecorder {
 public:
  GraphRecorder(const core::Analysis& analysis, core::Arena& arena)
      : graph_(*analysis.graph),
        timeline_(core::timeline_of(analysis)),
        arena_(arena),
        op_of_node_(graph_.nodes.size(), -1) {
    for (const core::OpType& type : graph_.op_types) type_names_.push_back(api::c_string_in(arena_, type.name));
  }

  symshape_graph_info record() && {
    add_ops(core::kMainRegion);
    first_op_from_.resize(timeline_.steps.size() + 1, std::ssize(ops_));
    for (size_t step = timeline_.steps.size(); step-- > 0;) {
      first_op_from_[step] = std::min(first_op_from_[step + 1], op_of_node_[timeline_.steps[step]]);
    }
    std::vector<symshape_graph_value_info*> values;
    for (core::ValueId id = 0; id < timeline_.lives.size(); ++id) values.push_back(value_record(id));
    for (size_t id = 0; id < values.size(); ++id) {
      const core::Life& life = timeline_.lives[id];
      if (life.list != core::kNoValue) values[id]->producer = values[life.list]->producer;
      values[id]->item_count = values[life.owner]->item_count;
      values[id]->items = values[life.owner]->items;
    }
    std::vector<core::ValueId> inputs, outputs;
    for (const core::Port& port : graph_.inputs) inputs.push_back(port.value);
    for (const core::Port& port : graph_.outputs) outputs.push_back(port.value);
    for (const core::ValueId id : outputs) values[id]->is_output = 1;
    return {ops_.size(),   arena_.copy(ops_).data(), values.size(),  arena_.copy(values).data(),
            inputs.size(), indices(inputs),          outputs.size(), indices(outputs)};
  }

 private:
  static int64_t index_of(core::ValueId id) { return id == core::kNoValue ? -1 : int64_t{id}; }

  static int32_t public_role(core::Life::Role role) {
    switch (role) {
      case core::Life::Role::weight: return SYMSHAPE_ROLE_WEIGHT;
      case core::Life::Role::input: return SYMSHAPE_ROLE_INPUT;
      case core::Life::Role::view: return SYMSHAPE_ROLE_VIEW;
      case core::Life::Role::computed: break;
    }
    return SYMSHAPE_ROLE_COMPUTED;
  }

  const int64_t* indices(std::span<const core::ValueId> ids) {
    const std::span<int64_t> kept = arena_.allocate<int64_t>(ids.size());
    std::ranges::transform(ids, kept.begin(), index_of);
    return kept.data();
  }

  void add_ops(core::RegionId region) {
    for (const core::NodeId id : graph_.regions[region].nodes) {
      const core::Node& node = graph_.nodes[id];
      std::vector<const symshape_region_info*> regions;
      for (const core::RegionId inner : node.regions) {
        const size_t first = ops_.size();
        add_ops(inner);
        const core::Region& body = graph_.regions[inner];
        regions.push_back(
            arena_.make(symshape_region_info{first, ops_.size() - first, body.arguments.size(), indices(body.arguments),
                                             body.yields.size(), indices(body.yields)}));
      }
      op_of_node_[id] = std::ssize(ops_);
      for (const core::RegionId inner : node.regions) {
        for (const core::NodeId child : graph_.regions[inner].nodes) ops_[op_of_node_[child]]->parent = op_of_node_[id];
      }
      ops_.push_back(arena_.make(
          symshape_graph_op_info{type_names_[node.type], api::c_string_in(arena_, core::node_label(graph_, id)), -1,
                                 node.operands.size(), indices(node.operands), node.results.size(),
                                 indices(node.results), regions.size(), arena_.copy(regions).data()}));
    }
  }

  symshape_graph_value_info* value_record(core::ValueId id) {
    const core::Life& life = timeline_.lives[id];
    const core::ValueSlot slot = life.list == core::kNoValue ? graph_.values[id] : core::ValueSlot{};
    const bool outlives_ops = life.is_returned || ops_.empty();
    return arena_.make(symshape_graph_value_info{
        .name = api::c_string_in(arena_, slot.name),
        .role = public_role(life.role),
        .is_output = 0,
        .is_unused = life.is_read ? 0 : 1,
        .producer = slot.producer == core::kNoNode ? -1 : op_of_node_[slot.producer],
        .born = first_op_from_[life.first],
        .dies = outlives_ops ? std::ssize(ops_) : op_of_node_[timeline_.steps[life.last]],
        .view_of = life.owner == id ? -1 : index_of(life.owner),
        .item_count = life.items.size(),
        .items = indices(life.items),
    });
  }

  const core::Graph& graph_;
  core::Timeline timeline_;
  core::Arena& arena_;
  std::vector<const char*> type_names_;
  std::vector<int64_t> op_of_node_;
  std::vector<int64_t> first_op_from_;  // by step
  std::vector<symshape_graph_op_info*> ops_;
};

}  // namespace

symshape_status symshape_graph_create(const symshape_analysis* analysis, symshape_graph** graph) {
  return api::guarded([&] {
    non_null(graph, "graph");
    auto made = std::make_unique<symshape_graph>();
    made->info = GraphRecorder(*non_null(analysis, "analysis")->analysis, made->arena).record();
    *graph = made.release();
  });
}

void symshape_graph_free(symshape_graph* graph) { delete graph; }

symshape_status symshape_graph_describe(const symshape_graph* graph, const symshape_graph_info** info) {
  return api::guarded([&] { *non_null(info, "info") = &non_null(graph, "graph")->info; });
}
