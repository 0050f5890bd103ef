// Ops that run a subgraph.
#include "common/flow/lists.hpp"
#include "common/flow/loop.hpp"

namespace symshape::onnx_control_flow {
namespace {

void if_else(Op& op) { flow::infer_branches(op, op.attr("then_branch").integer(), op.attr("else_branch").integer()); }

Value with_axis(const Value& tensor, int64_t axis, Dim size) {
  if (!tensor.has_rank()) return tensor.like();
  Shape shape = tensor.shape();
  shape.insert(axis, size);
  return Value::tensor(shape, tensor.dtype());
}

Value without_axis(const Value& tensor, int64_t axis) {
  return tensor.has_rank() ? Value::tensor(tensor.shape().without(axis), tensor.dtype()) : tensor.like();
}

// True if a rank is unknown.
Cond shapes_agree(const Value& a, const Value& b) {
  if (!a.has_rank() || !b.has_rank()) return true;
  const Shape first = a.shape(), second = b.shape();
  if (first.size() != second.size()) return false;
  Cond agree = true;
  for (int64_t axis = 0; axis < first.size(); ++axis) agree = agree && first[axis] == second[axis];
  return agree;
}

// After no turns, ONNX Runtime gives a scan output the sizes that its own inference finds to be constants, and 0 for
// the rest. That inference finds fewer than ours, and may not even find the rank, so the shape is in doubt.
Value loop_scan_output(const Value& item, Dim turns) {
  if (!item.has_rank()) return item.like();
  Shape shape = item.shape();
  const Cond runs = turns > 0;
  for (Dim& size : shape) {
    if (!runs.proved()) size = select(runs, size, size.constant() ? size * unknown_size(0, 1) : 0);
  }
  return Value::tensor(Shape{turns} + shape, item.dtype());
}

void loop(Op& op) {
  const Value count = op.input(0), condition = op.input(1);
  const List<Value> initial = op.inputs(2);
  const int64_t states = initial.size();
  op.require(op.output_count() >= states, "there must be an output for each carried value");
  // The body's counter and condition have the ranks that it declares, whatever those of the operands are.
  const auto declared_shape = [&](const char* is_vector) {
    return op.attr(is_vector).flag(false) ? Shape{1} : Shape{};
  };
  const flow::Loop loop{
      .region = op.attr("body").integer(),
      .starts = condition.present() ? flow::condition_operand(op, condition) : true,
      .most_turns = count.present() ? std::optional(flow::scalar_integer(count)) : std::nullopt,
      .carried = initial,
      .yield_count = 1 + op.output_count(),
      .arguments =
          [&](Dim number, const List<Value>& carried) {
            return List<Value>{Value::tensor(declared_shape("symshape.counter_is_vector"), DType::int64, {number}),
                               flow::flag_value(true, declared_shape("symshape.condition_is_vector"))} +
                   carried;
          },
      .read =
          [&](const List<Value>& yields, const List<Value>& /*carried*/) {
            return flow::Turn{flow::truth(yields[0]), yields.slice(1, 1 + states), yields.slice(1 + states)};
          },
  };
  const flow::LoopResult result = flow::run_loop(op, loop);
  for (int64_t output = states; output < op.output_count(); ++output) {
    const Value item = result.collected.empty() ? Value::unranked(DType::unknown) : result.collected[output - states];
    op.set_optional_output(output, loop_scan_output(item, result.turns));
  }
  if (op.output_count() > states)
    op.doubt_unless(result.turns > 0, "may make no turn, when the runtime chooses its scan outputs' shapes");
  flow::finish_loop(op, result);
}

// The size that all the tensors must have, each on its own axis.
Dim shared_size(Op& op, const List<Value>& tensors, const Integers& axes, const char* message) {
  std::optional<Dim> shared;
  for (int64_t index = 0; index < tensors.size(); ++index) {
    if (!tensors[index].has_rank()) continue;
    const Dim size = tensors[index].shape()[axes[index]];
    if (!shared) shared = size;
    op.require(size == *shared, message);
  }
  return shared ? *shared : unknown_size();
}

// Whether each size is a constant or one of the arguments' sizes, and so the same in every turn.
bool has_given_sizes(const Value& item, const List<Value>& arguments) {
  Shape given;
  for (const Value& argument : arguments) given = given + (argument.has_rank() ? argument.shape() : Shape());
  const Shape shape = item.has_rank() ? item.shape() : Shape();
  return std::ranges::all_of(shape, [&](Dim size) {
    return size.constant() || std::ranges::any_of(given, [&](Dim other) { return size.is(other); });
  });
}

// A size that the body leaves open gets a new symbol in a second pass, which stands for any later turn.
void require_turns_alike(Op& op, Dim length, const List<Value>& arguments, const List<Value>& yields, int64_t states) {
  const auto is_steady = [&](const Value& item) { return has_given_sizes(item, arguments); };
  if (std::ranges::all_of(yields.slice(states), is_steady)) return;
  const RegionResult later = op.infer_region(op.attr("body").integer(), length > 1, arguments);
  op.set_region_runs(0);
  for (int64_t index = states; later.can_run && index < yields.size(); ++index) {
    moving::require_unless(op, length <= 1, shapes_agree(yields[index], later.yields[index]),
                           "a scan output must have the same shape in every turn");
  }
}

// The outputs of a Scan of these states and scan inputs.
List<Value> scan_outputs(Op& op, const List<Value>& operands) {
  const int64_t count = op.attr("num_scan_inputs").integer();
  op.require(count >= 1 && count <= operands.size(), "num_scan_inputs must be from 1 to the number of inputs");
  const int64_t states = operands.size() - count;
  op.require(op.output_count() >= states, "there must be an output for each state");
  const Integers input_axes = op.attr("scan_input_axes").integers(Integers::filled(count, 0));
  const Integers output_axes = op.attr("scan_output_axes").integers(Integers::filled(op.output_count() - states, 0));
  op.require(input_axes.size() == count, "scan_input_axes must have an axis for each scan input");
  op.require(output_axes.size() == op.output_count() - states,
             "scan_output_axes must have an axis for each scan output");

  List<Value> slices = operands.slice(states);
  const Dim length = shared_size(op, slices, input_axes, "the scan inputs must have the same length");
  if (op.version() >= 9) op.require(length >= 1, "the scan inputs must not be empty");
  for (int64_t index = 0; index < count; ++index) slices[index] = without_axis(slices[index], input_axes[index]);
  // States must keep their shapes and the body is not told the turn, so one pass stands for all.
  List<Value> outputs = operands.slice(0, states);
  for (Value& state : outputs) state = state.like();
  const RegionResult body = op.infer_region(op.attr("body").integer(), length > 0, outputs + slices);
  // Opset 8 runs the body for each row, as far as the row's own length.
  if (op.version() >= 9) op.set_region_runs(length);
  flow::expect_yields(op, body, op.output_count());
  op.require(length == 0 || (body.can_run && body.needs), "the body must be able to run");
  if (body.can_run) require_turns_alike(op, length, outputs + slices, body.yields, states);
  for (int64_t index = 0; index < op.output_count(); ++index) {
    const Value found = body.can_run ? body.yields[index] : Value::unranked(DType::unknown);
    if (index >= states) {
      outputs.push_back(with_axis(found, output_axes[index - states], length));
    } else {
      op.require(length == 0 || shapes_agree(outputs[index], found), "a state must keep its shape");
    }
  }
  return outputs;
}

// Opset 8 scans each row of a batch, and takes the rows' lengths first.
void scan_batch(Op& op) {
  List<Value> rows = op.inputs(1);
  const Dim batch = shared_size(op, rows, Integers::filled(rows.size(), 0), "the inputs must have the same batch size");
  op.require(batch >= 1, "the batch must not be empty");
  const Value lengths = op.input(0);
  if (lengths.has_rank())
    op.require(product(lengths.shape()) == batch, "sequence_lens must have a length for each row");
  for (Value& row : rows) row = without_axis(row, 0);
  List<Value> outputs = scan_outputs(op, rows);
  for (Value& output : outputs) output = with_axis(output, 0, batch);
  flow::set_outputs(op, outputs);
}

void scan(Op& op) {
  if (op.version() < 9) return scan_batch(op);
  flow::set_outputs(op, scan_outputs(op, op.inputs()));
}

// A loop that appends to each output.
void sequence_map(Op& op) {
  const List<Value> inputs = op.inputs();
  const Dim length = op.input(0).length();
  for (const Value& input : inputs.slice(1)) {
    if (input.is_list()) op.require(input.length() == length, "the sequences must have the same length");
  }
  const flow::Loop loop{
      .region = op.attr("body").integer(),
      .most_turns = length,
      .carried = List<Value>::filled(op.output_count(), Value::list({})),
      .yield_count = op.output_count(),
      .arguments =
          [&](Dim number, const List<Value>& /*carried*/) {
            List<Value> items = inputs;
            for (Value& item : items) item = item.is_list() ? flow::item_at(item, number) : item;
            return items;
          },
      .read =
          [](const List<Value>& yields, List<Value> carried) {
            for (int64_t index = 0; index < yields.size(); ++index)
              carried[index] = flow::with_appended(carried[index], yields[index]);
            return flow::Turn{true, carried};
          },
  };
  flow::finish_loop(op, flow::run_loop(op, loop));
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.If", if_else);
  registry.add("ai.onnx.Loop", loop);
  registry.add("ai.onnx.Scan", scan);
  registry.add("ai.onnx.SequenceMap", sequence_map);
}

}  // namespace symshape::onnx_control_flow
