#include "core/queries/range_check.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/infer/infer.hpp"
#include "core/queries/guard_reach.hpp"
#include "core/queries/prover.hpp"

namespace symshape::core {
namespace {

// The inputs' symbols, ranges and premises under these options, even if the model runs at none of those sizes.
std::unique_ptr<const Analysis> inputs_alone(const Analysis& analysis, const Options& options) {
  const std::shared_ptr<Graph> graph = copy_of(analysis.graph);
  graph->regions[kMainRegion].nodes.clear();
  return infer_again(analysis, graph, options);
}

class RangeChecker {
 public:
  RangeChecker(std::shared_ptr<const Analysis> analysis, const Options& narrowing, std::span<const NamedInput> given)
      : asked_(std::move(analysis)), given_(match_inputs(*asked_, given)), options_(asked_->options) {
    options_.dims.insert(options_.dims.end(), narrowing.dims.begin(), narrowing.dims.end());
    options_.assumes.insert(options_.assumes.end(), narrowing.assumes.begin(), narrowing.assumes.end());
    is_narrowed_ = !narrowing.dims.empty() || !narrowing.assumes.empty() || !given.empty();
    if (!given.empty()) state_given(*inputs_alone(*asked_, options_));
  }

  RangeCheck run() && {
    // This also finds a given shape that is not as declared, and ranges in which nothing works.
    const std::unique_ptr<const Analysis> inputs = inputs_alone(*asked_, options_);
    Algebra algebra(inputs->algebra);
    const Sought smallest = SizeSpace(*inputs, algebra).smallest(stated_box(*inputs));
    if (!smallest.sizes && smallest.is_settled) throw Error(Fault::bad_argument, "no sizes meet all that is stated");
    if (smallest.sizes && refutes(*inputs, *smallest.sizes)) return std::move(outcome_);

    const std::shared_ptr<const Analysis> analysis = is_narrowed_ ? infer_again(*asked_, options_) : asked_;
    outcome_.result.basis = analysis;
    judge(*analysis);
    return std::move(outcome_);
  }

 private:
  void state_given(const Analysis& inputs) {
    for (size_t i = 0; i < given_.size(); ++i) {
      const Value& declared = *inputs.inputs[i];
      const NamedInput& input = given_[i];
      for (size_t axis = 0; input.is_given && axis < declared.dims.size(); ++axis) {
        if (inputs.algebra.as_constant(declared.dims[axis])) continue;
        const Symbol& symbol = inputs.symbols[inputs.algebra.sole_symbol(declared.dims[axis])];
        const std::string place = input.name + '[' + std::to_string(axis) + ']';
        if (symbol.is_stated && !symbol.range.contains(input.shape[axis])) {
          throw Error(Fault::bad_argument, "the size given for " + printable(place) + " is outside its stated range");
        }
        options_.dims.push_back({place, {input.shape[axis], input.shape[axis]}});
      }
      if (!input.elements.empty() && input.elements.size() == declared.elements.size()) {
        options_.values.push_back({input.name, {input.elements.begin(), input.elements.end()}});
      }
    }
  }

  [[nodiscard]] std::vector<NamedInput> request(const Analysis& analysis, const Box& sizes) const {
    std::vector<NamedInput> whole = request_at(analysis, sizes);
    for (const NamedInput& input : given_) {
      if (!input.is_given) continue;
      const auto place = std::ranges::find(whole, input.name, &NamedInput::name);
      (place == whole.end() ? whole.emplace_back() : *place) = input;
    }
    return whole;
  }

  // A counterexample counts only once `check` refuses it.
  bool refutes(const Analysis& analysis, const Box& sizes) {
    std::vector<NamedInput> tried = request(analysis, sizes);
    CheckResult result = check(*asked_, tried);
    if (result.verdict != Verdict::invalid) return false;
    if (!result.basis) result.basis = asked_;
    std::vector<std::string> stated, others;
    for (SymbolId id = 0; id < sizes.size(); ++id) {
      const Symbol& symbol = analysis.symbols[id];
      if (symbol.role != Symbol::Role::input_size || symbol.range.is_point()) continue;
      const bool is_telling = symbol.is_stated || sizes[id].lower != symbol.range.lower;
      (is_telling ? stated : others).push_back(analysis.symbol_names[id] + " = " + std::to_string(sizes[id].lower));
    }
    outcome_ = {std::move(result), std::move(tried), in_words(stated.empty() ? others : stated)};
    return true;
  }

  void doubt(Cause cause, std::string sentence) {
    outcome_.result.cause = std::max(outcome_.result.cause, cause);
    outcome_.result.doubts.push_back(std::move(sentence));
  }

  void judge(const Analysis& analysis) {
    Algebra algebra(analysis.algebra);
    Prover prover(analysis, algebra, analysis.premises);
    // What an input holds is no size, so a condition on that alone is the data's to meet.
    const auto is_on_sizes = [&](Cond condition) {
      const auto is_element = [&](SymbolId id) { return analysis.symbols[id].role == Symbol::Role::input_element; };
      return std::ranges::none_of(algebra.symbols_in(condition), is_element);
    };
    std::vector<Cond> conditions = deciding_conditions(analysis);
    std::erase_if(conditions, std::not_fn(is_on_sizes));
    const Sought failing = prover.refute(conditions);
    if (failing.sizes && refutes(analysis, *failing.sizes)) return;
    if (failing.sizes) doubt(Cause::lost, "the formulas rule out sizes that a closer look does not");
    if (!failing.is_settled)
      doubt(Cause::budget, "the search neither proved the contract nor found sizes that break it");

    const GuardReach guards = guard_reach(prover.space(), prover.space().hull(), analysis.guards);
    for (const std::string& text : guards.passed) doubt(Cause::lost, text);
    outcome_.guards = guards.bounding;

    std::vector<Doubt> doubts = analysis.doubts;
    for (const Requirement& entry : analysis.requirements) {
      if (!entry.assumed && (algebra.is_open(entry.condition) || !is_on_sizes(entry.condition))) {
        doubts.push_back(doubt_about(analysis, entry));
      }
    }
    std::erase_if(doubts, [&](const Doubt& each) { return prover.proves(each.unless); });
    for (const Doubt& each : doubts) outcome_.result.cause = std::max(outcome_.result.cause, each.cause);
    for (std::string& text : doubt_sentences(*analysis.graph, doubts)) doubt(Cause::data, std::move(text));
    if (outcome_.result.cause != Cause::none) outcome_.result.verdict = Verdict::undecided;
    if (cannot_tell(outcome_.result.cause)) try_largest(analysis, prover.space());
  }

  // With numbers for sizes, `check` sees what the formulas may not, and large sizes are the likeliest to fail.
  void try_largest(const Analysis& analysis, SizeSpace& space) try {
    const std::optional<Box> smallest = space.smallest(space.hull()).sizes;
    if (!smallest) return;
    std::vector<int64_t> top;
    for (SymbolId id = 0; id < smallest->size(); ++id) {
      top.push_back(space.hull()[id].has_upper() ? space.hull()[id].upper : (*smallest)[id].lower);
    }
    const std::optional<Box> largest = space.nearest(top, space.hull()).sizes;
    if (!largest || !refutes(analysis, *largest)) return;
    close_in(space, *smallest, *largest, [&](const Box& sizes) { return !refutes(analysis, sizes); });
  } catch (const Error& error) {
    if (error.fault() != Fault::bad_argument) throw;  // that one says that the request is too large to count
  }

  std::shared_ptr<const Analysis> asked_;
  std::vector<NamedInput> given_;  // by Graph::inputs
  Options options_;
  bool is_narrowed_ = false;
  RangeCheck outcome_;
};

}  // namespace

RangeCheck check_ranges(const std::shared_ptr<const Analysis>& analysis, const Options& narrowing,
                        std::span<const NamedInput> given) {
  const std::shared_ptr<const Analysis> wider = with_given_defaults(*analysis, given);
  return RangeChecker(wider ? wider : analysis, narrowing, given).run();
}

bool asks_about_ranges(const Analysis& analysis, std::span<const NamedInput> given) {
  const Graph& graph = *analysis.graph;
  std::vector<NamedInput> inputs(given.begin(), given.end());
  std::erase_if(inputs, [&](const NamedInput& input) {
    return std::ranges::any_of(graph.defaults, [&](const Default& each) { return each.port.name == input.name; });
  });
  const std::vector<NamedInput> matched = match_inputs(analysis, inputs);
  bool is_whole = true, is_stated = !analysis.premises.empty();
  for (size_t i = 0; i < matched.size(); ++i) {
    for (const Expr dim : analysis.inputs[i]->dims) {
      if (matched[i].is_given || analysis.algebra.as_constant(dim)) continue;
      const Symbol& symbol = analysis.symbols[analysis.algebra.sole_symbol(dim)];
      is_whole &= symbol.range.is_point();
      is_stated |= symbol.is_stated;
    }
  }
  return !is_whole && is_stated;
}

}  // namespace symshape::core
