#include "host/rewrite/annotate.hpp"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "core/solver/solver.hpp"
#include "host/rewrite/pieces.hpp"
#include "host/rewrite/restraint.hpp"
#include "host/rewrite/type_writer.hpp"

namespace symshape::host::onnx {
namespace {

// Lists the model's values under the ids that the analysis has for them.
OnnxListing list_values(std::string_view model, const core::Graph& analysed) {
  OnnxListing listing;
  const auto graph = read_onnx(model, "", &listing);
  const auto same_value = [](const core::ValueSlot& a, const core::ValueSlot& b) {
    return a.name == b.name && a.producer == b.producer;
  };
  const auto same_node = [&](const core::Node& a, const core::Node& b) {
    return graph->op_types[a.type].name == analysed.op_types[b.type].name && std::ranges::equal(a.operands, b.operands);
  };
  if (!std::ranges::equal(graph->values, analysed.values, same_value) ||
      !std::ranges::equal(graph->nodes, analysed.nodes, same_node)) {
    throw core::Error(core::Fault::bad_argument, "the model to annotate is not the one that was analysed");
  }
  return listing;
}

// By input, the sizes that the caller's statements fix, with -1 for the rest. Inputs with none are left out.
std::unordered_map<std::string_view, std::vector<int64_t>> stated_sizes(const core::Analysis& analysis) {
  std::unordered_map<std::string_view, std::vector<int64_t>> stated;
  if (analysis.options.dims.empty() && analysis.options.assumes.empty() && analysis.options.values.empty()) return {};
  core::Algebra algebra(analysis.algebra);
  core::Solver solver(algebra);
  core::assume_premises(analysis, solver);
  const core::Graph& graph = *analysis.graph;
  for (size_t input = 0; input < graph.inputs.size(); ++input) {
    const std::span<const core::Expr> dims = analysis.inputs[input]->dims;
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      const core::Interval range = solver.bounds(dims[axis]);
      if (!range.is_point() || graph.values[graph.inputs[input].value].declared->dims[axis].size >= 0) continue;
      stated.try_emplace(graph.inputs[input].name, dims.size(), -1).first->second[axis] = range.lower;
    }
  }
  return stated;
}

class Annotator {
 public:
  Annotator(const OnnxListing& listing, const SafeAnalysis& safe)
      : safe_(safe),
        analysis_(*safe.analysis),
        graph_(*analysis_.graph),
        listing_(listing),
        restraints_(safe),
        stated_(stated_sizes(analysis_)),
        types_(analysis_, restraints_) {
    restraints_.for_loops_of_no_turns();
    // The optimiser would fold a fixed input's shape, and give such a loop's empty results other sizes.
    for (const core::Port& input : graph_.inputs) {
      if (restraints_[input.value] != Restraint::none) stated_.erase(input.name);
    }
    restraints_.for_uneven_concats();
    restraints_.for_regions_that_never_run();
    restraints_.for_fused_reshapes();
    // A declared shape that is not replaced stays in the file, with its names.
    const core::Graph& file = *graph_.original;
    for (core::ValueId id = 0; id < file.values.size(); ++id) {
      const bool stays = !analysis_.values[id]->has_rank || restraints_[id] == Restraint::no_shape;
      if (stays && file.values[id].declared != nullptr) types_.reserve_names(*file.values[id].declared);
    }
  }

  std::string annotate(std::string_view model) {
    has_optionals_ = has_optionals(model, graph_);
    copy_message(model, {ModelProto::graph}, [&](std::string_view graph) { copy_graph(graph, true); });
    return out_.joined();
  }

 private:
  // Fields with these keys are filled by `copy_contents`; the rest are kept.
  template <class CopyContents>
  void copy_message(std::string_view bytes, std::initializer_list<uint32_t> keys, CopyContents copy_contents) {
    for_each_field(bytes, [&](const Field& field) {
      if (std::ranges::find(keys, field.key) == keys.end()) return out_.keep(field.whole);
      out_.edit_field(field, [&] { copy_contents(field.contents); });
    });
  }

  void copy_node(const Field& node) {
    if (graph_.regions.size() == 1) return out_.keep(node.whole);
    out_.edit_field(node, [&] {
      copy_message(node.contents, {NodeProto::attribute}, [&](std::string_view attribute) {
        copy_message(attribute, {AttributeProto::graph, AttributeProto::graphs},
                     [&](std::string_view graph) { copy_graph(graph, false); });
      });
    });
  }

  void copy_graph(std::string_view bytes, bool is_main) {
    const auto listed = listing_.find(bytes.data());
    if (listed == listing_.end()) return out_.keep(bytes);  // an argument of a function
    struct Entry {
      core::ValueId value;
      bool is_declared;
    };
    std::unordered_map<std::string_view, Entry> entries(listed->second.size());
    for (const auto [name, value] : listed->second) {
      if (!is_main || graph_.values[value].producer != core::kNoNode) entries.emplace(name, Entry{value, false});
    }

    for_each_field(bytes, [&](const Field& field) {
      if (field.key == GraphProto::node) return copy_node(field);
      if (field.key == GraphProto::input || field.key == GraphProto::output || field.key == GraphProto::value_info) {
        const std::string_view name = find_bytes(field.contents, ValueInfoProto::name);
        if (const auto found = entries.find(name); found != entries.end()) {
          found->second.is_declared = true;
          if (write_value_info(field.key, field.contents, found->second.value)) return;
        } else if (const auto stated = stated_.find(name); is_main && stated != stated_.end()) {
          return write_type(field.key, field.contents,
                            with_sizes(find_bytes(field.contents, ValueInfoProto::type), stated->second));
        }
      }
      out_.keep(field.whole);
    });
    for (const auto [name, value] : listed->second) {
      if (const auto found = entries.find(name); found != entries.end() && !found->second.is_declared) {
        write_value_info(GraphProto::value_info, make_field(ValueInfoProto::name, name), value);
      }
    }
  }

  // False if there is nothing to write.
  bool write_value_info(uint32_t key, std::string_view old, core::ValueId value) {
    const core::NodeId producer = graph_.values[value].producer;
    // What the file says of such a result is all that is known of it.
    if (producer != core::kNoNode && safe_.rules->pack_of(graph_.nodes[producer].type).empty()) return false;
    const std::string_view old_type = find_bytes(old, ValueInfoProto::type);
    if (old_type.empty() && has_optionals_ && may_be_optional(graph_, value)) return false;
    const std::string type = types_.write(value, old_type);
    if (!type.empty()) write_type(key, old, type);
    return !type.empty();
  }

  void write_type(uint32_t key, std::string_view value_info, std::string_view type) {
    out_.add(make_field(key, set_field(value_info, ValueInfoProto::type, type)));
  }

  const SafeAnalysis& safe_;
  const core::Analysis& analysis_;
  const core::Graph& graph_;
  const OnnxListing& listing_;
  Restraints restraints_;
  std::unordered_map<std::string_view, std::vector<int64_t>> stated_;
  TypeWriter types_;
  Pieces out_;
  bool has_optionals_ = false;
};

}  // namespace

std::string annotated(std::string_view outline, const OnnxListing& listing, const SafeAnalysis& safe) {
  return Annotator(listing, safe).annotate(outline);
}

Edit annotation(const core::Analysis& analysis) {
  if (analysis.graph->format != core::Format::onnx) {
    throw core::Error(core::Fault::bad_argument, "only an ONNX model can be annotated");
  }
  return [&analysis](std::string_view outline) {
    const OnnxListing listing = list_values(outline, *analysis.graph);
    return annotated(outline, listing, infer_safely(analysis.graph, analysis.rules, analysis.options));
  };
}

}  // namespace symshape::host::onnx
