// Tensors that are made from numbers or from another's shape: constants, ranges, windows and random draws.
#include <algorithm>

#include "common/literals.hpp"
#include "common/progression.hpp"
#include "onnx/operands.hpp"

namespace symshape::onnx_creation {
namespace {

void constant(Op& op) {
  for (const char* name : {"value", "sparse_value"}) {
    if (const Attribute tensor = op.attr(name); tensor.present())
      return op.set_output(0, tensor.value().derived(By::attribute, {}));
  }
  struct Spelling {
    const char* one;
    const char* many;
    DType dtype;
  };
  for (const auto& [one, many, dtype] :
       {Spelling{"value_int", "value_ints", DType::int64}, Spelling{"value_float", "value_floats", DType::float32},
        Spelling{"value_string", "value_strings", DType::string}}) {
    if (const Attribute scalar = op.attr(one); scalar.present()) {
      return op.set_output(0, pointwise::with_elements({}, dtype, {numeric::literal(scalar, dtype)}));
    }
    if (const Attribute list = op.attr(many); list.present()) {
      const Elements elements = dtype == DType::string ? Elements() : numeric::literals(list, dtype);
      return op.set_output(0, pointwise::with_elements({list.raw().count}, dtype, elements));
    }
  }
  op.reject("one of the value attributes must be given");
}

void constant_of_shape(Op& op) {
  const Attribute value = op.attr("value");
  if (op.input(0).has_rank()) op.require(op.input(0).rank() >= 1, "the shape must be a vector");
  const DType dtype = value.present() ? value.value().dtype() : DType::float32;
  op.set_output(0, pointwise::filled(op.input(0), dtype, value.present() ? value.value().scalar() : Element(Dim(0))));
}

void shape(Op& op) {
  const Value x = op.input(0).like();
  if (!x.has_rank()) return op.set_output(0, {unknown_size()}, DType::int64);
  const int64_t rank = x.rank();
  const auto clamped = [&](int64_t axis) { return std::clamp<int64_t>(axis < 0 ? axis + rank : axis, 0, rank); };
  const Shape sizes = x.shape().slice(clamped(op.attr("start").integer(0)), clamped(op.attr("end").integer(rank)));
  op.set_output(0, Value::tensor({sizes.size()}, DType::int64, to_elements(sizes)));
}

// ONNX Runtime counts the steps of a range of floats in float64.
void range(Op& op) {
  const char* message = "start, limit and delta must be scalars";
  const DType dtype = pointwise::common_dtype(op.input(0), op.input(1));
  const progression::Range range{onnx::scalar_input(op, 0, message), onnx::scalar_input(op, 1, message),
                                 op.input(2).present() ? onnx::scalar_input(op, 2, message) : Element(Dim(1))};
  progression::set_half_open(op, range, dtype, is_float(dtype) ? DType::float64 : DType::int64);
}

void window(Op& op) {
  const std::optional<Dim> size = pointwise::sole_element(op, op.input(0), "the size must be a scalar").integer();
  op.set_output(0, {size ? *size : unknown_size()}, op.attr("output_datatype").dtype(DType::float32));
}

void eye_like(Op& op) { op.set_output(0, op.input(0).with_rank(2), op.attr("dtype").dtype(op.input(0).dtype())); }

void random(Op& op) {
  const Value drawn = Value::tensor(to_shape(op.attr("shape").integers()), op.attr("dtype").dtype(DType::float32));
  op.set_output(0, drawn.derived(By::bounds, {}));
}

void random_like(Op& op) {
  op.set_output(0, op.input(0).like(op.attr("dtype").dtype(op.input(0).dtype())).derived(By::bounds, {}));
}

void multinomial(Op& op) {
  const Shape x = op.input(0).with_rank(2);
  const int64_t samples = op.attr("sample_size").integer(1);
  op.require(x[0] >= 1 && x[1] >= 1, "the input must not be empty");
  op.require(samples >= 1, "sample_size must be positive");
  const Value drawn = Value::tensor({x[0], samples}, op.attr("dtype").dtype(DType::int32));
  op.set_output(0, drawn.derived(By::bounds, {}, {0, x[1] - 1}));
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.Constant", constant);
  registry.add("ai.onnx.ConstantOfShape", constant_of_shape);
  registry.add("ai.onnx.Shape", shape);
  registry.add("ai.onnx.Size", pointwise::size);
  registry.add({"ai.onnx.Range", "com.microsoft.Range"}, range);
  registry.add({"ai.onnx.BlackmanWindow", "ai.onnx.HammingWindow", "ai.onnx.HannWindow"}, window);
  registry.add("ai.onnx.EyeLike", eye_like);
  registry.add({"ai.onnx.RandomNormal", "ai.onnx.RandomUniform"}, random);
  registry.add({"ai.onnx.Bernoulli", "ai.onnx.RandomNormalLike", "ai.onnx.RandomUniformLike"}, random_like);
  registry.add("ai.onnx.Multinomial", multinomial);
}

}  // namespace symshape::onnx_creation
