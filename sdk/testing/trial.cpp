#include "trial.hpp"

#include <algorithm>
#include <stdexcept>

#include "concrete.hpp"

namespace symshape::testing {

Sketch& Trial::edit() {
  expectations_.reset();
  return sketch_;
}

void Trial::add_op(std::string_view name, const std::vector<std::string>& operands,
                   const std::vector<std::string>& results) {
  Step step{Step::Kind::op, std::string(name), value_names(operands), results};
  regions_.back() = {sketch_.steps.size(), !results.empty()};
  edit().steps.push_back(std::move(step));
  if (results.empty()) set_result_count(1);
}

void Trial::begin_region(std::string_view attribute, const std::vector<std::string>& arguments) {
  const int64_t position = regions_.back().regions_of_op++;
  if (!attribute.empty()) set_attribute({std::string(attribute), SYMSHAPE_ATTRIBUTE_INTEGER, {position}});
  edit().steps.push_back({.kind = Step::Kind::begin_region, .results = arguments});
  regions_.emplace_back();
}

void Trial::end_region(const std::vector<std::string>& yields) {
  if (regions_.size() == 1) throw std::logic_error("yields() has no region to end");
  Step step{.kind = Step::Kind::end_region, .operands = value_names(yields)};
  edit().steps.push_back(std::move(step));
  regions_.pop_back();
}

void Trial::set_attribute(SketchAttribute attribute) {
  edit();
  std::erase_if(latest_op().attributes, [&](const SketchAttribute& other) { return other.name == attribute.name; });
  latest_op().attributes.push_back(std::move(attribute));
}

void Trial::fix_result_count(size_t count) {
  set_result_count(count);
  regions_.back().has_result_count = true;
}

Step& Trial::latest_op() {
  if (!regions_.back().latest_op) throw std::logic_error("this region has no op yet");
  return sketch_.steps[*regions_.back().latest_op];
}

void Trial::set_result_count(size_t count) {
  edit();
  std::vector<std::string>& results = latest_op().results;
  const std::string prefix = "$" + std::to_string(*regions_.back().latest_op) + ".";
  while (results.size() < count) results.push_back(prefix + std::to_string(results.size()));
  results.resize(count);
}

// A type that is written out becomes a value with a made-up name.
std::vector<std::string> Trial::value_names(std::vector<std::string> operands) {
  for (std::string& name : operands) {
    if (name == "none") name.clear();
    if (name != "unknown" && name.find_first_of("[( ") == std::string::npos) continue;
    Type type = parse_type(name);
    name = "$" + std::to_string(sketch_.steps.size());
    edit().steps.push_back({.kind = Step::Kind::value, .results = {name}, .type = std::move(type)});
  }
  return operands;
}

Expectations& Trial::answered() {
  if (expectations_) return *expectations_;
  Outcome outcome = run(sketch_, engine_());
  if (!outcome.analysis) throw std::runtime_error("it fails: " + outcome.error);
  Answer answer(sketch_, std::move(*outcome.analysis));
  if (!answer.missing_rule.empty()) throw std::runtime_error("no pack has a rule for " + answer.missing_rule);
  return expectations_.emplace(std::move(answer));
}

std::string Trial::check_types(const std::vector<std::string>& values, const std::vector<std::string>& types) {
  for (size_t i = 0; i < std::min(values.size(), types.size()); ++i) {
    if (!parse_type(types[i]).extremes.empty()) edit().watched.insert(values[i]);
  }
  return answered().check_types(values, types);
}

std::string Trial::check_results(const std::vector<std::string>& types) {
  if (!regions_.back().has_result_count) set_result_count(types.size());
  return check_types(latest_op().results, types);
}

std::string Trial::check_exact_condition(std::string_view condition) {
  const std::string fault = answered().check_necessary(condition);
  return fault.empty() ? answered().check_sufficient(condition) : fault;
}

std::string Trial::check_doubt(bool expected) {
  if (answered().answer().is_complete != expected) return "";
  return expected ? "its conditions decide every size" : "it is in doubt";
}

std::string Trial::check_failure(std::string_view text) {
  const Outcome outcome = run(sketch_, engine_());
  // With no text to tell them apart, a fault of the rule's own must not pass for a refusal.
  const bool is_expected =
      text.empty() ? outcome.status == SYMSHAPE_CANNOT_RUN : outcome.error.find(text) != std::string::npos;
  if (is_expected && !outcome.analysis) return "";
  if (outcome.analysis) answered();  // says so if the op has no rule
  return (text.empty() ? "expected a refusal" : "expected an error with '" + std::string(text) + "'") + ", but " +
         (outcome.analysis ? "it runs" : "got: " + outcome.error);
}

std::string Trial::check_concrete_sizes() { return check_at_concrete_sizes(sketch_, answered().answer(), engine_()); }

}  // namespace symshape::testing
