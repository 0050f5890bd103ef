// Scores of predictions against labels.
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"
#include "symshape/rules/broadcast.hpp"

namespace symshape::multiary_metrics {
namespace {

void accuracy(Op& op) {
  const Shape labels = op.input(2).with_rank(2);
  op.require(labels[0] == op.input(0).with_rank(2)[0] && labels[1] == 1,
             "the labels must be a column, one for each prediction");
  op.set_output(0, {}, DType::float32);
  op.set_optional_output(1, {}, DType::int32);
  op.set_optional_output(2, {}, DType::int32);
}

// With a sliding window the counts are kept for each step, for their sum, and then the step's number.
void auc(Op& op) {
  const Shape predictions = op.input(0).with_rank_at_least(2);
  op.require(predictions[1] <= 2, "there must be at most two classes");
  op.require(op.input(1).with_rank_at_least(2)[0] == predictions[0], "there must be a label for each prediction");
  const Dim buckets = Dim(op.attr("num_thresholds").integer()) + 1, steps = op.attr("slide_steps").integer();
  op.require(buckets >= 1 && steps >= 0, "num_thresholds and slide_steps must not be negative");
  const Shape counts = steps.is(0) ? Shape{1, buckets} : Shape{(steps + 1) * buckets + 1};
  op.set_output(0, {}, DType::float64);
  op.set_optional_output(1, counts, DType::int64);
  op.set_optional_output(2, counts, DType::int64);
}

void chunk_eval(Op& op) {
  for (int64_t index = 0; index < 6; ++index)
    op.set_optional_output(index, {1}, index < 3 ? DType::float32 : DType::int64);
  require_same_shape(op, op.input(0).shape(), op.input(1).shape(),
                     "the inference and the labels must have the same shape");
}

// Without lengths the sequences lie end to end, and only their offsets say how many there are.
void edit_distance(Op& op) {
  const Shape hypotheses = op.input(0).with_rank(2), references = op.input(1).with_rank(2);
  const bool padded = op.input(2).present() && op.input(3).present();
  if (padded) {
    op.require(hypotheses[0] == references[0], "there must be a reference for each hypothesis");
    op.require(op.input(2).shape()[0] == hypotheses[0] && op.input(3).shape()[0] == hypotheses[0],
               "there must be a length for each sequence");
  } else {
    op.require(hypotheses[1] == 1 && references[1] == 1, "sequences without lengths must be columns");
  }
  op.set_optional_output(0, {1}, DType::int64);
  op.set_output(1, {padded ? hypotheses[0] : unknown_size(), 1}, DType::float32);
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"accuracy"}, paddle::unless_empty<accuracy, 0, 1, 2>);
  paddle::add(registry, {"auc"}, paddle::unless_empty<auc, 0, 1>);
  paddle::add(registry, {"chunk_eval"}, chunk_eval);
  paddle::add(registry, {"edit_distance"}, edit_distance);
}

}  // namespace symshape::multiary_metrics
