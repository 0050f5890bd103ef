#include "host/engine/graph_builder.hpp"

#include <unordered_set>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace symshape::host {
namespace {

[[noreturn]] void refuse_step(const std::string& message) { throw core::Error(core::Fault::bad_argument, message); }

void check_named(std::string_view name) {
  if (name.empty()) refuse_step("the name must not be empty");
}

}  // namespace

void GraphBuilder::check_new(Names names) const {
  std::unordered_set<std::string_view> seen;
  for (const std::string_view name : names) {
    if (!name.empty() && (definitions_.contains(name) || !seen.insert(name).second)) {
      refuse_step("the value " + core::in_quotes(name) + " is defined twice");
    }
  }
}

core::ValueId GraphBuilder::define(std::string_view name, const core::DeclaredType* type) {
  const core::ValueId value = graph_->add_value(name, type);
  if (!name.empty()) definitions_.emplace(graph_->values[value].name, Definition{value, frames_.back().region});
  return value;
}

core::ValueId GraphBuilder::find(std::string_view name) const {
  const auto found = definitions_.find(name);
  if (found == definitions_.end()) refuse_step("the value " + core::in_quotes(name) + " is not defined");
  const auto [value, region] = found->second;
  const core::NodeId producer = graph_->values[value].producer;
  for (const Frame& frame : frames_) {
    const bool inside_its_producer = &frame != &frames_.back() && frame.latest == producer;
    if (frame.region == region && !inside_its_producer) return value;
  }
  refuse_step("the value " + core::in_quotes(name) + " cannot be seen from this region");
}

std::vector<core::ValueId> GraphBuilder::find_all(Names names) const {
  std::vector<core::ValueId> values;
  for (const std::string_view name : names) values.push_back(name.empty() ? core::kNoValue : find(name));
  return values;
}

core::OpTypeId GraphBuilder::op_type(std::string_view op, int64_t version) {
  auto named = op_types_.find(op);
  if (named == op_types_.end()) named = op_types_.try_emplace(arena().copy(op)).first;
  const auto [type, is_new] = named->second.try_emplace(version, graph_->op_types.size());
  if (is_new) graph_->op_types.push_back({named->first, version});
  return type->second;
}

GraphBuilder::Frame& GraphBuilder::frame_with_op() {
  if (frames_.back().latest == core::kNoNode) refuse_step("this region has no op yet");
  return frames_.back();
}

void GraphBuilder::seal_latest_op() {
  Frame& frame = frames_.back();
  if (frame.latest == core::kNoNode) return;
  graph_->nodes[frame.latest].attributes = arena().copy(frame.attributes);
  graph_->nodes[frame.latest].regions = arena().copy(frame.regions);
  frame = {frame.region};
}

void GraphBuilder::check_in_main_region() const {
  if (frames_.size() > 1) refuse_step("a region has begun and not ended");
}

void GraphBuilder::add_input(std::string_view name, const core::DeclaredType* type) {
  check_in_main_region();
  check_named(name);
  check_new({&name, 1});
  const core::ValueId value = define(name, type);
  graph_->inputs.push_back({graph_->values[value].name, value});
}

void GraphBuilder::add_constant(std::string_view name, const core::DeclaredType* type) {
  check_named(name);
  check_new({&name, 1});
  graph_->constants.push_back(define(name, type));
}

void GraphBuilder::add_op(std::string_view op, int64_t version, std::string_view scope, Names operands, Names results) {
  check_named(op);
  check_new(results);
  const std::vector<core::ValueId> operand_ids = find_all(operands);
  seal_latest_op();
  std::vector<core::ValueId> result_ids;
  for (const std::string_view name : results) result_ids.push_back(name.empty() ? core::kNoValue : define(name));
  const core::Node node{.type = op_type(op, version),
                        .number = static_cast<uint32_t>(graph_->nodes.size()),
                        .scope = arena().copy(scope),
                        .operands = arena().copy(operand_ids),
                        .results = arena().copy(result_ids)};
  frames_.back().latest = graph_->add_node(frames_.back().region, node);
}

void GraphBuilder::add_attribute(const core::Attribute& attribute) {
  std::vector<core::Attribute>& attributes = frame_with_op().attributes;
  for (const core::Attribute& other : attributes) {
    if (other.name == attribute.name) refuse_step("the op already has an attribute " + core::in_quotes(other.name));
  }
  attributes.push_back(attribute);
}

void GraphBuilder::begin_region(Names arguments) {
  check_new(arguments);
  if (frames_.size() > core::kMaxNesting) {
    throw core::Error(core::Fault::over_limit, "regions nest more than " + std::to_string(core::kMaxNesting) + " deep");
  }
  Frame& outer = frame_with_op();
  const core::RegionId region = graph_->add_region();
  outer.regions.push_back(region);
  frames_.push_back({region});
  for (const std::string_view name : arguments) graph_->regions[region].arguments.push_back(define(name));
}

void GraphBuilder::end_region(Names yields) {
  if (frames_.size() == 1) refuse_step("no region has begun");
  graph_->regions[frames_.back().region].yields = find_all(yields);
  seal_latest_op();
  frames_.pop_back();
}

void GraphBuilder::add_output(std::string_view name) {
  check_in_main_region();
  const core::ValueId value = find(name);
  graph_->outputs.push_back({graph_->values[value].name, value});
}

std::unique_ptr<core::Graph> GraphBuilder::finish() {
  check_in_main_region();
  seal_latest_op();
  return std::exchange(*this, {}).graph_;
}

}  // namespace symshape::host
