#include "core/queries/blame.hpp"

#include <algorithm>

#include "core/algebra/printer.hpp"
#include "core/base/text.hpp"
#include "core/queries/nearest.hpp"

namespace symshape::core {
namespace {

constexpr size_t kMostViolations = 8;
constexpr size_t kMostSuspects = 8;
constexpr size_t kMostOperands = 8;

class Blamer {
 public:
  Blamer(const Analysis& analysis, Box request)
      : analysis_(analysis), request_(std::move(request)), log_(analysis, analysis.algebra), search_(analysis) {
    for (const Cond premise : analysis.premises) log_.add(premise);
    for (const Clause& clause : analysis.contract.clauses) log_.add(clause.condition);
    for (const Requirement& entry : analysis.requirements) log_.add(entry.condition);
  }

  // Entries after one that fails may rest on it, so each failure is mended before the next is looked for.
  std::vector<Violation> run() && {
    while (violations_.size() < kMostViolations) {
      std::optional<Violation> violation = first_violation();
      if (!violation) break;
      violations_.push_back(std::move(*violation));
      if (!mend(violations_.back())) break;
    }
    return std::move(violations_);
  }

 private:
  bool fails(Cond condition) { return is_unmet(log_[log_.add(condition)]); }

  [[nodiscard]] std::string assignment(SymbolId symbol) const {
    return symbol_label(analysis_, symbol) + " = " + range_text(request_[symbol]);
  }

  std::optional<Violation> first_violation() {
    for (SymbolId symbol = 0; symbol < request_.size(); ++symbol) {
      if (!analysis_.symbols[symbol].range.contains(request_[symbol].lower)) return out_of_range(symbol);
    }
    log_.run(request_);
    for (const Cond premise : analysis_.premises) {
      if (!fails(premise)) continue;
      Violation violation = caused_by(premise);
      violation.message += "it was assumed that " + Printer(analysis_.algebra, analysis_.symbol_names)(premise);
      return violation;
    }
    for (const Requirement& entry : analysis_.requirements) {
      if (!entry.assumed && fails(entry.condition)) return failing_op(entry);
    }
    return std::nullopt;
  }

  Violation out_of_range(SymbolId symbol) {
    const Interval range = analysis_.symbols[symbol].range;
    const std::string limit = is_exact(range)                        ? std::to_string(range.lower)
                              : request_[symbol].lower < range.lower ? "at least " + std::to_string(range.lower)
                                                                     : "at most " + std::to_string(range.upper);
    return {
        .message = assignment(symbol) + " does not fit: " + analysis_.symbol_names[symbol] + " is taken to be " + limit,
        .nearest = search_.around(request_, {&symbol, 1})};
  }

  // With the nearest sizes, and the start of a message.
  Violation caused_by(Cond condition) {
    std::vector<SymbolId> suspects = InputSymbols(analysis_)(condition);
    std::erase_if(suspects, [&](SymbolId symbol) { return !is_exact(request_[symbol]); });
    suspects.resize(std::min(suspects.size(), kMostSuspects));

    Violation violation{.nearest = search_.around(request_, suspects)};
    std::vector<std::string> blamed;
    blamed.reserve(violation.nearest.size());
    for (const Nearest& nearest : violation.nearest) blamed.push_back(assignment(nearest.symbol));
    if (blamed.empty()) return violation;
    violation.message = in_words(blamed) + (blamed.size() == 1 ? " does not fit: " : " do not fit together: ");
    violation.cause_start = violation.message.size();
    return violation;
  }

  Violation failing_op(const Requirement& entry) {
    Violation violation = caused_by(entry.condition);
    violation.node = entry.node;
    if (!violations_.empty() && violations_.back().node == entry.node) {
      violation.operands = violations_.back().operands;
    } else {
      for (const SizedValue& operand : sized_values(analysis_, entry.operands, request_)) {
        if (operand.value->kind != Value::Kind::absent) violation.operands.push_back(operand_text(operand));
      }
      if (!mended_.empty()) violation.message += "even with " + in_words(mended_) + ", ";
    }
    violation.message += node_label(*analysis_.graph, entry.node) + " would fail";
    if (!violation.operands.empty() && violation.operands.size() <= kMostOperands) {
      violation.message += " on " + in_words(violation.operands);
    }
    if (!entry.message.empty()) violation.message += ": " + printable(entry.message);
    if (!violation.nearest.empty()) violation.advice = advice_on(violation.nearest);
    return violation;
  }

  // A short integer vector is a shape, or the like, and its values say more than their count.
  std::string operand_text(const SizedValue& operand) {
    const Value& value = *operand.value;
    const auto is_integer = [](const Element& element) { return element.kind == SYMSHAPE_ELEMENT_INTEGER; };
    const int64_t count = operand.dims.empty() ? 1 : operand.dims[0].upper;
    if (value.elements.empty() || value.dims.size() > 1 || count > static_cast<int64_t>(kMostOperands) ||
        !std::ranges::all_of(value.elements, is_integer)) {
      return shape_text(operand);
    }
    Evaluator cells(analysis_, analysis_.algebra);
    for (const Element& element : value.elements) cells.add(element.value);
    cells.run(request_);
    std::string text;
    for (int64_t i = 0; i < count; ++i) {
      const Interval element = cells[cells.add(value.elements[i % std::ssize(value.elements)].value)];
      text += (i == 0 ? "" : ", ") + (element == Interval{} ? "?" : range_text(element));
    }
    return value.dims.empty() ? "the value " + text : "the values [" + text + ']';
  }

  std::string advice_on(std::span<const Nearest> blamed) {
    const SymbolId symbol = blamed[0].symbol;
    const bool mends_alone = blamed.size() == 1 && (blamed[0].below || blamed[0].above);
    if (const auto joint = mends_alone ? std::nullopt : search_.together(request_, symbol)) {
      std::vector<std::string> labels;
      for (const SymbolId id : joint->first) labels.push_back(symbol_label(analysis_, id));
      return std::to_string(joint->second) + " works for " + in_words(labels) + " together";
    }
    for (const Clause& clause : analysis_.contract.clauses) {
      if (clause.assumed || clause.advice.empty() || !fails(clause.condition)) continue;
      if (std::ranges::binary_search(analysis_.algebra.symbols_in(clause.condition), symbol)) return clause.advice;
    }
    return "";
  }

  bool mend(const Violation& violation) {
    if (violation.nearest.empty()) return false;
    const Nearest& nearest = violation.nearest.back();
    const std::optional<int64_t> size = nearest.above ? nearest.above : nearest.below;
    if (!size) return false;
    request_[nearest.symbol] = {*size, *size};
    mended_.push_back(assignment(nearest.symbol));
    return true;
  }

  const Analysis& analysis_;
  Box request_;
  Evaluator log_;
  NearestSearch search_;
  std::vector<Violation> violations_;
  std::vector<std::string> mended_;
};

}  // namespace

std::vector<Violation> blame(const Analysis& analysis, Box request) {
  return Blamer(analysis, std::move(request)).run();
}

}  // namespace symshape::core
