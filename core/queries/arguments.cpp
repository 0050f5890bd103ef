#include "core/queries/arguments.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/algebra/printer.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/infer/names.hpp"
#include "core/queries/evaluator.hpp"

namespace symshape::core {
namespace {

[[noreturn]] void refuse_argument(const char* option, std::string_view argument, const std::string& why) {
  throw Error(Fault::bad_argument, std::string(option) + ' ' + in_quotes(argument) + ": " + why);
}

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::vector<int64_t> parse_shape(std::string_view argument, std::string_view text) {
  std::vector<int64_t> shape;
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  if (text.empty()) return shape;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find_first_of(",x", start), text.size());
    const std::string_view word = without_spaces(text.substr(start, end - start));
    int64_t size = -1;
    const auto [rest, error] = std::from_chars(word.data(), word.data() + word.size(), size);
    if (error != std::errc() || rest != word.data() + word.size() || size < 0) {
      refuse_argument(
          "--input", argument,
          in_quotes(word) + " is not a size; expected whole numbers from 0, as in 1,3,48,192 or 1x3x48x192");
    }
    shape.push_back(size);
    start = end + 1;
  }
  return shape;
}

// The input of exactly this name, or else those that it matches as a glob.
std::vector<size_t> inputs_named(const Graph& graph, const std::string& name) {
  std::vector<size_t> found;
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    if (graph.inputs[i].name == name) return {i};
    if (name_matches(name, graph.inputs[i].name)) found.push_back(i);
  }
  return found;
}

// Its shape, if the model and --dim leave only one.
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
  std::string message = "missing --input for " + in_quotes(analysis.graph->inputs[missing[0]].name);
  if (missing.size() > 1) message += " and " + std::to_string(missing.size() - 1) + " more";
  message += "; expected";
  for (const size_t input : missing.first(std::min(missing.size(), kMostListed))) {
    message += " --input " + input_template(analysis, input);
  }
  if (missing.size() > kMostListed) message += " ...";
  throw Error(Fault::bad_argument, message + ", with a number for each name");
}

SymbolId size_named(const Analysis& analysis, std::string_view argument, std::string_view name) {
  std::vector<std::string_view> names;
  for (SymbolId id = 0; id < analysis.symbols.size(); ++id) {
    if (analysis.symbols[id].role == Symbol::Role::open) continue;
    if (analysis.symbol_names[id] == name || symbol_label(analysis, id) == name) return id;
    names.emplace_back(analysis.symbol_names[id]);
  }
  refuse_argument("--budget", argument, "no input size is named " + in_quotes(name) + suggestions(name, names));
}

}  // namespace

std::vector<std::vector<int64_t>> parse_inputs(const Analysis& analysis, std::span<const std::string> arguments) {
  const Graph& graph = *analysis.graph;
  std::vector<std::vector<int64_t>> shapes(graph.inputs.size());
  std::vector<bool> is_given(shapes.size());
  for (const std::string& argument : arguments) {
    const size_t equals = argument.rfind('=');
    if (equals == std::string::npos) refuse_argument("--input", argument, "expected NAME=SIZES, as in x=1,3,48,192");
    const std::string name = argument.substr(0, equals);
    const std::vector<size_t> named = inputs_named(graph, name);
    if (named.empty()) {
      std::vector<std::string_view> names;
      names.reserve(graph.inputs.size());
      for (const Port& port : graph.inputs) names.push_back(port.name);
      refuse_argument("--input", argument, "no input is named " + in_quotes(name) + suggestions(name, names));
    }
    const std::vector<int64_t> shape = parse_shape(argument, std::string_view(argument).substr(equals + 1));
    for (const size_t i : named) {
      const Value& input = *analysis.inputs[i];
      const std::string label = in_quotes(graph.inputs[i].name);
      if (is_given[i]) refuse_argument("--input", argument, label + " is given twice");
      if (input.kind == Value::Kind::list || input.kind == Value::Kind::pattern_list) {
        refuse_argument("--input", argument, label + " is a list of tensors; state its sizes with --dim");
      }
      if (input.has_rank && input.dims.size() != shape.size()) {
        refuse_argument("--input", argument,
                        label + " has rank " + std::to_string(input.dims.size()) + ", not " +
                            std::to_string(shape.size()) + "; expected " + input_template(analysis, i));
      }
      shapes[i] = shape;
      is_given[i] = true;
    }
  }

  std::vector<size_t> missing;
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (is_given[i]) continue;
    if (const auto shape = fixed_shape(analysis, *analysis.inputs[i])) {
      shapes[i] = *shape;
    } else {
      missing.push_back(i);
    }
  }
  if (!missing.empty()) refuse_missing_inputs(analysis, missing);
  return shapes;
}

Budget parse_budget(const Analysis& analysis, std::string_view argument) {
  struct Unit {
    const char* name;
    double bytes;
  };
  constexpr std::array<Unit, 10> kUnits{{{"", 1},
                                         {"B", 1},
                                         {"kB", 1e3},
                                         {"MB", 1e6},
                                         {"GB", 1e9},
                                         {"TB", 1e12},
                                         {"KiB", 0x1p10},
                                         {"MiB", 0x1p20},
                                         {"GiB", 0x1p30},
                                         {"TiB", 0x1p40}}};
  Budget budget{};
  std::string_view amount = argument;
  if (const size_t equals = argument.rfind('='); equals != std::string_view::npos) {
    budget.symbol = size_named(analysis, argument, argument.substr(0, equals));
    amount.remove_prefix(equals + 1);
  }
  double number = 0;
  const auto [rest, error] = std::from_chars(amount.data(), amount.data() + amount.size(), number);
  const std::string suffix(without_spaces(amount.substr(rest - amount.data())));
  const auto* unit = std::ranges::find_if(kUnits, [&](Unit u) { return strcasecmp(u.name, suffix.c_str()) == 0; });
  const double bytes = error == std::errc() && unit != kUnits.end() ? number * unit->bytes : 0;
  if (!(bytes >= 1 && bytes < 0x1p62)) {
    refuse_argument("--budget", argument, "expected an amount of memory, as in 2GiB, 500MB, 65536 or batch=2GiB");
  }
  budget.bytes = static_cast<int64_t>(bytes);
  return budget;
}

}  // namespace symshape::core
