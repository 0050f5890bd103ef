// A guess at what a loop's carried value is after any number of further turns. The loop proves it by induction, and
// widens it where the proof fails.
#pragma once

#include <algorithm>
#include <utility>

#include "common/flow/join.hpp"

namespace symshape::flow {

class Forecast {
 public:
  // Guesses that each size, length and element goes on changing as it did in the turn from `before` to `start`.
  Forecast(const Value& before, const Value& start) : form_(description_of(start)), pattern_(Value::absent()) {
    if (same_description(before, start)) return;
    take_apart();
    if (before.is_list() != start.is_list() || before.has_rank() != start.has_rank()) return;
    guess_steps(sizes_, sizes_of(before));
    if (start.is_tensor() && start.dtype() != DType::boolean) guess_steps(elements_, elements_of(before));
  }

  // A number that is open is a new unknown each time.
  [[nodiscard]] Value after(Dim turns) const {
    if (whole_) return form_;
    Shape sizes;
    for (const Trend& size : sizes_) sizes.push_back(size.start ? size.after(turns) : unknown_size());
    if (form_.is_list()) {
      return pattern_.present() ? Value::pattern_list(sizes[0], pattern_) : Value::list({}, form_.dtype());
    }
    Elements elements;
    if (keeps_shape()) {
      for (const Trend& element : elements_) elements.push_back(element.start ? element.after(turns) : open_element());
    }
    return Value::tensor(sizes, form_.dtype(), elements);
  }

  // What a pass over the body really gave, to compare with after(turns).
  struct Finding {
    Value value;
    Dim turns;
    Cond guard;
    Dim counter;  // the pass's turn number, an unknown_size()
  };

  // Each of these says whether the forecast changed. Try them in this order, as a wrong step upsets other numbers.

  // Stops the numbers that did not keep to their step.
  bool drop_wrong_steps(const Finding& found) {
    if (whole_ || !has_form_of(found.value)) return false;
    return revise(found, [](Trend& trend, std::optional<Dim>) { return !std::exchange(trend.step, 0).is(0); });
  }

  // The first turn is often unlike the rest, so each number has one more guess, from a later turn.
  bool guess_later_steps(const Finding& found) {
    if (same_description(form_, found.value) || !has_form_of(found.value) || form_.dtype() == DType::boolean)
      return false;
    Forecast revised = *this;
    if (whole_) revised.take_apart();
    const auto guess = [&](Trend& trend, std::optional<Dim> number) {
      if (!number || trend.guessed_again) return false;
      // The body adds to the number, or else computes it from a counter.
      const Dim change = *number - *trend.start;
      const Dim step = predates(change, found.counter) ? change : floor_div(change, found.turns);
      if (!predates(step, found.counter)) return false;
      trend = {trend.start, step, true};
      return true;
    };
    if (!revised.revise(found, guess)) return false;
    *this = std::move(revised);
    return true;
  }

  // Opens whatever does not fit.
  bool widen(const Finding& found) {
    if (whole_ && same_description(form_, found.value)) return false;
    if (!has_form_of(found.value)) {
      const Value wider = Join()(form_, found.value);
      if (same_description(wider, form_)) return false;
      const Losses losses{true, losses_.constant || has_constant_shape(form_)};
      *this = Forecast(wider, wider);
      losses_ = losses;
      return true;
    }
    bool changed = whole_;
    if (whole_) take_apart();
    if (form_.is_list()) changed |= widen_pattern(Join::pattern_of(found.value), found.guard);
    const auto open = [&](Trend& trend, std::optional<Dim>) {
      losses_.constant |= trend.start->constant().has_value();
      trend.start.reset();
      return true;
    };
    changed |= revise(found, open);
    losses_.size |= std::any_of(sizes_.begin(), sizes_.end(), [](const Trend& size) { return !size.start; });
    return changed;
  }

  // Whether a size has had to be opened.
  [[nodiscard]] bool loses_size() const { return losses_.size; }
  // Whether a constant has, which following the turns one by one may keep.
  [[nodiscard]] bool loses_constant() const { return losses_.constant; }

  void open_all_numbers() {
    if (whole_) take_apart();
    for (Trend& size : sizes_) size.start.reset();
    elements_ = {};
    losses_ = {true, true};
  }

 private:
  using Numbers = List<std::optional<Dim>>;

  struct Trend {
    std::optional<Dim> start;  // none if the number is open
    Dim step = 0;
    bool guessed_again = false;

    [[nodiscard]] Dim after(Dim turns) const { return *start + step * turns; }
  };

  struct Losses {
    bool size = false;
    bool constant = false;
  };

  // Loops count in scalars, and shapes are short.
  static constexpr int64_t kMaxElements = 16;

  static Numbers sizes_of(const Value& value) {
    if (value.is_list()) return {value.length()};
    const Shape shape = value.has_rank() ? value.shape() : Shape();
    return Numbers::from(shape.begin(), shape.end());
  }

  static Numbers elements_of(const Value& value) {
    Numbers numbers;
    if (value.has_elements() && value.small_size().value_or(kMaxElements + 1) <= kMaxElements) {
      const Elements elements = *value.elements();
      for (const Element& element : elements) numbers.push_back(element.integer());
    }
    return numbers;
  }

  static void guess_steps(List<Trend>& trends, const Numbers& before) {
    if (before.size() != trends.size()) return;
    for (int64_t index = 0; index < trends.size(); ++index) {
      Trend& trend = trends[index];
      if (trend.start && before[index] && !(*trend.start == *before[index]).proved()) {
        trend.step = *trend.start - *before[index];
      }
    }
  }

  // Whether the number is the same in every turn: it mentions neither the counter nor an open size made since.
  static bool predates(Dim number, Dim counter) {
    const std::optional<Dim> limit = find_limit(counter < number, counter);
    return limit && limit->is(number);
  }

  bool widen_pattern(const Value& found, Cond guard) {
    const Value wider = Join::under(guard).patterns(pattern_, found);
    if (same_description(pattern_, wider)) return false;
    losses_ = {losses_.size || pattern_.present(), losses_.constant || has_constant_shape(pattern_)};
    pattern_ = wider;
    return true;
  }

  void take_apart() {
    if (!form_.is_list() && !form_.has_rank()) return;
    whole_ = false;
    for (const std::optional<Dim> size : sizes_of(form_)) sizes_.push_back({size});
    for (const std::optional<Dim> element : elements_of(form_)) elements_.push_back({element});
    if (form_.is_list()) pattern_ = Join::pattern_of(form_);
    const auto is_followed = [](const Trend& element) { return element.start.has_value(); };
    losses_.constant |= form_.has_elements() && std::none_of(elements_.begin(), elements_.end(), is_followed);
  }

  [[nodiscard]] bool has_form_of(const Value& value) const {
    if (form_.is_list()) return value.is_list();
    return form_.has_rank() && value.has_rank() && form_.rank() == value.rank() && form_.dtype() == value.dtype();
  }

  [[nodiscard]] bool keeps_shape() const {
    return std::all_of(sizes_.begin(), sizes_.end(), [](const Trend& size) { return size.start && size.step.is(0); });
  }

  [[nodiscard]] Element open_element() const { return is_integer(form_.dtype()) ? unknown_integer() : Element(); }

  // Calls `mend` on each trend that does not fit.
  template <class Mend>
  bool revise(const Finding& found, const Mend& mend) {
    bool changed = false;
    const auto revise_all = [&](List<Trend>& trends, const Numbers& numbers) {
      for (int64_t index = 0; index < trends.size(); ++index) {
        Trend& trend = trends[index];
        const std::optional<Dim> number = numbers.size() == trends.size() ? numbers[index] : std::nullopt;
        if (!trend.start || (number && (!found.guard || *number == trend.after(found.turns)).proved())) continue;
        changed |= mend(trend, number);
      }
    };
    revise_all(sizes_, sizes_of(found.value));
    revise_all(elements_, elements_of(found.value));
    return changed;
  }

  Value form_;
  bool whole_ = true;  // the forecast is form_ itself; otherwise that only gives the kind, dtype and rank
  List<Trend> sizes_;  // a tensor's dimensions, or a list's length
  List<Trend> elements_;
  Value pattern_;  // of a list's items
  Losses losses_;
};

}  // namespace symshape::flow
