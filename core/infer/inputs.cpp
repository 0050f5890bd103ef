#include "core/infer/inputs.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "core/algebra/parser.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/infer/data_bounds.hpp"
#include "core/infer/declared.hpp"
#include "core/infer/names.hpp"

namespace symshape::core {
namespace {

[[noreturn]] void bad_option(const std::string& cause, Remedy remedy = Remedy::none) {
  throw Error(Fault::bad_argument, cause, remedy);
}

std::string number_text(const Number& number) {
  std::array<char, 32> text{};
  const auto write = [&](auto value) { return std::to_chars(text.data(), text.data() + text.size(), value).ptr; };
  return {text.data(), std::visit(write, number)};
}

// "N = 8", "1 <= N <= 8", "N >= 0"
std::string statement(const StatedRange& stated) {
  const std::string name = printable(stated.name), lower = std::to_string(stated.range.lower);
  if (stated.range.lower == stated.range.upper) return name + " = " + lower;
  if (!stated.range.has_upper()) return name + " >= " + lower;
  return lower + " <= " + name + " <= " + std::to_string(stated.range.upper);
}

// "size = [16, 16]"
std::string statement(const StatedContents& stated) {
  std::string list;
  for (const Number& element : stated.elements) list += (list.empty() ? "" : ", ") + number_text(element);
  return printable(stated.input) + " = " + (stated.elements.size() == 1 ? list : '[' + list + ']');
}

// INPUT[AXIS], split.
struct AxisOfInput {
  std::string_view input;
  std::optional<int64_t> axis;  // none for `*`

  static std::optional<AxisOfInput> parse(std::string_view text) {
    const size_t bracket = text.rfind('[');
    if (bracket == std::string_view::npos || !text.ends_with(']')) return std::nullopt;
    const std::string_view inside = text.substr(bracket + 1, text.size() - bracket - 2);
    if (inside == "*") return AxisOfInput{text.substr(0, bracket), {}};
    int64_t axis = 0;
    const auto [end, error] = std::from_chars(inside.data(), inside.data() + inside.size(), axis);
    if (error != std::errc() || end != inside.data() + inside.size()) return std::nullopt;
    return AxisOfInput{text.substr(0, bracket), axis};
  }
};

// "u0", or a glob such as "u*".
bool is_open_name(std::string_view name) {
  return name.size() > 1 && name[0] == 'u' && name.find_first_not_of("0123456789*?", 1) == std::string_view::npos;
}

class InputBinder {
 public:
  InputBinder(ShapeContext& context, const Options& options)
      : context_(context), analysis_(context.analysis()), algebra_(context.algebra()), options_(options) {}

  BoundInputs bind() {
    const std::vector<Port>& ports = context_.graph().inputs;
    // Tensors go first, so that their sizes are the oldest symbols and the solver prefers them.
    analysis_.inputs.resize(ports.size());
    for (uint32_t input = 0; input < ports.size(); ++input) bind_sizes(input);
    name_sizes();
    for (const StatedRange& stated : options_.dims) apply_range(stated);
    for (const StatedContents& stated : options_.values) apply_contents(stated);
    for (uint32_t input = 0; input < ports.size(); ++input) bind_elements(input);
    for (uint32_t input = 0; input < ports.size(); ++input) {
      const Value*& value = analysis_.inputs[input];
      if (value == nullptr) value = declared_value(context_, type_of(input), kNoNode);
    }
    for (const std::string& condition : options_.assumes) apply_premise(condition);
    list_assumptions();
    return {std::move(named_), std::move(on_data_)};
  }

  void bound_data_sizes() {
    const auto bound = [&](Cond condition, const std::string& text) {
      if (bound_open_size(analysis_, condition)) return;
      bad_option("cannot take " + text +
                 ": it must bound one size that depends on data, within what is known of it, as in u0 <= 100*N");
    };
    for (const StatedRange& stated : options_.dims) {
      for (const Expr size : open_sizes_named(stated.name)) {
        bound(algebra_.at_least(size, algebra_.constant(stated.range.lower)), statement(stated));
        if (stated.range.has_upper())
          bound(algebra_.at_least(algebra_.constant(stated.range.upper), size), statement(stated));
      }
    }
    for (const std::string& text : options_.assumes) {
      const auto resolve = [&](std::string_view name) {
        const auto own = std::ranges::find(analysis_.symbol_names, name);
        if (own != analysis_.symbol_names.end()) return analysis_.symbols[own - analysis_.symbol_names.begin()].expr;
        const std::vector<Expr> dims = dims_named(name);
        if (dims.empty() && !is_open_name(name)) bad_option(why_no_dim(name));
        return dims.empty() ? open_sizes_named(name)[0] : dims[0];
      };
      bound(parse_condition(algebra_, text, resolve), in_quotes(text));
    }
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
                                               .range = {options_.least_size, INT64_MAX},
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
  [[nodiscard]] std::vector<Expr> dims_named(std::string_view name) const {
    const std::vector<Expr> exact = dims_matching(name, [](std::string_view a, std::string_view b) { return a == b; });
    return exact.empty() ? dims_matching(name, name_matches) : exact;
  }
  [[nodiscard]] std::vector<Expr> dims_matching(std::string_view pattern,
                                                bool (*matches)(std::string_view, std::string_view)) const {
    std::vector<Expr> found;
    for (size_t id = 0; id < analysis_.symbols.size(); ++id) {
      const Symbol& symbol = analysis_.symbols[id];
      const std::string_view file_name = symbol.role == Symbol::Role::input_size ? file_name_of(symbol) : "";
      const bool by_file_name = !file_name.empty() && matches(pattern, file_name);
      if (symbol.role != Symbol::Role::open && (by_file_name || matches(pattern, analysis_.symbol_names[id]))) {
        found.push_back(symbol.expr);
      }
    }
    const std::optional<AxisOfInput> place = AxisOfInput::parse(pattern);
    for (uint32_t input = 0; place && input < analysis_.inputs.size(); ++input) {
      if (analysis_.inputs[input] == nullptr || !matches(place->input, name_of(input))) continue;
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

  [[nodiscard]] std::vector<Expr> open_sizes_named(std::string_view pattern) const {
    std::vector<Expr> found;
    for (const SymbolId id : analysis_.open_sizes) {
      if (name_matches(pattern, analysis_.symbol_names[id])) found.push_back(analysis_.symbols[id].expr);
    }
    if (found.empty()) bad_option("no size that depends on data is named " + in_quotes(pattern));
    return found;
  }

  // Sizes that one statement frees from the same number are taken to be one size, as a batch is.
  void free_sizes(const StatedRange& stated, AxisOfInput place, Interval range) {
    const bool is_exact = std::ranges::count(context_.graph().inputs, place.input, &Port::name) > 0;
    std::map<Expr, Expr> freed;
    for (uint32_t input = 0; input < analysis_.inputs.size(); ++input) {
      const Value*& value = analysis_.inputs[input];
      if (value == nullptr || !(is_exact ? place.input == name_of(input) : name_matches(place.input, name_of(input))))
        continue;
      std::vector<Expr> dims(value->dims.begin(), value->dims.end());
      const int64_t axis = *place.axis + (*place.axis < 0 ? std::ssize(dims) : 0);
      if (axis < 0 || axis >= std::ssize(dims) || range == point_at(algebra_.value(dims[axis]))) continue;
      const auto [entry, is_new] = freed.try_emplace(dims[axis]);
      if (is_new) {
        const Symbol symbol{.role = Symbol::Role::input_size,
                            .range = range,
                            .is_stated = true,
                            .input = input,
                            .position = static_cast<uint32_t>(axis)};
        analysis_.freed_sizes.push_back(static_cast<SymbolId>(analysis_.symbols.size()));
        entry->second = context_.add_symbol(symbol, names_.claim(stem_of(input) + "_" + std::to_string(axis)));
        analysis_.assumptions.push_back(printable(stated.name) + " is free, though a runtime holds it to the " +
                                        std::to_string(algebra_.value(dims[axis])) + " that the file declares");
      }
      dims[axis] = entry->second;
      value = context_.tensor(value->dtype, dims);
    }
  }

  void narrow(Expr size, Interval range) {
    Symbol& symbol = analysis_.symbols[algebra_.sole_symbol(size)];
    symbol.range = range;
    symbol.is_stated = true;
    context_.solver().declare(algebra_.sole_symbol(size), range);
  }

  void apply_range(const StatedRange& stated) {
    const auto refuse = [&](const std::string& why) { bad_option("cannot take " + statement(stated) + ": " + why); };
    if (stated.range.lower < 0) refuse("a size cannot be negative");
    if (stated.range.lower > stated.range.upper) refuse("the range is empty");
    const Interval range = rounded_outward(stated.range.lower, stated.range.upper);
    const std::vector<Expr> dims = dims_named(stated.name);
    if (dims.empty() && is_open_name(stated.name)) {
      std::erase_if(analysis_.options.dims, [&](const StatedRange& each) { return each.name == stated.name; });
      return on_data_.dims.push_back(stated);
    }
    if (dims.empty()) bad_option(why_no_dim(stated.name));
    const auto is_fixed = [&](Expr dim) { return algebra_.as_constant(dim).has_value(); };
    const std::optional<AxisOfInput> place = AxisOfInput::parse(stated.name);
    if (place && place->axis && std::ranges::all_of(dims, is_fixed)) return free_sizes(stated, *place, range);
    for (const Expr dim : dims) {
      if (!is_fixed(dim)) narrow(dim, range);
    }
  }

  [[noreturn]] static void refuse_contents(const StatedContents& stated, const std::string& why,
                                           Remedy remedy = Remedy::none) {
    bad_option("cannot take the contents of " + in_quotes(stated.input) + ": " + why, remedy);
  }

  Element element_of(const StatedContents& stated, const Number& number, symshape_dtype dtype) {
    if (const std::optional<Interval> range = integer_range(dtype)) {
      const int64_t* integer = std::get_if<int64_t>(&number);
      const Interval limits = dtype == SYMSHAPE_INT32 ? Interval{INT32_MIN, INT32_MAX} : *range;
      if (integer != nullptr && limits.contains(*integer))
        return {SYMSHAPE_ELEMENT_INTEGER, algebra_.constant(*integer)};
    } else if (dtype == SYMSHAPE_FLOAT32 || dtype == SYMSHAPE_FLOAT64) {
      const double real = std::visit([](auto value) { return static_cast<double>(value); }, number);
      const double held = dtype == SYMSHAPE_FLOAT32 ? static_cast<float>(real) : real;
      if (std::isinf(held) == std::isinf(real)) return real_element(algebra_, held);
    } else {
      refuse_contents(stated, "only integer, bool, float32 and float64 inputs can be given");
    }
    refuse_contents(stated, number_text(number) + " is not of type " + symshape_dtype_describe(dtype).name);
  }

  void apply_contents(const StatedContents& stated) {
    uint32_t input = 0;
    while (input < analysis_.inputs.size() && name_of(input) != stated.input) ++input;
    if (input == analysis_.inputs.size()) {
      bad_option("no input is named " + in_quotes(stated.input) + close_inputs(stated.input));
    }
    const Value*& value = analysis_.inputs[input];
    if (value == nullptr || !value->has_rank) refuse_contents(stated, "that input declares no shape");
    if (stated.elements.size() > kMaxElements) {
      refuse_contents(stated, "the limit is " + std::to_string(kMaxElements) + " elements");
    }

    std::vector<Element> elements;
    elements.reserve(stated.elements.size());
    for (const Number& number : stated.elements) elements.push_back(element_of(stated, number, value->dtype));
    std::vector<Expr> dims(value->dims.begin(), value->dims.end());
    if (dims.size() == 1 && !algebra_.as_constant(dims[0])) {  // the contents give a vector its length
      const Symbol& length = analysis_.symbols[algebra_.sole_symbol(dims[0])];
      const auto count = static_cast<int64_t>(elements.size());
      if (length.is_stated && !length.range.contains(count)) {
        refuse_contents(stated, "that length is outside the input's range");
      }
      narrow(dims[0], {count, count});
    }
    for (Expr& dim : dims) {
      const Interval range =
          algebra_.as_constant(dim) ? Interval{} : analysis_.symbols[algebra_.sole_symbol(dim)].range;
      if (range.is_point()) dim = algebra_.constant(range.lower);
    }
    const std::optional<uint64_t> size = context_.constant_size(dims);
    if (!size) refuse_contents(stated, "its dimensions must be fixed", Remedy::state_range);
    if (*size != elements.size()) refuse_contents(stated, "the input has " + std::to_string(*size) + " elements");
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

  void apply_premise(const std::string& condition) {
    const auto refuse = [&](const std::string& why) {
      bad_option("cannot assume " + in_quotes(condition) + ": " + why);
    };
    bool is_on_data = false;
    const Cond premise = parse_condition(algebra_, condition, [&](std::string_view name) {
      const auto own = std::find(analysis_.symbol_names.begin(), analysis_.symbol_names.end(), name);
      if (names_.has(std::string(name))) return analysis_.symbols[own - analysis_.symbol_names.begin()].expr;
      const std::vector<Expr> dims = dims_named(name);
      is_on_data |= dims.empty() && is_open_name(name);
      if (dims.empty() && !is_open_name(name)) refuse(why_no_dim(name));
      return dims.empty() ? algebra_.constant(1) : dims[0];
    });
    if (is_on_data) {
      std::erase(analysis_.options.assumes, condition);
      return on_data_.assumes.push_back(condition);
    }
    if (!context_.solver().assume(premise)) refuse("no sizes meet this and all else that is stated");
    analysis_.premises.push_back(premise);
  }

  void list_assumptions() {
    const auto list = [&](const std::string& text) { analysis_.assumptions.push_back("as stated: " + text); };
    for (const StatedRange& stated : options_.dims) list(statement(stated));
    for (const std::string& condition : options_.assumes) list(printable(condition));
    for (const StatedContents& stated : options_.values) list(statement(stated));
    const auto has_default_range = [](const Symbol& symbol) {
      return symbol.role == Symbol::Role::input_size && !symbol.is_stated;
    };
    if (options_.least_size > 0 && std::ranges::any_of(analysis_.symbols, has_default_range)) {
      analysis_.assumptions.push_back("a dynamic input dimension is at least " + std::to_string(options_.least_size) +
                                      ", unless its range is stated");
    }
    if (shares_names_) analysis_.assumptions.emplace_back("input dimensions with the same name are equal");
  }

  ShapeContext& context_;
  Analysis& analysis_;
  Algebra& algebra_;
  const Options& options_;
  NamedDims named_;
  Options on_data_;
  NamePool names_;
  bool shares_names_ = false;
};

}  // namespace

BoundInputs bind_inputs(ShapeContext& context, const Options& options) { return InputBinder(context, options).bind(); }

void bound_data_sizes(ShapeContext& context, const Options& on_data) try {
  InputBinder(context, on_data).bound_data_sizes();
} catch (const Unrepresentable&) {
  bad_option("a bound on a size that depends on data does not fit in 64 bits");
}

}  // namespace symshape::core
