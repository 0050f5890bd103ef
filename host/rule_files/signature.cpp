#include "host/rule_files/signature.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/algebra/parser.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace symshape::host::rule_files {
namespace {

class SignatureParser {
  using Form = Mention::Form;

 public:
  SignatureParser(const Source& source, const Statement& statement, const FloatAttributes& floats)
      : cursor_(source, statement), floats_(floats) {}

  Signature parse() {
    cursor_.op_name();
    cursor_.expect("(", "'(' and the operands, or '=' and another op");
    if (!cursor_.sees(";") && !cursor_.sees(")")) {
      do operand();
      while (cursor_.accept(",") && !cursor_.sees(";") && !cursor_.sees(")"));
    }
    const bool has_attributes = cursor_.accept(";");
    while (has_attributes && !cursor_.sees(")")) {
      attribute();
      if (!cursor_.accept(",")) break;
    }
    if (!has_attributes && cursor_.sees("=")) cursor_.fail_at(cursor_.offset(), "put a ';' before the attributes");
    cursor_.expect(")", has_attributes ? "',' or ')'" : "',', ';' or ')'");
    check_mentions(0, true);
    cursor_.expect("->", "'->' and the results");

    const size_t first_in_results = made_.mentions.size();
    made_.results_offset = cursor_.offset();
    do result();
    while (cursor_.accept(","));
    const size_t end_of_results = made_.mentions.size();
    while (!cursor_.at_end()) clause();
    check_mentions(first_in_results, false, end_of_results);
    if (made_.cost) check_mentions(made_.cost->first_mention, false, made_.cost->end_mention);
    return std::move(made_);
  }

 private:
  // In order of how surely a variable has a value.
  enum class Origin { none, optional_operand, operand, attribute, unknown };

  void operand() {
    const size_t offset = cursor_.offset();
    Operand made{std::string(cursor_.name("an operand, such as x[N, C]")), offset, cursor_.accept("?")};
    if (operand_named(made.name))
      cursor_.fail_at(offset, "another operand is named " + core::in_quotes(made.name) + "; rename one");
    if (cursor_.sees("[")) {
      made.shape = shape(true);
      const int64_t runs = std::ranges::count_if(*made.shape, &Entry::is_run);
      made.ranks.least = std::ssize(*made.shape) - runs;
      if (runs == 0) made.ranks.greatest = made.ranks.least;
      for (const Entry& entry : *made.shape) {
        if (entry.kind != Entry::Kind::name && entry.kind != Entry::Kind::run) continue;
        Origin& origin = origins_[made_.mentions[entry.formula.first_mention].variable];
        origin = std::max(origin, made.is_optional ? Origin::optional_operand : Origin::operand);
      }
    }
    if (cursor_.sees("?")) cursor_.fail_at(cursor_.offset(), "put the '?' after the name, as in " + made.name + "?[N]");
    made_.operands.push_back(std::move(made));
  }

  void attribute() {
    const size_t offset = cursor_.offset();
    const std::string_view name = cursor_.name("an attribute's name");
    Parameter made{variable_named(name), offset};
    if (std::exchange(origins_[made.variable], Origin::attribute) == Origin::attribute) {
      cursor_.fail_at(offset, core::in_quotes(name) + " is listed twice; remove one");
    }
    if (cursor_.sees("[")) {
      cursor_.fail_at(cursor_.offset(), "list an attribute by its name alone, and use it as " + std::string(name) +
                                            "[0] or *" + std::string(name));
    }
    if (cursor_.accept("=")) made.fallback = fallback(made.variable);
    made_.attributes.push_back(std::move(made));
  }

  std::vector<Number> fallback(size_t variable) {
    constexpr const char* kWanted = "a number or a list of them, such as 1, 0.5 or [1, 1]";
    note_use(variable, cursor_.sees("["), cursor_.offset());
    if (!cursor_.accept("[")) return {cursor_.number(kWanted)};
    std::vector<Number> numbers;
    while (!cursor_.sees("]")) {
      numbers.push_back(cursor_.number("a number"));
      if (!cursor_.accept(",")) break;
    }
    cursor_.expect("]", "',' or ']'");
    return numbers;
  }

  void result() {
    Result made;
    const size_t offset = cursor_.offset();
    if (!cursor_.sees("[")) {
      const std::string_view name = cursor_.name("a result, such as [N, C] or int64[N]");
      // An operand comes first, so that a new dtype changes the meaning of no file.
      const std::optional<size_t> like = operand_named(name);
      made.dtype_operand = like.value_or(0);
      if (!like) made.dtype = dtype_named(name, offset);
    }
    if (made.dtype == SYMSHAPE_DTYPE_UNKNOWN &&
        (made_.operands.empty() || made_.operands[made.dtype_operand].is_optional)) {
      cursor_.fail_at(offset,
                      "the operand that would give this result's dtype may be absent; name one, as in float32[N]");
    }
    made.shape = shape(false);
    if (cursor_.accept("views")) {
      const size_t viewed = cursor_.offset();
      const std::string_view name = cursor_.name("the operand whose bytes the result is");
      made.viewed_operand = operand_named(name);
      if (!made.viewed_operand) {
        cursor_.fail_at(viewed, "there is no operand " + core::in_quotes(name) +
                                    nearest_or(name, operand_names(), "; name one of the op's"));
      }
    }
    made_.results.push_back(std::move(made));
  }

  symshape_dtype dtype_named(std::string_view name, size_t offset) {
    const symshape_dtype dtype = symshape_dtype_named(name.data(), name.size());
    if (dtype != SYMSHAPE_DTYPE_UNKNOWN) return dtype;
    std::vector<std::string_view> names;
    for (symshape_dtype each = 1; symshape_dtype_describe(each).family != '?'; ++each) {
      names.emplace_back(symshape_dtype_describe(each).name);
    }
    cursor_.fail_at(offset, core::in_quotes(name) + " is neither a dtype nor an operand" +
                                nearest_or(name, names, "; write a result as [N, C] or as float32[N, C]"));
  }

  void clause() {
    const size_t offset = cursor_.offset();
    if (cursor_.accept("if")) {
      conditions(made_.conditions);
    } else if (cursor_.accept("expects")) {
      conditions(made_.expectations);
    } else if (cursor_.accept("for")) {
      do unknown();
      while (cursor_.accept(","));
    } else {
      cursor_.expect("cost", "'if', 'for', 'expects', 'cost' or the end of the line");
      if (made_.cost) cursor_.fail_at(offset, "the rule has a cost already; add the two up");
      made_.cost = formula(core::FormulaPart::bound);
    }
  }

  // The parts of `a and b` are kept apart, so that a message names the one that fails.
  void conditions(std::vector<Formula>& parts) {
    const size_t offset = cursor_.offset(), first_mention = made_.mentions.size(), first = parts.size();
    do parts.push_back(formula(core::FormulaPart::conjunct));
    while (cursor_.accept("and"));
    if (cursor_.sees("or")) {
      cursor_.move_to(offset);
      made_.mentions.resize(first_mention);
      parts.resize(first);
      parts.push_back(formula(core::FormulaPart::condition));
    }
    if (cursor_.sees(",")) cursor_.fail_at(cursor_.offset(), "join conditions with 'and'");
    for (const Mention& mention : std::span(made_.mentions).subspan(first_mention)) {
      if (origins_[mention.variable] != Origin::unknown) continue;
      cursor_.fail_at(mention.offset, "a condition cannot mention " + name_of(mention) +
                                          ", which the data decides; give its bounds after 'for'");
    }
    check_mentions(first_mention, true);
  }

  void unknown() {
    const size_t offset = cursor_.offset(), first_mention = made_.mentions.size();
    const std::string_view name = cursor_.name("a name, as in 'for K in 0..N'");
    const size_t variable = variable_named(name);
    if (origins_[variable] != Origin::none)
      cursor_.fail_at(offset, core::in_quotes(name) + " has a value already; choose a new name");
    note_use(variable, false, offset);
    cursor_.expect("in", "'in' and the bounds, as in 'for K in 0..N'");
    Unknown made{variable, formula(core::FormulaPart::bound), std::nullopt};
    cursor_.expect("..", "'..' between the bounds, as in 0..N");
    if (!cursor_.at_end() && !cursor_.sees(",") && !cursor_.sees_clause())
      made.upper = formula(core::FormulaPart::bound);
    check_mentions(first_mention, false);
    origins_[variable] = Origin::unknown;
    made_.unknowns.push_back(std::move(made));
  }

  std::vector<Entry> shape(bool of_operand) {
    cursor_.expect("[", "a shape, such as [N, C]");
    std::vector<Entry> entries;
    while (!cursor_.sees("]")) {
      const size_t offset = cursor_.offset();
      if (entries.size() == core::kMaxRank)
        cursor_.fail_at(offset, "a shape is over the limit of " + std::to_string(core::kMaxRank) + " axes");
      const Entry next = entry(of_operand);
      if (of_operand && next.is_run() && std::ranges::any_of(entries, &Entry::is_run)) {
        cursor_.fail_at(offset, "an operand can have only one '*', or it is not clear where each ends");
      }
      entries.push_back(next);
      if (!cursor_.accept(",")) break;
    }
    cursor_.expect("]", "',' or ']'");
    return entries;
  }

  Entry entry(bool of_operand) {
    const size_t start = cursor_.offset();
    if (cursor_.sees("...")) cursor_.fail_at(start, "write *name for any number of axes");
    const bool is_run = cursor_.accept("*");
    if (of_operand && cursor_.accept("_")) return {is_run ? Entry::Kind::any_run : Entry::Kind::any_size};
    if (cursor_.sees("_") || cursor_.sees("?")) {
      cursor_.fail_at(
          start, of_operand ? "write _ for any size"
                            : "write the size's formula, or name one that the data decides, as in '[K] for K in 0..N'");
    }
    if (!is_run) {
      Formula size = formula(core::FormulaPart::size);
      if (made_.algebra->as_constant(size.expr).value_or(0) < 0) {
        cursor_.fail_at(start, "a size cannot be negative; give a name or a formula");
      }
      return {is_name(size.text) ? Entry::Kind::name : Entry::Kind::formula, std::move(size)};
    }
    const size_t offset = cursor_.offset(), first = made_.mentions.size();
    const std::string_view name = cursor_.name("a name for the axes, as in *lead");
    return {Entry::Kind::run, {mention(name, Form::items, 0, offset), first, first + 1, "*" + std::string(name)}};
  }

  Formula formula(core::FormulaPart part) {
    const size_t start = cursor_.offset(), first = made_.mentions.size();
    size_t end = start;
    try {
      const core::Expr expr = core::parse_formula_part(*made_.algebra, cursor_.text(), end, part,
                                                       [this](std::string_view text) { return resolve(text); });
      if (made_.algebra->written_size(expr) > core::kMaxFormulaSize) {
        cursor_.fail_at(start, "this formula is over the limit of " + std::to_string(core::kMaxFormulaSize) +
                                   " operators and operands");
      }
      cursor_.move_to(end);
      return {expr, first, made_.mentions.size(), on_one_line(cursor_.text().substr(start, end - start))};
    } catch (const core::FormulaMistake& mistake) {
      cursor_.fail_at(mistake.offset, mistake.cause);
    }
  }

  // The formula parser gives `N`, `pads[0]` or `prod(lead)`.
  core::Expr resolve(std::string_view text) {
    const auto offset = static_cast<size_t>(text.data() - cursor_.text().data());
    const size_t bracket = text.find_first_of("[(");
    const std::string_view head = text.substr(0, bracket);
    if (!is_name(head)) cursor_.fail_at(offset, "expected a name or a number, not " + core::in_quotes(head));
    if (bracket == std::string_view::npos) return mention(head, Form::number, 0, offset);
    const std::string inner = on_one_line(text.substr(bracket + 1, text.size() - bracket - 2));
    if (text[bracket] == '[') {
      int64_t index = 0;
      std::from_chars(inner.data(), inner.data() + inner.size(), index);
      return mention(head, Form::item, index, offset);
    }
    if (head != "prod" && head != "len") {
      cursor_.fail_at(
          offset,
          "there is no function " + core::in_quotes(head) +
              nearest_or(head, {"min", "max", "abs", "prod", "len", "floor", "ceil", "trunc", "round", "broadcast"},
                         "; the usual ones are min, max, prod, len, floor and ceil"));
    }
    if (!is_name(inner)) cursor_.fail_at(offset, "give the name of a list, as in " + std::string(head) + "(lead)");
    return mention(inner, head == "prod" ? Form::product : Form::length, 0, offset);
  }

  core::Expr mention(std::string_view name, Form form, int64_t index, size_t offset) {
    const size_t variable = variable_named(name);
    note_use(variable, form != Form::number, offset);
    made_.variables[variable].is_used = true;
    made_.mentions.push_back({variable, form, index, offset});
    if (const auto found = floats_.find(name); found != floats_.end() && form != Form::length) {
      if (form == Form::items || form == Form::product) {
        cursor_.fail_at(offset,
                        core::in_quotes(name) + " holds floats; round each, as in floor(" + std::string(name) + "[0])");
      }
      const int64_t count = std::ssize(found->second);
      if (index >= -count && index < count)
        return made_.algebra->real_constant(found->second[index < 0 ? index + count : index]);
    }
    return made_.algebra->symbol(static_cast<core::SymbolId>(made_.mentions.size() - 1));
  }

  size_t variable_named(std::string_view name) {
    const auto [found, is_new] = variables_.emplace(name, made_.variables.size());
    if (is_new) {
      made_.variables.push_back({std::string(name)});
      origins_.push_back(Origin::none);
      has_form_.push_back(false);
    }
    return found->second;
  }

  // The first use decides whether it is a list.
  void note_use(size_t index, bool as_list, size_t offset) {
    Variable& variable = made_.variables[index];
    if (has_form_[index] && variable.is_list != as_list) {
      const std::string& name = variable.name;
      cursor_.fail_at(offset, core::in_quotes(name) +
                                  (as_list ? " is one number earlier in the line; use it so here, or choose a new name"
                                           : " is a list earlier in the line; write *" + name + ", " + name +
                                                 "[0] or prod(" + name + ")"));
    }
    variable.is_list = as_list;
    has_form_[index] = true;
  }

  // That each has a value. What `may_be_skipped` applies only where an optional operand gives it one.
  void check_mentions(size_t first, bool may_be_skipped, std::optional<size_t> end = std::nullopt) {
    for (size_t i = first; i < end.value_or(made_.mentions.size()); ++i) {
      const Mention& each = made_.mentions[i];
      if (origins_[each.variable] == Origin::none) fail_unbound(each);
      if (origins_[each.variable] != Origin::optional_operand || may_be_skipped) continue;
      cursor_.fail_at(
          each.offset,
          name_of(each) +
              " has no value where its optional operand is absent; write one line with that operand, and one without");
    }
  }

  [[noreturn]] void fail_unbound(const Mention& unbound) {
    const std::string& name = made_.variables[unbound.variable].name;
    if (operand_named(name)) {
      cursor_.fail_at(unbound.offset,
                      name_of(unbound) + " is an operand, not a size; name its sizes, as in " + name + "[N, C]");
    }
    // Every name of one or two letters is close to every other.
    constexpr size_t kShortestCompared = 3;
    std::vector<std::string_view> bound;
    for (size_t i = 0; i < origins_.size() && name.size() >= kShortestCompared; ++i) {
      if (origins_[i] != Origin::none) bound.emplace_back(made_.variables[i].name);
    }
    cursor_.fail_at(
        unbound.offset,
        name_of(unbound) + " has no value" +
            nearest_or(name, bound,
                       "; let it stand alone in an operand, list it as an attribute after a ';', or add 'for " + name +
                           " in 0..N' if the data decides it"));
  }

  [[nodiscard]] std::string name_of(const Mention& each) const {
    return core::in_quotes(made_.variables[each.variable].name);
  }

  [[nodiscard]] std::optional<size_t> operand_named(std::string_view name) const {
    const auto found = std::ranges::find(made_.operands, name, &Operand::name);
    return found == made_.operands.end() ? std::nullopt : std::optional<size_t>(found - made_.operands.begin());
  }

  [[nodiscard]] std::vector<std::string_view> operand_names() const {
    std::vector<std::string_view> names;
    names.reserve(made_.operands.size());
    for (const Operand& each : made_.operands) names.emplace_back(each.name);
    return names;
  }

  Cursor cursor_;
  const FloatAttributes& floats_;
  Signature made_;
  std::map<std::string, size_t, std::less<>> variables_;
  std::vector<Origin> origins_;  // by variable
  std::vector<bool> has_form_;   // likewise
};

}  // namespace

Signature parse_signature(const Source& source, const Statement& statement, const FloatAttributes& floats) {
  return SignatureParser(source, statement, floats).parse();
}

bool overlap(const std::vector<Operand>& a, const std::vector<Operand>& b) {
  for (size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
    const auto may_lack = [i](const std::vector<Operand>& each) { return i >= each.size() || each[i].is_optional; };
    if (may_lack(a) && may_lack(b)) continue;
    if (i >= std::min(a.size(), b.size())) return false;
    const Ranks x = a[i].ranks, y = b[i].ranks;
    if (std::max(x.least, y.least) > std::min(x.greatest, y.greatest)) return false;
  }
  return true;
}

}  // namespace symshape::host::rule_files
