#include "concrete.hpp"

#include <algorithm>

namespace symshape::testing {
namespace {

// Sizes that work, sizes that break each condition, and sizes at random.
std::vector<Sizes> trial_sizes(const Answer& symbolic) {
  std::vector<Sizes> trials;
  const auto add = [&](std::vector<Formula> conditions, int attempts) {
    for (Sizes& sizes : symbolic.sizes_where(std::move(conditions), attempts)) {
      std::erase_if(sizes, [&](const auto& entry) { return symbolic.open.contains(entry.first); });
      if (std::find(trials.begin(), trials.end(), sizes) == trials.end()) trials.push_back(sizes);
    }
  };
  add({symbolic.on_inputs}, 24);
  const std::vector<Formula>& clauses = symbolic.on_inputs.operands;
  for (size_t i = 0; i < clauses.size(); ++i) {
    std::vector<Formula> one_broken = clauses;
    one_broken[i] = {Formula::Kind::negation, {clauses[i]}};
    add(one_broken, 4);
  }
  add({}, 6);
  return trials;
}

Sketch at_sizes(Sketch sketch, const Sizes& sizes) {
  Replacements constants;
  for (const auto& [name, size] : sizes) constants[name] = Formula::of(size);
  sketch.dims.clear();
  sketch.assumes.clear();
  for (Step& step : sketch.steps) {
    for_each_formula(step.type, [&](Formula& formula) {
      // A product with a real is a real constant once its size is one.
      const bool is_real = !evaluate(formula, sizes) && evaluate_real(formula, sizes);
      formula = is_real ? Formula{Formula::Kind::real, {}, 0, *evaluate_real(formula, sizes)}
                        : replace_names(formula, constants);
    });
  }
  return sketch;
}

// Either answer may know less than the other. They must not contradict each other.
class ConcreteComparison {
 public:
  ConcreteComparison(const Answer& symbolic, const Answer& concrete, const Sizes& sizes)
      : symbolic_(symbolic), concrete_(concrete), sizes_(sizes) {}

  [[nodiscard]] bool fits(const Type& general, const Type& exact) const {
    using Kind = Type::Kind;
    if (general.kind == Kind::unknown || exact.kind == Kind::unknown) return true;
    if (general.kind == Kind::pattern_list && exact.kind == Kind::list) {
      return fits(general.dims[0], Formula::of(std::ssize(exact.items))) &&
             std::all_of(exact.items.begin(), exact.items.end(),
                         [&](const Type& item) { return fits(general.items[0], item); });
    }
    if (general.kind != exact.kind) return general.kind == Kind::list && exact.kind == Kind::pattern_list;
    if (general.dtype != exact.dtype && general.dtype != SYMSHAPE_DTYPE_UNKNOWN) return false;
    if (general.has_rank != exact.has_rank) return true;
    for (size_t i = 0; i < std::max(general.elements.size(), exact.elements.size()); ++i) {
      if (!fits(element_at(general, i), element_at(exact, i))) return false;
    }
    return extremes_fit(general, exact) && all_fit(general.dims, exact.dims) && all_fit(general.items, exact.items);
  }

 private:
  // At concrete sizes a small tensor's elements are known, and show what its extremes are.
  [[nodiscard]] bool extremes_fit(const Type& general, const Type& exact) const {
    std::set<int64_t> elements;
    for (const Formula& element : exact.elements) {
      const std::optional<int64_t> number = evaluate(element, {});
      if (!number) return true;
      elements.insert(*number);
    }
    if (general.extremes.empty() || elements.empty()) return true;
    return fits(general.extremes[0], Formula::of(*elements.begin())) &&
           fits(general.extremes[1], Formula::of(*elements.rbegin()));
  }

  template <class Part>
  [[nodiscard]] bool all_fit(const std::vector<Part>& general, const std::vector<Part>& exact) const {
    return std::equal(general.begin(), general.end(), exact.begin(), exact.end(),
                      [this](const Part& a, const Part& b) { return fits(a, b); });
  }

  [[nodiscard]] bool fits(const Formula& general, const Formula& exact) const {
    if (concrete_.is_open(exact)) return true;
    if (!symbolic_.is_open(general)) return agree_at(general, exact, sizes_);
    const std::optional<int64_t> size = evaluate(exact, {});
    if (!size || !symbolic_.open.contains(general.name)) return true;
    const auto bound = [&](const std::optional<Formula>& limit) {
      return (limit ? evaluate(*limit, sizes_) : size).value_or(*size);
    };
    const OpenSize& open = symbolic_.open.at(general.name);
    return bound(open.lower) <= *size && *size <= bound(open.upper);
  }

  const Answer& symbolic_;
  const Answer& concrete_;
  const Sizes& sizes_;
};

// Values inside regions are left out, since a region may not run at these sizes.
std::vector<std::string> outer_results(const Sketch& sketch) {
  std::vector<std::string> results;
  int depth = 0;
  for (const Step& step : sketch.steps) {
    if (step.kind == Step::Kind::begin_region) ++depth;
    if (step.kind == Step::Kind::end_region) --depth;
    if (step.kind == Step::Kind::op && depth == 0)
      results.insert(results.end(), step.results.begin(), step.results.end());
  }
  std::erase(results, "");
  return results;
}

std::string check_one_trial(const Sketch& sketch, const Answer& symbolic, const Sizes& sizes,
                            const symshape_engine* engine) {
  const Sketch fixed = at_sizes(sketch, sizes);
  Outcome outcome = run(fixed, engine);
  const bool accepted = holds(symbolic.on_inputs, sizes);
  if (outcome.status == SYMSHAPE_OVER_LIMIT) return "";
  if (!outcome.analysis) {
    const bool may_fail = outcome.status == SYMSHAPE_CANNOT_RUN && !(accepted && symbolic.is_complete);
    return may_fail ? "" : "it fails, which the symbolic conditions do not foresee: " + outcome.error;
  }
  const Answer concrete(fixed, std::move(*outcome.analysis));
  if (!accepted) return concrete.is_complete ? "it runs, though it breaks " + to_text(symbolic.on_inputs) : "";
  for (const std::string& result : outer_results(sketch)) {
    const Type general = symbolic.type_of(result);
    const Type exact = concrete.type_of(result);
    if (!ConcreteComparison(symbolic, concrete, sizes).fits(general, exact)) {
      return "it gives " + to_text(exact) + ", but the symbolic answer is " + to_text(general);
    }
  }
  return "";
}

}  // namespace

std::string check_at_concrete_sizes(const Sketch& sketch, const Answer& symbolic, const symshape_engine* engine) {
  for (const Sizes& sizes : trial_sizes(symbolic)) {
    const std::string fault = check_one_trial(sketch, symbolic, sizes, engine);
    if (!fault.empty()) return "at " + to_text(sizes) + " " + fault;
  }
  return "";
}

}  // namespace symshape::testing
