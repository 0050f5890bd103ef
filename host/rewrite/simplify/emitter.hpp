// Adds nodes and constants to nested graphs, each once, and can take back what it added.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/infer/names.hpp"
#include "host/rewrite/simplify/tree.hpp"

namespace symshape::host::onnx {

class Emitter {
 public:
  // New values avoid the names in `taken`.
  Emitter(const core::NamePool& taken, int64_t ir_version) : taken_(taken), ir_version_(ir_version) {}

  // Graphs open inside one another. Nodes go to the current one, which need not be the innermost.
  void open(GraphTree& graph);
  void close();
  [[nodiscard]] size_t current() const { return current_; }
  // Gives the one that was current.
  size_t switch_to(size_t level);
  GraphTree& graph() { return *scopes_[current_].graph; }

  void append(NodeTree node);
  // For a node whose results depend on its operands alone: appends it, unless an equal one is in sight. Gives the
  // results' names. A node without results gets one.
  std::vector<std::string> share(NodeTree node);
  // The name of a constant with this TensorProto.
  std::string constant(const std::string& tensor);
  // Notes a constant of the original, so that nodes which read equal ones are equal.
  void note_constant(const std::string& name, const std::string& contents);

  // Runs each way, and keeps what was added by the first of those that add the fewest nodes. A way may give nothing.
  using Way = std::function<std::optional<std::string>()>;
  std::optional<std::string> cheapest(const std::vector<Way>& ways);
  // What takes back a change to a table that lists what was added.
  void on_undo(std::function<void()> undo);

 private:
  struct Scope {
    GraphTree* graph;
    std::unordered_map<std::string, std::vector<std::string>> results{};  // by what computes them
  };

  std::string fresh_name();
  [[nodiscard]] const std::vector<std::string>* find(const std::string& key) const;
  void remember(const std::string& key, std::vector<std::string> results);
  void undo_to(size_t mark);

  const core::NamePool& taken_;
  int64_t ir_version_;
  std::vector<Scope> scopes_;
  size_t current_ = 0;
  std::unordered_map<std::string, size_t> contents_ids_;
  std::unordered_map<std::string, size_t> constants_;  // by name: one of those ids
  size_t names_made_ = 0;
  size_t nodes_added_ = 0;  // but for constants
  size_t trials_ = 0;
  std::vector<std::function<void()>> undos_;  // empty outside a trial
};

}  // namespace symshape::host::onnx
