// Builds the graph from PIR's ops, in which each value is defined once but may then be overwritten in place.
//
// To make that pure, later uses of an overwritten value read the op's result instead; cf.tuple_push and cf.tuple_pop
// gain a last result, the stack as they leave it; and an op with regions gains a last yield and result for each outer
// value that is overwritten inside, which a while also carries. A value whose memory may have been written in any
// other way, such as through a view, is read through a cf.forget_elements, which is not Paddle's own op.
#include "host/readers/paddle/reader.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_set>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "host/readers/paddle/attributes.hpp"
#include "host/readers/paddle/in_place.hpp"
#include "host/readers/paddle/release.hpp"
#include "host/readers/paddle/variables.hpp"

namespace symshape::host {
namespace pir {
namespace {

using core::kNoValue;
using core::ValueId;

constexpr int64_t kNewestVersion = 4;
constexpr size_t kMaxRegionsOfOp = 2;
constexpr std::array<std::string_view, 5> kDialects = {"builtin", "pd_op", "cf", "custom_op", "dist_op"};

// "1.conv2d" becomes "pd_op.conv2d".
std::string full_op_name(std::string_view tag) {
  const bool numbered = tag.size() > 2 && tag[1] == '.' && static_cast<size_t>(tag[0] - '0') < kDialects.size();
  return numbered ? std::string(kDialects[tag[0] - '0']).append(tag.substr(1)) : std::string(tag);
}

const Json& only_item(const Json& list, const char* owner, const char* item) {
  if (list.size() != 1) {
    malformed(std::string(owner) + " must have one " + item + ", not " + std::to_string(list.size()));
  }
  return list.item(0);
}

const Json& block_of(const Json& region) { return only_item(region[Key::blocks], "a region", "block"); }

std::string_view port_name(const core::Node& node) {
  for (const core::Attribute& attribute : node.attributes) {
    if (attribute.name != "name") continue;
    if (attribute.kind != SYMSHAPE_ATTRIBUTE_TEXT) malformed("attribute 'name' must be a string");
    return {attribute.texts->data, attribute.texts->size};
  }
  malformed("attribute 'name' is missing");
}

class ProgramReader {
 public:
  explicit ProgramReader(core::Graph& graph) : graph_(graph), types_(graph.arena), attributes_(graph.arena, types_) {}

  void read_outermost_op(const Json& op) {
    try {
      read_op(op, core::kMainRegion);
    } catch (const core::Error& error) {
      const std::string_view name = place_.tag.substr(place_.tag.rfind('.') + 1);
      throw core::Error(error.fault(),
                        core::printable(name) + " #" + std::to_string(place_.number) + ": " + error.what());
    }
  }

  // The document without the outermost ops. It comes last, since "base_code" may follow them.
  void check_frame(const Json& document) {
    const Json* header = document.kind() == Json::Kind::object ? document.find(Key::base_code) : nullptr;
    if (header == nullptr) malformed("the file is JSON, but not a Paddle program: it has no \"base_code\"");
    if (const std::string_view magic = (*header)[Key::magic].text(); magic != "pir") {
      malformed("the file is not a Paddle program: its magic is " + core::in_quotes(magic) + ", not 'pir'");
    }
    const int64_t version = (*header)[Key::version].integer();
    // Paddle 3.0 writes version 1, and each minor release so far the next.
    paddle::record_release(graph_, {.major = 3, .minor = std::clamp<int64_t>(version, 1, kNewestVersion) - 1});
    if (version > kNewestVersion) {
      graph_.warnings.push_back("the file has PIR version " + std::to_string(version) + ", and is read as version " +
                                std::to_string(kNewestVersion) + ", the newest that symshape knows");
    }
    const Json& block = block_of(only_item(document[Key::program][Key::regions], "the program", "region"));
    if (block[Key::ops].size() != 0) malformed("each item of \"ops\" must be an object");
  }

 private:
  // The op that a message is about.
  struct Place {
    std::string_view tag;
    uint32_t number = 0;
  };

  void read_op(const Json& op, core::RegionId region) {
    place_ = {"op", op_count_++};  // until it is known to have a tag
    const std::string_view tag = op[Key::tag].text();
    place_.tag = tag == "p" ? "parameter" : tag;
    if (tag == "p" || tag == "0.parameter") {
      const Json& results = op[Key::results];
      graph_.constants.push_back(define_source(tag == "p" ? results : only_item(results, "it", "result")));
      return;
    }
    core::Node node{.number = place_.number};
    attributes_.read(op, node);
    if (tag == "1.data" || tag == "1.feed") {
      const ValueId value = define_source(only_item(op[Key::results], "it", "result"));
      add_port(graph_.inputs, input_names_, {port_name(node), value}, "input");
    } else if (tag == "2.yield") {
      if (region == core::kMainRegion) malformed("it is not inside an if or a while");
      const std::span<const ValueId> yields = read_operands(op, 0);
      graph_.regions[region].yields.assign(yields.begin(), yields.end());
    } else {
      read_node(op, tag, node, region);
    }
  }

  void read_node(const Json& op, std::string_view tag, core::Node& node, core::RegionId region) {
    node.type = op_type(tag);
    const Json* regions = op.find(Key::regions);
    const std::vector<int64_t> inside = regions != nullptr ? ids_overwritten_in(*regions) : std::vector<int64_t>();
    // An inner id comes to name an outer variable only through an op that overwrites it by an outer id.
    const std::vector<Variable> threaded = variables_.among(inside);
    const bool loops = tag == "1.while";
    const std::span<ValueId> operands = read_operands(op, loops ? threaded.size() : 0);
    const std::vector<ValueId> before = read_variables(threaded);
    const auto first_inner = static_cast<core::NodeId>(graph_.nodes.size());
    if (loops) std::copy(before.begin(), before.end(), operands.last(before.size()).begin());
    const bool changes_stack = tag == "2.tuple_push" || tag == "2.tuple_pop";
    const std::span<ValueId> results = add_results(op, threaded.size() + (changes_stack ? 1 : 0));
    if (regions != nullptr) node.regions = read_regions(*regions, threaded, before, loops);
    write_variables(threaded, results.last(threaded.size()));
    define_results(op, tag, results, changes_stack);
    node.operands = operands;
    node.results = results;
    node.overwrites = overwritten_by(op, tag, operands, first_inner);
    add_aliases(node, tag, op[Key::results].size());
    graph_.add_node(region, node);

    if (tag == "1.fetch" && region == core::kMainRegion) {
      if (results.size() != 1 || results[0] == kNoValue) malformed("it must have one result");
      add_port(graph_.outputs, output_names_, {port_name(node), results[0]}, "output");
    }
  }

  // The values that an op overwrites. From a loop's second turn on, so have all that its body does.
  std::span<const ValueId> overwritten_by(const Json& op, std::string_view tag, std::span<const ValueId> operands,
                                          core::NodeId first_inner) {
    std::vector<ValueId> written;
    if (may_overwrite_any_operand(tag)) written.assign(operands.begin(), operands.end());
    if (const std::optional<size_t> operand = overwritten_operand(tag);
        operand && *operand < op[Key::operands].size()) {
      written.push_back(operands[*operand]);
    }
    if (tag == "1.while" && !operands.empty()) {
      written.push_back(operands[0]);
      for (const core::Node& inner : std::span(graph_.nodes).subspan(first_inner)) {
        written.insert(written.end(), inner.overwrites.begin(), inner.overwrites.end());
      }
    }
    std::ranges::sort(written);
    written.erase(std::unique(written.begin(), written.end()), written.end());
    std::erase(written, kNoValue);
    return graph_.arena.copy(written);
  }

  void add_alias(ValueId a, ValueId b) {
    if (a != kNoValue && b != kNoValue) graph_.aliases.emplace_back(a, b);
  }

  // In this format a region's result is the tensor that it yields, not a copy, and a while's argument is that or its
  // operand. Arrays are passed on as copies. An in-place custom op may give back any of its operands.
  void add_aliases(const core::Node& node, std::string_view tag, size_t own_results) {
    // These share some of their operand's bytes, or all in another order, so their rules state no view.
    const bool is_strided = tag == "1.as_strided" || tag == "1.view_slice" || tag == "1.index_select_strided";
    if (is_strided && !node.operands.empty() && own_results > 0) add_alias(node.results[0], node.operands[0]);
    if (may_overwrite_any_operand(tag) && !node.operands.empty()) {
      for (const ValueId operand : node.operands) add_alias(node.results.empty() ? kNoValue : node.results[0], operand);
      for (const ValueId result : node.results) add_alias(node.results[0], result);
    }
    const size_t conditions = tag == "1.while" ? 1 : 0;
    for (const core::RegionId region : node.regions) {
      const core::Region& body = graph_.regions[region];
      for (size_t i = 0; i < own_results; ++i) {
        const ValueId result = node.results[i];
        if (result == kNoValue || graph_.values[result].declared->kind != core::DeclaredType::Kind::tensor) continue;
        if (conditions + i < body.yields.size()) add_alias(result, body.yields[conditions + i]);
        if (conditions > 0 && conditions + i < node.operands.size()) add_alias(result, node.operands[conditions + i]);
        if (i < body.arguments.size()) add_alias(result, body.arguments[i]);
      }
    }
  }

  // Leaves room for `extra` more at the end.
  std::span<ValueId> read_operands(const Json& op, size_t extra) {
    const Json& listed = op[Key::operands];
    const std::span<ValueId> operands = graph_.arena.allocate<ValueId>(listed.size() + extra);
    size_t index = 0;
    for (const Json& operand : listed) {
      const int64_t id = operand[Key::id].integer();
      operands[index++] = id == 0 ? kNoValue : variables_[variables_.lookup(id)];
    }
    return operands;
  }

  // The op's own results, then `extra` without a name.
  std::span<ValueId> add_results(const Json& op, size_t extra) {
    const Json& listed = op[Key::results];
    const std::span<ValueId> results = graph_.arena.allocate<ValueId>(listed.size() + extra);
    size_t index = 0;
    for (const Json& result : listed) {
      const Json& type = result[Key::type];
      results[index++] = type[Key::tag].text() == "NULL" ? kNoValue : add_value(result[Key::id].integer(), type);
    }
    while (index < results.size()) results[index++] = graph_.add_value({});
    return results;
  }

  void define_results(const Json& op, std::string_view tag, std::span<const ValueId> results, bool changes_stack) {
    std::optional<Variable> shared;  // the variable of the result to come, if it has none of its own
    const Json& operands = op[Key::operands];
    const std::optional<size_t> operand = overwritten_operand(tag);
    if (operand && *operand < operands.size() && !results.empty()) {
      const int64_t id = operands.item(*operand)[Key::id].integer();
      const ValueId contents = changes_stack ? results.back() : results.front();
      if (id != 0 && contents != kNoValue) {
        const Variable overwritten = variables_.lookup(id);
        variables_.set(overwritten, contents);
        if (!changes_stack) shared = overwritten;
      }
    }
    size_t index = 0;
    for (const Json& result : op[Key::results]) {
      const int64_t id = result[Key::id].integer();
      const Variable variable = shared ? *shared : variables_.add(results[index]);
      if (id != 0) variables_.define(id, variable);
      // A stack, its inlet and its outlet are one thing.
      shared = tag == "2.stack_create" ? std::optional(variable) : std::nullopt;
      ++index;
    }
  }

  std::span<const core::RegionId> read_regions(const Json& regions, std::span<const Variable> threaded,
                                               std::span<const ValueId> before, bool loops) {
    if (regions.size() > kMaxRegionsOfOp) malformed("it has " + std::to_string(regions.size()) + " regions");
    if (variables_.depth() == core::kMaxNesting) {
      throw core::Error(core::Fault::over_limit,
                        "regions are nested more than " + std::to_string(core::kMaxNesting) + " deep");
    }
    const Place owner = place_;
    std::vector<core::RegionId> ids;
    for (const Json& region : regions) {
      ids.push_back(read_block(block_of(region), threaded, loops));
      write_variables(threaded, before);
      place_ = owner;
    }
    return graph_.arena.copy(ids);
  }

  core::RegionId read_block(const Json& block, std::span<const Variable> threaded, bool loops) {
    const core::RegionId region = graph_.add_region();
    variables_.enter_region();
    for (const Json& argument : block[Key::arguments]) {
      const int64_t id = argument[Key::tag].integer();
      graph_.regions[region].arguments.push_back(define_value(id, argument[Key::type]));
    }
    if (loops) {
      for (const Variable variable : threaded) {
        variables_.set(variable, graph_.add_value({}));
        graph_.regions[region].arguments.push_back(variables_[variable]);
      }
    }
    for (const Json& op : block[Key::ops]) read_op(op, region);
    for (const ValueId value : read_variables(threaded)) graph_.regions[region].yields.push_back(value);
    variables_.leave_region();
    return region;
  }

  std::vector<ValueId> read_variables(std::span<const Variable> variables) {
    std::vector<ValueId> values;
    for (const Variable variable : variables) values.push_back(variables_[variable]);
    return values;
  }
  void write_variables(std::span<const Variable> variables, std::span<const ValueId> values) {
    for (size_t index = 0; index < variables.size(); ++index) variables_.set(variables[index], values[index]);
  }

  ValueId add_value(int64_t id, const Json& type) {
    std::array<char, 24> name{'%'};
    const char* end = std::to_chars(name.data() + 1, name.data() + name.size(), id).ptr;
    return graph_.add_value({name.data(), end}, types_.read(type));
  }
  ValueId define_value(int64_t id, const Json& type) {
    const ValueId value = add_value(id, type);
    variables_.define(id, variables_.add(value));
    return value;
  }
  // An input or a parameter.
  ValueId define_source(const Json& result) { return define_value(result[Key::id].integer(), result[Key::type]); }

  static void add_port(std::vector<core::Port>& ports, std::unordered_set<std::string_view>& names, core::Port port,
                       const char* kind) {
    if (!names.insert(port.name).second) {
      malformed(std::string("an earlier ") + kind + " is also named " + core::in_quotes(port.name));
    }
    ports.push_back(port);
  }

  core::OpTypeId op_type(std::string_view tag) {
    if (const auto found = op_types_.find(tag); found != op_types_.end()) return found->second;
    graph_.op_types.push_back({graph_.arena.copy(std::string_view(full_op_name(tag)))});
    return op_types_[graph_.arena.copy(tag)] = static_cast<core::OpTypeId>(graph_.op_types.size() - 1);
  }

  core::Graph& graph_;
  TypeReader types_;
  AttributeReader attributes_;
  Variables variables_{graph_};
  std::unordered_map<std::string_view, core::OpTypeId> op_types_;
  std::unordered_set<std::string_view> input_names_, output_names_;
  Place place_;
  uint32_t op_count_ = 0;
};

}  // namespace
}  // namespace pir

std::unique_ptr<core::Graph> read_paddle(std::string_view bytes) {
  auto graph = std::make_unique<core::Graph>();
  graph->format = core::Format::paddle;
  pir::ProgramReader reader(*graph);
  pir::parse_program(
      bytes, [&](const pir::Json& op) { reader.read_outermost_op(op); },
      [&](const pir::Json& document) { reader.check_frame(document); });
  return graph;
}

}  // namespace symshape::host
