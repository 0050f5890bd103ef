#include "tests/rules/op_explorer.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "tests/rules/spy_pack.hpp"

namespace symshape::rule_tests {
namespace {

using testing::Formula;
using testing::Step;
using testing::Type;

// What follows the first occurrence of `marker`, or nothing.
std::string text_after(const std::string& text, std::string_view marker) {
  const size_t found = text.find(marker);
  return found == std::string::npos ? "" : text.substr(found + marker.size());
}

std::vector<std::string> numbered(const std::string& prefix, size_t count) {
  std::vector<std::string> names;
  while (names.size() < count) names.push_back(prefix + std::to_string(names.size()));
  return names;
}

}  // namespace

OpExplorer::OpExplorer(const Engine& engine, std::string op, uint32_t seed)
    : engine_(engine), op_(std::move(op)), mutator_(seed) {}

testing::Sketch OpExplorer::sketch_of(const Case& tried) const {
  testing::Sketch sketch;
  sketch.version = tried.version;
  const std::vector<std::string> operands = numbered("x", tried.operands.size());
  for (size_t i = 0; i < operands.size(); ++i) {
    sketch.steps.push_back({.kind = Step::Kind::value, .results = {operands[i]}, .type = tried.operands[i]});
  }
  sketch.steps.push_back({Step::Kind::op, op_, operands, numbered("y", tried.result_count), tried.attributes});
  for (const std::string& region : numbered("r", tried.region_count)) {
    // It yields its last arguments, and then the op's operands.
    const std::vector<std::string> arguments = numbered(region + "_", tried.argument_count);
    std::vector<std::string> yields(arguments.end() - std::min(std::ssize(arguments), ptrdiff_t(tried.yield_count)),
                                    arguments.end());
    yields.insert(yields.end(), operands.begin(), operands.end());
    yields.resize(std::min(yields.size(), tried.yield_count));
    sketch.steps.push_back({.kind = Step::Kind::begin_region, .results = arguments});
    sketch.steps.push_back({.kind = Step::Kind::end_region, .operands = yields});
  }
  return sketch;
}

// Symbols meet most conditions, so a rule gets far with them.
Type OpExplorer::plausible_tensor(size_t rank) {
  Type tensor{Type::Kind::tensor, SYMSHAPE_FLOAT32, true};
  while (tensor.dims.size() < rank) tensor.dims.push_back(Formula::named("S" + std::to_string(mutator_.below(30))));
  return tensor;
}

void OpExplorer::set_attribute(Case& tried, const std::string& name) {
  const int32_t kind = attribute_kinds_.try_emplace(name, SYMSHAPE_ATTRIBUTE_INTEGER).first->second;
  std::erase_if(tried.attributes, [&](const testing::SketchAttribute& other) { return other.name == name; });
  tried.attributes.push_back(mutator_.random_attribute(name, kind));
  for (std::string& text : tried.attributes.back().texts) {
    if (!words_.empty() && mutator_.below(3) != 0) text = words_[mutator_.below(words_.size())];
  }
}

void OpExplorer::change(Case& tried) {
  const size_t choice = mutator_.below(16);
  if (choice < 6 && !attribute_kinds_.empty()) {
    set_attribute(tried, std::next(attribute_kinds_.begin(), mutator_.below(attribute_kinds_.size()))->first);
  } else if (choice == 6 && !tried.attributes.empty()) {
    mutator_.mutate_attribute(tried.attributes[mutator_.below(tried.attributes.size())]);
  } else if (choice == 7) {
    tried.result_count = mutator_.below(8);
  } else if (choice == 8) {
    tried.version = 1 + static_cast<int64_t>(mutator_.below(25));
  } else if (choice == 9 || tried.operands.empty()) {
    tried.operands.resize(mutator_.below(tried.operands.size() + 3), mutator_.random_type());
  } else if (choice < 13 && trace().infers_regions) {
    tried.region_count = 1 + mutator_.below(2);
    tried.argument_count = mutator_.below(tried.operands.size() + 1);
    tried.yield_count = tried.result_count + mutator_.below(2);
  } else {
    mutator_.mutate_type(tried.operands[mutator_.below(tried.operands.size())]);
  }
}

bool OpExplorer::mend_attribute(Case& tried, const std::string& error) {
  static const std::pair<const char*, int32_t> kKinds[] = {{"must be an integer", SYMSHAPE_ATTRIBUTE_INTEGER},
                                                           {"must be a number", SYMSHAPE_ATTRIBUTE_REAL},
                                                           {"must be a string", SYMSHAPE_ATTRIBUTE_TEXT},
                                                           {"must be a list of integers", SYMSHAPE_ATTRIBUTE_INTEGERS},
                                                           {"must be a list of numbers", SYMSHAPE_ATTRIBUTE_REALS},
                                                           {"must be a list of strings", SYMSHAPE_ATTRIBUTE_TEXTS},
                                                           {"must be a tensor or a type", SYMSHAPE_ATTRIBUTE_VALUE}};
  const std::string rest = text_after(error, "attribute '");
  if (rest.empty()) return false;
  const std::string name = rest.substr(0, rest.find('\''));
  for (const auto& [complaint, kind] : kKinds) {
    if (rest.find(complaint) != std::string::npos) attribute_kinds_[name] = kind;
  }
  set_attribute(tried, name);
  return true;
}

bool OpExplorer::mend_operand(Case& tried, const std::string& error) {
  std::istringstream rest(text_after(error, "input "));
  size_t index = 0;
  std::string complaint;
  if (!(rest >> index) || !std::getline(rest, complaint) || index > 32) return false;
  if (index >= tried.operands.size()) tried.operands.resize(index + 1, {Type::Kind::none});

  Type& operand = tried.operands[index];
  if (complaint.starts_with(" must have rank ")) {
    operand = plausible_tensor(complaint[complaint.find_first_of("0123456789")] - '0');
  } else if (complaint.starts_with(" must be a list")) {
    operand = {.kind = Type::Kind::list, .items = std::vector(1 + mutator_.below(3), operand)};
  } else if (complaint.starts_with(" must have one element")) {
    operand = testing::parse_type("int64[1] = {1}");
  } else {
    operand = mutator_.below(2) == 0 ? plausible_tensor(1 + mutator_.below(4)) : mutator_.random_type();
  }
  return true;
}

// Whether no case has ended like this before, sizes aside.
bool OpExplorer::is_news(const testing::Outcome& outcome) {
  std::string ending = outcome.error.substr(0, outcome.error.find("; its operands"));
  std::erase_if(ending, [](unsigned char c) { return std::isdigit(c) != 0 || c == '-'; });
  std::replace_if(
      ending.begin(), ending.end(), [](unsigned char c) { return std::isalpha(c) == 0 && c != '_'; }, ' ');
  const std::string complaint = ending;
  for (const std::string& message : trace().requirements) ending += message;
  if (outcome.analysis) ending += std::to_string(outcome.analysis->info().note_count);
  if (!endings_.insert(ending).second) return false;

  std::istringstream words(text_after(complaint, " must be "));
  for (std::string word; words >> word;) words_.push_back(word);
  return true;
}

std::string OpExplorer::explore(int rounds) {
  constexpr int kMendsInARow = 40;
  trace() = {};
  std::vector<Case> promising = {{{plausible_tensor(4)}}};
  Case tried = promising[0];
  for (int round = 0, mends = 0; round < rounds; ++round) {
    trace().requirements.clear();
    const testing::Sketch sketch = sketch_of(tried);
    const testing::Outcome outcome = testing::run_watched(sketch, engine_);
    if (std::string fault = testing::check_rejection(sketch, outcome); !fault.empty()) return fault;
    was_answered_ = was_answered_ || outcome.analysis;
    for (const std::string& name : trace().attributes) attribute_kinds_.try_emplace(name, SYMSHAPE_ATTRIBUTE_INTEGER);

    if (mends++ < kMendsInARow && (mend_attribute(tried, outcome.error) || mend_operand(tried, outcome.error)))
      continue;
    mends = 0;
    if (is_news(outcome)) promising.push_back(tried);
    // Later cases got further, so they are likelier.
    tried = promising[std::max(mutator_.below(promising.size()), mutator_.below(promising.size()))];
    for (size_t changes = 1 + mutator_.below(2); changes > 0; --changes) change(tried);
  }
  return "";
}

}  // namespace symshape::rule_tests
