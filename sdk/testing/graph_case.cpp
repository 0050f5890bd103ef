#include <algorithm>
#include <functional>

#include "malformed.hpp"
#include "symshape/testing.hpp"
#include "trial.hpp"

namespace symshape::testing {
namespace {

SketchAttribute literal_attribute(std::string_view name, std::initializer_list<Literal> values) {
  const auto has = [&](Literal::Kind kind) {
    return std::any_of(values.begin(), values.end(), [kind](const Literal& value) { return value.kind == kind; });
  };
  SketchAttribute attribute{std::string(name)};
  if (has(Literal::Kind::real)) attribute.kind = SYMSHAPE_ATTRIBUTE_REALS;
  if (has(Literal::Kind::text)) attribute.kind = SYMSHAPE_ATTRIBUTE_TEXTS;
  for (const Literal& value : values) {
    const double real = value.kind == Literal::Kind::real ? value.real : static_cast<double>(value.integer);
    if (attribute.kind == SYMSHAPE_ATTRIBUTE_INTEGERS) attribute.integers.push_back(value.integer);
    if (attribute.kind == SYMSHAPE_ATTRIBUTE_REALS) attribute.reals.push_back(real);
    if (attribute.kind == SYMSHAPE_ATTRIBUTE_TEXTS) attribute.texts.emplace_back(value.text);
  }
  return attribute;
}

}  // namespace

struct GraphCase::State : Trial {
  using Trial::Trial;

  // `find_fault` gives the fault in words, or nothing, or throws.
  void expect(Where at, const std::function<std::string()>& find_fault) const {
    std::string fault;
    try {
      fault = find_fault();
    } catch (const std::exception& error) {
      fault = error.what();
    }
    if (!fault.empty()) ADD_FAILURE_AT(at.file, at.line) << to_text(sketch()) << fault;
  }
};

Texts::Texts() = default;
Texts::Texts(const char* text) : items{text} {}
Texts::Texts(const std::string& text) : items{text} {}
Texts::Texts(std::initializer_list<std::string_view> texts) : items(texts.begin(), texts.end()) {}
Texts::Texts(const std::vector<std::string>& texts) : items(texts) {}

GraphCase::GraphCase() : state_(std::make_unique<State>([] { return test_engine().raw(); })) {}
GraphCase::GraphCase(const GraphCase& other) : state_(std::make_unique<State>(*other.state_)) {}
GraphCase::~GraphCase() = default;

GraphCase& GraphCase::operator=(const GraphCase& other) {
  if (this != &other) state_ = std::move(GraphCase(other).state_);
  return *this;
}

OpCase::OpCase(std::string_view name, const Texts& operands) { op(name, operands); }

GraphCase& GraphCase::value(std::string_view name, std::string_view type) {
  state_->edit().steps.push_back({.kind = Step::Kind::value, .results = {std::string(name)}, .type = parse_type(type)});
  return *this;
}

GraphCase& GraphCase::op(std::string_view name, const Texts& operands, const Texts& results) {
  state_->add_op(name, operands.items, results.items);
  return *this;
}

GraphCase& GraphCase::region(std::string_view attribute, const Texts& arguments) {
  state_->begin_region(attribute, arguments.items);
  return *this;
}

GraphCase& GraphCase::yields(const Texts& values) {
  state_->end_region(values.items);
  return *this;
}

GraphCase& GraphCase::attr(std::string_view name, Literal value) {
  SketchAttribute attribute = literal_attribute(name, {value});
  attribute.kind -= SYMSHAPE_ATTRIBUTE_INTEGERS - SYMSHAPE_ATTRIBUTE_INTEGER;
  state_->set_attribute(std::move(attribute));
  return *this;
}

GraphCase& GraphCase::attr(std::string_view name, std::initializer_list<Literal> values) {
  state_->set_attribute(literal_attribute(name, values));
  return *this;
}

GraphCase& GraphCase::attr(std::string_view name, const std::vector<int64_t>& values) {
  state_->set_attribute({std::string(name), SYMSHAPE_ATTRIBUTE_INTEGERS, values});
  return *this;
}

GraphCase& GraphCase::value_attr(std::string_view name, std::string_view type) {
  state_->set_attribute({.name = std::string(name), .kind = SYMSHAPE_ATTRIBUTE_VALUE, .value = parse_type(type)});
  return *this;
}

GraphCase& GraphCase::outputs(int count) {
  state_->fix_result_count(count);
  return *this;
}

GraphCase& GraphCase::version(int64_t opset) {
  state_->edit().version = opset;
  return *this;
}

GraphCase& GraphCase::dim(std::string_view range) {
  state_->edit().dims.emplace_back(range);
  return *this;
}

GraphCase& GraphCase::assume(std::string_view condition) {
  state_->edit().assumes.emplace_back(condition);
  return *this;
}

GraphCase& GraphCase::gives(const Texts& types, Where where) {
  state_->expect(where, [&] { return state_->check_results(types.items); });
  return *this;
}

GraphCase& GraphCase::has(std::string_view name, std::string_view type, Where where) {
  state_->expect(where, [&] { return state_->check_types({std::string(name)}, {std::string(type)}); });
  return *this;
}

GraphCase& GraphCase::bounds(std::string_view name, std::string_view lower, std::string_view upper, Where where) {
  state_->expect(where, [&] { return state_->answered().check_bounds(std::string(name), lower, upper); });
  return *this;
}

GraphCase& GraphCase::needs(std::string_view condition, Where where) {
  state_->expect(where, [&] { return state_->answered().check_necessary(condition); });
  return *this;
}

GraphCase& GraphCase::needs_only(std::string_view condition, Where where) {
  state_->expect(where, [&] { return state_->check_exact_condition(condition); });
  return *this;
}

GraphCase& GraphCase::needs_nothing(Where where) {
  state_->expect(where, [&] { return state_->answered().check_sufficient("True"); });
  return *this;
}

GraphCase& GraphCase::in_doubt(bool expected, Where where) {
  state_->expect(where, [&] { return state_->check_doubt(expected); });
  return *this;
}

GraphCase& GraphCase::fails(std::string_view text, Where where) {
  state_->expect(where, [&] { return state_->check_failure(text); });
  return *this;
}

GraphCase& GraphCase::cross_check(Where where) {
  state_->expect(where, [&] {
    const std::string fault = state_->check_concrete_sizes();
    return fault.empty() ? check_malformed(state_->sketch()) : fault;
  });
  return *this;
}

}  // namespace symshape::testing
