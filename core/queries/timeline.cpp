#include "core/queries/timeline.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <unordered_map>

#include "core/base/interrupt.hpp"

namespace symshape::core {
namespace {

const Value* type_of_life(const Analysis& analysis, const Timeline& timeline, ValueId id) {
  const Life& life = timeline.lives[id];
  if (life.list == kNoValue) return analysis.assumed[id] ? nullptr : analysis.values[id];
  const Value* list = type_of_life(analysis, timeline, life.list);
  const bool has_item = list != nullptr && list->kind == Value::Kind::list && life.position < list->items.size();
  return has_item ? list->items[life.position] : nullptr;
}

// Which values a request may have. A region that cannot run leaves all of its values unknown, but one that runs may
// have some too, such as a list that grows in a loop.
class Presence {
 public:
  explicit Presence(const Analysis& analysis)
      : analysis_(analysis), graph_(*analysis.graph), is_reached_(graph_.values.size()) {
    for (const Port& input : graph_.inputs) is_reached_[input.value] = true;
    reach(kMainRegion);
  }

  [[nodiscard]] bool has(ValueId id) const {
    return is_reached_[id] && analysis_.values[id]->kind != Value::Kind::absent;
  }

 private:
  [[nodiscard]] bool is_unknown(ValueId id) const {
    return id != kNoValue && analysis_.values[id]->kind == Value::Kind::unknown;
  }

  [[nodiscard]] bool has_known_value(RegionId region) const {
    const auto is_known = [&](ValueId id) { return id != kNoValue && !is_unknown(id); };
    return std::ranges::any_of(graph_.regions[region].arguments, is_known) ||
           std::ranges::any_of(graph_.regions[region].nodes, [&](NodeId id) {
             return std::ranges::any_of(graph_.nodes[id].results, is_known) ||
                    std::ranges::any_of(graph_.nodes[id].regions,
                                        [&](RegionId inner) { return has_known_value(inner); });
           });
  }

  void reach(RegionId region) {
    for (const ValueId argument : graph_.regions[region].arguments) is_reached_[argument] = true;
    for (const NodeId id : graph_.regions[region].nodes) {
      bool is_followed = analysis_.missing_rules.empty() && analysis_.left_open.empty();
      for (const ValueId result : graph_.nodes[id].results) {
        if (result != kNoValue) is_reached_[result] = true;
        is_followed = is_followed && !is_unknown(result);
      }
      for (const RegionId inner : graph_.nodes[id].regions) {
        if (!is_followed || has_known_value(inner)) reach(inner);
      }
    }
  }

  const Analysis& analysis_;
  const Graph& graph_;
  std::vector<bool> is_reached_;  // by ValueId
};

class TimelineBuilder {
 public:
  TimelineBuilder(const Analysis& analysis, const Analysis* from_zero)
      : analysis_(analysis),
        from_zero_(from_zero),
        graph_(*analysis.graph),
        present_(analysis),
        births_(graph_.values.size()) {
    if (from_zero != nullptr) present_from_zero_.emplace(*from_zero);
    lives_.resize(graph_.values.size());
    for (ValueId id = 0; id < lives_.size(); ++id) lives_[id].owner = id;
    timeline_.is_activation.resize(lives_.size());
    for (const View view : analysis.views) {
      Viewed& viewed = viewed_.try_emplace(view.result, Viewed{view.operand}).first->second;
      viewed.are_several |= viewed.operand != view.operand;
    }
  }

  Timeline build() && {
    for (const Port& input : graph_.inputs) define(input.value, Life::Role::input, {});
    walk(kMainRegion, 0);
    if (!writes_.empty()) mark_writes_under_other_names();
    for (const Port& output : graph_.outputs) {
      read(output.value, std::max<uint32_t>(now(), 1) - 1);
      lives_[output.value].is_returned = true;
    }
    for (size_t i = defined_.size(); i-- > 0;) {
      const Life& life = lives_[defined_[i]];
      keep_for(life, lives_[life.owner]);
      for (const ValueId item : life.items) keep_for(life, lives_[item]);
    }
    for (ValueId id = 0; id < graph_.values.size(); ++id) add_activations(id, id);
    return std::move(timeline_);
  }

 private:
  struct Birth {
    uint32_t step = 0;
    uint8_t depth = 0;                    // of the region that defines it
    std::vector<uint32_t> branch_ends{};  // the earlier steps at which another branch gives it
  };
  struct Viewed {
    ValueId operand;
    bool are_several = false;
  };
  struct Write {
    ValueId value;
    uint32_t step;
  };

  [[nodiscard]] uint32_t now() const { return timeline_.steps.size(); }

  void end_no_sooner(ValueId value, uint32_t step) { lives_[value].last = std::max(lives_[value].last, step); }

  void read(ValueId value, uint32_t step) {
    end_no_sooner(value, step);
    lives_[value].is_read = true;
  }

  static void keep_for(const Life& user, Life& used) {
    used.last = std::max(used.last, user.last);
    used.is_read |= user.is_read;
    used.is_returned |= user.is_returned;
    used.is_written_elsewhere |= user.is_written_elsewhere;
  }

  // With bytes of its own.
  void define(ValueId id, Life::Role role, Birth birth) {
    timeline_.is_activation[id] = true;
    give_bytes(id, *analysis_.values[id], role, birth.step);
    lives_[id].is_only_from_zero = !present_.has(id) && present_from_zero_ && present_from_zero_->has(id);
    lives_[id].exists = present_.has(id) || lives_[id].is_only_from_zero;
    births_[id] = std::move(birth);
  }

  void give_bytes(ValueId id, const Value& value, Life::Role role, uint32_t step) {
    lives_[id].role = role;
    lives_[id].first = lives_[id].last = step;
    lives_[id].exists = value.kind != Value::Kind::absent;
    lives_[id].is_list = value.kind == Value::Kind::list;
    for (uint32_t position = 0; lives_[id].is_list && position < value.items.size(); ++position) {
      const auto item = static_cast<ValueId>(lives_.size());
      lives_.push_back({.owner = item, .list = id, .position = position});
      lives_[id].items.push_back(item);
      give_bytes(item, *value.items[position], role, step);
    }
    defined_.push_back(id);
  }

  // With none.
  Life& define_over_others(ValueId id, Life::Role role, const Birth& birth) {
    timeline_.is_activation[id] = true;
    births_[id] = birth;
    defined_.push_back(id);
    lives_[id].role = role;
    return lives_[id];
  }

  // Whether the op only makes a list of these values, or takes one apart into them. Builtin ops have no kernel.
  [[nodiscard]] bool regroups(const Node& node, std::span<const ValueId> list, std::span<const ValueId> items) const {
    if (list.size() != 1 || list[0] == kNoValue || analysis_.values[list[0]]->kind != Value::Kind::list) return false;
    const auto is_stated = [&](ValueId result) { return viewed_.contains(result); };
    const auto is_item = [&](const Value* item, ValueId id) { return id != kNoValue && item == analysis_.values[id]; };
    return (graph_.op_types[node.type].name.starts_with("builtin.") || std::ranges::all_of(node.results, is_stated)) &&
           std::ranges::equal(analysis_.values[list[0]]->items, items, is_item);
  }

  // The one value whose bytes the result is, if any. A tensor that is some item of a list is a copy.
  [[nodiscard]] ValueId viewed_by(ValueId result) const {
    const auto found = viewed_.find(result);
    if (found == viewed_.end() || found->second.are_several) return kNoValue;
    const auto is_list = [&](ValueId id) { return !analysis_.values[id]->items.empty(); };
    return is_list(result) == is_list(found->second.operand) ? found->second.operand : kNoValue;
  }

  // Whether just one of its regions runs, once, and yields the op's results.
  [[nodiscard]] bool takes_a_branch(const Node& node) const {
    return node.regions.size() > 1 && std::ranges::all_of(node.regions, [&](RegionId id) {
             return graph_.regions[id].arguments.empty() && graph_.regions[id].yields.size() == node.results.size();
           });
  }

  // Gives the values that it reads from regions around it, and what it yields.
  std::vector<ValueId> walk(RegionId region, uint8_t depth) {
    std::vector<ValueId> outer = graph_.regions[region].yields;
    std::erase(outer, kNoValue);
    for (const NodeId id : graph_.regions[region].nodes) {
      for (const ValueId value : run_node(id, depth)) {
        if (births_[value].depth < depth) outer.push_back(value);
      }
    }
    return outer;
  }

  // Gives the values that it reads. A loop may come back to any of them, and gathers its results turn by turn, so all
  // of these are live throughout.
  std::vector<ValueId> run_node(NodeId id, uint8_t depth) {
    stop_if_asked();
    const Node& node = graph_.nodes[id];
    const bool branches = takes_a_branch(node);
    const auto inner = static_cast<uint8_t>(depth + 1);
    std::vector<ValueId> reads(node.operands.begin(), node.operands.end());
    std::erase(reads, kNoValue);
    Birth birth{now(), depth};
    for (const RegionId region : node.regions) {
      timeline_.has_regions = true;
      for (const ValueId argument : graph_.regions[region].arguments) {
        define(argument, Life::Role::computed, {birth.step, inner});
      }
      const std::vector<ValueId> outer = walk(region, inner);
      reads.insert(reads.end(), outer.begin(), outer.end());
      if (!branches || region == node.regions.back()) continue;
      for (const ValueId value : outer) read(value, now());
      birth.branch_ends.push_back(now());
      timeline_.steps.push_back(id);
    }
    const uint32_t step = now();
    timeline_.steps.push_back(id);
    if (branches) birth.step = step;
    for (const ValueId value : reads) {
      const bool is_of_other_branch =
          !birth.branch_ends.empty() && births_[value].depth > depth && births_[value].step <= birth.branch_ends.back();
      if (!is_of_other_branch) read(value, step);
    }
    for (const RegionId region : node.regions) {
      for (const ValueId argument : graph_.regions[region].arguments) end_no_sooner(argument, step);
    }
    for (const ValueId value : node.overwrites) writes_.push_back({value, step});
    define_results(node, birth,
                   std::ranges::any_of(reads, [&](ValueId value) { return timeline_.is_activation[value]; }));
    return reads;
  }

  void define_results(const Node& node, const Birth& birth, bool are_activations) {
    const bool packs = regroups(node, node.results, node.operands);
    std::vector<ValueId> unpacked;
    if (regroups(node, node.operands, node.results)) unpacked = lives_[lives_[node.operands[0]].owner].items;
    for (size_t i = 0; i < node.results.size(); ++i) {
      const ValueId result = node.results[i];
      if (result == kNoValue) continue;
      const ValueId viewed = i < unpacked.size() ? unpacked[i] : viewed_by(result);
      if (!are_activations) {
        births_[result] = birth;
      } else if (packs) {
        define_over_others(result, Life::Role::computed, birth).is_list = true;
        lives_[result].items.assign(node.operands.begin(), node.operands.end());
      } else if (viewed != kNoValue) {
        define_over_others(result, Life::Role::view, birth).owner = lives_[viewed].owner;
      } else {
        define(result, Life::Role::computed, birth);
      }
      lives_[result].first = birth.step;
      end_no_sooner(result, now() - 1);
    }
  }

  void mark_writes_under_other_names() {
    // Disjoint sets of what may be one memory.
    std::vector<ValueId> parents(lives_.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root = [&](ValueId id) {
      while (parents[id] != id) id = parents[id] = parents[parents[id]];
      return id;
    };
    const auto join = [&](ValueId a, ValueId b) { parents[root(a)] = root(b); };
    const auto count = static_cast<ValueId>(graph_.values.size());
    for (const auto& [a, b] : graph_.aliases) join(a, b);
    for (const View view : analysis_.views) join(view.result, view.operand);
    for (ValueId id = 0; id < count; ++id) {
      join(id, first_version(graph_, id));
      join(id, lives_[id].owner);
    }

    struct Memory {
      std::vector<uint32_t> write_steps;
      ValueId variable = kNoValue;  // one of its names
      bool has_other_names = false;
      bool is_read_across_a_write = false;
    };
    std::unordered_map<ValueId, Memory> written;
    for (const Write write : writes_) written[root(write.value)].write_steps.push_back(write.step);
    std::vector<bool> is_output(count);
    for (const Port& output : graph_.outputs) is_output[output.value] = true;
    const auto note_name = [&](ValueId name, ValueId of) {
      const auto found = written.find(root(of));
      if (found == written.end()) return;
      Memory& memory = found->second;
      if (memory.variable == kNoValue) memory.variable = first_version(graph_, name);
      memory.has_other_names |= memory.variable != first_version(graph_, name);
      const uint32_t ready = births_[name].step + (graph_.values[name].producer == kNoNode ? 0 : 1);
      const auto write = std::ranges::lower_bound(memory.write_steps, ready);
      memory.is_read_across_a_write |=
          write != memory.write_steps.end() && (is_output[name] || *write < lives_[name].last);
    };
    for (ValueId id = 0; id < count; ++id) {
      note_name(id, id);
      for (const ValueId item : lives_[id].items) note_name(id, item);
    }
    for (ValueId id = 0; id < count; ++id) {
      const auto found = written.find(root(id));
      lives_[id].is_written_elsewhere =
          found != written.end() && found->second.has_other_names && found->second.is_read_across_a_write;
    }
  }

  void add_activations(ValueId value, ValueId id) {
    const Life& life = lives_[id];
    if (life.role == Life::Role::weight || life.role == Life::Role::view || !life.exists) return;
    for (const ValueId item : life.items) {
      if (lives_[item].list == id) add_activations(value, item);
    }
    const Value* tensor = sized_tensor(life.is_only_from_zero ? *from_zero_ : analysis_, timeline_, id);
    if (life.is_list || (tensor == nullptr && !life.is_read)) return;
    for (const uint32_t end : births_[value].branch_ends)
      timeline_.activations.push_back({value, id, tensor, end, end});
    timeline_.activations.push_back({value, id, tensor, births_[value].step, life.last});
  }

  const Analysis& analysis_;
  const Analysis* from_zero_;
  const Graph& graph_;
  Presence present_;
  std::optional<Presence> present_from_zero_;
  Timeline timeline_;
  std::vector<Life>& lives_ = timeline_.lives;
  std::vector<Birth> births_;     // by ValueId
  std::vector<ValueId> defined_;  // the activations, each after all whose bytes it uses
  std::unordered_map<ValueId, Viewed> viewed_;
  std::vector<Write> writes_;
};

}  // namespace

Timeline timeline_of(const Analysis& analysis, const Analysis* from_zero) {
  return TimelineBuilder(analysis, from_zero).build();
}

const Value* sized_tensor(const Analysis& analysis, const Timeline& timeline, ValueId id) {
  const Value* value = type_of_life(analysis, timeline, id);
  return value != nullptr && value->has_rank && symshape_dtype_describe(value->dtype).bits > 0 ? value : nullptr;
}

}  // namespace symshape::core
