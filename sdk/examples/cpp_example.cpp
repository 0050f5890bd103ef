// A pack in C++17, with one rule for each thing that a rule can do.
#include <symshape/pack.hpp>

namespace {

using namespace symshape;

// Stacks each `factor` frames into one.
void infer_fold(Op& op) {
  const Shape x = op.input(0).with_rank(3);
  const int64_t factor = op.attr("factor").integer();
  op.require(factor > 0, "factor must be positive");
  op.require(x[1] % factor == 0, "the frames must be a multiple of factor");
  op.set_output(0, {x[0], floor_div(x[1], factor), x[2] * factor}, op.input(0).dtype());
}

// Pads or crops images to the height and width in the second operand. A 0 there keeps the size.
void infer_canvas(Op& op) {
  const Shape x = op.input(0).with_rank(4);
  const Shape size = op.input(1).integers();
  op.require(size.size() == 2, "size must have two elements");
  op.require(size[0] != 0 || size[1] != 0, "size must give a height or a width");
  const Dim height = select(size[0] == 0, x[2], size[0]);
  const Dim width = select(size[1] == 0, x[3], size[1]);
  op.set_output(0, {x[0], x[1], height, width}, op.input(0).dtype());
}

// Resamples the last axis. The kernel multiplies its length by `rate` in float32.
void infer_resample(Op& op) {
  const Shape x = op.input(0).with_rank_at_least(1);
  const auto rate = static_cast<float>(op.attr("rate").real(1));
  op.require(rate > 0 && rate <= 1024, "rate must be above 0 and at most 1024");
  op.set_output(0, x.with(-1, scale32(x[-1], rate)), op.input(0).dtype());
}

// Keeps the rows whose score is high enough and, if the model asks, gives their indices.
void infer_keep_rows(Op& op) {
  const Shape x = op.input(0).with_rank(2);
  const Dim kept = unknown_size(0, x[0]);
  op.set_output(0, {kept, x[1]}, op.input(0).dtype());
  op.set_optional_output(1, {kept}, DType::int64);
}

// Gives a list of the rows: one by one where they are few, and otherwise as a pattern.
void infer_rows(Op& op) {
  const Shape x = op.input(0).with_rank_at_least(1);
  const Value row = Value::tensor(x.slice(1), op.input(0).dtype());
  const Bounds count = x[0].bounds();
  const bool few = count.lower == count.upper && count.upper <= 16;
  op.set_output(0, few ? Value::list(List<Value>::filled(count.upper, row)) : Value::pattern_list(x[0], row));
}

// Gives the last item of a list, or an empty optional if it has none.
void infer_last(Op& op) {
  const Value list = op.input(0);
  if ((list.length() == 0).proved()) return op.set_output(0, Value::absent());
  op.set_output(0, list.items()[-1]);
}

// Gives 0, 1, 2... for as long as the nested graph `test` says true of the number.
void infer_count_while(Op& op) {
  const Dim counter = unknown_size();
  const Value argument = Value::tensor({}, DType::int64, {counter});
  const RegionResult test = op.infer_region(op.attr("test").integer(), true, {argument});
  if (!test.can_run) op.reject("its test cannot run");
  const std::optional<Dim> limit = find_limit(test.yields[0].integer() != 0, counter);
  op.set_output(0, {limit ? max(*limit, 0) : unknown_size()}, DType::int64);
}

// For a runtime whose kernel of the standard op Det takes only 3 by 3 matrices.
void infer_small_det(Op& op) {
  const Shape x = op.input(0).with_rank_at_least(2);
  op.require(x[-2] == 3 && x[-1] == 3, "this runtime takes only 3 by 3 matrices");
  op.set_output(0, x.slice(0, -2), op.input(0).dtype());
}

void add_rules(Registry& registry) {
  registry.add({"com.example.Fold", "custom_op.fold"}, infer_fold);
  registry.add({"com.example.Canvas", "custom_op.canvas"}, infer_canvas);
  registry.add({"com.example.Resample", "custom_op.resample"}, infer_resample);
  registry.add({"com.example.KeepRows", "custom_op.keep_rows"}, infer_keep_rows);
  registry.add({"com.example.Rows", "custom_op.rows"}, infer_rows);
  registry.add("com.example.Last", infer_last);
  registry.add("com.example.CountWhile", infer_count_while);
  registry.replace("ai.onnx.Det", infer_small_det);
}

}  // namespace

SYMSHAPE_DEFINE_PACK("cpp_example", add_rules);
