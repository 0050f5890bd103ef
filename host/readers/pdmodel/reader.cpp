// Builds the graph from a program's blocks, whose ops read and assign variables.
//
// Each assignment makes a new value. A block has no arguments and no results, but assigns the variables of the blocks
// around it, so those become what its region yields and what a while carries.
#include "host/readers/pdmodel/reader.hpp"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "host/readers/paddle/release.hpp"
#include "host/readers/pdmodel/translator.hpp"
#include "host/readers/protobuf.hpp"

namespace symshape::host {
namespace pdmodel {
namespace {

using core::kNoValue;

class BlockReader {
 public:
  BlockReader(core::Graph& graph, const ProgramDesc& program)
      : graph_(graph),
        program_(program),
        variables_(graph),
        emitter_(graph, variables_),
        translator_(graph, variables_, emitter_, program.version),
        assigned_names_(program.blocks.size()) {}

  void read_program() try {
    variables_.enter(program_.blocks[0]);
    read_ops(0, core::kMainRegion);
    graph_.inputs = in_column_order(std::move(inputs_));
    graph_.outputs = in_column_order(std::move(outputs_));
    variables_.name_values();
  } catch (const core::Error& error) {
    if (place_.empty()) throw;
    throw core::Error(error.fault(), core::printable(place_) + " #" + std::to_string(number_) + ": " + error.what());
  }

 private:
  struct Column {
    int64_t number;
    core::Port port;
  };
  using Names = std::vector<std::string_view>;

  static std::vector<core::Port> in_column_order(std::vector<Column> columns) {
    std::stable_sort(columns.begin(), columns.end(),
                     [](const Column& a, const Column& b) { return a.number < b.number; });
    std::vector<core::Port> ports;
    std::unordered_set<std::string_view> names;
    for (const Column& column : columns) {
      if (names.insert(column.port.name).second) ports.push_back(column.port);
    }
    return ports;
  }

  void read_ops(size_t block, core::RegionId region) {
    uint32_t number = program_.blocks[block].first_op_number;
    OpDesc op;
    for (const std::string_view bytes : program_.blocks[block].ops) {
      place_ = "op";  // until it is known to have a type
      number_ = number;
      parse_op(bytes, op);
      place_ = op.type;
      read_op({op, region, number++, scope_of(op)});
    }
  }

  void read_op(const Site& site) {
    const OpDesc& op = site.op;
    if (site.region == core::kMainRegion) {
      if (op.type == "feed") return feed(variables_[only_variable(op.outputs, "Out")], integer(op, "col"));
      feed_unfed_data(op);
      if (op.type == "fetch") return fetch(site);
    }
    const Names blocks_assign = names_assigned_by_blocks_of(op, variables_.depth());
    if (op.type == "while") return read_while(site, blocks_assign);
    const bool is_conditional = op.type == "conditional_block" || op.type == "conditional_block_infer";
    if (is_conditional && integer(op, "is_scalar_condition") != 0) return read_conditional(site, blocks_assign);
    // Of another op's blocks, only what it lists as its outputs is known.
    for (const std::string_view name : blocks_assign) variables_[name].value = graph_.add_value({});
    translator_.translate(site);
  }

  void feed(Variable& variable, int64_t column) {
    const std::string name = core::in_quotes(variable.declared.name);
    if (!variable.is_declared) protobuf::malformed("it feeds " + name + ", which the file does not have");
    if (!fed_.insert(&variable).second) protobuf::malformed(name + " is fed twice");
    const core::DeclaredType* type = &variables_.type_of(variable);
    inputs_.push_back({column, {graph_.arena.copy(variable.declared.name), variables_.assign(variable, type)}});
  }

  // A program that was not saved for inference has no feed ops.
  void feed_unfed_data(const OpDesc& op) {
    for (const Slot& slot : op.inputs) {
      for (const std::string_view name : slot.variables) {
        Variable& variable = variables_[name];
        if (variable.declared.is_data && variable.value == kNoValue && !fed_.contains(&variable))
          feed(variable, INT64_MAX);
      }
    }
  }

  void fetch(const Site& site) {
    const std::string_view name = only_variable(site.op.inputs, "X");
    outputs_.push_back({integer(site.op, "col"), {graph_.arena.copy(name), emitter_.read(site, name)}});
  }

  // Its operands are the condition, and then what each result is where the block does not run.
  void read_conditional(const Site& site, const Names& assigned) {
    Values operands{emitter_.read(site, only_variable(site.op.inputs, "Cond"))};
    const std::vector<Variable*> outer = variables_named(assigned);
    Values before;
    for (Variable* variable : outer) before.push_back(variables_.value_of(*variable));
    const core::RegionId region = graph_.add_region();
    read_block(site, region);
    Values results;
    for (size_t index = 0; index < outer.size(); ++index) {
      if (outer[index]->value == before[index] || outer[index]->value == kNoValue) continue;
      graph_.regions[region].yields.push_back(outer[index]->value);
      operands.push_back(before[index]);
      results.push_back(variables_.assign(*outer[index]));
    }
    emitter_.add(site, "pd_legacy.conditional_block", operands, results, {}, {&region, 1});
  }

  void read_while(const Site& site, const Names& assigned) {
    const std::string_view condition = only_variable(site.op.inputs, "Condition");
    const auto value_or_unknown = [&](Variable& variable) {
      const core::ValueId value = variables_.value_of(variable);
      return value != kNoValue ? value : graph_.add_value({});
    };
    Values operands{emitter_.read(site, condition)};
    const std::vector<Variable*> carried = variables_named(assigned);
    const core::RegionId region = graph_.add_region();
    for (Variable* variable : carried) {
      operands.push_back(value_or_unknown(*variable));
      variable->value = graph_.add_value({});
      graph_.regions[region].arguments.push_back(variable->value);
    }
    read_block(site, region);
    Values yields{value_or_unknown(variables_[condition])}, results;
    for (Variable* variable : carried) {
      yields.push_back(value_or_unknown(*variable));
      results.push_back(variables_.assign(*variable));
    }
    graph_.regions[region].yields = std::move(yields);
    emitter_.add(site, "pd_op.while", operands, results, {}, {&region, 1});
  }

  void read_block(const Site& owner, core::RegionId region) {
    const std::vector<size_t> blocks = blocks_of(owner.op);
    if (blocks.size() != 1) protobuf::malformed("it must have one block");
    variables_.enter(program_.blocks[blocks[0]]);
    read_ops(blocks[0], region);
    variables_.leave();
    place_ = owner.op.type;
    number_ = owner.number;
  }

  std::vector<Variable*> variables_named(const Names& names) {
    std::vector<Variable*> found;
    for (const std::string_view name : names) {
      if (Variable& variable = variables_[name]; variable.declared.kind != VarDesc::Kind::other)
        found.push_back(&variable);
    }
    return found;
  }

  std::vector<size_t> blocks_of(const OpDesc& op) {
    std::vector<size_t> blocks;
    for (const std::string_view name : {"sub_block", "blocks"}) {
      const std::optional<AttrValue> given = attribute(op, name);
      if (!given || given->refers != AttrValue::Refers::to_blocks) continue;
      for (const int64_t block : std::span(given->value.integers, given->value.count)) {
        if (block < 1 || block >= std::ssize(program_.blocks)) {
          protobuf::malformed("the file has no inner block " + std::to_string(block));
        }
        blocks.push_back(static_cast<size_t>(block));
      }
    }
    return blocks;
  }

  // The variables that the op's blocks assign and do not own, at any depth. The outermost op surveys all blocks within
  // it, and so finds one that is used twice, which could otherwise take exponential time.
  Names names_assigned_by_blocks_of(const OpDesc& op, size_t depth) {
    Names names;
    for (const size_t block : blocks_of(op)) {
      if (variables_.depth() == 1) survey(block, depth);
      names.insert(names.end(), assigned_names_[block]->begin(), assigned_names_[block]->end());
    }
    return names;
  }

  void survey(size_t block, size_t depth) {
    if (depth > core::kMaxNesting) protobuf::past_limit("blocks are nested", core::kMaxNesting, "deep");
    if (assigned_names_[block]) protobuf::malformed("block " + std::to_string(block) + " is used twice");
    Names& assigned = assigned_names_[block].emplace();
    std::unordered_set<std::string_view> seen;
    for (const VarDesc& own : program_.blocks[block].variables) {
      if (!own.is_persistable) seen.insert(own.name);
    }
    const auto note = [&](const auto& names) {
      std::copy_if(names.begin(), names.end(), std::back_inserter(assigned),
                   [&](std::string_view name) { return seen.insert(name).second; });
    };
    OpDesc op;
    for (const std::string_view bytes : program_.blocks[block].ops) {
      parse_op(bytes, op);
      for (const Slot& slot : op.outputs) note(slot.variables);
      note(names_assigned_by_blocks_of(op, depth + 1));
    }
  }

  static std::string_view only_variable(std::span<const Slot> slots, std::string_view slot) {
    const std::span<const std::string_view> names = variables_in(slots, slot);
    if (names.size() != 1) protobuf::malformed("its slot " + core::in_quotes(slot) + " must have one variable");
    return names[0];
  }

  // It lasts until the next call.
  std::optional<AttrValue> attribute(const OpDesc& op, std::string_view name) {
    scratch_.rewind({});
    const AttrDesc* found = op.attribute(name);
    return found != nullptr ? std::optional(parse_attribute(*found, scratch_)) : std::nullopt;
  }

  int64_t integer(const OpDesc& op, std::string_view name) {
    const std::optional<AttrValue> given = attribute(op, name);
    return given && given->value.kind == SYMSHAPE_ATTRIBUTE_INTEGER ? *given->value.integers : 0;
  }

  // "/neck/conv/" becomes "neck/conv".
  std::string_view scope_of(const OpDesc& op) {
    const std::optional<AttrValue> given = attribute(op, "op_namescope");
    if (!given || given->value.kind != SYMSHAPE_ATTRIBUTE_TEXT) return {};
    std::string_view path(given->value.texts->data, given->value.texts->size);
    if (path.starts_with('/')) path.remove_prefix(1);
    if (path.ends_with('/')) path.remove_suffix(1);
    return graph_.arena.copy(path);
  }

  core::Graph& graph_;
  const ProgramDesc& program_;
  Variables variables_;
  Emitter emitter_;
  Translator translator_;
  core::Arena scratch_;
  std::vector<std::optional<Names>> assigned_names_;  // by block, once it is surveyed
  std::vector<Column> inputs_, outputs_;
  std::unordered_set<const Variable*> fed_;
  // The op that a message is about.
  std::string_view place_;
  uint32_t number_ = 0;
};

// A file that names no release is read as Paddle 2.6 does.
paddle::Release release_of(int64_t version) {
  if (version <= 0) return {.major = 2, .minor = 6, .is_stated = false};
  return {.major = version / 1'000'000, .minor = version / 1'000 % 1'000};
}

}  // namespace
}  // namespace pdmodel

std::unique_ptr<core::Graph> read_pdmodel(std::string_view bytes) try {
  auto graph = std::make_unique<core::Graph>();
  graph->format = core::Format::paddle;
  const pdmodel::ProgramDesc program = pdmodel::parse_program(bytes);
  if (program.blocks.empty() || program.blocks[0].ops.empty()) protobuf::malformed("the Paddle program has no ops");
  pdmodel::BlockReader(*graph, program).read_program();
  paddle::record_release(*graph, pdmodel::release_of(program.version));
  return graph;
} catch (const protozero::exception& error) {
  protobuf::corrupt(error);
}

}  // namespace symshape::host
