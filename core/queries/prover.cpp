#include "core/queries/prover.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/base/limits.hpp"

namespace symshape::core {
namespace {

Wide total_size(const Box& sizes) {
  Wide total = 0;
  for (const Interval size : sizes) total += std::max<Wide>(size.lower, -Wide{size.lower});
  return total;
}

}  // namespace

bool Prover::is_plain_to_see(Cond condition) {
  if (space_.solver().decide(condition) == Truth::proved) return true;
  Evaluator cells = space_.evaluator();
  const Slot slot = cells.add(condition);
  cells.run(space_.hull());
  return is_true(cells[slot]);
}

Sought Prover::where_fails(Cond condition) {
  return SizeSpace(space_.analysis(), algebra_, given_, algebra_.negate(condition)).smallest(space_.hull());
}

bool Prover::proves(Cond condition) {
  if (is_plain_to_see(condition)) return true;
  if (condition == kFalse || algebra_.is_open(condition)) return false;
  const Sought failing = where_fails(condition);
  return !failing.sizes && failing.is_settled;
}

Sought Prover::refute(std::span<const Cond> conditions) {
  Sought smallest;
  const auto keep = [&](std::optional<Box> sizes) {
    if (sizes && (!smallest.sizes || total_size(*sizes) < total_size(*smallest.sizes)))
      smallest.sizes = std::move(sizes);
  };
  std::vector<Cond> on_data;
  for (const Cond condition : std::set(conditions.begin(), conditions.end())) {
    if (is_plain_to_see(condition)) continue;
    if (algebra_.is_open(condition)) {
      on_data.push_back(condition);
      continue;
    }
    Sought failing = where_fails(condition);
    smallest.is_settled &= failing.is_settled;
    keep(std::move(failing.sizes));
  }
  // Such a search seldom ends before its work does, so they share one.
  if (!on_data.empty()) keep(where_fails(algebra_.all(on_data)).sizes);
  return smallest;
}

std::vector<NamedInput> request_at(const Analysis& analysis, const Box& sizes, bool with_contents) {
  const Algebra& algebra = analysis.algebra;
  std::vector<NamedInput> request;
  for (size_t i = 0; i < analysis.inputs.size(); ++i) {
    const Value& input = *analysis.inputs[i];
    if (!input.has_rank) continue;
    NamedInput& named = request.emplace_back(NamedInput{std::string(analysis.graph->inputs[i].name), {}});
    for (const Expr dim : input.dims) {
      named.shape.push_back(algebra.as_constant(dim) ? algebra.value(dim) : sizes[algebra.sole_symbol(dim)].lower);
    }
    for (const Element& element : input.elements) {
      if (!with_contents || element.kind != SYMSHAPE_ELEMENT_INTEGER || algebra.as_constant(element.value)) break;
      named.elements.push_back(sizes[algebra.sole_symbol(element.value)].lower);
    }
  }
  return request;
}

std::pair<Box, Box> close_in(SizeSpace& space, Box passing, Box failing,
                             const std::function<bool(const Box&)>& passes) {
  for (int trial = 0; trial < kMaxTrials; ++trial) {
    std::vector<int64_t> middle;
    Box between;
    for (size_t id = 0; id < passing.size(); ++id) {
      middle.push_back(std::midpoint(passing[id].lower, failing[id].lower));
      between.push_back(hull(passing[id], failing[id]));
    }
    const std::optional<Box> next = space.nearest(middle, between).sizes;
    if (!next || next == passing || next == failing) break;
    (passes(*next) ? passing : failing) = *next;
  }
  return {std::move(passing), std::move(failing)};
}

}  // namespace symshape::core
