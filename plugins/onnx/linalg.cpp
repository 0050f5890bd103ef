// Matrix products and functions of matrices, with ONNX Runtime's fused forms.
#include <algorithm>
#include <string_view>

#include "common/cost.hpp"
#include "common/einsum.hpp"
#include "common/expect.hpp"
#include "common/matrices.hpp"
#include "common/small_tensors.hpp"
#include "onnx/operands.hpp"
#include "symshape/rules/matmul.hpp"

namespace symshape::onnx_linalg {
namespace {

void matmul(Op& op) {
  const Value a = op.input(0), b = op.input(1);
  if (!a.has_rank() || !b.has_rank()) op.set_output(0, Value::unranked(a.dtype()));
  op.set_output(0, small_tensors::matrix_product(a, b, cost::matmul(op, a.shape(), b.shape())));
}

void set_gemm_output(Op& op, const Shape& a, DType dtype) {
  const Shape y = cost::matmul(op, transpose_if(op.attr("transA").flag(false), a),
                               transpose_if(op.attr("transB").flag(false), op.input(1).with_rank(2)));
  op.set_output(0, y, dtype);
  if (op.input(2).present()) require_broadcasts_to(op, op.input(2).shape(), y, "C must broadcast to the product");
}

void matrix_gemm(Op& op) { set_gemm_output(op, op.input(0).with_rank(2), op.input(0).dtype()); }

// From opset 29, A may have any rank.
void gemm(Op& op) {
  if (op.version() < 29) return matrix_gemm(op);
  const Value a = op.input(0);
  if (!a.has_rank()) op.set_output(0, Value::unranked(a.dtype()));
  set_gemm_output(op, a.shape(), a.dtype());
}

void gemm_float8(Op& op) { set_gemm_output(op, op.input(0).with_rank(2), op.attr("dtype").dtype(DType::float32)); }

void gemm_fast_gelu(Op& op) {
  const Shape weight = op.input(1).with_rank(2);
  require_optional_shape(op, op.input(2), {weight[1]}, "the bias must have one entry for each column");
  matmul(op);
}

// A transposed batch keeps its rows on the first axis.
Shape rows_from_front_if(bool transposed, const Shape& shape) {
  return transposed ? shape.slice(1, -1) + Shape{shape[0], shape[-1]} : shape;
}

void fused_matmul(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape a = op.input(0).shape(), b = op.input(1).shape();
  const bool batch_a = op.attr("transBatchA").flag(false), batch_b = op.attr("transBatchB").flag(false);
  op.require(!(batch_a || batch_b) || (a.size() == b.size() && a.size() >= 3),
             "a transposed batch needs operands of one rank, at least 3");
  op.set_output(0,
                cost::matmul(op, transpose_if(op.attr("transA").flag(false), rows_from_front_if(batch_a, a)),
                             transpose_if(op.attr("transB").flag(false), rows_from_front_if(batch_b, b))),
                op.input(0).dtype());
}

// Each row is multiplied by the weights of the groups that it selects.
void grouped_matmul(Op& op) {
  const Shape weights = transpose_if(op.attr("transB").flag(false), op.input(1).with_rank(3));
  const Shape rows = matmul_shape(op, op.input(0).with_rank(2), weights.without(0));
  const Shape selections = op.input(2).with_rank(2);
  op.require(selections[0] == rows[0], "group_indices must have one row for each of the input's");
  require_optional_shape(op, op.input(3), weights.without(1), "the bias must be [groups, output features]");
  op.set_output(0, {rows[0], selections[1], rows[1]}, op.input(0).dtype());
  cost::count(op, rows, {selections[1], weights[1]});
}

// Whether each ellipsis that stands for any axes stands for as many.
bool has_even_ellipses(Op& op, std::string_view equation) {
  std::string_view terms = equation.substr(0, equation.find('-'));
  int64_t common = 0;
  for (const Value& operand : op.inputs()) {
    const std::string_view term = terms.substr(0, terms.find(','));
    terms.remove_prefix(std::min(term.size() + 1, terms.size()));
    const int64_t hidden = operand.rank() - std::count_if(term.begin(), term.end(),
                                                          [](char letter) { return letter != '.' && letter != ' '; });
    if (hidden != 0 && common != 0 && hidden != common) return false;
    common = std::max(common, hidden);
  }
  return true;
}

// Whether some operand has a letter twice.
bool takes_diagonal(std::string_view equation) {
  const std::string_view terms = equation.substr(0, equation.find('-'));
  for (size_t place = 0; place < terms.size(); ++place) {
    const char letter = terms[place];
    if (letter != '.' && letter != ' ' && terms.find(letter, place + 1) < terms.find(',', place)) return true;
  }
  return false;
}

void einsum(Op& op) {
  const DType dtype = op.input(0).dtype();
  op.set_output(0, Value::unranked(dtype));
  op.set_output(0, Einsum::result_shape(op, op.attr("equation").text(), op.inputs(), Einsum::Repeats::square_diagonal),
                dtype);
  onnx::note_runtime_limit(op, has_even_ellipses(op, op.attr("equation").text()));
  if (!takes_diagonal(op.attr("equation").text())) return;
  for (const Value& operand : op.inputs()) onnx::doubt_if_empty(op, operand.shape());
}

// ONNX Runtime does not check that the matrices are square.
void inverse(Op& op) {
  op.set_output(0, op.input(0).like());
  op.require(op.input(0).rank() >= 2, "the input must be matrices");
  onnx::doubt_if_empty(op, op.input(0).shape().slice(-2));
}

// The distance from each row of A to each row of B.
void cdist(Op& op) {
  const Shape a = op.input(0).with_rank(2), b = op.input(1).with_rank(2);
  op.require(a[1] == b[1], "A and B must have the same number of columns");
  op.require(a[1] >= 1, "the rows must not be empty");
  op.set_output(0, {a[0], b[0]}, op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& given) {
  Registry registry = cost::stated(given);
  registry.add("ai.onnx.MatMul", matmul);
  registry.add("ai.onnx.Gemm", gemm);
  registry.add("ai.onnx.GroupedMatMul", grouped_matmul);
  registry.add("ai.onnx.Einsum", einsum);
  registry.add("ai.onnx.Det", determinant);
  registry.add({"com.microsoft.FusedGemm", "com.microsoft.SparseToDenseMatMul"}, matrix_gemm);
  registry.add("com.microsoft.GemmFloat8", gemm_float8);
  registry.add("com.microsoft.GemmFastGelu", gemm_fast_gelu);
  registry.add({"com.microsoft.FusedMatMul", "com.microsoft.FusedMatMulActivation", "com.microsoft.TransposeMatMul"},
               fused_matmul);
  registry.add("com.microsoft.Inverse", inverse);
  registry.add("com.microsoft.CDist", cdist);
}

}  // namespace symshape::onnx_linalg
