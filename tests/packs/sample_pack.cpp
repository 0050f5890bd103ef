// Small, correct rules that between them give every kind of result.
#include "symshape/pack.hpp"

namespace symshape::sample {
namespace {

void copy(Op& op) {
  for (int64_t index = 0; index < op.output_count(); ++index) op.set_optional_output(index, op.input(index));
}

void halve(Op& op) {
  const Shape x = op.input(0).with_rank(2);
  op.require(x[1] % 2 == 0, "the width must be even");
  op.set_output(0, {x[0], floor_div(x[1], 2)}, op.input(0).dtype());
}

void nonzero(Op& op) { op.set_output(0, {unknown_size(0, product(op.input(0).shape()))}, DType::int64); }

void pair_up(Op& op) {
  const Dim a = op.input(0).with_rank(1)[0];
  op.require(a == op.input(1).with_rank(1)[0], "the lengths must match");
  op.set_output(0, {a, 2}, op.input(0).dtype());
}

void triple(Op& op) { op.set_output(0, {scale32(op.input(0).with_rank(1)[0], 3)}, op.input(0).dtype()); }

void zeros(Op& op) { op.set_output(0, op.input(0).integers(), DType::float32); }

void version(Op& op) { op.set_output(0, {op.version()}, DType::boolean); }

// One size for each kind of attribute.
void attributes(Op& op) {
  const auto length = [](std::string_view text) { return static_cast<int64_t>(text.size()); };
  op.set_output(0,
                {op.attr("integer").integer(), scale32(10, static_cast<float>(op.attr("real").real())),
                 length(op.attr("text").text()), op.attr("integers").integers()[-1], op.attr("reals").reals().size(),
                 length(op.attr("texts").texts()[-1]), op.attr("value").value().integer()},
                op.attr("value").value().dtype());
}

// The first result of a region that takes the operand.
void call(Op& op) {
  const RegionResult body = op.infer_region(op.attr("body").integer(), true, {op.input(0)});
  if (!body.can_run) op.reject("the body cannot run");
  op.set_output(0, body.yields[0]);
}

void add_rules(Registry& registry) {
  registry.add("sample.Copy", copy);
  registry.add("sample.Halve", halve);
  registry.add("sample.Nonzero", nonzero);
  registry.add("sample.PairUp", pair_up);
  registry.add("sample.Triple", triple);
  registry.add("sample.Zeros", zeros);
  registry.add("sample.Version", version);
  registry.add("sample.Attributes", attributes);
  registry.add("sample.Call", call);
}

}  // namespace
}  // namespace symshape::sample

SYMSHAPE_DEFINE_PACK("sample", symshape::sample::add_rules);
