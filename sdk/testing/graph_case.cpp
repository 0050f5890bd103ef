#include <algorithm>
#include <stdexcept>

#include "concrete.hpp"
#include "expectations.hpp"
#include "malformed.hpp"
#include "symshape/testing.hpp"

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

// A region that is being written.
struct OpenRegion {
  std::optional<size_t> latest_op;  // index of its step
  bool has_result_count = false;
  int64_t regions_of_op = 0;
};

struct Draft {
  Sketch sketch{};
  std::vector<OpenRegion> regions = std::vector<OpenRegion>(1);
};

struct GraphCase::State : Draft {
  // Made by the first expectation, and kept until the graph changes.
  std::optional<Expectations> expectations{};

  Sketch& edit() {
    expectations.reset();
    return sketch;
  }

  Step& latest_op() {
    if (!regions.back().latest_op) throw std::logic_error("this region has no op yet");
    return sketch.steps[*regions.back().latest_op];
  }

  void set_attribute(SketchAttribute attribute) {
    edit();
    std::erase_if(latest_op().attributes, [&](const SketchAttribute& other) { return other.name == attribute.name; });
    latest_op().attributes.push_back(std::move(attribute));
  }

  void set_result_count(size_t count) {
    edit();
    std::vector<std::string>& results = latest_op().results;
    const std::string prefix = "$" + std::to_string(*regions.back().latest_op) + ".";
    while (results.size() < count) results.push_back(prefix + std::to_string(results.size()));
    results.resize(count);
  }

  // A type that is written out becomes a value with a made-up name.
  std::vector<std::string> value_names(const Texts& operands) {
    std::vector<std::string> names = operands.items;
    for (std::string& name : names) {
      if (name == "none") name.clear();
      if (name != "unknown" && name.find_first_of("[( ") == std::string::npos) continue;
      Type type = parse_type(name);
      name = "$" + std::to_string(sketch.steps.size());
      edit().steps.push_back({.kind = Step::Kind::value, .results = {name}, .type = std::move(type)});
    }
    return names;
  }

  Expectations& answered() {
    if (expectations) return *expectations;
    Outcome outcome = run(sketch, test_engine());
    if (!outcome.analysis) throw std::runtime_error("it fails: " + outcome.error);
    Answer answer(sketch, std::move(*outcome.analysis));
    if (!answer.missing_rule.empty()) throw std::runtime_error("no pack has a rule for " + answer.missing_rule);
    return expectations.emplace(std::move(answer));
  }

  std::string check_types(const std::vector<std::string>& values, const std::vector<std::string>& types) {
    for (size_t i = 0; i < std::min(values.size(), types.size()); ++i) {
      if (!parse_type(types[i]).extremes.empty()) edit().watched.insert(values[i]);
    }
    return answered().check_types(values, types);
  }

  // `find_fault` gives the fault in words, or nothing, or throws.
  void expect(Where at, const std::function<std::string()>& find_fault) const {
    std::string fault;
    try {
      fault = find_fault();
    } catch (const std::exception& error) {
      fault = error.what();
    }
    if (!fault.empty()) ADD_FAILURE_AT(at.file, at.line) << to_text(sketch) << fault;
  }
};

Texts::Texts() = default;
Texts::Texts(const char* text) : items{text} {}
Texts::Texts(const std::string& text) : items{text} {}
Texts::Texts(std::initializer_list<std::string_view> texts) : items(texts.begin(), texts.end()) {}
Texts::Texts(const std::vector<std::string>& texts) : items(texts) {}

GraphCase::GraphCase() : state_(std::make_unique<State>()) {}
GraphCase::GraphCase(const GraphCase& other) : state_(new State{static_cast<const Draft&>(*other.state_)}) {}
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
  Step step{Step::Kind::op, std::string(name), state_->value_names(operands), results.items};
  state_->regions.back() = {state_->sketch.steps.size(), !results.items.empty()};
  state_->edit().steps.push_back(std::move(step));
  if (results.items.empty()) state_->set_result_count(1);
  return *this;
}

GraphCase& GraphCase::region(std::string_view attribute, const Texts& arguments) {
  const int64_t position = state_->regions.back().regions_of_op++;
  if (!attribute.empty()) attr(attribute, position);
  state_->edit().steps.push_back({.kind = Step::Kind::begin_region, .results = arguments.items});
  state_->regions.emplace_back();
  return *this;
}

GraphCase& GraphCase::yields(const Texts& values) {
  if (state_->regions.size() == 1) throw std::logic_error("yields() has no region to end");
  Step step{.kind = Step::Kind::end_region, .operands = state_->value_names(values)};
  state_->edit().steps.push_back(std::move(step));
  state_->regions.pop_back();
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
  state_->set_result_count(count);
  state_->regions.back().has_result_count = true;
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
  state_->expect(where, [&] {
    if (!state_->regions.back().has_result_count) state_->set_result_count(types.items.size());
    return state_->check_types(state_->latest_op().results, types.items);
  });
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
  state_->expect(where, [&] {
    const std::string fault = state_->answered().check_necessary(condition);
    return fault.empty() ? state_->answered().check_sufficient(condition) : fault;
  });
  return *this;
}

GraphCase& GraphCase::needs_nothing(Where where) {
  state_->expect(where, [&] { return state_->answered().check_sufficient("True"); });
  return *this;
}

GraphCase& GraphCase::in_doubt(bool expected, Where where) {
  state_->expect(where, [&]() -> std::string {
    if (state_->answered().answer().is_complete != expected) return "";
    return expected ? "its conditions decide every size" : "it is in doubt";
  });
  return *this;
}

GraphCase& GraphCase::fails(std::string_view text, Where where) {
  state_->expect(where, [&]() -> std::string {
    const Outcome outcome = run(state_->sketch, test_engine());
    if (outcome.error.find(text) != std::string::npos && !outcome.analysis) return "";
    if (outcome.analysis) state_->answered();  // says so if the op has no rule
    return "expected an error with '" + std::string(text) + "', but " +
           (outcome.analysis ? "it runs" : "got: " + outcome.error);
  });
  return *this;
}

GraphCase& GraphCase::cross_check(Where where) {
  state_->expect(where, [&] {
    const std::string fault = check_at_concrete_sizes(state_->sketch, state_->answered().answer());
    return fault.empty() ? check_malformed(state_->sketch) : fault;
  });
  return *this;
}

}  // namespace symshape::testing
