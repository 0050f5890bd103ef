#include "host/rewrite/simplify/identities.hpp"

#include <algorithm>
#include <utility>

namespace symshape::host::onnx {
namespace {

using core::Expr;
using core::kNoValue;
using core::Node;
using core::ValueId;

constexpr size_t kSliceStarts = 1, kSliceEnds = 2, kSliceAxes = 3, kSliceSteps = 4;

ValueId operand_of(const Node& node, size_t index) {
  return index < node.operands.size() ? node.operands[index] : kNoValue;
}

bool steps_forward(FactsSoFar& facts, const Node& slice) {
  if (operand_of(slice, kSliceSteps) == kNoValue) return true;
  const std::optional<Formulas> steps = facts.entries(operand_of(slice, kSliceSteps));
  return steps && std::ranges::all_of(*steps, [&](Expr step) { return facts.is_positive(step); });
}

// Up to opset 10 the pads are an attribute.
bool pads_nothing(FactsSoFar& facts, const Node& pad) {
  for (const core::Attribute& attribute : pad.attributes) {
    if (attribute.name != "pads" || attribute.kind != SYMSHAPE_ATTRIBUTE_INTEGERS) continue;
    return std::ranges::all_of(std::span(attribute.integers, attribute.count), [](int64_t size) { return size == 0; });
  }
  const std::optional<Formulas> pads = facts.entries(operand_of(pad, 1));
  return pads && std::ranges::all_of(*pads, [&](Expr size) { return facts.algebra().as_constant(size) == 0; });
}

bool gives_first_operand(FactsSoFar& facts, const Node& op, std::string_view type) {
  if (type == "Identity") return true;
  const core::Value *from = facts.tensor(op.operands[0]), *to = facts.tensor(op.results[0]);
  if (from == nullptr || to == nullptr) return false;
  // A cast to an 8-bit float may saturate.
  if (type == "Cast" || type == "CastLike") {
    return from->dtype == to->dtype && from->dtype != SYMSHAPE_DTYPE_UNKNOWN && from->dtype <= SYMSHAPE_BFLOAT16;
  }
  if (type == "Pad") return pads_nothing(facts, op);
  if (type != "Expand" && type != "Tile" && type != "Reshape" && (type != "Slice" || !steps_forward(facts, op)))
    return false;
  const std::optional<Formulas> before = facts.shape(op.operands[0]), after = facts.shape(op.results[0]);
  return before && after && std::ranges::equal(*before, *after, [&](Expr a, Expr b) { return facts.are_equal(a, b); });
}

class ReshapeTargets {
 public:
  ReshapeTargets(FactsSoFar& facts, core::NodeId id, Formulas input)
      : facts_(facts), algebra_(facts.algebra()), id_(id), node_(facts.graph().nodes[id]), input_(std::move(input)) {}

  std::vector<Spelling> list() {
    constexpr int64_t kHasAllowZero = 14;
    const std::optional<Formulas> target = facts_.entries(node_.operands[1]);
    // One that cannot fail may get any target that gives its result and cannot fail either.
    const std::optional<Formulas> result = facts_.may_fail(id_) ? std::nullopt : facts_.shape(node_.results[0]);
    if (result && result->size() <= kLongestTarget) {
      if (const std::optional<Formulas> copied = with_copies(*result, true)) {
        offer_with_minus_one(*copied);
        offer(*copied);
      }
      if (facts_.graph().op_types[node_.type].version >= kHasAllowZero)
        found_.push_back({Sizes::vector(*result), true});
    }
    if (target && !allows_zero(node_)) offer(with_copies(*target, false).value_or(*target));
    std::ranges::stable_partition(found_,
                                  [&](const Spelling& each) { return count_dynamic(each.sizes.elements) == 0; });
    return std::move(found_);
  }

 private:
  static constexpr size_t kLongestTarget = 16;

  [[nodiscard]] ptrdiff_t count_dynamic(const Formulas& target) const {
    return std::ranges::count_if(target, [&](Expr entry) { return !algebra_.as_constant(entry); });
  }

  // With 0 for each dynamic size that is the input's. Nothing if one that is meant literally could be taken for that.
  std::optional<Formulas> with_copies(Formulas target, bool is_literal) {
    size_t doubtful = 0;
    for (size_t axis = 0; axis < target.size(); ++axis) {
      if (algebra_.as_constant(target[axis]).value_or(0) != 0) continue;
      if (axis < input_.size() && facts_.are_equal(target[axis], input_[axis])) {
        target[axis] = algebra_.constant(0);
      } else if (is_literal && !facts_.is_positive(target[axis])) {
        if (algebra_.as_constant(target[axis])) return std::nullopt;
        ++doubtful;
      }
    }
    if (doubtful == 0) return target;
    offer_with_minus_one(target);
    return std::nullopt;
  }

  bool copies_are_positive(const Formulas& target) {
    for (size_t axis = 0; axis < target.size(); ++axis) {
      if (algebra_.as_constant(target[axis]) == 0 && (axis >= input_.size() || !facts_.is_positive(input_[axis])))
        return false;
    }
    return true;
  }

  // A -1 cannot be inferred beside a size of 0.
  void offer_with_minus_one(const Formulas& target) {
    const auto is_doubtful = [&](Expr entry) { return !algebra_.as_constant(entry) && !facts_.is_positive(entry); };
    const auto doubtful = std::ranges::count_if(target, is_doubtful);
    if (doubtful > 1 || !copies_are_positive(target)) return;
    for (size_t axis = 0; axis < target.size(); ++axis) {
      if (algebra_.as_constant(target[axis]) || (doubtful == 1 && !is_doubtful(target[axis]))) continue;
      Formulas inferred = target;
      inferred[axis] = algebra_.constant(-1);
      offer(inferred);
    }
  }

  // ONNX Runtime's optimiser makes a -1 of a target's one dynamic entry, even beside a 0.
  void offer(const Formulas& target) {
    const bool infers = std::ranges::find(target, algebra_.constant(-1)) != target.end();
    if (infers || count_dynamic(target) != 1 || copies_are_positive(target))
      found_.push_back({Sizes::vector(target), false});
  }

  FactsSoFar& facts_;
  core::Algebra& algebra_;
  core::NodeId id_;
  const Node& node_;
  Formulas input_;
  std::vector<Spelling> found_;
};

// A size that the input has already may as well be 1.
std::vector<Spelling> expand_targets(FactsSoFar& facts, core::NodeId id, const Formulas& input) {
  const Node& node = facts.graph().nodes[id];
  std::vector<Spelling> found;
  for (const std::optional<Formulas>& target :
       {facts.entries(node.operands[1]), facts.may_fail(id) ? std::nullopt : facts.shape(node.results[0])}) {
    if (!target) continue;
    Formulas ones = *target;
    for (size_t back = 1; back <= std::min(ones.size(), input.size()); ++back) {
      Expr& size = ones[ones.size() - back];
      if (facts.are_equal(size, input[input.size() - back])) size = facts.algebra().constant(1);
    }
    found.push_back({Sizes::vector(ones)});
    found.push_back({Sizes::vector(*target)});
  }
  return found;
}

// A bound at or past the end may be any such, and one at a fixed distance before it counts from the back.
std::vector<Spelling> slice_bounds(FactsSoFar& facts, const Node& node, size_t operand, const Formulas& input) {
  core::Algebra& algebra = facts.algebra();
  std::optional<Sizes> bounds = facts.sizes(node.operands[operand]);
  if (!bounds || bounds->dtype != SYMSHAPE_INT64 || !steps_forward(facts, node)) return {};
  const std::optional<Formulas> axes = facts.entries(operand_of(node, kSliceAxes));
  if (operand_of(node, kSliceAxes) != kNoValue && (!axes || axes->size() != bounds->elements.size())) return {};
  const auto rank = std::ssize(input);
  for (size_t index = 0; index < bounds->elements.size(); ++index) {
    Expr& bound = bounds->elements[index];
    const int64_t axis = axes ? algebra.as_constant((*axes)[index]).value_or(rank) : static_cast<int64_t>(index);
    if (algebra.as_constant(bound) || axis < -rank || axis >= rank) continue;
    const Expr size = input[axis < 0 ? axis + rank : axis];
    if (facts.is_at_least(bound, size)) {
      bound = algebra.constant(INT64_MAX);
    } else if (facts.is_at_least(bound, algebra.constant(0))) {
      const Expr offset = facts.solver().simplify(algebra.subtract(bound, size));
      if (algebra.as_constant(offset).value_or(0) < 0) bound = offset;
    }
  }
  return {{*bounds}};
}

}  // namespace

std::optional<size_t> passed_through(FactsSoFar& facts, core::NodeId node) {
  const Node& op = facts.graph().nodes[node];
  if (facts.may_fail(node) || op.results.size() != 1 || operand_of(op, 0) == kNoValue) return std::nullopt;
  const std::string_view type = standard_op(facts.graph(), node);
  if (type != "Concat") return gives_first_operand(facts, op, type) ? std::optional<size_t>(0) : std::nullopt;
  // If one operand is as large as the result, the others are empty.
  const std::optional<Formulas> result = facts.shape(op.results[0]);
  for (size_t operand = 0; result && operand < op.operands.size(); ++operand) {
    if (facts.shape(op.operands[operand]) == result) return operand;
  }
  return std::nullopt;
}

std::vector<Spelling> other_spellings(FactsSoFar& facts, core::NodeId node, size_t operand) try {
  const Node& op = facts.graph().nodes[node];
  const std::string_view type = standard_op(facts.graph(), node);
  const bool is_target = operand == 1 && (type == "Reshape" || type == "Expand");
  const bool is_bound = type == "Slice" && (operand == kSliceStarts || operand == kSliceEnds);
  const std::optional<Formulas> input = is_target || is_bound ? facts.shape(op.operands[0]) : std::nullopt;
  if (!input || op.results.size() != 1) return {};
  if (is_bound) return slice_bounds(facts, op, operand, *input);
  return type == "Reshape" ? ReshapeTargets(facts, node, *input).list() : expand_targets(facts, node, *input);
} catch (const core::Unrepresentable&) {
  return {};
}

}  // namespace symshape::host::onnx
