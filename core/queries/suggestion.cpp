#include "core/queries/suggestion.hpp"

#include <algorithm>

#include "core/infer/infer.hpp"
#include "core/queries/prover.hpp"

namespace symshape::core {
namespace {

class Suggester {
 public:
  Suggester(const Analysis& analysis, std::span<const NamedInput> refused)
      : analysis_(analysis),
        given_(in_model_order(analysis, refused)),
        algebra_(analysis.algebra),
        space_(analysis, algebra_),
        limits_(stated_box(analysis)),
        targets_(limits_.size()) {
    for (SymbolId id = 0; id < limits_.size(); ++id) {
      const Symbol& symbol = analysis.symbols[id];
      const bool is_size = symbol.role == Symbol::Role::input_size;
      const std::vector<int64_t>& numbers = is_size ? given_[symbol.input].shape : given_[symbol.input].elements;
      const bool is_given = analysis.inputs[symbol.input]->has_rank && symbol.position < numbers.size();
      targets_[id] = is_given ? numbers[symbol.position] : 1;
      // An empty tensor meets many conditions, and is no help to one who did not ask for it.
      if (is_size && !symbol.is_stated && targets_[id] > 0) limits_[id].lower = std::max<int64_t>(limits_[id].lower, 1);
    }
  }

  std::optional<Suggestion> run() && {
    const std::optional<Box> nearest = space_.nearest(targets_, limits_).sizes;
    if (!nearest || works(*nearest)) return std::move(found_);
    // The formulas miss what rules it out.
    const std::optional<Box> smallest = space_.smallest(limits_).sizes;
    if (smallest && works(*smallest))
      close_in(space_, *smallest, *nearest, [&](const Box& sizes) { return works(sizes); });
    return std::move(found_);
  }

 private:
  bool works(const Box& sizes) {
    std::vector<NamedInput> request = request_at(analysis_, sizes, true), tried;
    for (size_t i = 0, next = 0; i < given_.size(); ++i) {
      const NamedInput& given = given_[i];
      if (!analysis_.inputs[i]->has_rank) {
        if (given.is_given) tried.push_back(given);
        continue;
      }
      NamedInput& input = tried.emplace_back(std::move(request[next++]));
      if (given.elements.empty() || (input.elements.empty() && input.shape == given.shape))
        input.elements = given.elements;
    }
    const CheckResult result = check(analysis_, tried);
    if (result.verdict == Verdict::invalid) return false;
    for (NamedInput& input : tried) {
      if (input.elements == std::ranges::find(given_, input.name, &NamedInput::name)->elements) input.elements.clear();
    }
    found_ = {std::move(tried), result.cause};
    return true;
  }

  const Analysis& analysis_;
  std::vector<NamedInput> given_;  // by Graph::inputs
  Algebra algebra_;
  SizeSpace space_;
  Box limits_;
  std::vector<int64_t> targets_;
  std::optional<Suggestion> found_;
};

}  // namespace

std::optional<Suggestion> nearest_request(const Analysis& analysis, std::span<const NamedInput> refused) {
  std::unique_ptr<const Analysis> wider = with_given_defaults(analysis, refused);
  if (std::ranges::any_of(refused, [](const NamedInput& input) { return std::ranges::count(input.shape, 0) > 0; })) {
    if (std::unique_ptr<const Analysis> from_zero = infer_from_zero(wider ? *wider : analysis))
      wider = std::move(from_zero);
  }
  return Suggester(wider ? *wider : analysis, refused).run();
}

}  // namespace symshape::core
