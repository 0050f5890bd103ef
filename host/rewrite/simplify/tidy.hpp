// Edits of a tree that need no shapes.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/infer/names.hpp"
#include "host/rewrite/simplify/tree.hpp"

namespace symshape::host::onnx {

using Renames = std::unordered_map<std::string, std::string>;

// Names each value of the graph, and of those in it, by its old name after `prefix`, with a suffix if that is taken.
// Those in `given` get the name that is there instead. The outer graph's values go first.
void claim_names(GraphTree& graph, core::NamePool& taken, const std::string& prefix = {}, Renames given = {});

// The rest need each value's name to be unique in the model.

// Makes the graph's output i be the value `sources[i]`, under the name that it has.
void connect_outputs(GraphTree& graph, const std::vector<std::string>& sources);

// Removes the nodes, initializers and value_infos that nothing needs, and tells apart nodes of one name.
void remove_dead(GraphTree& graph);

}  // namespace symshape::host::onnx
