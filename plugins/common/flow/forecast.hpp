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
  Forecast(const Value& before, const Value& start) : form_(start), pattern_(Value::absent()) {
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

  // Each of these takes the value that was really found after so many turns, and says whether the forecast changed.

  // Stops the numbers that did not keep to their step. A wrong step can upset other numbers, so this comes first.
  bool drop_wrong_steps(const Value& found, Dim turns, Cond guard) {
    if (whole_ || !has_form_of(found)) return false;
    const auto drop = [](Trend& trend) { return !std::exchange(trend.step, 0).is(0); };
    return revise(found, turns, guard, drop);
  }

  // Opens whatever does not fit.
  bool widen(const Value& found, Dim turns, Cond guard) {
    if (whole_ && same_description(form_, found)) return false;
    if (!has_form_of(found)) {
      const Value wider = Join()(form_, found);
      const bool changed = !same_description(wider, form_);
      if (changed) *this = Forecast(wider, wider);
      return changed;
    }
    bool changed = whole_;
    if (whole_) take_apart();
    if (form_.is_list()) {
      const Value wider = Join().patterns(pattern_, Join::pattern_of(found));
      changed |= !same_description(std::exchange(pattern_, wider), wider);
    }
    const auto open = [](Trend& trend) { return std::exchange(trend.start, std::nullopt).has_value(); };
    return revise(found, turns, guard, open) || changed;
  }

  void open_all_numbers() {
    if (whole_) take_apart();
    for (Trend& size : sizes_) size.start.reset();
    elements_ = {};
  }

 private:
  using Numbers = List<std::optional<Dim>>;

  struct Trend {
    std::optional<Dim> start;  // none if the number is open
    Dim step = 0;

    [[nodiscard]] Dim after(Dim turns) const { return *start + step * turns; }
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

  void take_apart() {
    if (!form_.is_list() && !form_.has_rank()) return;
    whole_ = false;
    for (const std::optional<Dim> size : sizes_of(form_)) sizes_.push_back({size});
    for (const std::optional<Dim> element : elements_of(form_)) elements_.push_back({element});
    if (form_.is_list()) pattern_ = Join::pattern_of(form_);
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
  bool revise(const Value& found, Dim turns, Cond guard, const Mend& mend) {
    bool changed = false;
    const auto revise_all = [&](List<Trend>& trends, const Numbers& numbers) {
      for (int64_t index = 0; index < trends.size(); ++index) {
        Trend& trend = trends[index];
        const std::optional<Dim> number = numbers.size() == trends.size() ? numbers[index] : std::nullopt;
        if (trend.start && !(number && (!guard || *number == trend.after(turns)).proved())) changed |= mend(trend);
      }
    };
    revise_all(sizes_, sizes_of(found));
    revise_all(elements_, elements_of(found));
    return changed;
  }

  Value form_;
  bool whole_ = true;  // the forecast is form_ itself; otherwise that only gives the kind, dtype and rank
  List<Trend> sizes_;  // a tensor's dimensions, or a list's length
  List<Trend> elements_;
  Value pattern_;  // of a list's items
};

}  // namespace symshape::flow
