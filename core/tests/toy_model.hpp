// Small models of made-up ops. Each op has a rule and, written apart from it, a meaning in plain integers, so that a
// query's answer can be compared with simply running the model.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "core/abi/rule_table.hpp"
#include "core/base/error.hpp"
#include "core/infer/infer.hpp"
#include "symshape/rules/broadcast.hpp"

namespace symshape::toy {

using Sizes = std::vector<int64_t>;

// Gives the first operand, with the size on its axis changed.
template <Dim (*resized)(Op& op, Dim size, int64_t k)>
void along_axis(Op& op) {
  Shape shape = op.input(0).shape();
  const int64_t axis = op.attr("axis").integer();
  shape[axis] = resized(op, shape[axis], op.attr("k").integer());
  op.set_output(0, shape, DType::float32);
}

inline Dim pool(Op& op, Dim n, int64_t k) {
  op.require(n >= k, "the window must fit");
  return floor_div(n - k, 2) + 1;
}
inline Dim fold(Op& op, Dim n, int64_t k) {
  op.require(n % k == 0, "the size must divide");
  return floor_div(n, k);
}
inline Dim concat(Op& op, Dim n, int64_t /*k*/) {
  const int64_t axis = op.attr("axis").integer();
  op.require(op.input(0).shape()[1 - axis] == op.input(1).shape()[1 - axis], "the other sizes must match");
  return n + op.input(1).shape()[axis];
}
inline Dim share(Op& op, Dim n, int64_t /*k*/) {
  const Dim parts = op.input(1).shape()[0];
  op.require(parts >= 1, "there must be a part");
  return floor_div(n, parts);
}
inline Dim shrink(Op& /*op*/, Dim n, int64_t k) { return ceil_div(n, k); }
inline Dim grow(Op& /*op*/, Dim n, int64_t k) { return n * k; }
inline Dim rest(Op& /*op*/, Dim n, int64_t k) { return n % k + 1; }
inline Dim scale(Op& /*op*/, Dim n, int64_t /*k*/) { return scale32(n, 0.7F); }
inline Dim doubled(Op& /*op*/, Dim n, int64_t /*k*/) { return scale32(n, 2); }
// Takes every kind of step on floats.
inline Dim warp(Op& op, Dim n, int64_t /*k*/) {
  const auto step = [](int32_t operation, const Element& a, const Element& b = {}, DType dtype = DType::float32) {
    return compute_float(operation, dtype, a, b);
  };
  const Element ratio = step(SYMSHAPE_FLOAT_DIVIDE, Element::real(640.7), op.input(0).shape()[1]);
  const Element wide = step(SYMSHAPE_FLOAT_MULTIPLY, step(SYMSHAPE_FLOAT_SQRT, n), ratio);
  const Element half = step(SYMSHAPE_FLOAT_CONVERT, wide, {}, DType::float16);
  const Element brain = step(SYMSHAPE_FLOAT_CONVERT, step(SYMSHAPE_FLOAT_NEGATE, wide), {}, DType::bfloat16);
  const Element least = step(SYMSHAPE_FLOAT_MIN, half, step(SYMSHAPE_FLOAT_ABS, brain));
  const Element chosen = select_float(n > 3, step(SYMSHAPE_FLOAT_ADD, least, ratio),
                                      step(SYMSHAPE_FLOAT_MAX, step(SYMSHAPE_FLOAT_SUBTRACT, half, ratio), ratio));
  const auto whole = [&](int32_t rounding, const Element& x) { return step(rounding, x, {}, DType::int64).value(); };
  return whole(SYMSHAPE_FLOAT_ROUND, chosen) + 1000 * whole(SYMSHAPE_FLOAT_CEIL, half);
}
inline Dim clip(Op& /*op*/, Dim n, int64_t k) { return max(min(n, 3 * k), k); }
inline Dim choose(Op& /*op*/, Dim n, int64_t k) { return select(n > 2 * k, n - k, 3 * n); }
inline Dim area(Op& op, Dim /*n*/, int64_t /*k*/) { return op.input(0).shape()[0] * op.input(0).shape()[1]; }
inline Dim filter(Op& /*op*/, Dim n, int64_t /*k*/) { return unknown_size(0, n); }
inline Dim decode(Op& /*op*/, Dim /*n*/, int64_t /*k*/) { return unknown_size(); }
inline Dim resize(Op& op, Dim /*n*/, int64_t /*k*/) {
  op.require(op.input(1).integer() >= 1, "the new size must be positive");
  return op.input(1).integer();
}

inline void add_toy_rules(Registry& registry) {
  registry.add("toy.pool", along_axis<pool>);
  registry.add("toy.fold", along_axis<fold>);
  registry.add("toy.concat", along_axis<concat>);
  registry.add("toy.share", along_axis<share>);
  registry.add("toy.shrink", along_axis<shrink>);
  registry.add("toy.grow", along_axis<grow>);
  registry.add("toy.rest", along_axis<rest>);
  registry.add("toy.scale", along_axis<scale>);
  registry.add("toy.double", along_axis<doubled>);
  registry.add("toy.warp", along_axis<warp>);
  registry.add("toy.clip", along_axis<clip>);
  registry.add("toy.choose", along_axis<choose>);
  registry.add("toy.area", along_axis<area>);
  registry.add("toy.filter", along_axis<filter>);
  registry.add("toy.decode", along_axis<decode>);
  registry.add("toy.resize", along_axis<resize>);
  registry.add("toy.same", [](Op& op) { op.set_output(0, op.input(0)); });
  registry.add("toy.fickle", [](Op& op) {
    op.doubt_unless(op.input(0).shape()[0] >= 4, "may give any shape for fewer than 4 rows");
    op.set_output(0, op.input(0));
  });
  registry.add("toy.pack", [](Op& op) { op.set_output(0, Value::list(op.inputs())); });
  registry.add("toy.first", [](Op& op) { op.set_output(0, op.input(0).items()[0]); });
  registry.add("toy.add", [](Op& op) {
    op.set_output(0, broadcast(op, op.input(0).shape(), op.input(1).shape()), DType::float32);
  });
}

// The op's result for operands of rank 2, or nothing if it fails.
inline std::optional<Sizes> compute(const std::string& op, Sizes a, const Sizes& b, int64_t axis, int64_t k) {
  int64_t& n = a[axis];
  if (op == "add") {
    for (size_t i = 0; i < 2; ++i) {
      if (a[i] != b[i] && a[i] != 1 && b[i] != 1) return std::nullopt;
      if (a[i] == 1) a[i] = b[i];
    }
  }
  if ((op == "pool" && n < k) || (op == "fold" && n % k != 0) || (op == "share" && b[0] < 1) ||
      (op == "concat" && a[1 - axis] != b[1 - axis])) {
    return std::nullopt;
  }
  if (op == "pool") n = (n - k) / 2 + 1;
  if (op == "fold") n /= k;
  if (op == "concat") n += b[axis];
  if (op == "share") n /= b[0];
  if (op == "shrink") n = (n + k - 1) / k;
  if (op == "grow") n *= k;
  if (op == "rest") n = n % k + 1;
  if (op == "scale") n = static_cast<int64_t>(static_cast<float>(n) * 0.7F);
  if (op == "clip") n = std::clamp(n, k, 3 * k);
  if (op == "choose") n = n > 2 * k ? n - k : 3 * n;
  if (op == "area") n = a[0] * a[1];
  return a;
}

struct Run {
  std::vector<Sizes> shapes;  // by ValueId, as far as it got
  std::optional<core::NodeId> failed;
};

// Inputs come before ops. The last op's result is the output.
class ToyModel {
 public:
  // Each size is a number or a name.
  ToyModel& input(const std::string& name, const std::vector<std::string>& sizes,
                  symshape_dtype dtype = SYMSHAPE_FLOAT32) {
    graph_->inputs.push_back({graph_->arena.copy(name), graph_->add_value(name, declare(sizes, dtype))});
    ids_[name] = graph_->inputs.back().value;
    return *this;
  }

  ToyModel& op(const std::string& type, const std::vector<std::string>& operands, const std::string& result,
               int64_t axis = 0, int64_t k = 2) {
    core::Arena& arena = graph_->arena;
    std::vector<core::ValueId> ids;
    ids.reserve(operands.size());
    for (const std::string& operand : operands) ids.push_back(ids_.at(operand));
    std::vector<core::Attribute> attributes{{"axis", SYMSHAPE_ATTRIBUTE_INTEGER, 1, {arena.make(axis)}},
                                            {"k", SYMSHAPE_ATTRIBUTE_INTEGER, 1, {arena.make(k)}}};
    const auto [entry, is_new] = types_.try_emplace(type, types_.size());
    if (is_new) graph_->op_types.push_back({arena.copy("toy." + type)});
    const core::ValueId id = ids_[result] = graph_->add_value(result);
    graph_->add_node(core::kMainRegion,
                     {entry->second, static_cast<uint32_t>(steps_.size()), arena.copy("net/" + result), arena.copy(ids),
                      arena.copy(std::vector{id}), arena.copy(attributes)});
    graph_->outputs = {{graph_->values[id].name, id}};
    steps_.push_back({type, ids, axis, k});
    return *this;
  }

  // The shape that the file would declare for the last op's result.
  ToyModel& declared(const std::vector<std::string>& sizes) {
    graph_->values.back().declared = declare(sizes, SYMSHAPE_FLOAT32);
    return *this;
  }

  [[nodiscard]] std::unique_ptr<const core::Analysis> infer(const core::Options& options = {}) const {
    static const symshape_pack pack{SYMSHAPE_ABI_VERSION, sizeof(symshape_pack), "toy",
                                    detail::register_rules<add_toy_rules>};
    core::RuleTable rules;
    rules.add_pack(pack, "");
    return core::infer(graph_, rules, options);
  }

  [[nodiscard]] Run run(std::vector<Sizes> inputs) const {
    Run result{std::move(inputs), {}};
    for (core::NodeId node = 0; node < steps_.size(); ++node) {
      const Step& step = steps_[node];
      const std::optional<Sizes> shape = compute(step.type, result.shapes[step.operands.front()],
                                                 result.shapes[step.operands.back()], step.axis, step.k);
      if (!shape) return {result.shapes, node};
      result.shapes.push_back(*shape);
    }
    return result;
  }

  [[nodiscard]] std::string listing() const {
    std::string text;
    for (const Step& step : steps_) {
      text += step.type + '(' + std::to_string(step.operands.front()) + ", " + std::to_string(step.operands.back()) +
              ", axis " + std::to_string(step.axis) + ", k " + std::to_string(step.k) + ") ";
    }
    return text;
  }

 private:
  struct Step {
    std::string type;
    std::vector<core::ValueId> operands;
    int64_t axis;
    int64_t k;
  };

  const core::DeclaredType* declare(const std::vector<std::string>& sizes, symshape_dtype dtype) {
    std::vector<core::DeclaredDim> dims;
    dims.reserve(sizes.size());
    for (const std::string& size : sizes) {
      dims.push_back(size[0] <= '9' ? core::DeclaredDim{std::stoll(size)}
                                    : core::DeclaredDim{-1, graph_->arena.copy(size)});
    }
    return graph_->arena.make(
        core::DeclaredType{core::DeclaredType::Kind::tensor, true, dtype, graph_->arena.copy(dims)});
  }

  std::shared_ptr<core::Graph> graph_ = std::make_shared<core::Graph>();
  std::map<std::string, core::ValueId> ids_;
  std::map<std::string, core::OpTypeId> types_;
  std::vector<Step> steps_;
};

// A feature pyramid on x[H, W]: it runs where each side is 1, 2, or 0 or 3 modulo 4.
inline ToyModel pyramid() {
  ToyModel model;
  model.input("x", {"H", "W"});
  model.op("shrink", {"x"}, "h2", 0).op("shrink", {"h2"}, "half", 1).op("same", {"half"}, "relu");
  model.op("shrink", {"relu"}, "h4", 0).op("shrink", {"h4"}, "quarter", 1);
  model.op("grow", {"quarter"}, "up_h", 0).op("grow", {"up_h"}, "up", 1).op("add", {"half", "up"}, "y");
  return model;
}

// A random model of x[A, B] and y[C, 2].
inline ToyModel random_model(uint32_t seed) {
  const std::vector<std::string> unary{"pool", "pool",  "fold", "shrink", "grow",
                                       "rest", "scale", "clip", "choose", "area"};
  const std::vector<std::string> binary{"add", "add", "concat", "share"};
  std::mt19937 random(seed);
  std::vector<std::string> names{"x", "y"};
  const auto any_of = [&](const std::vector<std::string>& items) { return items[random() % items.size()]; };
  ToyModel model;
  model.input("x", {"A", "B"}).input("y", {"C", "2"});
  for (size_t count = 3 + random() % 5; count > 0; --count) {
    std::vector<std::string> operands{random() % 2 == 0 ? names.back() : any_of(names)};
    if (random() % 3 == 0) operands.push_back(any_of(names));
    const std::string type = any_of(operands.size() == 1 ? unary : binary);
    const auto axis = static_cast<int64_t>(random() % 2);
    names.push_back("v" + std::to_string(names.size()));
    model.op(type, operands, names.back(), axis, static_cast<int64_t>(2 + random() % 3));
  }
  return model;
}

// A random model, analysed for A and B up to kMost and C up to kMostC. Sizes are {A, B, C}, as SymbolIds count them.
struct RandomCase {
  static constexpr int64_t kMost = 12;
  static constexpr int64_t kMostC = 5;

  explicit RandomCase(uint32_t seed) : model(random_model(seed)) {
    try {
      analysis = model.infer({.dims = {{"A", {1, kMost}}, {"B", {1, kMost}}, {"C", {1, kMostC}}}});
    } catch (const core::Error& error) {
      if (error.fault() != core::Fault::cannot_run) throw;
    }
  }

  static std::vector<Sizes> inputs(const Sizes& sizes) { return {{sizes[0], sizes[1]}, {sizes[2], 2}}; }
  [[nodiscard]] Run run(const Sizes& sizes) const { return model.run(inputs(sizes)); }

  static std::vector<Sizes> all_sizes() {
    std::vector<Sizes> all;
    for (int64_t i = 0; i < kMost * kMost * kMostC; ++i) {
      all.push_back({i % kMost + 1, i / kMost % kMost + 1, i / kMost / kMost + 1});
    }
    return all;
  }

  ToyModel model;
  std::unique_ptr<const core::Analysis> analysis;  // null if inference found that it cannot run
};

// The message of the Error that the call throws.
inline std::string error_from(const std::function<void()>& call) try {
  call();
  return "no error";
} catch (const core::Error& error) {
  return error.what();
}

}  // namespace symshape::toy
