#include "core/queries/request.hpp"

#include <algorithm>
#include <optional>

#include "core/algebra/printer.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/infer/infer.hpp"
#include "core/infer/names.hpp"

namespace symshape::core {
namespace {

[[noreturn]] void refuse_request(const std::string& why) { throw Error(Fault::bad_argument, why); }

// The input of exactly this name, or else those that it matches as a glob.
std::vector<size_t> inputs_named(const Graph& graph, const std::string& name) {
  std::vector<size_t> found;
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    if (graph.inputs[i].name == name) return {i};
    if (name_matches(name, graph.inputs[i].name)) found.push_back(i);
  }
  return found;
}

// Its shape, if the model and the stated ranges leave only one.
std::optional<std::vector<int64_t>> fixed_shape(const Analysis& analysis, const Value& input) {
  std::vector<int64_t> shape;
  for (const Expr dim : input.dims) {
    const int64_t value = analysis.algebra.value(dim);
    const Interval range = analysis.algebra.as_constant(dim) ? Interval{value, value} : analysis.symbols[value].range;
    if (!range.is_point()) return std::nullopt;
    shape.push_back(range.lower);
  }
  return shape;
}

// "x=x_0,3,x_2,x_3"
std::string input_template(const Analysis& analysis, size_t input) {
  Printer print(analysis.algebra, analysis.symbol_names);
  std::string text = printable(analysis.graph->inputs[input].name) + '=';
  const std::span<const Expr> dims = analysis.inputs[input]->dims;
  for (size_t axis = 0; axis < dims.size(); ++axis) text += (axis == 0 ? "" : ",") + print(dims[axis]);
  return text;
}

[[noreturn]] void refuse_missing_inputs(const Analysis& analysis, std::span<const size_t> missing) {
  constexpr size_t kMostListed = 8;
  std::string message = "no shape is given for " + in_quotes(analysis.graph->inputs[missing[0]].name);
  if (missing.size() > 1) message += " and " + std::to_string(missing.size() - 1) + " more";
  message += "; expected";
  for (const size_t input : missing.first(std::min(missing.size(), kMostListed))) {
    message += " " + input_template(analysis, input);
  }
  if (missing.size() > kMostListed) message += " ...";
  throw Error(Fault::bad_argument, message + ", with a number for each name, or else a range for the sizes that vary",
              Remedy::give_shape);
}

}  // namespace

std::unique_ptr<const Analysis> with_given_defaults(const Analysis& analysis, std::span<const NamedInput> given) {
  const std::vector<Default>& defaults = analysis.graph->defaults;
  std::vector<uint32_t> replaced;
  for (uint32_t index = 0; index < defaults.size(); ++index) {
    if (std::ranges::count(given, defaults[index].port.name, &NamedInput::name) > 0) replaced.push_back(index);
  }
  return replaced.empty() ? nullptr : infer_again(analysis, analysis.options, replaced);
}

std::vector<NamedInput> match_inputs(const Analysis& analysis, std::span<const NamedInput> given) {
  const Graph& graph = *analysis.graph;
  std::vector<NamedInput> ordered(graph.inputs.size());
  std::vector<bool> is_given(ordered.size());
  for (const NamedInput& entry : given) {
    const std::vector<size_t> named = inputs_named(graph, entry.name);
    if (named.empty()) {
      std::vector<std::string_view> names;
      names.reserve(graph.inputs.size());
      for (const Port& port : graph.inputs) names.push_back(port.name);
      refuse_request("no input is named " + in_quotes(entry.name) + suggestions(entry.name, names));
    }
    for (const size_t i : named) {
      const Value& input = *analysis.inputs[i];
      const std::string label = in_quotes(graph.inputs[i].name);
      if (is_given[i]) refuse_request(label + " is given twice");
      if (input.kind == Value::Kind::list || input.kind == Value::Kind::pattern_list) {
        throw Error(Fault::bad_argument, label + " is a list of tensors; state its sizes", Remedy::state_range);
      }
      if (input.has_rank && input.dims.size() != entry.shape.size()) {
        refuse_request(label + " has rank " + std::to_string(input.dims.size()) + ", not " +
                       std::to_string(entry.shape.size()) + "; expected " + input_template(analysis, i));
      }
      ordered[i] = entry;
      is_given[i] = true;
    }
  }

  for (size_t i = 0; i < ordered.size(); ++i) {
    ordered[i].name = graph.inputs[i].name;
    ordered[i].is_given = is_given[i];
  }
  return ordered;
}

std::vector<NamedInput> in_model_order(const Analysis& analysis, std::span<const NamedInput> given) {
  std::vector<NamedInput> ordered = match_inputs(analysis, given);
  std::vector<size_t> missing;
  for (size_t i = 0; i < ordered.size(); ++i) {
    if (ordered[i].is_given) continue;
    ordered[i].is_given = analysis.inputs[i]->has_rank;
    if (const auto shape = fixed_shape(analysis, *analysis.inputs[i])) {
      ordered[i].shape = *shape;
    } else {
      missing.push_back(i);
    }
  }
  if (!missing.empty()) refuse_missing_inputs(analysis, missing);
  return ordered;
}

}  // namespace symshape::core
