// The op that a rule is asked about.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "symshape/pack/attribute.hpp"

namespace symshape {

struct RegionResult {
  bool can_run;        // false if the guard is refuted or an op inside can never run; there are no yields then
  List<Value> yields;  // true only where the guard holds
  Cond needs;          // what the region's ops require of the input sizes, without the guard
};

// An integer tensor's least and greatest element. Both occur in it, unless it is empty, when they mean nothing.
struct Extremes {
  Dim least;
  Dim greatest;
};

// Whether a pass over a region adds to the last one, as in an unrolled loop, or replaces it.
enum class Pass : uint32_t { add = 0, retry = SYMSHAPE_REGION_RETRY };

class Op {
 public:
  Op() : info_(detail::ask_host<symshape_op_summary>(&symshape_host::get_summary)) {}

  [[nodiscard]] std::string_view name() const { return {info_.name.data, info_.name.size}; }
  // The opset that the model imports for the op's domain; 0 for Paddle.
  [[nodiscard]] int64_t version() const { return info_.version; }
  [[nodiscard]] int64_t input_count() const { return info_.input_count; }
  [[nodiscard]] int64_t output_count() const { return info_.output_count; }
  [[nodiscard]] int64_t region_count() const { return info_.region_count; }

  // Absent past the last input.
  [[nodiscard]] Value input(int64_t index) const {
    return Value(detail::ask_host<symshape_value>(&symshape_host::get_input, index), index);
  }
  [[nodiscard]] List<Value> inputs(int64_t first = 0) const {
    List<Value> all;
    all.reserve(input_count());
    for (int64_t index = first; index < input_count(); ++index) all.push_back(input(index));
    return all;
  }
  // Known where the rule that made the input has set them, or has said enough of its elements.
  [[nodiscard]] std::optional<Extremes> input_extremes(int64_t index) const {
    int32_t known = 0;
    symshape_dim least{};
    symshape_dim greatest{};
    detail::call_host(&symshape_host::get_input_extremes, index, &known, &least, &greatest);
    return known != 0 ? std::optional(Extremes{Dim(least), Dim(greatest)}) : std::nullopt;
  }
  [[nodiscard]] Attribute attr(const char* name) const { return Attribute(name); }

  // The op runs only where this holds. The host adds the op and its operands' shapes to the message.
  void require(Cond condition, const char* message) {
    if (condition.raw().handle != 1) detail::call_host(&symshape_host::require, condition.raw(), message);
  }
  // The op runs only if every index is from `least` to `greatest`, except where it leaves them unchecked.
  void require_indices(const Value& indices, Dim least, Dim greatest, Cond unchecked = false) {
    const symshape_source& source = indices;
    detail::call_host(&symshape_host::require_indices, &source, least.raw(), greatest.raw(), unchecked.raw());
  }
  // Elsewhere the rule cannot tell whether the op runs, or what it gives. `what` follows the op's name in a report.
  void doubt_unless(Cond condition, const char* what) {
    if (condition.raw().handle != 1) detail::call_host(&symshape_host::doubt_unless, condition.raw(), what);
  }
  // The op cannot run, whatever the sizes.
  [[noreturn]] void reject(const std::string& message) { detail::reject(message); }

  // Whether the model takes this output. The others need not be set.
  [[nodiscard]] bool wants_output(int64_t index) const {
    return detail::ask_host<int32_t>(&symshape_host::wants_output, index) != 0;
  }
  // Setting an output again replaces it, so a rule can give the dtype first and the shape once it knows it.
  void set_output(int64_t index, const Value& value) {
    const symshape_source& source = value;
    if (source.derivation != 0) return detail::call_host(&symshape_host::set_derived_output, index, &source);
    detail::call_host(&symshape_host::set_output, index, &value.raw());
  }
  void set_output(int64_t index, const Shape& shape, DType dtype) { set_output(index, Value::tensor(shape, dtype)); }
  // For an output that a model may leave off the end of the op.
  void set_optional_output(int64_t index, const Value& value) {
    if (wants_output(index)) set_output(index, value);
  }
  void set_optional_output(int64_t index, const Shape& shape, DType dtype) {
    if (wants_output(index)) set_output(index, shape, dtype);
  }
  // Call it after set_output, which forgets them. It does nothing unless that output is an integer tensor.
  void set_output_extremes(int64_t index, const std::optional<Extremes>& extremes) {
    if (!extremes) return;
    detail::call_host(&symshape_host::set_output_extremes, index, extremes->least.raw(), extremes->greatest.raw());
  }
  // The output needs no memory of its own: it is that input's bytes.
  void set_view(int64_t output, int64_t input) { detail::call_host(&symshape_host::set_view, output, input); }
  // Whether costs are being counted. If not, a rule need not work one out.
  [[nodiscard]] bool wants_cost() const { return detail::ask_host<int32_t>(&symshape_host::wants_cost) != 0; }
  // How many multiply-accumulates one run of the op takes.
  void set_cost(Dim multiply_accumulates) { detail::call_host(&symshape_host::set_cost, multiply_accumulates.raw()); }
  // How many runs of its region the latest pass stands for. Without this, the ops in it are uncounted.
  // `counter` is an unknown_size() that numbers those runs, from its constant lower bound up.
  void set_region_runs(Dim runs, std::optional<Dim> counter = std::nullopt) {
    const symshape_dim raw = counter.value_or(0).raw();
    detail::call_host(&symshape_host::set_region_runs, runs.raw(), counter ? &raw : nullptr);
  }

  // Infers a nested region that runs where `guard` holds.
  RegionResult infer_region(int64_t index, Cond guard, const List<Value>& arguments = {}, Pass pass = Pass::add) {
    List<symshape_value> raw;
    for (const Value& argument : arguments) raw.push_back(argument.raw());
    const auto result = detail::ask_host<symshape_region_result>(&symshape_host::infer_region, index, guard.raw(),
                                                                 raw.size(), raw.data(), static_cast<uint32_t>(pass));
    return {result.can_run != 0, List<Value>::from(result.yields, result.yields + result.yield_count),
            Cond(result.needs)};
  }

  // Likewise, for a pass whose arguments are the very tensors given, as in one turn of a loop. They and the yields keep
  // their derivations.
  RegionResult infer_turn(int64_t index, Cond guard, const List<Value>& arguments, Pass pass = Pass::add) {
    for (int64_t position = 0; position < arguments.size(); ++position) {
      const symshape_source& source = arguments[position];
      detail::call_host(&symshape_host::derive_argument, position, &source);
    }
    RegionResult result = infer_region(index, guard, arguments, pass);
    for (int64_t position = 0; position < result.yields.size(); ++position) {
      result.yields[position].source_.derivation =
          detail::ask_host<uint64_t>(&symshape_host::get_yield_derivation, position);
    }
    return result;
  }

  // Whether the latest pass requires anything of an unknown_size() that numbers a loop's turns.
  [[nodiscard]] bool region_needs_mention(Dim counter) const {
    return detail::ask_host<int32_t>(&symshape_host::region_needs_mention, counter.raw()) != 0;
  }

 private:
  symshape_op_summary info_;
};

}  // namespace symshape
