// An analysis of a sketch, in the form that expectations are checked against.
#pragma once

#include "sketch.hpp"

namespace symshape::testing {

struct OpenSize {
  std::optional<Formula> lower;
  std::optional<Formula> upper;
};

class Answer {
 public:
  Answer(const Sketch& sketch, Analysis analysis);

  NameSet symbols;  // the operands' and the open ones
  std::map<std::string, OpenSize> open;
  std::vector<Formula> premises;  // the symbols' bounds, what the test assumes, and that operands' sizes are sizes
  Formula on_inputs{Formula::Kind::all};
  Formula on_data{Formula::Kind::all};
  bool is_complete = true;  // whether sizes that meet `on_inputs` are sure to work
  std::string missing_rule;

  [[nodiscard]] Type type_of(const std::string& value) const;
  [[nodiscard]] bool is_open(const Formula& formula) const;

  // Sizes that meet the premises and these conditions.
  [[nodiscard]] std::vector<Sizes> sizes_where(std::vector<Formula> conditions, int attempts) const;
  // Sizes at which the graph runs. Throws std::runtime_error if it finds none.
  const std::vector<Sizes>& accepted_sizes();
  // Where two formulas differ, among the accepted sizes.
  std::optional<Sizes> find_difference(const Formula& a, const Formula& b);

 private:
  void add_symbol(const symshape_symbol_info& symbol);
  void add_size_premises(const Type& type);

  Analysis analysis_;
  NameSet watched_;
  std::vector<Sizes> accepted_;
};

// Integers exactly, and reals as far as float32 goes.
bool agree_at(const Formula& a, const Formula& b, const Sizes& sizes);

// Where one side has a single element, it stands for all; where it has none, all are unknown.
const Formula& element_at(const Type& tensor, size_t index);

}  // namespace symshape::testing
