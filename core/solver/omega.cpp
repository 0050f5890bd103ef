#include "core/solver/omega.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <tuple>
#include <utility>

#include "core/algebra/exact.hpp"

namespace symshape::core::omega {
namespace {

constexpr size_t kStepsPerRow = 4;
constexpr uint32_t kNoRow = UINT32_MAX;

bool is_bound(Wide end) { return end != kNoBound && end != -kNoBound; }
bool is_unit(int64_t coefficient) { return coefficient == 1 || coefficient == -1; }

// Results stay so far below kNoBound that the sum of two is still a bound.
Wide within_reach(Wide number) {
  if (number > kNoBound / 4 || number < -kNoBound / 4) throw Unrepresentable();
  return number;
}
Wide product_of(Wide a, int64_t b) {
  if (is_unit(b)) return a * b;
  Wide product = 0;
  if (fits_int64(a)) {
    product = a * b;
  } else if (__builtin_mul_overflow(a, b, &product)) {
    throw Unrepresentable();
  }
  return within_reach(product);
}

Range operator*(Range range, int64_t factor) {
  const auto scaled = [&](Wide end) { return is_bound(end) ? product_of(end, factor) : factor > 0 ? end : -end; };
  return factor > 0 ? Range{scaled(range.lower), scaled(range.upper)} : Range{scaled(range.upper), scaled(range.lower)};
}
Range operator+(Range a, Range b) {
  return {is_bound(a.lower) && is_bound(b.lower) ? within_reach(a.lower + b.lower) : -kNoBound,
          is_bound(a.upper) && is_bound(b.upper) ? within_reach(a.upper + b.upper) : kNoBound};
}
// The integers whose multiples by a positive divisor lie in the range.
Range operator/(Range range, int64_t divisor) {
  if (divisor == 1) return range;
  return {is_bound(range.lower) ? -floor_quotient<Wide>(-range.lower, divisor) : range.lower,
          is_bound(range.upper) ? floor_quotient<Wide>(range.upper, divisor) : range.upper};
}
Range overlap(Range a, Range b) { return {std::max(a.lower, b.lower), std::min(a.upper, b.upper)}; }
bool is_empty(Range range) { return range.lower > range.upper; }
bool is_point(Range range) { return range.lower == range.upper; }
Wide& end_of(Range& range, bool upper) { return upper ? range.upper : range.lower; }
Wide nearest_to_zero(Range range) { return std::clamp<Wide>(0, range.lower, range.upper); }

// Of a row in normal form.
int64_t coefficient_of(const Row& row, uint32_t variable) {
  const auto found = std::lower_bound(row.entries.begin(), row.entries.end(), Entry{variable, INT64_MIN});
  return found != row.entries.end() && found->variable == variable ? found->coefficient : 0;
}

void add_multiple(Row& row, const Row& other, int64_t factor) {
  for (const auto [variable, coefficient] : other.entries) {
    row.entries.push_back({variable, exact_product(coefficient, factor)});
  }
  row.range = row.range + other.range * factor;
}

// What the row leaves for one variable, with the others at the point.
Range room_for(uint32_t variable, const Row& row, const Point& point) {
  Wide others = 0;
  for (const Entry entry : row.entries) {
    if (entry.variable != variable)
      others = within_reach(others + product_of(point[entry.variable], entry.coefficient));
  }
  const int64_t coefficient = coefficient_of(row, variable);
  return (row.range + Range{-others, -others}) * (coefficient > 0 ? 1 : -1) / std::abs(coefficient);
}

// The constraints that stop one variable in one direction.
struct Stops {
  uint32_t rows = 0;
  uint32_t last_row = kNoRow;
  int64_t largest = 1;    // of its coefficients in those rows
  bool by_bound = false;  // it has a bound of its own there, which no row implies
  [[nodiscard]] int64_t count() const { return rows + (by_bound ? 1 : 0); }
};
using BothStops = std::array<Stops, 2>;  // from below, from above

class Elimination {
 public:
  Elimination(System system, Allowance& allowance)
      : variables_(std::move(system.variables)), rows_(std::move(system.rows)), allowance_(allowance) {}

  std::optional<Point> run() && {
    const size_t count = variables_.size();
    if (std::any_of(variables_.begin(), variables_.end(), is_empty)) return std::nullopt;
    std::optional<Point> point = eliminate_all();
    if (!point) return std::nullopt;
    for (auto removed = removed_.rbegin(); removed != removed_.rend(); ++removed) {
      [[maybe_unused]] const bool fits = extend(*point, removed->first, removed->second);
      assert(fits && "an exact step leaves room for its variable");
    }
    point->resize(count);
    return point;
  }

 private:
  // A solution for the variables that are not in removed_.
  std::optional<Point> eliminate_all() {
    while (normalize()) {
      if (rows_.empty()) {
        Point point(variables_.size());
        std::transform(variables_.begin(), variables_.end(), point.begin(), nearest_to_zero);
        return point;
      }
      if (solve_equations()) continue;
      const std::vector<BothStops> stops = find_stops();
      if (push_to_sole_stops(stops)) continue;
      const uint32_t variable = cheapest(stops);
      if (!is_exact(stops[variable])) return solve_inexact(variable, stops[variable]);
      std::vector<Row> own = take_rows_with(variable);
      add_shadow(rows_, limits_on(variable, own, stops[variable]), variable, false);
      removed_.emplace_back(variable, std::move(own));
    }
    return std::nullopt;
  }

  // Brings the rows into normal form: each has two or more variables in order, with coprime
  // coefficients of which the first is positive. No two are parallel. False if that shows a contradiction.
  bool normalize() {
    allowance_.spend(variables_.size());
    for (Row& row : rows_) {
      allowance_.spend(row.entries.size() + kStepsPerRow);
      if (!normalize(row)) return false;
      if (row.entries.size() != 1) continue;
      Range& range = variables_[row.entries[0].variable];
      range = overlap(range, row.range);
      if (is_empty(range)) return false;
      row.entries.clear();
    }
    std::erase_if(rows_, [](const Row& row) { return row.entries.empty(); });
    std::sort(rows_.begin(), rows_.end(), [](const Row& a, const Row& b) { return a.entries < b.entries; });
    for (size_t i = 1; i < rows_.size(); ++i) {
      if (rows_[i].entries != rows_[i - 1].entries) continue;
      rows_[i].range = overlap(rows_[i].range, rows_[i - 1].range);
      if (is_empty(rows_[i].range)) return false;
      rows_[i - 1].entries.clear();
    }
    std::erase_if(rows_, [](const Row& row) { return row.entries.empty(); });
    return true;
  }

  // A row that the variables' bounds imply loses its entries.
  bool normalize(Row& row) const {
    std::vector<Entry>& entries = row.entries;
    if (!std::is_sorted(entries.begin(), entries.end())) std::sort(entries.begin(), entries.end());
    size_t kept = 0;
    for (const Entry entry : entries) {
      if (entry.coefficient == 0) continue;
      if (const Range range = variables_[entry.variable]; is_point(range)) {
        row.range = row.range + range * entry.coefficient * -1;
      } else if (kept > 0 && entries[kept - 1].variable == entry.variable) {
        entries[kept - 1].coefficient = exact_sum(entries[kept - 1].coefficient, entry.coefficient);
        if (entries[kept - 1].coefficient == 0) --kept;
      } else {
        entries[kept++] = entry;
      }
    }
    entries.resize(kept);

    int64_t factor = 0;
    for (const Entry entry : entries) {
      if (entry.coefficient == INT64_MIN) throw Unrepresentable();
      if (factor != 1) factor = std::gcd(factor, entry.coefficient);
    }
    if (!entries.empty() && (factor != 1 || entries[0].coefficient < 0)) {
      const int64_t sign = entries[0].coefficient < 0 ? -1 : 1;
      for (Entry& entry : entries) entry.coefficient /= sign * factor;
      row.range = row.range * sign / factor;
    }

    Range reach{0, 0};
    for (const Entry entry : entries) reach = reach + variables_[entry.variable] * entry.coefficient;
    const Range possible = overlap(reach, row.range);
    if (is_empty(possible)) return false;
    if (is_point(possible) && !entries.empty()) {
      row.range = possible;
      return true;
    }
    if (row.range.lower <= reach.lower) row.range.lower = -kNoBound;
    if (row.range.upper >= reach.upper) row.range.upper = kNoBound;
    if (!is_bound(row.range.lower) && !is_bound(row.range.upper)) entries.clear();
    return true;
  }

  // Equations that are solved in one pass over the rows. None has a variable that another is solved for.
  struct Substitution {
    explicit Substitution(size_t variables) : row_of(variables, kNoRow), is_used(variables) {}
    bool add(uint32_t variable, uint32_t index, const Row& row) {
      const auto is_solved = [&](Entry entry) { return row_of[entry.variable] != kNoRow; };
      if (is_used[variable] || std::any_of(row.entries.begin(), row.entries.end(), is_solved)) return false;
      for (const Entry entry : row.entries) is_used[entry.variable] = true;
      row_of[variable] = index;
      solved.push_back(variable);
      return true;
    }
    std::vector<uint32_t> row_of;
    std::vector<bool> is_used;
    std::vector<uint32_t> solved;
  };

  void substitute(Substitution substitution) {
    for (const uint32_t variable : substitution.solved) {
      // The variable's bounds take the place of its equation, and so pass to what replaces it.
      uint32_t& index = substitution.row_of[variable];
      assert(is_point(rows_[index].range) && is_unit(coefficient_of(rows_[index], variable)));
      removed_.emplace_back(variable, std::vector<Row>(1));
      removed_.back().second[0] = std::exchange(rows_[index], {{{variable, 1}}, variables_[variable]});
      index = static_cast<uint32_t>(removed_.size() - 1);
    }
    for (Row& row : rows_) {
      for (size_t i = 0, count = row.entries.size(); i < count; ++i) {
        const auto [variable, coefficient] = row.entries[i];
        if (substitution.row_of[variable] == kNoRow) continue;
        const Row& equation = removed_[substitution.row_of[variable]].second[0];
        allowance_.spend(equation.entries.size());
        add_multiple(row, equation, -coefficient * coefficient_of(equation, variable));
      }
    }
  }

  // False if there are none.
  bool solve_equations() {
    const auto is_equation = [](const Row& row) { return is_point(row.range); };
    if (std::none_of(rows_.begin(), rows_.end(), is_equation)) return false;
    Substitution substitution(variables_.size() + 1);
    std::pair<Entry, uint32_t> smallest{{0, INT64_MAX}, kNoRow};
    for (uint32_t index = 0; index < rows_.size(); ++index) {
      if (!is_equation(rows_[index])) continue;
      for (const Entry entry : rows_[index].entries) {
        if (std::abs(entry.coefficient) <= std::abs(smallest.first.coefficient)) smallest = {entry, index};
        if (!is_unit(entry.coefficient) || substitution.is_used[entry.variable]) continue;
        substitution.add(entry.variable, index, rows_[index]);
        break;
      }
    }
    if (substitution.solved.empty()) {
      // With t = x + (b // a)*y + …, the equation a*x + b*y + … becomes a*t + (b % a)*y + ….
      Row change{{}, {0, 0}};
      for (const auto [variable, coefficient] : rows_[smallest.second].entries) {
        const int64_t quotient = coefficient / smallest.first.coefficient;
        if (quotient != 0) change.entries.push_back({variable, quotient});
      }
      change.entries.push_back({static_cast<uint32_t>(variables_.size()), -1});
      variables_.emplace_back();
      substitution.add(smallest.first.variable, static_cast<uint32_t>(rows_.size()), change);
      rows_.push_back(std::move(change));
    }
    substitute(std::move(substitution));
    return true;
  }

  [[nodiscard]] std::vector<BothStops> find_stops() const {
    std::vector<BothStops> stops(variables_.size());
    for (size_t variable = 0; variable < stops.size(); ++variable) {
      stops[variable][0].by_bound = is_bound(variables_[variable].lower);
      stops[variable][1].by_bound = is_bound(variables_[variable].upper);
    }
    for (uint32_t index = 0; index < rows_.size(); ++index) {
      const Row& row = rows_[index];
      for (size_t i = 0; i < row.entries.size(); ++i) {
        const auto [variable, coefficient] = row.entries[i];
        BothStops& own = stops[variable];
        for (const bool above : {false, true}) {
          if (!is_bound(above == (coefficient > 0) ? row.range.upper : row.range.lower)) continue;
          ++own[above].rows;
          own[above].last_row = index;
          own[above].largest = std::max(own[above].largest, std::abs(coefficient));
        }
        if (row.entries.size() != 2) continue;
        const Entry other = row.entries[1 - i];
        const Range implied = row.range + variables_[other.variable] * -other.coefficient;
        const Range bounded = variables_[variable] * coefficient;
        if (implied.lower >= bounded.lower) own[coefficient < 0].by_bound = false;
        if (implied.upper <= bounded.upper) own[coefficient > 0].by_bound = false;
      }
    }
    return stops;
  }

  // Moving a variable as far as its only stop in one direction breaks nothing. False if no variable can.
  bool push_to_sole_stops(const std::vector<BothStops>& stops) {
    bool fixed_one = false;
    for (uint32_t variable = 0; variable < stops.size(); ++variable) {
      for (const bool above : {false, true}) {
        const BothStops& own = stops[variable];
        if (own[above].rows > 0 || own[!above].rows == 0 || !own[above].by_bound) continue;
        end_of(variables_[variable], !above) = end_of(variables_[variable], above);
        fixed_one = true;
      }
    }

    Substitution substitution(variables_.size());
    for (uint32_t variable = 0; variable < stops.size(); ++variable) {
      for (const bool above : {false, true}) {
        const Stops& stop = stops[variable][above];
        if (stop.rows != 1 || stop.by_bound || stop.largest != 1 || substitution.is_used[variable]) continue;
        if (is_point(variables_[variable])) continue;
        Row& row = rows_[stop.last_row];
        if (!substitution.add(variable, stop.last_row, row)) continue;
        const bool at_upper = above == (coefficient_of(row, variable) > 0);
        end_of(row.range, !at_upper) = end_of(row.range, at_upper);
      }
    }
    if (substitution.solved.empty()) return fixed_one;
    substitute(std::move(substitution));
    return true;
  }

  static bool is_exact(const BothStops& stops) { return stops[0].largest == 1 || stops[1].largest == 1; }

  static uint32_t cheapest(const std::vector<BothStops>& stops) {
    const auto cost = [](const BothStops& own) {
      const int64_t added = own[0].count() * own[1].count() - own[0].count() - own[1].count();
      return std::tuple(own[0].rows + own[1].rows == 0, !is_exact(own), added,
                        std::min(own[0].largest, own[1].largest));
    };
    const auto is_cheaper = [&](const BothStops& a, const BothStops& b) { return cost(a) < cost(b); };
    return static_cast<uint32_t>(std::min_element(stops.begin(), stops.end(), is_cheaper) - stops.begin());
  }

  std::vector<Row> take_rows_with(uint32_t variable) {
    const auto first =
        std::partition(rows_.begin(), rows_.end(), [&](const Row& row) { return coefficient_of(row, variable) == 0; });
    std::vector<Row> taken(std::make_move_iterator(first), std::make_move_iterator(rows_.end()));
    rows_.erase(first, rows_.end());
    return taken;
  }

  // From below and from above, each as a row with a lower end only.
  using Limits = std::array<std::vector<Row>, 2>;
  [[nodiscard]] Limits limits_on(uint32_t variable, const std::vector<Row>& rows, const BothStops& stops) const {
    Limits limits;
    const auto add = [&](const Row& row) {
      for (const int64_t sign : {1, -1}) {
        if (!is_bound(sign > 0 ? row.range.lower : row.range.upper)) continue;
        Row limit{{}, {0, kNoBound}};
        add_multiple(limit, row, sign);
        limits[coefficient_of(limit, variable) < 0].push_back(std::move(limit));
      }
    };
    std::for_each(rows.begin(), rows.end(), add);
    const Range own = variables_[variable];
    add({{{variable, 1}}, {stops[0].by_bound ? own.lower : -kNoBound, stops[1].by_bound ? own.upper : kNoBound}});
    return limits;
  }

  void add_shadow(std::vector<Row>& rows, const Limits& limits, uint32_t variable, bool dark) {
    for (const Row& below : limits[0]) {
      for (const Row& above : limits[1]) {
        allowance_.spend(below.entries.size() + above.entries.size());
        const int64_t a = coefficient_of(below, variable);
        const int64_t b = -coefficient_of(above, variable);
        Row& pair = rows.emplace_back(Row{{}, {dark ? product_of(a - 1, b - 1) : 0, kNoBound}});
        pair.entries.reserve(below.entries.size() + above.entries.size());
        add_multiple(pair, below, b);
        add_multiple(pair, above, a);
      }
    }
  }

  // Gives the variable a value that meets its rows. False if there is none.
  bool extend(Point& point, uint32_t variable, const std::vector<Row>& rows) const {
    Range room = variables_[variable];
    for (const Row& row : rows) room = overlap(room, room_for(variable, row, point));
    if (!is_empty(room)) point[variable] = nearest_to_zero(room);
    return !is_empty(room);
  }

  std::optional<Point> solve_inexact(uint32_t variable, const BothStops& stops) {
    const std::vector<Row> own = take_rows_with(variable);
    const Limits limits = limits_on(variable, own, stops);
    for (const bool dark : {false, true}) {
      System shadow{variables_, rows_};
      add_shadow(shadow.rows, limits, variable, dark);
      std::optional<Point> point = solve(std::move(shadow), allowance_);
      if (point ? extend(*point, variable, own) : !dark) return point;
      assert(!(point && dark) && "an integer fits over the dark shadow");
    }
    rows_.insert(rows_.end(), own.begin(), own.end());
    for (const Row& slab : thinnest_slabs(variable, limits, stops)) {
      for (Wide value = slab.range.lower; value <= slab.range.upper; ++value) {
        System plane{variables_, rows_};
        plane.rows.push_back({slab.entries, {value, value}});
        if (std::optional<Point> point = solve(std::move(plane), allowance_)) return point;
      }
    }
    return std::nullopt;
  }

  // Rows, one of which each solution outside the dark shadow meets: the splinters of one side, or a narrow constraint.
  [[nodiscard]] std::vector<Row> thinnest_slabs(uint32_t variable, const Limits& limits, const BothStops& stops) const {
    std::vector<Row> best;
    Wide fewest = kNoBound;
    const auto consider = [&](std::vector<Row> slabs) {
      Wide planes = 0;
      for (const Row& slab : slabs) planes += slab.range.upper - slab.range.lower + 1;
      if (planes < fewest) best = std::move(slabs);
      fewest = std::min(fewest, planes);
    };
    for (const bool above : {false, true}) {
      std::vector<Row> splinters = limits[above];
      const Wide opposite = stops[!above].largest;
      for (Row& limit : splinters) {
        const Wide own = std::abs(coefficient_of(limit, variable));
        limit.range.upper = limit.range.lower + floor_quotient(own * opposite - own - opposite, opposite);
      }
      consider(std::move(splinters));
    }
    const auto is_closed = [](Range range) { return is_bound(range.lower) && is_bound(range.upper); };
    for (const Row& row : rows_) {
      if (is_closed(row.range)) consider({row});
      for (const Entry entry : row.entries) {
        if (is_closed(variables_[entry.variable])) consider({{{{entry.variable, 1}}, variables_[entry.variable]}});
      }
    }
    return best;
  }

  std::vector<Range> variables_;
  std::vector<Row> rows_;
  std::vector<std::pair<uint32_t, std::vector<Row>>>
      removed_;  // each variable that is out, with the rows that it was in
  Allowance& allowance_;
};

}  // namespace

bool holds(const Row& row, const Point& point) {
  Wide total = 0;
  for (const Entry entry : row.entries)
    total = within_reach(total + product_of(point[entry.variable], entry.coefficient));
  return row.range.lower <= total && total <= row.range.upper;
}

std::optional<Point> solve(System system, Allowance& allowance) {
  return Elimination(std::move(system), allowance).run();
}

}  // namespace symshape::core::omega
