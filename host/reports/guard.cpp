#include "host/reports/guard.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <unordered_map>
#include <vector>

#include "core/algebra/printer.hpp"
#include "core/base/error.hpp"
#include "core/base/interrupt.hpp"
#include "core/base/text.hpp"
#include "core/infer/infer.hpp"
#include "core/memory/fixed_layout.hpp"
#include "core/memory/planner.hpp"
#include "host/reports/guard_source.hpp"

namespace symshape::host {
namespace {

bool is_c_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_c_name_part(char c) { return is_c_letter(c) || (c >= '0' && c <= '9') || c == '_'; }

// The only way in which text from a model reaches a guard. C99 promises strings of 4,095 bytes.
std::string c_literal(std::string_view text) {
  constexpr size_t kLongest = 4000;
  std::string literal = "\"";
  for (const char c : text.substr(0, kLongest)) {
    const auto byte = static_cast<unsigned char>(c);
    // '?' could start a trigraph, and '$' stands for the prefix.
    if (byte >= ' ' && byte <= '~' && std::string_view("\"\\?$").find(c) == std::string_view::npos) {
      literal += c;
    } else {
      literal += {'\\', static_cast<char>('0' + byte / 64), static_cast<char>('0' + byte / 8 % 8),
                  static_cast<char>('0' + byte % 8)};
    }
  }
  return literal + '"';
}

std::string c_text(std::string text) { return text; }
std::string c_text(int64_t number) {
  return number == INT64_MIN ? "INT64_MIN" : number == INT64_MAX ? "INT64_MAX" : std::to_string(number);
}

// Each field is a number, or C already.
template <class... Fields>
std::string c_row(const Fields&... fields) {
  std::string row;
  ((row += (row.empty() ? "{" : ", ") + c_text(fields)), ...);
  return row + '}';
}

std::string c_name_of(core::Kind kind) {
  using enum core::Kind;
  switch (kind) {
    case constant:
    case truth: break;  // these are initial cells, never steps
    case symbol: return "$_is_symbol";
    case sum: return "$_is_sum";
    case product: return "$_is_product";
    case floor_div: return "$_is_floor_div";
    case min: return "$_is_min";
    case max: return "$_is_max";
    case broadcast: return "$_is_broadcast";
    case select: return "$_is_select";
    case rounded: return "$_is_rounded";
    case real_constant: return "$_is_real_constant";
    case real: return "$_is_real";
    case is_zero: return "$_is_zero";
    case is_nonzero: return "$_is_nonzero";
    case is_nonnegative: return "$_is_nonnegative";
    case all: return "$_is_all";
    case any: return "$_is_any";
    case broadcastable: return "$_is_broadcastable";
    case not_broadcastable: return "$_is_not_broadcastable";
  }
  core::unreachable_kind();
}

std::string c_name_of(core::RealOp op) {
  using enum core::RealOp;
  switch (op) {
    case from_integer: return "$_real_from_integer";
    case to_bfloat16: return "$_real_to_bfloat16";
    case to_float16: return "$_real_to_float16";
    case to_float32: return "$_real_to_float32";
    case add: return "$_real_add";
    case subtract: return "$_real_subtract";
    case multiply: return "$_real_multiply";
    case divide: return "$_real_divide";
    case min: return "$_real_min";
    case max: return "$_real_max";
    case negate: return "$_real_negate";
    case abs: return "$_real_abs";
    case sqrt: return "$_real_sqrt";
    case floor: return "$_real_floor";
    case ceil: return "$_real_ceil";
    case trunc: return "$_real_trunc";
    case round: return "$_real_round";
    case select: return "$_real_select";
    case maybe_float16: return "$_real_maybe_float16";
    case near: return "$_real_near";
  }
  core::unreachable_kind();
}

bool is_float_step(const core::Program::Step& step) {
  return step.kind == core::Kind::real || step.kind == core::Kind::rounded;
}

std::string step_row(const core::Program::Step& step) {
  std::string value = is_float_step(step) ? c_name_of(step.real_op()) : c_text(step.value);
  // A constant is given as its place in the order of all doubles.
  if (step.kind == core::Kind::real_constant && step.value < 0) value = c_text(-(step.value & INT64_MAX));
  return c_row(c_name_of(step.kind), step.result, step.first, step.count, value);
}

// What a guard says of the tests of one stage that can fail.
class FailureTexts {
 public:
  explicit FailureTexts(const core::Analysis& analysis)
      : analysis_(analysis), print_(analysis.algebra, analysis.symbol_names) {
    for (const core::Clause& clause : analysis.contract.clauses)
      blamed_.emplace(clause.condition.id, clause.requirements[0]);
    for (const uint32_t entry : analysis.contract.on_data)
      blamed_.emplace(analysis.requirements[entry].condition.id, entry);
  }

  std::string of_condition(core::Cond condition) {
    const auto entry = blamed_.find(condition.id);
    if (entry == blamed_.end()) return "the sizes are stated to meet " + print_(condition);
    const core::Requirement& requirement = analysis_.requirements[entry->second];
    return core::node_label(*analysis_.graph, requirement.node) + " needs " + print_(condition) + ": " +
           core::printable(requirement.message);
  }

  [[nodiscard]] std::string of_rank(size_t input) const {
    return name_of_input(input) + " must have rank " + std::to_string(analysis_.inputs[input]->dims.size());
  }

  // The input's elements follow its sizes.
  std::string of_place(size_t input, size_t place) {
    const core::Value& type = *analysis_.inputs[input];
    if (place < type.dims.size()) {
      return name_of_input(input) + '[' + std::to_string(place) + "] must be " +
             allowed(type.dims[place], input, place);
    }
    place -= type.dims.size();
    return "element " + std::to_string(place) + " of " + name_of_input(input) + " must be " +
           allowed(type.elements[place % type.elements.size()].value, input, place);
  }

 private:
  [[nodiscard]] std::string name_of_input(size_t input) const {
    return core::printable(analysis_.graph->inputs[input].name);
  }

  std::string allowed(core::Expr number, size_t input, size_t place) {
    if (analysis_.algebra.kind(number) != core::Kind::symbol) return print_(number);
    const core::Symbol& symbol = analysis_.symbols[analysis_.algebra.sole_symbol(number)];
    if (symbol.input != input || symbol.position != place) {
      return print_(number) + ", as " + name_of_input(symbol.input) + '[' + std::to_string(symbol.position) + "] is";
    }
    const std::string least = std::to_string(symbol.range.lower), greatest = std::to_string(symbol.range.upper);
    if (core::is_exact(symbol.range)) return std::to_string(symbol.range.lower);
    return symbol.range.has_upper() ? "from " + least + " to " + greatest : "at least " + least;
  }

  const core::Analysis& analysis_;
  core::Printer print_;
  std::unordered_map<uint32_t, uint32_t> blamed_;  // entries of the log, by condition
};

class GuardWriter {
 public:
  GuardWriter(const core::Analysis& analysis, const GuardOptions& options)
      : analysis_(analysis),
        graph_(*analysis.graph),
        options_(options),
        from_zero_(core::infer_from_zero(analysis)),
        planner_(analysis, from_zero_.get(), output_ids(),
                 options.has_arena ? std::optional(options.alignment) : std::nullopt),
        stages_(planner_.stages()) {}

  // With `$` for the prefix.
  std::string body() && {
    std::optional<core::ArenaLayout> layout;
    if (options_.has_layout) layout = core::fixed_layout(analysis_, options_.alignment);
    const size_t value_count = layout               ? layout->offsets.size()
                               : options_.has_arena ? stages_[0].arena->value_count()
                                                    : 0;
    code_ = "\n#include <stddef.h>\n#include <stdint.h>\n\n";
    add_counts();
    code_ += guard_source::kInterface;
    if (options_.has_arena || layout) {
      code_ += guard_source::kValuesInterface;
      add_constant("value_count", value_count);
      add_constant("alignment", options_.alignment);
    }
    if (options_.has_arena) code_ += guard_source::kArenaInterface;
    if (layout) add_layout(*layout);
    code_ += guard_source::kTableTypes;
    add_texts();
    add_stages("$_stage", [this](size_t index) { return stage_row(index); });
    code_ += guard_source::kIntegers;
    const auto has_floats = [](const core::Planner::Stage& stage) {
      return std::ranges::any_of(stage.plan.program().steps(), is_float_step);
    };
    code_ += std::ranges::any_of(stages_, has_floats) ? guard_source::kFloats : guard_source::kNoFloats;
    code_ += guard_source::kChecking;
    if (options_.has_arena) add_arena();
    if (options_.has_arena || layout) add_value_names(value_count);
    return std::move(code_);
  }

 private:
  [[nodiscard]] std::vector<core::ValueId> output_ids() const {
    std::vector<core::ValueId> ids;
    for (const core::Port& output : graph_.outputs) ids.push_back(output.value);
    return ids;
  }

  void add_constant(const std::string& name, size_t number) {
    code_ += "enum { $_" + name + " = " + std::to_string(number) + " };\n";
  }

  // Gives its name.
  template <class Items, class Row>
  std::string add_table(const std::string& type, const std::string& name, const Items& items, Row row_of,
                        const std::string& spare_row) {
    constexpr size_t kLineWidth = 118;
    core::stop_if_asked();
    code_ += "static " + type + " const " + name + "[] = {";
    size_t column = kLineWidth;
    const auto add_row = [&](const std::string& row) {
      if (column + row.size() >= kLineWidth) code_ += "\n ";
      column = (column + row.size() >= kLineWidth ? 0 : column) + row.size() + 2;
      code_ += ' ' + row + ',';
    };
    for (const auto& item : items) add_row(row_of(item));
    add_row(spare_row);
    code_ += "\n};\n";
    return name;
  }
  std::string add_numbers(const std::string& name, const std::vector<uint32_t>& numbers) {
    return add_table(
        "uint32_t", name, numbers, [](uint32_t number) { return c_text(number); }, "0");
  }
  std::string add_rows(const std::string& type, const std::string& name, const std::vector<std::string>& rows,
                       const std::string& spare_row) {
    return add_table(type, name, rows, std::identity(), spare_row);
  }

  void add_stages(const std::string& type, const std::function<std::string(size_t)>& row_of) {
    std::string rows;
    for (size_t index = 0; index < stages_.size(); ++index) rows += "  " + row_of(index) + ",\n";
    code_ += "static const " + type + ' ' + type + "s[] = {\n" + rows + "};\n";
  }

  void add_counts() {
    size_t max_rank = 1, formulas = 0, levels = 0;
    for (const core::Planner::Stage& stage : stages_) {
      for (const core::Plan::Tensor& output : stage.plan.values()) max_rank = std::max<size_t>(max_rank, output.rank);
      if (stage.arena) formulas = std::max(formulas, stage.arena->sizes.size());
      if (stage.arena) levels = std::max(levels, stage.arena->levels.size());
    }
    add_constant("input_count", graph_.inputs.size());
    add_constant("output_count", graph_.outputs.size());
    add_constant("max_rank", max_rank);
    add_constant("cell_count", planner_.cell_count());
    add_constant("stage_count", stages_.size());
    if (!stages_[0].arena) return;
    add_constant("formula_count", formulas);
    add_constant("level_count", levels);
  }

  void add_texts() {
    using enum core::PlanError;
    code_ += '\n';
    for (const auto& [name, error] : {std::pair("input_count", input_count), std::pair("element_count", element_count),
                                      std::pair("negative_size", negative_size), std::pair("overflow", overflow)}) {
      code_ += "static const char $_" + std::string(name) + "_text[] = " + c_literal(plan_error_message(error)) + ";\n";
    }
    // By core::Cause.
    const std::vector<std::string_view> causes{"", "the data decides", "symshape could not follow an op",
                                               "one of symshape's limits ran out", "an op has no rule"};
    add_table("const char*", "$_cause_texts", causes, c_literal, "NULL");
    const auto port_name = [](const core::Port& port) { return c_literal(port.name); };
    add_table("const char*", "$_input_names", graph_.inputs, port_name, "NULL");
    add_table("const char*", "$_output_names", graph_.outputs, port_name, "NULL");
  }

  std::string stage_row(size_t index) {
    const core::Analysis& analysis = index == 0 ? analysis_ : *from_zero_;
    const core::Plan& plan = stages_[index].plan;
    const core::Program& program = plan.program();
    const auto name = [&](const char* table) { return "$_" + std::string(table) + '_' + std::to_string(index); };
    const auto test_row = [](core::Plan::Test test, const std::string& failure = {}) {
      return c_row(test.slot, static_cast<int64_t>(test.cause), c_literal(failure));
    };
    const auto tensor_row = [](const core::Plan::Tensor& tensor, const std::string& failure) {
      return c_row(tensor.has_rank ? int64_t{tensor.rank} : -1, tensor.bits, tensor.first, tensor.element_count,
                   c_literal(failure));
    };

    FailureTexts texts(analysis);
    std::vector<std::string> places, inputs, outputs, conditions;
    for (const core::Slot slot : plan.slots()) places.push_back(test_row({slot, core::Cause::none}));
    for (const core::Plan::Tensor& input : plan.inputs()) {
      for (size_t place = 0; place < input.rank + input.element_count; ++place) {
        places[input.first + place] =
            test_row({plan.slots()[input.first + place], core::Cause::none}, texts.of_place(inputs.size(), place));
      }
      inputs.push_back(tensor_row(input, texts.of_rank(inputs.size())));
    }
    for (const core::Plan::Tensor& output : plan.values()) {
      outputs.push_back(
          tensor_row(output, "a size of " + core::printable(graph_.outputs[outputs.size()].name) + " has no value"));
    }
    for (const core::Cond condition : core::deciding_conditions(analysis)) {
      conditions.push_back(test_row(plan.conditions()[conditions.size()], texts.of_condition(condition)));
    }

    const auto range_row = [](const auto& entry) {
      const auto& [slot, range] = entry;
      return c_row(slot, range.lower, range.upper);
    };
    const auto operand_row = [](core::Program::Operand operand) { return c_row(operand.slot, operand.coefficient); };
    const std::string no_range = "{0, 0, 0}", no_test = "{0, 0, NULL}", no_tensor = "{0, 0, 0, 0, NULL}";
    const std::vector<std::string> tables{
        add_table("$_range", name("initial"), program.initial(), range_row, no_range),
        add_table("$_operand", name("operands"), program.operands(), operand_row, "{0, 0}"),
        add_table("$_step", name("steps"), program.steps(), step_row, "{0, 0, 0, 0, 0}"),
        add_rows("$_test", name("places"), places, no_test),
        add_rows("$_tensor", name("inputs"), inputs, no_tensor),
        add_rows("$_tensor", name("outputs"), outputs, no_tensor),
        add_table("$_range", name("guards"), plan.guards(), range_row, no_range),
        add_table("$_test", name("voiding_doubts"), plan.voiding_doubts(), test_row, no_test),
        add_rows("$_test", name("conditions"), conditions, no_test),
        add_table("$_test", name("doubts"), plan.doubts(), test_row, no_test)};
    return c_row(tables[0], program.initial().size(), tables[1], tables[2], program.steps().size(), tables[3],
                 tables[4], tables[5], tables[6], plan.guards().size(), tables[7], plan.voiding_doubts().size(),
                 tables[8], conditions.size(), tables[9], plan.doubts().size());
  }

  void add_value_names(size_t count) {
    std::vector<std::string_view> names(count);
    std::ranges::transform(graph_.values, names.begin(), &core::ValueSlot::name);
    add_table("const char*", "$_value_names", names, c_literal, "NULL");
    code_ += guard_source::kValueNames;
  }

  void add_layout(const core::ArenaLayout& layout) {
    code_ += guard_source::kLayoutInterface;
    code_ += "#define $_layout_bytes " + c_text(layout.bytes) + '\n';
    add_constant("layout_is_complete", layout.is_complete ? 1 : 0);
    add_table(
        "int64_t", "$_layout_offsets", layout.offsets, [](int64_t offset) { return c_text(offset); }, "0");
  }

  void add_arena() {
    static_assert(core::ArenaPlan::kNoRoom == 0 && core::ArenaPlan::kRuntime == 1 && core::ArenaPlan::kFirstLevel == 2);
    code_ += guard_source::kArenaTableTypes;
    add_constant("negligible_share", core::ArenaPlan::kNegligibleShare);
    add_stages("$_arena_stage", [this](size_t index) { return arena_stage_row(index); });
    code_ += guard_source::kPlacing;
  }

  std::string arena_stage_row(size_t index) {
    const core::ArenaPlan& arena = *stages_[index].arena;
    const auto name = [&](const std::string& table) { return "$_" + table + '_' + std::to_string(index); };
    std::vector<std::string> stacks;
    for (const core::ArenaPlan::Stack& stack : arena.stacks) {
      // The second stage often has the first one's places.
      const std::vector<core::ArenaPlan::Stack>& first = stages_[0].arena->stacks;
      const std::string table = "stack_" + std::to_string(stacks.size());
      const bool is_repeat = index > 0 && first[stacks.size()].places == stack.places;
      stacks.push_back(c_row(stack.summit, stack.level_count,
                             is_repeat ? "$_" + table + "_0" : add_numbers(name(table), stack.places)));
    }
    const auto formula_row = [](core::ArenaPlan::Size size) {
      return c_row(size.bits, size.first, size.count, size.is_read);
    };
    const auto change_row = [](core::ArenaPlan::Change change) { return c_row(change.formula, change.count); };
    const auto level_row = [](core::Level level) { return c_row(level.a, level.b, level.formula); };
    const std::vector<std::string> tables{
        add_table("$_formula", name("formulas"), arena.sizes, formula_row, "{0, 0, 0, 0}"),
        add_numbers(name("dims"), arena.dims),
        add_table("$_change", name("changes"), arena.changes, change_row, "{0, 0}"),
        add_numbers(name("moment_ends"), arena.moment_ends),
        add_table("$_level", name("levels"), arena.levels, level_row, "{0, 0, 0}"),
        add_rows("$_stack", name("stacks"), stacks, "{0, 0, NULL}")};
    return c_row(stages_[index].keeps_views, arena.is_complete, tables[0], arena.sizes.size(), tables[1], tables[2],
                 tables[3], arena.moment_ends.size(), tables[4], tables[5], stacks.size());
  }

  const core::Analysis& analysis_;
  const core::Graph& graph_;
  const GuardOptions& options_;
  std::unique_ptr<const core::Analysis> from_zero_;
  core::Planner planner_;
  const std::vector<core::Planner::Stage>& stages_;
  std::string code_;
};

}  // namespace

std::string guard_prefix_for(std::string_view path) {
  std::string prefix = std::filesystem::path(path).stem().string();
  std::ranges::replace_if(prefix, std::not_fn(is_c_name_part), '_');
  return !prefix.empty() && is_c_letter(prefix[0]) ? prefix : "guard_" + prefix;
}

void write_guard(const core::Analysis& analysis, const GuardOptions& options, Output& out) {
  if (options.prefix.empty() || !is_c_letter(options.prefix[0]) ||
      !std::ranges::all_of(options.prefix, is_c_name_part)) {
    throw core::Error(
        core::Fault::bad_argument,
        "a guard's prefix must be a letter and then letters, digits or '_', not " + core::in_quotes(options.prefix));
  }
  const std::string body = GuardWriter(analysis, options).body();
  const auto write = [&](std::string_view code) {
    for (size_t mark = 0; (mark = code.find('$')) != std::string_view::npos; code.remove_prefix(mark + 1)) {
      out << code.substr(0, mark) << options.prefix;
    }
    out << code;
  };
  // With its contents in the macro, a second guard of the same prefix fails to compile, rather than being skipped.
  const std::string macro = "SYMSHAPE_GUARD_$_" + std::to_string(std::hash<std::string>()(body));
  write(guard_source::kIntroduction);
  write("#ifndef " + macro + "\n#define " + macro + '\n');
  write(body);
  out << "\n#endif\n";
}

}  // namespace symshape::host
