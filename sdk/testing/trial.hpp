// A test's graph as it is written, and the checks on it, with no test framework. GoogleTest's cases and those of
// libsymshape are both made of this.
#pragma once

#include <functional>

#include "expectations.hpp"

namespace symshape::testing {

class Trial {
 public:
  // It is asked for only by a check, so that a pack that cannot load fails that check.
  using EngineSource = std::function<const symshape_engine*()>;

  explicit Trial(EngineSource engine) : engine_(std::move(engine)) {}
  // A copy has no answer yet.
  Trial(const Trial& other) : engine_(other.engine_), sketch_(other.sketch_), regions_(other.regions_) {}
  Trial& operator=(const Trial&) = delete;
  ~Trial() = default;

  [[nodiscard]] const Sketch& sketch() const { return sketch_; }
  Sketch& edit();
  void add_op(std::string_view name, const std::vector<std::string>& operands, const std::vector<std::string>& results);
  void begin_region(std::string_view attribute, const std::vector<std::string>& arguments);
  void end_region(const std::vector<std::string>& yields);
  // These two apply to the latest op of the current region.
  void set_attribute(SketchAttribute attribute);
  void fix_result_count(size_t count);

  // Throws std::runtime_error if the graph fails, or has an op without a rule. So may the checks, each of which gives
  // the fault in words, or nothing.
  Expectations& answered();
  std::string check_types(const std::vector<std::string>& values, const std::vector<std::string>& types);
  std::string check_results(const std::vector<std::string>& types);
  std::string check_exact_condition(std::string_view condition);
  std::string check_doubt(bool expected);
  std::string check_failure(std::string_view text);
  std::string check_concrete_sizes();

 private:
  // A region that is being written.
  struct OpenRegion {
    std::optional<size_t> latest_op;  // index of its step
    bool has_result_count = false;
    int64_t regions_of_op = 0;
  };

  Step& latest_op();
  void set_result_count(size_t count);
  std::vector<std::string> value_names(std::vector<std::string> operands);

  EngineSource engine_;
  Sketch sketch_;
  std::vector<OpenRegion> regions_ = std::vector<OpenRegion>(1);
  std::optional<Expectations> expectations_;  // made by the first check, and kept until the graph changes
};

}  // namespace symshape::testing
