// Graph learning: passing messages along edges, and sampling neighbours.
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"
#include "symshape/rules/broadcast.hpp"

namespace symshape::multiary_graphs {
namespace {

// Of a list of nodes or edges, which may be a column.
Dim index_count(Op& op, const Value& indices) {
  if (!indices.has_rank()) return unknown_size();
  const Shape shape = indices.shape();
  op.require(shape.size() == 1 || (shape.size() == 2 && shape[-1] == 1), "indices must be a vector or a column");
  return shape[0];
}

Dim edge_count(Op& op, int64_t first_index_operand) {
  const Dim edges = index_count(op, op.input(first_index_operand));
  op.require(edges == index_count(op, op.input(first_index_operand + 1)),
             "src_index and dst_index must have one length");
  return edges;
}

Shape features(const Value& tensor) { return tensor.with_rank_at_least(1).slice(1); }

// An out_size of 0 or less asks for a row for each of x's.
void receive(Op& op, const Shape& message, const Value& out_size) {
  const Dim asked = out_size.integers()[0];
  const Dim rows = select(asked > 0, asked, op.input(0).shape()[0]);
  op.set_output(0, Shape{rows} + message, op.input(0).dtype());
  op.set_optional_output(1, {rows}, DType::int32);
}

void send_u_recv(Op& op) {
  edge_count(op, 1);
  receive(op, features(op.input(0)), op.input(3));
}

void send_ue_recv(Op& op) {
  op.require(op.input(1).with_rank_at_least(1)[0] == edge_count(op, 2), "y must have a row for each edge");
  receive(op, broadcast(op, features(op.input(0)), features(op.input(1))), op.input(4));
}

void send_uv(Op& op) {
  const Shape message = broadcast(op, features(op.input(0)), features(op.input(1)));
  op.set_output(0, Shape{edge_count(op, 2)} + message, op.input(0).dtype());
}

// There is a row for each id up to the last.
void segment_pool(Op& op) {
  const Value x = op.input(0);
  const Dim rows = x.with_rank_at_least(1)[0];
  op.require(product(op.input(1).shape()) == rows, "there must be a segment id for each row of x");
  const Dim segments = unknown_size();
  op.set_output(0, Shape{segments} + features(x), x.dtype());
  op.set_optional_output(1, {segments, 1}, x.dtype());
}

// A negative sample size takes every neighbour.
template <int64_t nodes_operand>
void sample_neighbors(Op& op) {
  const Dim nodes = index_count(op, op.input(nodes_operand));
  const int64_t each = op.attr("sample_size").integer();
  const Dim neighbors = each < 0 ? unknown_size() : unknown_size(0, nodes * each);
  op.set_output(0, {neighbors}, op.input(0).dtype());
  op.set_output(1, {nodes}, DType::int32);
  op.set_optional_output(2, {op.attr("return_eids").flag(false) ? neighbors : unknown_size()}, op.input(0).dtype());
}

void khop_sampler(Op& op) {
  const DType dtype = op.input(0).dtype();
  const Dim nodes = index_count(op, op.input(2)), edges = unknown_size();
  op.set_output(0, {edges, 1}, dtype);
  op.set_output(1, {edges, 1}, dtype);
  op.set_output(2, {unknown_size()}, dtype);
  op.set_output(3, {nodes}, dtype);
  op.set_optional_output(4, {op.attr("return_eids").flag(false) ? edges : unknown_size()}, dtype);
}

void reindex(Op& op) {
  const DType dtype = op.input(0).dtype();
  const Dim nodes = index_count(op, op.input(0)), edges = index_count(op, op.input(1));
  op.set_output(0, {edges}, dtype);
  op.set_output(1, {edges}, dtype);
  op.set_output(2, {unknown_size(0, nodes + edges)}, dtype);
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"send_u_recv"}, paddle::unless_empty<send_u_recv, 0, 1, 2>);
  paddle::add(registry, {"send_ue_recv"}, paddle::unless_empty<send_ue_recv, 0, 1, 2, 3>);
  paddle::add(registry, {"send_uv"}, paddle::unless_empty<send_uv, 0, 1, 2, 3>);
  paddle::add(registry, {"segment_pool"}, paddle::unless_empty<segment_pool, 0>);
  paddle::add(registry, {"graph_sample_neighbors"}, sample_neighbors<2>);
  paddle::add(registry, {"weighted_sample_neighbors"}, sample_neighbors<3>);
  paddle::add(registry, {"graph_khop_sampler"}, paddle::unless_empty<khop_sampler, 2>);
  paddle::add(registry, {"reindex_graph"}, reindex);
}

}  // namespace symshape::multiary_graphs
