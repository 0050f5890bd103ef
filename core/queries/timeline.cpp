#include "core/queries/timeline.hpp"

#include <algorithm>

namespace symshape::core {
namespace {

class TimelineBuilder {
 public:
  explicit TimelineBuilder(const Analysis& analysis)
      : analysis_(analysis), graph_(*analysis.graph), lives_(graph_.values.size()) {}

  Timeline build() && {
    for (const Port& input : graph_.inputs) lives_[input.value].is_activation = true;
    walk(kMainRegion, 0);
    const uint32_t end = std::max<uint32_t>(now(), 1) - 1;
    for (const Port& output : graph_.outputs) read(output.value, end);
    for (size_t i = packers_.size(); i-- > 0;) {
      const Node& node = graph_.nodes[packers_[i]];
      for (const ValueId item : node.operands) read(item, lives_[node.results[0]].last);
    }
    for (ValueId id = 0; id < lives_.size(); ++id) {
      timeline_.is_activation.push_back(lives_[id].is_activation);
      if (lives_[id].is_activation && lives_[id].owns_memory) add_tensors(id, *analysis_.values[id]);
    }
    return std::move(timeline_);
  }

 private:
  struct Life {
    uint32_t first = 0;
    uint32_t last = 0;
    uint8_t depth = 0;  // of the region that defines it
    bool is_activation = false;
    bool is_read = false;
    bool owns_memory = true;
  };

  [[nodiscard]] uint32_t now() const { return timeline_.steps.size(); }

  void read(ValueId value, uint32_t step) {
    lives_[value].last = std::max(lives_[value].last, step);
    lives_[value].is_read = true;
  }

  // Whether the list holds exactly these values, so that making one from the other moves no data.
  [[nodiscard]] bool is_list_of(std::span<const ValueId> list, std::span<const ValueId> items) const {
    if (list.size() != 1 || list[0] == kNoValue || analysis_.values[list[0]]->kind != Value::Kind::list) return false;
    return std::ranges::equal(analysis_.values[list[0]]->items, items, [&](const Value* item, ValueId id) {
      return id != kNoValue && item == analysis_.values[id];
    });
  }

  // Gives the values that it reads from regions around it, and what it yields.
  std::vector<ValueId> walk(RegionId region, uint8_t depth) {
    std::vector<ValueId> outer = graph_.regions[region].yields;
    for (const NodeId id : graph_.regions[region].nodes) {
      for (const ValueId value : run_node(id, depth)) {
        if (lives_[value].depth < depth) outer.push_back(value);
      }
    }
    return outer;
  }

  // Gives the values that it reads. A loop may come back to any of them, so all last until the op is done.
  std::vector<ValueId> run_node(NodeId id, uint8_t depth) {
    const Node& node = graph_.nodes[id];
    std::vector<ValueId> reads(node.operands.begin(), node.operands.end());
    for (const RegionId region : node.regions) {
      timeline_.has_regions = true;
      for (const ValueId argument : graph_.regions[region].arguments) {
        lives_[argument] = {now(), now(), static_cast<uint8_t>(depth + 1), true};
      }
      const std::vector<ValueId> outer = walk(region, depth + 1);
      reads.insert(reads.end(), outer.begin(), outer.end());
    }
    std::erase(reads, kNoValue);
    const uint32_t step = now();
    timeline_.steps.push_back(id);
    for (const ValueId value : reads) read(value, step);

    const bool is_activation = std::ranges::any_of(reads, [&](ValueId value) { return lives_[value].is_activation; });
    const bool packs = is_list_of(node.results, node.operands);
    if (packs) packers_.push_back(id);
    const uint32_t first = is_list_of(node.operands, node.results) ? step + 1 : step;
    for (const ValueId result : node.results) {
      if (result != kNoValue) lives_[result] = {first, step, depth, is_activation, false, !packs};
    }
    return reads;
  }

  void add_tensors(ValueId id, const Value& value) {
    const Life& life = lives_[id];
    if (life.first > life.last || value.kind == Value::Kind::absent) return;
    if (value.kind == Value::Kind::list) {
      for (const Value* item : value.items) add_tensors(id, *item);
    } else if (value.has_rank && symshape_dtype_describe(value.dtype).bits > 0 && !analysis_.assumed[id]) {
      timeline_.activations.push_back({id, &value, life.first, life.last});
    } else if (life.is_read && !never_exists(life, value)) {
      timeline_.activations.push_back({id, nullptr, life.first, life.last});
    }
  }

  // Where every op has a rule, only a region that cannot run leaves its values wholly unknown.
  [[nodiscard]] bool never_exists(const Life& life, const Value& value) const {
    return life.depth > 0 && value.kind == Value::Kind::unknown && analysis_.missing_rules.empty() &&
           analysis_.left_open.empty();
  }

  const Analysis& analysis_;
  const Graph& graph_;
  std::vector<Life> lives_;  // by ValueId
  std::vector<NodeId> packers_;
  Timeline timeline_;
};

}  // namespace

Timeline timeline_of(const Analysis& analysis) { return TimelineBuilder(analysis).build(); }

}  // namespace symshape::core
