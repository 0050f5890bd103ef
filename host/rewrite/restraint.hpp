// Finds the values of which ONNX Runtime must not learn more than it does from the original, though all of it is true.
//
// It infers shapes as it loads a model, in every subgraph, and that has consequences. A branch that is never
// taken, or an empty operand of a Concat, may not fit the true shapes, and then the model does not load. A Loop that
// makes no turn gives its scan outputs the sizes that were inferred as numbers, and 0 for the rest. And the optimiser
// rewrites a Reshape by the shapes around it, in a way that fails on empty tensors.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/solver/solver.hpp"
#include "host/rewrite/safe_analysis.hpp"

namespace symshape::host::onnx {

enum class Restraint : uint8_t {
  none,
  no_numbers,  // a size may have a name, but not a value
  no_shape,
};

class Restraints {
 public:
  explicit Restraints(const SafeAnalysis& safe);

  // Each of these restrains some values, and all that they are computed from.
  void for_loops_of_no_turns();
  void for_uneven_concats();
  void for_regions_that_never_run();
  void for_fused_reshapes();  // in reshape_fusion.cpp
  void add(core::ValueId value, Restraint restraint);

  [[nodiscard]] Restraint operator[](core::ValueId value) const { return by_value_[value]; }
  // Not 0 for a size whose name no other may share; it differs for each.
  [[nodiscard]] size_t own_name(core::ValueId value, size_t axis) const {
    const auto found = own_names_.find({value, axis});
    return found == own_names_.end() ? 0 : found->second;
  }

 private:
  void for_reshape(core::ValueId input, std::span<const core::ValueId> entries, const std::vector<bool>& is_foldable);
  core::Solver& facts();
  void for_scan_output(core::ValueId item, core::ValueId result);
  void for_region(core::RegionId region);

  const SafeAnalysis& safe_;
  const core::Graph& graph_;
  std::vector<Restraint> by_value_;
  std::optional<core::Algebra> algebra_;  // these two from the first call of facts()
  std::optional<core::Solver> facts_;
  std::map<std::pair<core::ValueId, size_t>, size_t> own_names_;
  std::vector<core::NodeId> source_;  // by ValueId: its producer, or the op whose region takes it
};

}  // namespace symshape::host::onnx
