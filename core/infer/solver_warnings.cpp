#include "core/infer/solver_warnings.hpp"

#include <algorithm>

#include "core/solver/solver.hpp"

namespace symshape::core {
namespace {

void warn_of_kept_condition(Analysis& analysis) {
  const std::vector<Clause>& clauses = analysis.contract.clauses;
  const auto is_cut_short = [](const Clause& clause) { return clause.limit.has_value(); };
  const auto first = std::find_if(clauses.begin(), clauses.end(), is_cut_short);
  if (first == clauses.end()) return;
  const auto others = std::count_if(first + 1, clauses.end(), is_cut_short);
  analysis.warnings.push_back(node_label(*analysis.graph, analysis.requirements[first->requirements[0]].node) +
                              (others > 0 ? " (and " + std::to_string(others) + " more)" : "") +
                              ": its condition is right but may be needless, since " + describe(*first->limit));
}

void warn_of_long_formula(Analysis& analysis, Solver& solver) {
  const Graph& graph = *analysis.graph;
  std::vector<bool> is_seen(analysis.value_table.count());
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    for (const ValueId result : graph.nodes[node].results) {
      if (result == kNoValue || is_seen[analysis.values[result]->id]) continue;
      is_seen[analysis.values[result]->id] = true;
      for (const Expr dim : analysis.values[result]->dims) {
        if (analysis.algebra.is_open(dim)) continue;
        if (const std::optional<Reason> limit = solver.limit_on_simplifying(dim)) {
          return analysis.warnings.push_back(node_label(graph, node) +
                                             ": its shape is right but may have a shorter formula, since " +
                                             describe(*limit));
        }
      }
    }
  }
}

}  // namespace

void warn_of_solver_limits(Analysis& analysis, Solver& solver) {
  if (analysis.options.for_rewriting) return;  // its solver gives up early by choice
  warn_of_kept_condition(analysis);
  warn_of_long_formula(analysis, solver);
}

}  // namespace symshape::core
