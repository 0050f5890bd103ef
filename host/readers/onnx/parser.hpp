// Parses graphs and functions. All that the finished graph keeps goes straight into its arena.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "host/readers/onnx/attributes.hpp"
#include "host/readers/onnx/callees.hpp"
#include "host/readers/onnx/source.hpp"

namespace symshape::host::onnx {

class Parser {
 public:
  Parser(core::Graph& graph, Callees& callees, const std::string& path)
      : arena_(graph.arena),
        callees_(callees),
        tensors_(graph, path),
        types_(arena_),
        attributes_(arena_, tensors_, types_) {}

  // What these return lasts as long as the parser.
  const SourceGraph& parse_main(std::string_view bytes) { return parse_graph(bytes, 0); }
  const SourceFunction& parse_function(OwnerId owner);

  NameTable& names() { return names_; }

 private:
  SourceGraph& parse_graph(std::string_view bytes, size_t depth);
  void parse_node(std::string_view bytes, size_t depth, SourceNode& node);
  // Parses the attribute's graphs.
  LateAttribute parse_late(const RawAttribute& attribute, size_t depth);
  Declaration parse_value_info(std::string_view bytes);
  Declaration declare(std::string_view name, const core::DeclaredType* type, const char* role);
  void list_captures(SourceGraph& graph);
  NameId name_id(std::string_view text) { return text.empty() ? kNoName : names_.intern(owner_, text); }

  core::Arena& arena_;
  Callees& callees_;
  TensorReader tensors_;
  TypeReader types_;
  AttributeReader attributes_;

  NameTable names_;
  OwnerId owner_ = kModelOwner;
  uint32_t next_number_ = 0;
  core::Arena scratch_;
  std::deque<SourceGraph> graphs_;
  std::vector<const SourceGraph*> seen_in_;  // by NameId, for list_captures
  // Stacks, since a node's graphs are parsed in the middle of it.
  std::vector<NameId> reads_;
  std::vector<NameId> results_;
  std::vector<core::Attribute> plain_;
  std::vector<LateAttribute> late_;
};

}  // namespace symshape::host::onnx
