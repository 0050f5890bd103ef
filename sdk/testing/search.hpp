// Finds sizes that meet given conditions, by a seeded random walk.
#pragma once

#include <random>

#include "formula.hpp"

namespace symshape::testing {

class Search {
 public:
  // Each of these symbols gets a size, whether or not a condition mentions it.
  Search(NameSet symbols, const std::vector<Formula>& conditions);

  // The distinct sizes that this many attempts find.
  std::vector<Sizes> find(int attempts);

 private:
  void add_condition(const Formula& condition);
  int64_t below(size_t limit);
  int64_t random_size(int attempt);
  bool settle(Sizes& sizes);
  void mend(const Formula& condition, Sizes& sizes);

  NameSet symbols_;
  std::vector<Formula> conditions_;
  std::mt19937 random_{1};
};

}  // namespace symshape::testing
