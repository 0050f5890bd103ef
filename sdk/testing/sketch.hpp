// A test's graph as plain data, which can be changed and run again.
#pragma once

#include "symshape/symshape.hpp"
#include "type.hpp"

namespace symshape::testing {

struct SketchAttribute {
  std::string name;
  int32_t kind = SYMSHAPE_ATTRIBUTE_INTEGERS;
  std::vector<int64_t> integers{};
  std::vector<double> reals{};
  std::vector<std::string> texts{};
  Type value{};
};

struct Step {
  enum class Kind { value, op, begin_region, end_region };

  Kind kind;
  std::string op{};
  std::vector<std::string> operands{};  // or a region's yields
  std::vector<std::string> results{};   // or a region's arguments, or the value's one name
  std::vector<SketchAttribute> attributes{};
  Type type{};  // of a value
};

struct Sketch {
  static constexpr int64_t kNewestVersion = 1000;

  std::vector<Step> steps;
  int64_t version = kNewestVersion;
  std::vector<std::string> dims;
  std::vector<std::string> assumes;
  NameSet watched;  // the values, outside regions, whose extremes are wanted
};

// The value whose elements are those extremes.
inline std::string extremes_name(const std::string& watched) { return "$extremes." + watched; }

// What the engine made of a sketch.
struct Outcome {
  symshape_status status = SYMSHAPE_OK;
  std::string error;
  std::optional<Analysis> analysis;
};

// The built-in packs, the pack under test and the source pack.
Engine& test_engine();

// The engine needs the source pack. Throws Error if the sketch is not a well-formed graph.
Outcome run(const Sketch& sketch, const symshape_engine* engine);
inline Outcome run(const Sketch& sketch, const Engine& engine) { return run(sketch, engine.raw()); }

// One line for each op, with its operands' types.
std::string to_text(const Sketch& sketch);

}  // namespace symshape::testing
