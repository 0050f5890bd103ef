// Mutates a sketch's ops at random, and checks that the rules answer or reject.
#pragma once

#include <random>

#include "sketch.hpp"

namespace symshape::testing {

class Mutator {
 public:
  explicit Mutator(uint32_t seed) : random_(seed) {}

  size_t below(size_t limit) { return random_() % limit; }
  // Often what a real op would have, and sometimes far from it.
  Type random_type();
  SketchAttribute random_attribute(const std::string& name, int32_t kind);
  void mutate_type(Type& type);
  void mutate_attribute(SketchAttribute& attribute);
  // Changes one operand or attribute. The graph stays well formed.
  void mutate(Sketch& sketch);

 private:
  template <class Item, size_t count>
  const Item& pick(const Item (&items)[count]) {
    return items[below(count)];
  }
  int64_t random_integer();
  double random_real();
  Formula random_dim();
  Formula random_element(symshape_dtype dtype);
  Type random_tensor();
  void mutate_op(Step& op);

  std::mt19937 random_;
};

// Runs a sketch that may be malformed. A crash or a hang prints the sketch and ends the process.
Outcome run_watched(const Sketch& sketch, const Engine& engine);

// What is wrong with that outcome, or nothing: an error must name one of the ops, and not be the rule's own fault.
std::string check_rejection(const Sketch& sketch, const Outcome& outcome);

// The first fault in some mutated copies, or nothing.
std::string check_malformed(const Sketch& sketch);

}  // namespace symshape::testing
