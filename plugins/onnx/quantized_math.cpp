// Arithmetic on quantized tensors. Scales and zero points stand between the operands that give the shape.
#include "common/cost.hpp"
#include "common/expect.hpp"
#include "onnx/joining.hpp"
#include "onnx/operands.hpp"
#include "symshape/rules/axes.hpp"
#include "symshape/rules/matmul.hpp"

namespace symshape::onnx_quantized_math {
namespace {

// Multiplies the first operand by a matrix of this shape.
void multiply_by(Op& op, const Shape& b, DType dtype, const Value& bias = Value::absent()) {
  const Shape result = cost::matmul(op, op.input(0).shape(), b);
  if (bias.has_rank()) {
    moving::require_unless(op, is_empty(result), product(bias.shape()) == b[-1],
                           "the bias must have one entry for each column");
  }
  op.set_output(0, result, dtype);
}

// Operands at `quantizers` are scales or zero points of the one at `b`.
void multiply(Op& op, int64_t b, DType dtype, std::initializer_list<int64_t> quantizers,
              const Value& bias = Value::absent()) {
  if (!op.input(0).has_rank() || !op.input(b).has_rank()) op.set_output(0, Value::unranked(dtype));
  const Shape right = op.input(b).shape();
  multiply_by(op, right, dtype, bias);
  for (const int64_t index : quantizers) {
    if (!op.input(index).has_rank()) continue;
    const Shape shape = op.input(index).shape();
    if (shape.empty()) continue;
    op.require(shape[-1] == 1 || shape[-1] == right[-1],
               "there must be one scale and zero point, or one for each column");
  }
}

void matmul_integer(Op& op) {
  multiply(op, 1, DType::int32, {3});
  onnx::require_scalar_quantizers(op, {2});
}

void matmul_integer16(Op& op) {
  const DType a = op.input(0).dtype(), b = op.input(1).dtype();
  const DType signed_result = a == DType::int16 || b == DType::int16 ? DType::int32 : DType::unknown;
  multiply(op, 1, a == DType::uint16 && b == DType::uint16 ? DType::uint32 : signed_result, {});
}

void qlinear_matmul(Op& op) {
  multiply(op, 3, op.input(7).dtype(), {4, 5});
  onnx::require_scalar_quantizers(op, {1, 2, 6, 7});
}

// Takes the positions of the weight's scale and zero point. The bias follows the zero point.
template <int64_t scale, int64_t zero_point>
void matmul_to_float(Op& op) {
  multiply(op, 1, op.input(scale).dtype(), {zero_point}, op.input(zero_point + 1));
  const Shape scales = op.input(scale).shape();
  if (scales.empty()) return;
  op.require(broadcastable(scales[-1], op.input(1).shape()[-1]), "the scales must broadcast with the columns");
}

// The weight is an opaque block of bytes, so attributes give its shape.
void multiply_packed(Op& op, bool transposed, const Value& bias = Value::absent()) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape weight{op.attr("K").integer(), op.attr("N").integer()};
  multiply_by(op, transpose_if(transposed, weight), op.input(0).dtype(), bias);
}

// A row for each column of the weight, or all the rows in one vector.
void require_rows(Op& op, const Value& operand, Dim rows, Dim width, const char* message) {
  if (operand.present())
    require_shape(op, operand, operand.rank() == 1 ? Shape{rows * width} : Shape{rows, width}, message);
}

void matmul_nbits(Op& op) {
  multiply_packed(op, false, op.input(5));
  const Dim depth = op.attr("K").integer(), columns = op.attr("N").integer(), bits = op.attr("bits").integer(4);
  const Dim block = positive_attr(op, "block_size"), blocks = ceil_div(depth, block);
  require_shape(op, op.input(1), {columns, blocks, ceil_div(block * bits, 8)},
                "the weight must be [N, blocks, bytes of a block]");
  require_rows(op, op.input(2), columns, blocks, "there must be a scale for each block");
  const bool packed = op.input(3).present() && op.input(3).dtype() == DType::uint8;
  require_rows(op, op.input(3), columns, packed ? ceil_div(blocks * bits, 8) : blocks,
               "there must be a zero point for each block");
  if (!op.input(4).present()) return;
  const Dim groups = op.input(4).with_rank(1)[0];
  op.require(groups == depth || groups == blocks * block, "g_idx must have an entry for each row of the weight");
}

void matmul_bnb4(Op& op) {
  multiply_packed(op, !op.attr("transB").flag(true));
  const Dim count = Dim(op.attr("K").integer()) * op.attr("N").integer();
  op.require(2 * product(op.input(1).shape()) >= count, "the weight must hold K * N numbers of 4 bits");
  op.require(product(op.input(2).shape()) * positive_attr(op, "block_size") >= count,
             "absmax must have an entry for each block");
}

void matmul_fpq4(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  multiply_by(op, op.input(2).integers(), op.input(0).dtype());
}

void qgemm(Op& op) {
  const Shape result = cost::matmul(op, transpose_if(op.attr("transA").flag(false), op.input(0).with_rank(2)),
                                    transpose_if(op.attr("transB").flag(false), op.input(3).with_rank(2)));
  if (op.input(6).has_rank()) require_broadcasts_to(op, op.input(6).shape(), result, "C must broadcast to the result");
  op.set_output(0, result, op.input(8).present() ? op.input(8).dtype() : DType::float32);
}

void broadcast_operands(Op& op, std::initializer_list<int64_t> operands, DType dtype) {
  op.set_output(0, Value::unranked(dtype));
  Shape result;
  for (const int64_t index : operands) result = broadcast(op, result, op.input(index).shape());
  op.set_output(0, result, dtype);
}

void qlinear_binary(Op& op) {
  broadcast_operands(op, {0, 3}, op.input(0).dtype());
  onnx::require_scalar_quantizers(op, {1, 2, 4, 5, 6, 7});
}

void qlinear_where(Op& op) { broadcast_operands(op, {0, 1, 4}, op.input(1).dtype()); }

void mul_integer(Op& op) { broadcast_operands(op, {0, 2}, DType::int32); }

void qlinear_activation(Op& op) {
  op.set_output(0, op.input(0).like());
  onnx::require_scalar_quantizers(op, {1, 2, 3, 4});
  if (op.attr("axis").present()) normalize_axis(op, op.attr("axis").integer(), op.input(0).rank());
}

void qlinear_concat(Op& op) {
  op.require(op.input_count() >= 5 && op.input_count() % 3 == 2, "each tensor must have a scale and a zero point");
  op.set_output(0, Value::unranked(op.input(2).dtype()));
  List<Value> parts;
  for (int64_t index = 2; index < op.input_count(); index += 3) parts.push_back(op.input(index));
  op.set_output(0, onnx::joined_shape(op, shapes_of_one_rank(op, parts), op.attr("axis").integer()), parts[0].dtype());
}

void qlinear_reduce_mean(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  op.set_output(0, reduce_axes(op, op.input(0).shape(), op.attr("axes").integers(), op.attr("keepdims").flag()),
                op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  with_products.add("ai.onnx.MatMulInteger", matmul_integer);
  with_products.add("ai.onnx.QLinearMatMul", qlinear_matmul);
  with_products.add("com.microsoft.MatMulInteger16", matmul_integer16);
  with_products.add("com.microsoft.MatMulIntegerToFloat", matmul_to_float<3, 5>);
  with_products.add("com.microsoft.DynamicQuantizeMatMul", matmul_to_float<2, 3>);
  with_products.add("com.microsoft.MatMulNBits", matmul_nbits);
  with_products.add("com.microsoft.MatMulBnb4", matmul_bnb4);
  with_products.add("com.microsoft.MatMulFpQ4", matmul_fpq4);
  with_products.add("com.microsoft.QGemm", qgemm);
  registry.add({"com.microsoft.QLinearAdd", "com.microsoft.QLinearMul"}, qlinear_binary);
  registry.add("com.microsoft.QLinearWhere", qlinear_where);
  registry.add("com.microsoft.MulInteger", mul_integer);
  registry.add({"com.microsoft.QLinearSigmoid", "com.microsoft.QLinearLeakyRelu", "com.microsoft.QLinearSoftmax"},
               qlinear_activation);
  registry.add("com.microsoft.QLinearConcat", qlinear_concat);
  registry.add("com.microsoft.QLinearReduceMean", qlinear_reduce_mean);
}

}  // namespace symshape::onnx_quantized_math
