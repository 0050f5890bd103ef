#include "core/infer/inputs.hpp"

#include <algorithm>
#include <charconv>

#include "core/algebra/parser.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/infer/declared.hpp"
#include "core/infer/names.hpp"

namespace symshape::core {
namespace {

[[noreturn]] void bad_option(std::string_view flag, std::string_view text, const std::string& cause) {
  throw Error(Fault::bad_argument, std::string(flag) + " " + in_quotes(text) + ": " + cause);
}

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// INPUT[AXIS], split.
struct AxisOfInput {
  std::string_view input;
  std::optional<int64_t> axis;  // none for `*`

  static std::optional<AxisOfInput> parse(std::string_view text) {
    const size_t bracket = text.rfind('[');
    if (bracket == std::string_view::npos || !text.ends_with(']')) return std::nullopt;
    const std::string_view inside = text.substr(bracket + 1, text.size() - bracket - 2);
    const std::optional<int64_t> axis = whole_text_as<int64_t>(inside);
    return axis || inside == "*" ? std::optional(AxisOfInput{text.substr(0, bracket), axis}) : std::nullopt;
  }
};

class InputBinder {
 public:
  InputBinder(ShapeContext& context, const Options& options)
      : context_(context), analysis_(context.analysis()), algebra_(context.algebra()), options_(options) {}

  NamedDims bind() {
    const std::vector<Port>& ports = context_.graph().inputs;
    // Tensors go first, so that their sizes are the oldest symbols and the solver prefers them.
    analysis_.inputs.resize(ports.size());
    for (uint32_t input = 0; input < ports.size(); ++input) bind_sizes(input);
    name_sizes();
    for (const std::string& option : options_.dims) apply_dim(option);
    for (const std::string& option : options_.values) apply_value(option);
    for (uint32_t input = 0; input < ports.size(); ++input) bind_elements(input);
    for (uint32_t input = 0; input < ports.size(); ++input) {
      const Value*& value = analysis_.inputs[input];
      if (value == nullptr) value = declared_value(context_, type_of(input), kNoNode);
    }
    for (const std::string& option : options_.assumes) apply_assume(option);
    list_assumptions();
    return std::move(named_);
  }

 private:
  [[nodiscard]] std::string_view name_of(uint32_t input) const { return context_.graph().inputs[input].name; }
  [[nodiscard]] const DeclaredType* type_of(uint32_t input) const {
    return context_.graph().values[context_.graph().inputs[input].value].declared;
  }
  [[nodiscard]] std::string_view file_name_of(const Symbol& size) const {
    const std::string_view name = type_of(size.input)->dims[size.position].name;
    return is_placeholder(name) ? std::string_view() : name;
  }
  [[nodiscard]] std::string stem_of(uint32_t input) const {
    const std::string stem = identifier(name_of(input));
    return stem.empty() ? "input" + std::to_string(input) : stem;
  }
  [[nodiscard]] std::string close_symbols(std::string_view name) const {
    std::vector<std::string_view> names;
    for (const Symbol& symbol : analysis_.symbols) {
      if (symbol.role != Symbol::Role::open) names.emplace_back(analysis_.symbol_names[names.size()]);
    }
    return names.empty() ? "; the model has no dynamic dimension" : suggestions(name, names);
  }
  [[nodiscard]] std::string close_inputs(std::string_view name) const {
    std::vector<std::string_view> names;
    for (const Port& port : context_.graph().inputs) names.push_back(port.name);
    return suggestions(name, names);
  }

  void bind_sizes(uint32_t input) {
    const DeclaredType* type = type_of(input);
    if (type == nullptr || type->kind != DeclaredType::Kind::tensor) return;
    analysis_.inputs[input] = declared_value(context_, type, kNoNode, [&](const DeclaredDim& dim, size_t axis) {
      const bool is_shared = !options_.separate_names && !is_placeholder(dim.name);
      if (const auto found = named_.find(dim.name); is_shared && found != named_.end()) {
        shares_names_ = true;
        return found->second;
      }
      const Expr symbol = context_.add_symbol({.role = Symbol::Role::input_size,
                                               .range = {1, INT64_MAX},
                                               .input = input,
                                               .position = static_cast<uint32_t>(axis)},
                                              "");
      if (is_shared) named_.emplace(dim.name, symbol);
      return symbol;
    });
  }

  // Names that need no change are claimed first, so that they keep their spelling.
  void name_sizes() {
    for (const bool verbatim : {true, false}) {
      for (size_t id = 0; id < analysis_.symbols.size(); ++id) {
        const Symbol& symbol = analysis_.symbols[id];
        const std::string wanted = identifier(file_name_of(symbol));
        std::string& name = analysis_.symbol_names[id];
        if (!name.empty() || (verbatim && (wanted.empty() || wanted != file_name_of(symbol)))) continue;
        name = names_.claim(wanted.empty() ? stem_of(symbol.input) + "_" + std::to_string(symbol.position) : wanted);
      }
    }
  }

  // The dimensions, fixed ones too, that a symbol's name or INPUT[AXIS] picks.
  [[nodiscard]] std::vector<Expr> dims_named(std::string_view pattern) const {
    std::vector<Expr> found;
    for (size_t id = 0; id < analysis_.symbols.size(); ++id) {
      const Symbol& symbol = analysis_.symbols[id];
      const std::string_view file_name = symbol.role == Symbol::Role::input_size ? file_name_of(symbol) : "";
      const bool by_file_name = !file_name.empty() && name_matches(pattern, file_name);
      if (symbol.role != Symbol::Role::open && (by_file_name || name_matches(pattern, analysis_.symbol_names[id]))) {
        found.push_back(symbol.expr);
      }
    }
    const std::optional<AxisOfInput> place = AxisOfInput::parse(pattern);
    for (uint32_t input = 0; place && input < analysis_.inputs.size(); ++input) {
      if (analysis_.inputs[input] == nullptr || !name_matches(place->input, name_of(input))) continue;
      const std::span<const Expr> dims = analysis_.inputs[input]->dims;
      const auto rank = static_cast<int64_t>(dims.size());
      for (int64_t axis = 0; axis < rank; ++axis) {
        if (!place->axis || place->axis == axis || place->axis == axis - rank) found.push_back(dims[axis]);
      }
    }
    return found;
  }
  [[nodiscard]] std::string why_no_dim(std::string_view pattern) const {
    const std::optional<AxisOfInput> place = AxisOfInput::parse(pattern);
    if (!place) return "no dimension is named " + in_quotes(pattern) + close_symbols(pattern);
    for (uint32_t input = 0; input < analysis_.inputs.size(); ++input) {
      const Value* value = analysis_.inputs[input];
      if (!name_matches(place->input, name_of(input))) continue;
      return "input " + in_quotes(name_of(input)) +
             (value != nullptr && value->has_rank ? " has rank " + std::to_string(value->dims.size())
                                                  : " declares no shape");
    }
    return "no input is named " + in_quotes(place->input) + close_inputs(place->input);
  }

  static Interval size_range(const std::string& option, std::string_view text) {
    const size_t dots = text.find("..");
    const std::optional<int64_t> lower = whole_text_as<int64_t>(text.substr(0, dots));
    const std::string_view rest = dots == std::string_view::npos ? text : text.substr(dots + 2);
    const std::optional<int64_t> upper = rest.empty() ? INT64_MAX : whole_text_as<int64_t>(rest);
    if (!lower || !upper)
      bad_option("--dim", option, "expected NAME=N, NAME=LO..HI or NAME=LO.., with 64-bit integers");
    if (*lower < 0) bad_option("--dim", option, "a size cannot be negative");
    if (*lower > *upper) bad_option("--dim", option, "the range is empty; LO must not exceed HI");
    return rounded_outward(*lower, *upper);
  }

  void apply_dim(const std::string& option) {
    const size_t equals = option.rfind('=');
    const std::string_view pattern = std::string_view(option).substr(0, equals);
    const Interval range =
        size_range(option, equals == std::string::npos ? "" : std::string_view(option).substr(equals + 1));
    const std::vector<Expr> dims = dims_named(pattern);
    if (dims.empty()) bad_option("--dim", option, why_no_dim(pattern));
    for (const Expr dim : dims) {
      if (const std::optional<int64_t> fixed = algebra_.as_constant(dim)) {
        if (dims.size() > 1 || range.contains(*fixed)) continue;
        bad_option("--dim", option, "the model fixes that dimension at " + std::to_string(*fixed));
      }
      analysis_.symbols[algebra_.sole_symbol(dim)].range = range;
      context_.solver().declare(algebra_.sole_symbol(dim), range);
    }
  }

  Element element_of(const std::string& option, std::string_view text, symshape_dtype dtype) {
    if (const std::optional<Interval> range = integer_range(dtype)) {
      const std::optional<int64_t> number = text == "true" ? 1 : text == "false" ? 0 : whole_text_as<int64_t>(text);
      const Interval limits = dtype == SYMSHAPE_INT32 ? Interval{INT32_MIN, INT32_MAX} : *range;
      if (number && limits.contains(*number)) return {SYMSHAPE_ELEMENT_INTEGER, algebra_.constant(*number)};
    } else if (dtype == SYMSHAPE_FLOAT32 || dtype == SYMSHAPE_FLOAT64) {
      const auto number =
          dtype == SYMSHAPE_FLOAT32 ? std::optional<double>(whole_text_as<float>(text)) : whole_text_as<double>(text);
      if (number) return real_element(algebra_, *number);
    } else {
      bad_option("--value", option, "only integer, bool, float32 and float64 inputs can be given");
    }
    bad_option("--value", option, in_quotes(text) + " is not of type " + symshape_dtype_describe(dtype).name);
  }

  void apply_value(const std::string& option) {
    const size_t equals = option.rfind('=');
    if (equals == std::string::npos) bad_option("--value", option, "expected INPUT=N,N,...");
    const std::string_view name = std::string_view(option).substr(0, equals);
    uint32_t input = 0;
    while (input < analysis_.inputs.size() && name_of(input) != name) ++input;
    if (input == analysis_.inputs.size())
      bad_option("--value", option, "no input is named " + in_quotes(name) + close_inputs(name));
    const Value*& value = analysis_.inputs[input];
    if (value == nullptr || !value->has_rank) bad_option("--value", option, "that input declares no shape");

    std::vector<Element> elements;
    for (size_t start = equals + 1; start <= option.size();) {
      const size_t end = std::min(option.find(',', start), option.size());
      elements.push_back(element_of(option, std::string_view(option).substr(start, end - start), value->dtype));
      start = end + 1;
    }
    if (elements.size() > kMaxElements)
      bad_option("--value", name, "the limit is " + std::to_string(kMaxElements) + " elements");
    std::vector<Expr> dims(value->dims.begin(), value->dims.end());
    if (dims.size() == 1 && !algebra_.as_constant(dims[0])) {  // the contents give a vector its length
      Symbol& length = analysis_.symbols[algebra_.sole_symbol(dims[0])];
      const auto count = static_cast<int64_t>(elements.size());
      if (!length.range.contains(count)) bad_option("--value", option, "that length is outside the input's range");
      length.range = {count, count};
      context_.solver().declare(algebra_.sole_symbol(dims[0]), length.range);
    }
    for (Expr& dim : dims) {
      const Interval range =
          algebra_.as_constant(dim) ? Interval{} : analysis_.symbols[algebra_.sole_symbol(dim)].range;
      if (range.is_point()) dim = algebra_.constant(range.lower);
    }
    const std::optional<uint64_t> size = context_.constant_size(dims);
    if (!size) bad_option("--value", option, "fix the input's dimensions with --dim first");
    if (*size != elements.size()) bad_option("--value", option, "the input has " + std::to_string(*size) + " elements");
    value = context_.tensor(value->dtype, dims, elements);
  }

  // Sizes may depend on the contents of a short integer input, so those get symbols too.
  void bind_elements(uint32_t input) {
    const Value*& value = analysis_.inputs[input];
    if (value == nullptr || !value->has_rank || value->dims.size() > 1 || !value->elements.empty()) return;
    const std::optional<Interval> range = integer_range(value->dtype);
    const std::optional<uint64_t> size = context_.constant_size(value->dims);
    if (!range || !size || *size > kMaxNamedElements) return;
    std::vector<Element> elements;
    for (uint32_t index = 0; index < *size; ++index) {
      const std::string name = stem_of(input) + (*size == 1 ? "" : "_at_" + std::to_string(index));
      const Symbol symbol{.role = Symbol::Role::input_element, .range = *range, .input = input, .position = index};
      elements.push_back({SYMSHAPE_ELEMENT_INTEGER, context_.add_symbol(symbol, names_.claim(name))});
    }
    value = context_.tensor(value->dtype, value->dims, elements);
  }

  void apply_assume(const std::string& option) {
    const Cond premise = parse_condition(algebra_, option, [&](std::string_view name) {
      const auto own = std::find(analysis_.symbol_names.begin(), analysis_.symbol_names.end(), name);
      if (names_.has(std::string(name))) return analysis_.symbols[own - analysis_.symbol_names.begin()].expr;
      const std::vector<Expr> dims = dims_named(name);
      if (dims.empty()) bad_option("--assume", option, why_no_dim(name));
      return dims[0];
    });
    if (!context_.solver().assume(premise)) bad_option("--assume", option, "no sizes meet this and the other options");
    analysis_.premises.push_back(premise);
  }

  void list_stated(const std::string& flag, const std::vector<std::string>& options) {
    for (const std::string& option : options) analysis_.assumptions.push_back("as stated: " + flag + printable(option));
  }

  void list_assumptions() {
    list_stated("--dim ", options_.dims);
    list_stated("--assume ", options_.assumes);
    list_stated("--value ", options_.values);
    const auto has_default_range = [](const Symbol& symbol) {
      return symbol.role == Symbol::Role::input_size && symbol.range == Interval{1, INT64_MAX};
    };
    if (std::any_of(analysis_.symbols.begin(), analysis_.symbols.end(), has_default_range)) {
      analysis_.assumptions.emplace_back("a dynamic input dimension is at least 1, unless --dim says otherwise");
    }
    if (shares_names_) analysis_.assumptions.emplace_back("input dimensions with the same name are equal");
    analysis_.assumptions.emplace_back(
        "sizes and what is computed from them fit int32, and are below 2^24 where held in float32");
  }

  ShapeContext& context_;
  Analysis& analysis_;
  Algebra& algebra_;
  const Options& options_;
  NamedDims named_;
  NamePool names_;
  bool shares_names_ = false;
};

}  // namespace

NamedDims bind_inputs(ShapeContext& context, const Options& options) { return InputBinder(context, options).bind(); }

}  // namespace symshape::core
