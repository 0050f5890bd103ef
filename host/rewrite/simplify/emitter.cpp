#include "host/rewrite/simplify/emitter.hpp"

#include <utility>

#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {

void Emitter::open(GraphTree& graph) {
  current_ = scopes_.size();
  scopes_.push_back({&graph});
}

void Emitter::close() {
  scopes_.pop_back();
  current_ = scopes_.size() - 1;
}

size_t Emitter::switch_to(size_t level) { return std::exchange(current_, level); }

void Emitter::append(NodeTree node) {
  const size_t cost = node.op_type == "Constant" ? 0 : 1;
  graph().nodes.push_back(std::move(node));
  nodes_added_ += cost;
  on_undo([this, cost, &nodes = graph().nodes] {
    nodes.pop_back();
    nodes_added_ -= cost;
  });
}

std::vector<std::string> Emitter::share(NodeTree node) {
  std::string key = make_field(NodeProto::op_type, node.op_type);
  for (const std::string& input : node.inputs) {
    const auto constant = constants_.find(input);
    key += constant != constants_.end() ? key_and_number(varint_key(1), constant->second)
                                        : make_field(NodeProto::input, input);
  }
  for (const AttributeTree& attribute : node.attributes)
    key += make_field(NodeProto::attribute, write_attribute(attribute));
  for (const std::string& output : node.outputs) key += output.empty() ? '-' : '+';
  if (node.outputs.empty()) key += '+';
  if (const std::vector<std::string>* found = find(key); found != nullptr && !node.must_run) return *found;

  if (node.outputs.empty()) node.outputs.push_back(fresh_name());
  std::vector<std::string> results = node.outputs;
  append(std::move(node));
  remember(key, results);
  return results;
}

std::string Emitter::constant(const std::string& tensor) {
  if (const std::vector<std::string>* found = find(tensor)) return found->front();
  std::string name = fresh_name();
  // Before IR version 4 an initializer must be an input too.
  if (ir_version_ < 4) {
    append({"Constant", {}, {name}, {tensor_attribute("value", tensor)}});
  } else {
    graph().initializers.push_back({GraphProto::initializer, name, tensor});
    on_undo([&initializers = graph().initializers] { initializers.pop_back(); });
  }
  note_constant(name, tensor);
  on_undo([this, name] { constants_.erase(name); });
  remember(tensor, {name});
  return name;
}

void Emitter::note_constant(const std::string& name, const std::string& contents) {
  constants_[name] = contents_ids_.try_emplace(contents, contents_ids_.size()).first->second;
}

std::optional<std::string> Emitter::cheapest(const std::vector<Way>& ways) {
  // Deeper in, the first way that works is taken, or the work could double with each level.
  constexpr size_t kDeepestChoice = 6;
  const size_t mark = undos_.size(), start = nodes_added_;
  const Way* best = nullptr;
  size_t least = SIZE_MAX;
  std::optional<std::string> result;
  ++trials_;
  for (const Way& way : ways) {
    result = way();
    if (result && nodes_added_ - start < least) {
      best = &way;
      least = nodes_added_ - start;
      if (least == 0 || trials_ > kDeepestChoice || best == &ways.back()) break;
    }
    undo_to(mark);
    result.reset();
  }
  if (!result && best != nullptr) result = (*best)();
  if (--trials_ == 0) undos_.clear();
  return result;
}

void Emitter::on_undo(std::function<void()> undo) {
  if (trials_ > 0) undos_.push_back(std::move(undo));
}

void Emitter::undo_to(size_t mark) {
  for (; undos_.size() > mark; undos_.pop_back()) undos_.back()();
}

std::string Emitter::fresh_name() {
  on_undo([this, made = names_made_] { names_made_ = made; });
  for (;;) {
    std::string name = "size_" + std::to_string(names_made_++);
    if (!taken_.has(name)) return name;
  }
}

const std::vector<std::string>* Emitter::find(const std::string& key) const {
  for (size_t level = 0; level <= current_; ++level) {
    if (const auto found = scopes_[level].results.find(key); found != scopes_[level].results.end())
      return &found->second;
  }
  return nullptr;
}

void Emitter::remember(const std::string& key, std::vector<std::string> results) {
  if (!scopes_[current_].results.emplace(key, std::move(results)).second) return;
  on_undo([this, key, level = current_] { scopes_[level].results.erase(key); });
}

}  // namespace symshape::host::onnx
