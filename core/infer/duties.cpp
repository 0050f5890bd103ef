#include "core/infer/duties.hpp"

#include <algorithm>

#include "core/algebra/printer.hpp"
#include "core/base/text.hpp"

namespace symshape::core {

void finish_duties(ShapeContext& context) {
  std::vector<Duty>& duties = context.analysis().duties;
  Algebra& algebra = context.algebra();
  Solver& solver = context.solver();
  std::ranges::stable_sort(duties, {}, [](const Duty& duty) { return std::pair(duty.input, !duty.is_whole); });
  std::vector<Duty> kept;
  size_t first = 0;  // of those kept for this input
  for (Duty duty : duties) {
    // An index may count from the end, but nobody who asks for a range means that.
    duty.least = solver.simplify(algebra.max(duty.least, algebra.constant(0)));
    duty.greatest = solver.simplify(duty.greatest);
    if (!kept.empty() && kept.back().input != duty.input) first = kept.size();
    const auto implies = [&](const Duty& a, const Duty& b) {
      if (a.least != b.least) return false;
      const bool covers = a.is_whole || (!b.is_whole && a.greatest == b.greatest);
      return covers && solver.decide(algebra.at_least(b.greatest, a.greatest)) == Truth::proved;
    };
    constexpr size_t kMostCompared = 16;
    const auto rivals = std::span(kept).subspan(first, std::min(kept.size() - first, kMostCompared));
    if (std::ranges::any_of(rivals, [&](const Duty& other) { return implies(other, duty); })) continue;
    const auto weaker = std::ranges::find_if(rivals, [&](const Duty& other) { return implies(duty, other); });
    if (weaker != rivals.end()) {
      *weaker = duty;
    } else {
      kept.push_back(duty);
    }
  }
  duties = std::move(kept);
}

std::string duty_text(const Analysis& analysis, const Duty& duty) {
  Printer print(analysis.algebra, analysis.symbol_names);
  const bool has_end = analysis.algebra.as_constant(duty.greatest) != INT64_MAX;
  return (duty.is_whole ? "" : "some of ") + printable(analysis.graph->inputs[duty.input].name) + " within " +
         print(duty.least) + ".." + (has_end ? print(duty.greatest) : "");
}

}  // namespace symshape::core
