// What a runtime needs: plans, arenas, the graph and guards.
#include "binding.hpp"
#include "symshape/arena.hpp"

namespace symshape::python {
namespace {

// Each input's shape, and its elements or none.
using RequestRows = std::vector<std::tuple<std::vector<int64_t>, std::vector<int64_t>>>;

nb::list integers_of(const int64_t* numbers, size_t count) {
  return list_of(count, [&](int64_t i) { return numbers[i]; });
}

nb::tuple buffer_row(const symshape_buffer& buffer) {
  return nb::make_tuple(dtype_or_none(buffer.dtype),
                        buffer.rank < 0 ? nb::none() : nb::object(integers_of(buffer.shape, buffer.rank)), buffer.bytes,
                        buffer.exact != 0);
}

// The offsets stay packed, since many callers want only the size.
nb::tuple arena_row(const symshape_arena& arena) {
  return nb::make_tuple(arena.bytes, arena.live_bytes, arena.is_complete != 0,
                        nb::bytes(arena.offsets, arena.value_count * sizeof(int64_t)));
}

nb::tuple region_row(const symshape_region_info& region) {
  return nb::make_tuple(region.first_op, region.op_count, integers_of(region.arguments, region.argument_count),
                        integers_of(region.yields, region.yield_count));
}

nb::tuple op_row(const symshape_graph_op_info& op) {
  return nb::make_tuple(text_or_none(op.type), text_or_none(op.label), op.parent,
                        integers_of(op.operands, op.operand_count), integers_of(op.results, op.result_count),
                        list_of(op.region_count, [&](int64_t i) { return region_row(*op.regions[i]); }));
}

nb::tuple value_row(const symshape_graph_value_info& value) {
  return nb::make_tuple(text_or_none(value.name), value.role, value.is_output != 0, value.is_unused != 0,
                        value.producer, value.dies, value.view_of, integers_of(value.items, value.item_count));
}

nb::tuple graph_rows(const Analysis& analysis) {
  const Graph graph = without_gil([&] { return Graph(analysis); });
  const symshape_graph_info& info = graph.info();
  return nb::make_tuple(list_of(info.op_count, [&](int64_t i) { return op_row(*info.ops[i]); }),
                        list_of(info.value_count, [&](int64_t i) { return value_row(*info.values[i]); }));
}

nb::tuple layout_row(const Analysis& analysis, size_t alignment) {
  return arena_row(without_gil([&] { return Layout(analysis, alignment); }).arena());
}

// It keeps the GIL, as it looks names up under the records' lock.
template <class AnyPlan, class... Arguments>
AnyPlan make_plan(const Analysis& analysis, const std::optional<std::vector<nb::bytes>>& values, Arguments... rest) {
  if (!values) return LibraryCall().run([&] { return AnyPlan(analysis, rest...); });
  std::vector<std::string> names;
  for (const nb::bytes& name : *values) names.emplace_back(c_string(name));
  return LibraryCall().run([&] { return AnyPlan(analysis, names, rest...); });
}

// The verdict; and unless that is invalid, the buffers and any arena.
template <class AnyPlan>
nb::tuple run_plan(const AnyPlan& plan, const RequestRows& request) {
  std::vector<symshape_input> inputs;
  inputs.reserve(request.size());
  for (const auto& [shape, elements] : request) {
    inputs.push_back({shape.data(), shape.size(), elements.empty() ? nullptr : elements.data(), elements.size()});
  }
  typename AnyPlan::Scratch scratch(plan);
  const symshape_verdict verdict = plan.run(inputs.data(), inputs.size(), scratch);
  if (verdict == SYMSHAPE_VERDICT_INVALID) return nb::make_tuple(verdict, nb::list(), nb::none());
  nb::object arena = nb::none();
  if constexpr (std::is_same_v<AnyPlan, ArenaPlan>) arena = arena_row(scratch.arena);
  const auto buffer = [&](int64_t i) { return buffer_row(scratch.buffers[i]); };
  return nb::make_tuple(verdict, list_of(std::ssize(scratch.buffers), buffer), arena);
}

template <class AnyPlan>
void define_plan_class(nb::module_& module, const char* name) {
  nb::class_<AnyPlan>(module, name).def("run", run_plan<AnyPlan>).def("reads_elements", [](const AnyPlan& plan) {
    return list_of(plan.info().input_count, [&](int64_t i) { return plan.info().reads_elements[i] != 0; });
  });
}

// Gives the header, which is empty if it went to a file.
nb::bytes write_guard(const Analysis& analysis, const std::optional<nb::bytes>& output, const SettingRows& given) {
  Options options;
  for (const symshape_setting& setting : settings_of(given)) {
    options.add(setting.text == nullptr ? Option(setting.option) : Option(setting.option, setting.text));
  }
  const std::string path = output ? c_string(*output) : "";
  return written([&](const Writer& writer) {
    return output ? guard_file(analysis, path, options) : report_guard(analysis, writer, options);
  });
}

}  // namespace

void define_plan(nb::module_& module) {
  define_plan_class<Plan>(module, "Plan");
  define_plan_class<ArenaPlan>(module, "ArenaPlan");
  module.def("plan", make_plan<Plan>, nb::arg(), nb::arg().none());
  module.def("arena_plan", make_plan<ArenaPlan, size_t>, nb::arg(), nb::arg().none(), nb::arg());
  module.def("layout", layout_row);
  module.def("graph", graph_rows);
  module.def("guard", write_guard, nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace symshape::python
