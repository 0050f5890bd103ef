// Ops that read or write a slice, or cut a tensor into pieces.
#include "common/paddle_empty.hpp"
#include "common/paddle_indexing.hpp"

namespace symshape::unary_slicing {
namespace {

using namespace moving;

List<Slice> slices_of(Op& op, const Shape& shape, const Shape& starts, const Shape& ends, const Shape& steps) {
  return paddle::slices_on_axes(op, shape, starts, ends, steps,
                                paddle::written_before_3(op) ? paddle::resolve_slice_before_3 : resolve_slice);
}

// x[i] is written as the slice from i to i + 1, with that axis decreased. Paddle 3 checks the slice's length only
// if `infer_flags` calls it static. Otherwise the result has its shape but no memory, and its first reader fails.
void slice(Op& op) {
  const Value x = op.input(0);
  op.set_output(0, Value::unranked(x.dtype()));
  const Shape shape = x.shape(), starts = op.input(1).integers();
  Shape ends = op.input(2).integers();
  if (paddle::written_before_3(op)) ends = paddle::ends_of_indices(op, starts, ends);
  const List<Slice> slices = slices_of(op, shape, starts, ends, Shape::filled(starts.size(), 1));
  const Integers decreased = op.attr("decrease_axis").integers({});
  if (decreased.empty()) return op.set_output(0, sliced(x, slices));
  const Integers flags = op.attr("infer_flags").integers({});
  const Shape result = reduce_axes(op, slice_counts(slices), decreased, false);
  for (int64_t i = 0; i < decreased.size(); ++i) {
    const bool is_checked = i >= flags.size() || flags[i] != -1 || paddle::written_before_3(op);
    require_unless(op, is_checked ? Cond(false) : is_empty(result), slices[decreased[i]].count == 1,
                   "an index must pick one place on its axis");
  }
  const bool single =
      std::all_of(decreased.begin(), decreased.end(), [&](int64_t axis) { return slices[axis].count.is(1); });
  op.set_output(0, single ? reshaped(sliced(x, slices), result) : Value::tensor(result, x.dtype()));
}

Value strided_slice(Op& op, const Value& x) {
  return sliced(x, slices_of(op, x.shape(), op.input(1).integers(), op.input(2).integers(), op.input(3).integers()));
}

Value view_slice(Op& op, const Value& x) {
  const Dim first = op.attr("begin_idx").integer(), end = op.attr("end_idx").integer();
  List<Slice> slices = whole_slices(x.with_rank_at_least(1));
  op.require(first >= 0 && first < end && end <= slices[0].count,
             "the rows must lie within the input, and not be none");
  slices[0] = {first, end - first, 1};
  return sliced(x, slices);
}

// A size of -1 takes all that follows the offset.
Value crop(Op& op, const Value& x) {
  const Shape sizes = op.input(1).integers(), offsets = op.input(2).integers(), shape = x.with_rank(sizes.size());
  op.require(offsets.size() == shape.size(), "there must be one offset for each axis");
  List<Slice> slices;
  for (int64_t axis = 0; axis < shape.size(); ++axis) {
    slices.push_back({offsets[axis], select(sizes[axis] == -1, shape[axis] - offsets[axis], sizes[axis]), 1});
  }
  const Cond empty = is_empty(sizes);
  for (int64_t axis = 0; axis < shape.size(); ++axis) {
    require_unless(op, empty, offsets[axis] >= 0 && offsets[axis] + slices[axis].count <= shape[axis],
                   "the crop must lie within the input");
  }
  return sliced(x, slices);
}

// The shape of x[…] as Python wrote it: without the axes that an integer picks, and with those that None adds.
Shape assigned_shape(Op& op, const List<Slice>& slices) {
  const Integers decreased = normalize_axes(op, op.attr("decrease_axes").integers({}), slices.size());
  const Integers added = op.attr("none_axes").integers({});
  Shape shape;
  int64_t next = 0;
  for (int64_t axis = 0; axis < slices.size(); ++axis) {
    for (; next < added.size() && added[next] <= axis; ++next) shape.push_back(1);
    if (!contains(decreased, axis)) shape.push_back(slices[axis].count);
  }
  return shape + Shape::filled(added.size() - next, 1);
}

// The starts, ends and steps are the three inputs from `bounds` on.
void assign_slice(Op& op, const Value& value, int64_t bounds) {
  const Value x = op.input(0);
  op.set_output(0, x.like());
  const List<Slice> slices = slices_of(op, x.shape(), op.input(bounds).integers(), op.input(bounds + 1).integers(),
                                       op.input(bounds + 2).integers());
  Shape target = assigned_shape(op, slices);
  target = Shape::filled(std::max<int64_t>(value.rank() - target.size(), 0), 1) + target;
  op.doubt_unless(paddle::is_filled(x) && paddle::is_filled(value), paddle::kUnreliable);
  require_broadcasts_to(op, value.shape(), target, "the value must broadcast to the slice");
  if (!x.small_size() || value.dtype() != x.dtype()) return;
  const Value updates = reshaped(repeated(value, target), slice_counts(slices));
  op.set_output(0,
                overwritten(x, updates, [&](const Integers& position) { return position_in_whole(slices, position); }));
}

void set_value_with_tensor(Op& op) { assign_slice(op, op.input(1), 2); }

void set_value(Op& op) {
  const DType dtype = op.input(0).dtype();
  const Value blank = Value::tensor(to_shape(op.attr("shape").integers({})), dtype);
  if (!is_integer(dtype) || !blank.small_size()) return assign_slice(op, blank, 1);
  Elements elements;
  for (const double number : op.attr("values").reals()) {
    const Element element = Element::real(number);
    elements.push_back(element.integer() ? element : Element());
  }
  op.require(elements.size() == *blank.small_size(), "values must fill the value's shape");
  assign_slice(op, Value::tensor(blank.shape(), dtype, elements), 1);
}

// Where several sections may each be the -1, those stay open: their formulas would be long and costly.
Shape with_one_choice(Dim size, Shape sections) {
  const auto undecided = [](Dim section) { return !section.constant() && !(section >= 0).proved(); };
  if (std::count_if(sections.begin(), sections.end(), undecided) <= 1) return sections;
  for (Dim& section : sections) {
    if (undecided(section)) section = unknown_size(0, size);
  }
  return sections;
}

// A section of -1 takes the rest, which must not be empty. An empty axis gives empty pieces whatever the sections.
Shape section_sizes(Op& op, Dim size, const Shape& sections) {
  Dim total = 0;
  for (const Dim section : sections) total += section;
  if ((total == size).proved() && (size > 0).proved()) return sections;
  const Cond empty = size == 0;
  Shape sizes;
  Dim taken = 0;
  for (const Dim section : sections) {
    const Dim piece = select(section == -1, size - (total - section), section);
    require_unless(op, empty, section != -1 || piece >= 1, "the other sections must leave something for the one of -1");
    sizes.push_back((!empty || piece == 0).proved() ? piece : select(empty, 0, piece));
    taken += piece;
  }
  require_unless(op, empty, taken == size, "the sections must add up to the axis's size");
  return sizes;
}

// Until the axis is known, that is all that can be said of the pieces.
void set_open_pieces(Op& op, int64_t count) {
  op.set_output(0, Value::list(List<Value>::filled(count, Value::unranked(op.input(0).dtype()))));
}

void split(Op& op) {
  const Value x = op.input(0);
  const Shape sections = op.input(1).integers();
  set_open_pieces(op, sections.size());
  const int64_t axis = normalize_axis(op, op.input(2).constant(), x.rank());
  const Dim size = x.shape()[axis];
  op.set_output(0, listed(pieces(x, axis, section_sizes(op, size, with_one_choice(size, sections)))));
}

void split_with_num(Op& op) {
  const Value x = op.input(0);
  const int64_t count = op.attr("num").integer();
  op.require(count > 0, "num must be positive");
  set_open_pieces(op, count);
  const int64_t axis = normalize_axis(op, op.input(1).constant(), x.rank());
  const Dim size = x.shape()[axis];
  op.require(size % count == 0, "num must divide the axis's size");
  op.set_output(0, listed(pieces(x, axis, Shape::filled(count, floor_div(size, count)))));
}

// unstack also states the axis's size, as `num`.
void unbind(Op& op) {
  const Value x = op.input(0);
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(0), x.rank());
  const Shape shape = x.shape();
  if (op.attr("num").present()) op.require(shape[axis] == op.attr("num").integer(), "num must be the axis's size");
  const Bounds count = shape[axis].bounds();
  if (count.lower != count.upper || count.lower > SYMSHAPE_MAX_ELEMENTS) {
    return op.set_output(0, Value::pattern_list(shape[axis], shuffled(x, shape.without(axis))));
  }
  List<Value> items = pieces(x, axis, Shape::filled(count.lower, 1));
  for (Value& item : items) item = reshaped(item, shape.without(axis));
  op.set_output(0, listed(items, x.dtype()));
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"slice"}, slice);
  paddle::add(registry, {"strided_slice"}, rule<strided_slice>);
  paddle::add(registry, {"view_slice"}, rule<view_slice>);
  paddle::add(registry, {"crop"}, paddle::unless_empty<rule<crop>, 0>);
  paddle::add_with_twins(registry, {"set_value"}, set_value);
  paddle::add_with_twins(registry, {"set_value_with_tensor"}, set_value_with_tensor);
  paddle::add(registry, {"split"}, split);
  paddle::add(registry, {"split_with_num"}, split_with_num);
  paddle::add(registry, {"unbind", "unstack"}, unbind);
}

}  // namespace symshape::unary_slicing
