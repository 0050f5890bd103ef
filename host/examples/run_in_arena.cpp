// The outline of a runtime. It plans an arena for a request, and walks the ops with each tensor at its place there.
// Run it beside pyramid.onnx.
#include <iostream>
#include <new>

#include "symshape/arena.hpp"

int main() try {
  // Once for the model.
  const symshape::Analysis analysis = symshape::Engine().infer(symshape::Model::from_path("pyramid.onnx"));
  const symshape::Graph owner(analysis);
  const symshape_graph_info& graph = owner.info();
  const symshape::ArenaPlan plan(analysis);
  symshape::ArenaPlan::Scratch scratch(plan);  // one for each thread

  // For each request.
  const int64_t shape[] = {1, 3, 64, 64};
  const symshape_input request{shape, 4, nullptr, 0};
  if (plan.run(&request, 1, scratch) == SYMSHAPE_VERDICT_INVALID || !scratch.arena.is_complete) return 1;
  const symshape_arena& arena = scratch.arena;
  constexpr std::align_val_t kAlignment{SYMSHAPE_DEFAULT_ALIGNMENT};
  char* memory = static_cast<char*>(operator new(arena.bytes, kAlignment));
  std::cout << arena.bytes << " bytes\n";

  // Copy the image to memory + arena.offsets[graph.inputs[0]], and then:
  for (size_t i = 0; i < graph.op_count; ++i) {
    const symshape_graph_op_info& op = *graph.ops[i];
    const int64_t result = op.results[0];
    if (graph.values[result]->role != SYMSHAPE_ROLE_COMPUTED) continue;  // a view, or made of weights
    char* output = memory + arena.offsets[result];                       // for your kernel, as are its operands
    std::cout << op.label << " writes " << arena.sizes[result] << " bytes at " << output - memory << "\n";
  }
  operator delete(memory, kAlignment);
} catch (const symshape::Error& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
