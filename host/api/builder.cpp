// The C API's builders: checks the caller's structs, and copies them into the graph.
#include <algorithm>

#include "core/base/limits.hpp"
#include "host/api/boundary.hpp"
#include "host/api/handles.hpp"
#include "host/engine/graph_builder.hpp"

using namespace symshape;
using api::array;
using api::guarded;
using api::non_null;
using api::refuse_argument;

struct symshape_builder {
  host::GraphBuilder graph;
};

namespace {

size_t count_up_to(int64_t count, size_t limit, const std::string& what) {
  if (count < 0) refuse_argument(what + " must not be " + std::to_string(count));
  if (static_cast<uint64_t>(count) > limit) {
    throw core::Error(core::Fault::over_limit,
                      what + " is " + std::to_string(count) + ", past the limit of " + std::to_string(limit));
  }
  return count;
}

std::string_view text_or_empty(const char* text) { return text == nullptr ? "" : text; }

std::vector<std::string_view> name_list(const char* const* names, size_t count, const char* parameter) {
  std::vector<std::string_view> list;
  for (const char* name : array(names, count, parameter)) list.push_back(text_or_empty(name));
  return list;
}

void copy_dims(const symshape_declaration& given, core::DeclaredType& type, core::Arena& arena) {
  type.has_rank = given.rank != SYMSHAPE_UNKNOWN_RANK;
  if (!type.has_rank) return;
  std::vector<core::DeclaredDim> dims;
  for (const int64_t size : array(given.sizes, count_up_to(given.rank, core::kMaxRank, "the rank"), "sizes")) {
    const char* name = given.size_names == nullptr ? nullptr : given.size_names[dims.size()];
    dims.push_back({size, arena.copy(text_or_empty(name))});
  }
  type.dims = arena.copy(dims);
}

bool has_element_count(const core::DeclaredType& type, int64_t count) {
  int64_t product = 1;
  for (const core::DeclaredDim& dim : type.dims) {
    if (dim.size < 0 || __builtin_mul_overflow(product, dim.size, &product)) return false;
  }
  return type.has_rank && product == count;
}

void copy_elements(const symshape_declaration& given, core::DeclaredType& type, core::Arena& arena) {
  if (given.count == 0) return;
  if (given.count != 1 && !has_element_count(type, given.count)) {
    refuse_argument("the count of elements must be 0, 1 or the tensor's size, not " + std::to_string(given.count));
  }
  if ((given.integers == nullptr) == (given.reals == nullptr)) {
    refuse_argument("the elements must be in exactly one of 'integers' and 'reals'");
  }
  const auto count = static_cast<uint64_t>(given.count);
  if (count > core::kMaxElements) return;
  if (given.integers != nullptr) type.integers = arena.copy(std::span(given.integers, count));
  if (given.reals != nullptr) type.reals = arena.copy(std::span(given.reals, count));
}

const core::DeclaredType* copy_type(const symshape_declaration& given, core::Arena& arena, size_t depth = 0) {
  using Kind = core::DeclaredType::Kind;
  count_up_to(static_cast<int64_t>(depth), core::kMaxNesting, "the nesting of lists");
  if (given.dtype != SYMSHAPE_DTYPE_UNKNOWN && symshape_dtype_describe(given.dtype).family == '?') {
    refuse_argument("there is no dtype " + std::to_string(given.dtype));
  }
  core::DeclaredType type{.dtype = given.dtype};
  if (given.kind == SYMSHAPE_VALUE_TENSOR) {
    type.kind = Kind::tensor;
    copy_dims(given, type, arena);
    copy_elements(given, type, arena);
  } else if (given.kind == SYMSHAPE_VALUE_LIST) {
    type.kind = given.count == -1 ? Kind::pattern_list : Kind::list;
    const size_t count = given.count == -1 ? 1 : count_up_to(given.count, core::kMaxListLength, "the count of items");
    std::vector<const core::DeclaredType*> items;
    for (const symshape_declaration& item : array(given.items, count, "items")) {
      items.push_back(copy_type(item, arena, depth + 1));
    }
    type.items = arena.copy(items);
  } else if (given.kind != SYMSHAPE_VALUE_UNKNOWN) {
    refuse_argument("a declaration's kind must be a tensor, a list or unknown, not " + std::to_string(given.kind));
  }
  return arena.make(type);
}

const symshape_text* copy_texts(std::span<const symshape_text> texts, core::Arena& arena) {
  std::vector<symshape_text> copies;
  for (const symshape_text& text : texts) {
    copies.push_back({arena.copy(api::byte_view(text.data, text.size)).data(), text.size});
  }
  return arena.copy(copies).data();
}

core::Attribute copy_attribute(const symshape_attribute& given, core::Arena& arena) {
  if (given.kind < SYMSHAPE_ATTRIBUTE_INTEGER || given.kind > SYMSHAPE_ATTRIBUTE_TEXTS) {
    refuse_argument("the attribute's kind must be one of numbers or text, not " + std::to_string(given.kind));
  }
  const size_t count = count_up_to(given.count, UINT32_MAX, "the attribute's count");
  if (given.kind < SYMSHAPE_ATTRIBUTE_INTEGERS && count != 1) refuse_argument("the attribute's count must be 1");

  core::Attribute attribute;
  attribute.kind = count == 0 ? SYMSHAPE_ATTRIBUTE_INTEGERS : static_cast<int32_t>(given.kind);
  attribute.count = static_cast<uint32_t>(count);
  if (attribute.kind == SYMSHAPE_ATTRIBUTE_INTEGER || attribute.kind == SYMSHAPE_ATTRIBUTE_INTEGERS) {
    attribute.integers = arena.copy(array(given.integers, count, "integers")).data();
  } else if (attribute.kind == SYMSHAPE_ATTRIBUTE_REAL || attribute.kind == SYMSHAPE_ATTRIBUTE_REALS) {
    attribute.reals = arena.copy(array(given.reals, count, "reals")).data();
  } else {
    attribute.texts = copy_texts(array(given.texts, count, "texts"), arena);
  }
  return attribute;
}

template <class Step>
symshape_status build(symshape_builder* builder, Step step) {
  return guarded([&] { step(non_null(builder, "builder")->graph); });
}

}  // namespace

symshape_status symshape_builder_create(symshape_builder** builder) {
  return guarded([&] {
    non_null(builder, "builder");
    *builder = new symshape_builder;
  });
}

void symshape_builder_free(symshape_builder* builder) { delete builder; }

symshape_status symshape_builder_add_input(symshape_builder* builder, const char* name,
                                           const symshape_declaration* type) {
  return build(builder, [&](host::GraphBuilder& graph) {
    graph.add_input(non_null(name, "name"), copy_type(*non_null(type, "type"), graph.arena()));
  });
}

symshape_status symshape_builder_add_constant(symshape_builder* builder, const char* name,
                                              const symshape_declaration* type) {
  return build(builder, [&](host::GraphBuilder& graph) {
    graph.add_constant(non_null(name, "name"), copy_type(*non_null(type, "type"), graph.arena()));
  });
}

symshape_status symshape_builder_add_op(symshape_builder* builder, const char* op, int64_t version, const char* scope,
                                        const char* const* operands, size_t operand_count, const char* const* results,
                                        size_t result_count) {
  return build(builder, [&](host::GraphBuilder& graph) {
    graph.add_op(non_null(op, "op"), version, text_or_empty(scope), name_list(operands, operand_count, "operands"),
                 name_list(results, result_count, "results"));
  });
}

symshape_status symshape_builder_add_attribute(symshape_builder* builder, const char* name,
                                               const symshape_attribute* attribute) {
  return build(builder, [&](host::GraphBuilder& graph) {
    core::Attribute copy = copy_attribute(*non_null(attribute, "attribute"), graph.arena());
    copy.name = graph.arena().copy(non_null(name, "name"));
    graph.add_attribute(copy);
  });
}

symshape_status symshape_builder_add_value_attribute(symshape_builder* builder, const char* name,
                                                     const symshape_declaration* value) {
  return build(builder, [&](host::GraphBuilder& graph) {
    core::Attribute attribute;
    attribute.name = graph.arena().copy(non_null(name, "name"));
    attribute.kind = SYMSHAPE_ATTRIBUTE_VALUE;
    attribute.count = 1;
    attribute.value = copy_type(*non_null(value, "value"), graph.arena());
    graph.add_attribute(attribute);
  });
}

symshape_status symshape_builder_begin_region(symshape_builder* builder, const char* const* arguments, size_t count) {
  return build(builder,
               [&](host::GraphBuilder& graph) { graph.begin_region(name_list(arguments, count, "arguments")); });
}

symshape_status symshape_builder_end_region(symshape_builder* builder, const char* const* yields, size_t count) {
  return build(builder, [&](host::GraphBuilder& graph) { graph.end_region(name_list(yields, count, "yields")); });
}

symshape_status symshape_builder_add_output(symshape_builder* builder, const char* name) {
  return build(builder, [&](host::GraphBuilder& graph) { graph.add_output(non_null(name, "name")); });
}

symshape_status symshape_builder_finish(symshape_builder* builder, symshape_model** model) {
  return build(builder, [&](host::GraphBuilder& graph) {
    non_null(model, "model");
    *model = new symshape_model{graph.finish()};
  });
}
