#include "core/queries/cost.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>

#include "core/infer/infer.hpp"
#include "core/queries/check.hpp"
#include "core/queries/size_space.hpp"
#include "core/queries/weights.hpp"

namespace symshape::core {
namespace {

// Parts that choose by one condition, as the ops of a branch do, become one choice.
Expr sum_by_branches(Algebra& algebra, std::span<const Expr> parts) {
  struct Sides {
    std::vector<Expr> if_true;
    std::vector<Expr> if_false;
  };
  std::map<Cond, Sides> choices;
  std::vector<Term> terms;
  for (const Expr part : parts) {
    if (algebra.kind(part) != Kind::select) {
      terms.push_back({part, 1});
      continue;
    }
    const std::span<const Expr> choice = algebra.operands(part);
    const Cond opposite = algebra.negate(choice[0]);
    const bool is_reversed = choices.contains(opposite);
    Sides& sides = choices[is_reversed ? opposite : choice[0]];
    sides.if_true.push_back(choice[is_reversed ? 2 : 1]);
    sides.if_false.push_back(choice[is_reversed ? 1 : 2]);
  }
  for (const auto& [condition, sides] : choices) {
    const Expr if_true = sum_by_branches(algebra, sides.if_true), if_false = sum_by_branches(algebra, sides.if_false);
    terms.push_back({algebra.select(condition, if_true, if_false), 1});
  }
  return algebra.sum(0, terms);
}

class CostFinder {
 public:
  explicit CostFinder(Costs& costs)
      : costs_(costs),
        analysis_(*costs.analysis),
        graph_(*analysis_.graph),
        algebra_(costs.algebra),
        solver_(algebra_) {
    assume_contract(analysis_, solver_);
  }

  void run() {
    add_charges();
    costs_.weight_bytes = weight_bytes(analysis_);
    add_io_bytes();
    add_open_sizes();
    add_caveats();
    add_shares();
  }

 private:
  std::optional<Expr> total(std::span<const Expr> parts) try {
    return sum_by_branches(algebra_, parts);
  } catch (const Unrepresentable&) {
    return std::nullopt;
  }

  void add_charges() {
    std::map<std::pair<OpTypeId, CostGap>, std::set<NodeId>> nodes;
    std::map<OpTypeId, std::vector<Expr>> parts;
    for (const Charge& charge : analysis_.charges) {
      const OpTypeId type = graph_.nodes[charge.node].type;
      nodes[{type, charge.gap}].insert(charge.node);
      if (charge.gap == CostGap::none) parts[type].push_back(solver_.simplify(charge.macs));
    }
    std::vector<Expr> counted;
    for (const auto& [kind, ops] : nodes) {
      const auto [type, gap] = kind;
      if (const std::optional<Expr> macs = gap == CostGap::none ? total(parts[type]) : std::nullopt) {
        costs_.op_types.push_back({type, ops.size(), *macs});
        counted.insert(counted.end(), parts[type].begin(), parts[type].end());
      } else {
        costs_.uncounted.push_back({type, gap == CostGap::none ? CostGap::too_large : gap, *ops.begin(), ops.size()});
      }
    }
    costs_.macs = total(counted);
  }

  std::optional<Expr> bytes_of(const Value& value) try {
    if (value.kind == Value::Kind::absent || value.kind == Value::Kind::list) {
      std::vector<std::optional<Expr>> items;
      for (const Value* item : value.items) items.push_back(bytes_of(*item));
      return total_if_known(items);
    }
    if (value.kind == Value::Kind::pattern_list) {
      const std::optional<Expr> item = bytes_of(*value.items[0]);
      return item ? std::optional(algebra_.multiply(*item, value.length)) : std::nullopt;
    }
    if (!value.cases.empty()) {
      const std::optional<Expr> first = bytes_of(*value.cases[0]), second = bytes_of(*value.cases[1]);
      return first && second ? std::optional(algebra_.select(value.choice, *first, *second)) : std::nullopt;
    }
    const int64_t bits = symshape_dtype_describe(value.dtype).bits;
    if (!value.has_rank || bits == 0 || std::ranges::count(value.dims, algebra_.constant(SYMSHAPE_VARIES)) > 0)
      return std::nullopt;
    Expr count = algebra_.constant(1);
    for (const Expr dim : value.dims) count = algebra_.multiply(count, dim);
    if (bits % 8 == 0) return algebra_.multiply(count, bits / 8);
    return algebra_.floor_div(algebra_.add(algebra_.multiply(count, bits), 7), 8);
  } catch (const Unrepresentable&) {
    return std::nullopt;
  }

  std::optional<Expr> total_if_known(std::span<const std::optional<Expr>> parts) {
    std::vector<Expr> known;
    for (const std::optional<Expr>& part : parts) {
      if (!part) return std::nullopt;
      known.push_back(*part);
    }
    return total(known);
  }

  void add_io_bytes() {
    const auto of_port = [&](const Port& port) {
      return analysis_.assumed[port.value] ? std::nullopt : bytes_of(*analysis_.values[port.value]);
    };
    std::ranges::transform(graph_.inputs, std::back_inserter(costs_.input_bytes), of_port);
    std::ranges::transform(graph_.outputs, std::back_inserter(costs_.output_bytes), of_port);
    costs_.io_bytes =
        total_if_known(std::array{total_if_known(costs_.input_bytes), total_if_known(costs_.output_bytes)});
  }

  // With those that their bounds mention.
  void add_open_sizes() {
    std::vector<std::optional<Expr>> pending = costs_.output_bytes;
    pending.insert(pending.end(), costs_.input_bytes.begin(), costs_.input_bytes.end());
    for (const OpTypeCost& cost : costs_.op_types) pending.emplace_back(cost.macs);
    std::set<SymbolId> found;
    while (!pending.empty()) {
      const std::optional<Expr> formula = pending.back();
      pending.pop_back();
      if (!formula || !algebra_.is_open(*formula)) continue;
      for (const SymbolId id : algebra_.symbols_in(*formula)) {
        const Symbol& symbol = analysis_.symbols[id];
        if (symbol.role == Symbol::Role::open && found.insert(id).second)
          pending.insert(pending.end(), {symbol.lower, symbol.upper});
      }
    }
    costs_.open_sizes.assign(found.begin(), found.end());
  }

  void add_caveats() {
    const auto is_assumed = [&](ValueId id) { return id != kNoValue && analysis_.assumed[id]; };
    const auto assumed = std::ranges::find_if(analysis_.charges, [&](const Charge& charge) {
      return charge.gap == CostGap::none && std::ranges::any_of(graph_.nodes[charge.node].results, is_assumed);
    });
    if (assumed != analysis_.charges.end()) {
      costs_.caveats.push_back("from " + node_label(graph_, assumed->node, false) +
                               " on, the count may rest on shapes that the file declares");
    }
    std::vector<Doubt> doubts = analysis_.doubts;
    std::erase_if(doubts, [](const Doubt& doubt) { return !doubt.voids_shapes; });
    std::ranges::move(doubt_sentences(graph_, doubts), std::back_inserter(costs_.caveats));
  }

  // Sizes that work, near the ends of the stated ranges, or else near those of an everyday request.
  std::optional<Box> sample_sizes() {
    constexpr int64_t kEverydaySize = 256;
    const Box limits = stated_box(analysis_);
    std::vector<int64_t> targets;
    for (SymbolId id = 0; id < limits.size(); ++id) {
      const Symbol& symbol = analysis_.symbols[id];
      const bool is_long = symbol.role == Symbol::Role::input_size &&
                           (symbol.position > 0 || analysis_.inputs[symbol.input]->dims.size() == 1);
      const bool has_end = symbol.is_stated && limits[id].has_upper();
      targets.push_back(has_end ? limits[id].upper : is_long ? kEverydaySize : 1);
    }
    return SizeSpace(analysis_, algebra_).pick(targets, limits);
  }

  void add_shares() {
    if (!costs_.macs) return;
    Evaluator evaluator(analysis_, algebra_);
    const Slot whole = evaluator.add(*costs_.macs);
    evaluator.run(stated_box(analysis_));
    costs_.macs_range = {std::max<int64_t>(evaluator[whole].lower, 0), evaluator[whole].upper};
    if (costs_.op_types.size() == 1) costs_.op_types[0].share = 1;
    if (costs_.op_types.size() <= 1) return;

    for (const OpTypeCost& cost : costs_.op_types) evaluator.add(cost.macs);
    const std::optional<Box> sizes = evaluator.parameters().empty() ? stated_box(analysis_) : sample_sizes();
    if (!sizes) return;
    evaluator.run(*sizes);
    const auto greatest = [&](const OpTypeCost& cost) { return evaluator[evaluator.add(cost.macs)].upper; };
    double sum = 0;
    for (const OpTypeCost& cost : costs_.op_types) {
      if (greatest(cost) == INT64_MAX || greatest(cost) < 0) return;
      sum += static_cast<double>(greatest(cost));
    }
    if (sum == 0) return;
    for (OpTypeCost& cost : costs_.op_types) cost.share = static_cast<double>(greatest(cost)) / sum;
    std::ranges::stable_sort(costs_.op_types, std::greater(), &OpTypeCost::share);
    for (const Compiler::Parameter parameter : evaluator.parameters())
      costs_.sample.emplace_back(parameter.symbol, (*sizes)[parameter.symbol].upper);
    std::ranges::sort(costs_.sample);
  }

  Costs& costs_;
  const Analysis& analysis_;
  const Graph& graph_;
  Algebra& algebra_;
  Solver solver_;
};

Options counting_costs(Options options) {
  options.counts_costs = true;
  return options;
}

std::unique_ptr<const Costs> costs_in(std::unique_ptr<const Analysis> counted) {
  auto found = std::make_unique<Costs>(std::move(counted));
  CostFinder(*found).run();
  return found;
}

}  // namespace

std::unique_ptr<const Costs> costs(const Analysis& analysis) {
  return costs_in(infer_again(analysis, counting_costs(analysis.options)));
}

std::unique_ptr<const Costs> costs(const Analysis& analysis, std::span<const InputView> request) {
  return costs_in(infer_at(analysis, request, counting_costs(analysis.options)));
}

}  // namespace symshape::core
