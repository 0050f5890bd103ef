#include "symshape/testing.hpp"

namespace symshape::multiary_graphs_test {
namespace {

using testing::OpCase;

TEST(Graphs, PassMessagesAlongEdges) {
  OpCase("pd_op.send_u_recv", {"float32[N, C]", "int64[E]", "int64[F, 1]", "int64[1] = {0}"})
      .gives({"float32[N, C]", "int32[N]"})
      .needs_only("E == F")
      .cross_check();
  OpCase("pd_op.send_u_recv", {"float32[N, C]", "int64[E]", "int64[E]", "int64[1] = {M}"}).gives("float32[M, C]");
  OpCase("pd_op.send_u_recv", {"float32[N, C]", "int64[E, 2]", "int64[E]", "int64[1] = {0}"})
      .fails("a vector or a column");
  OpCase("pd_op.send_ue_recv", {"float32[N, A, 1]", "float32[F, B]", "int64[E]", "int64[E]", "int64[1] = {0}"})
      .gives("float32[N, A, B]")
      .needs_only("E == F")
      .cross_check();
  OpCase("pd_op.send_uv", {"float32[N, A]", "float32[M, B]", "int64[E]", "int64[E]"})
      .gives("float32[E, broadcast(A, B)]")
      .needs_only("broadcastable(A, B)");
  OpCase("pd_op.segment_pool", {"float32[N, C]", "int32[M]"})
      .gives({"float32[k, C]", "float32[k, 1]"})
      .needs_only("N == M");
}

TEST(Graphs, SampleNeighbors) {
  OpCase("pd_op.graph_sample_neighbors", {"int64[E]", "int64[P]", "int64[N]"})
      .attr("sample_size", 4)
      .attr("return_eids", 1)
      .gives({"int64[k]", "int32[N]", "int64[k]"})
      .bounds("k", "0", "4*N");
  OpCase("pd_op.weighted_sample_neighbors", {"int32[E]", "int32[P]", "float32[E]", "int32[N]"})
      .attr("sample_size", -1)
      .gives({"int32[k]", "int32[N]"})
      .bounds("k", "0", "");
  OpCase("pd_op.graph_khop_sampler", {"int64[E]", "int64[P]", "int64[N]"})
      .gives({"int64[k, 1]", "int64[k, 1]", "int64[j]", "int64[N]"});
  OpCase("pd_op.reindex_graph", {"int64[N]", "int64[E]", "int32[N]"})
      .gives({"int64[E]", "int64[E]", "int64[k]"})
      .bounds("k", "0", "N + E");
}

TEST(Routing, SendsTokensToExperts) {
  OpCase("pd_op.number_count", "int64[N, 2]").attr("upper_range", 8).gives("int64[8]");
  OpCase("pd_op.assign_pos", {"int64[N]", "int64[8]", "int64[1] = {M}"}).gives("int64[M]");
  OpCase("pd_op.prune_gate_by_capacity", {"int64[N]", "int64[E]"})
      .attr("n_expert", 4)
      .attr("n_worker", 2)
      .gives("int64[N]")
      .needs_only("E == 8");
  OpCase("pd_op.random_routing_", {"float32[M]", "float32[N, K]", "int64[N, 2]"})
      .gives("int64[N, 2]")
      .needs_only("M == N and K == 2");
}

TEST(Ranking, ScoresAndSamples) {
  OpCase("pd_op.cvm", {"float32[N, C]", "float32[N, 2]"})
      .attr("use_cvm", 0)
      .gives("float32[N, C - 2]")
      .needs_only("C >= 2")
      .cross_check();
  OpCase("pd_op.rank_attention", {"float32[N, C]", "int32[M, R]", "float32[P, D]"})
      .attr("max_rank", 2)
      .gives({"float32[N, 2*C]", "float32[N, D]", "float32[N, 1]"})
      .needs_only("M == N and R in (5, 6) and P == 4*C");
  OpCase("pd_op.tdm_child", {"int32[N, 1]", "int32[M, C]"})
      .attr("child_nums", 2)
      .attr("dtype", "int64")
      .gives({"int64[N, 1, 2]", "int64[N, 1, 2]"})
      .attr("child_nums", 0)
      .fails("must be positive");
  OpCase("pd_op.tdm_sampler", {"int32[N, 1]", "int32[M, 2]", "int32[L, 1]"})
      .attr("neg_samples_num_list", {1, 2})
      .attr("dtype", 3)
      .gives({"int64[N, 5]", "int64[N, 5]", "int64[N, 5]"});
  OpCase("pd_op.shuffle_batch", {"float32[A, B, C]", "int64[1]"}).gives({"float32[A, B, C]", "int64[A*B]", "int64[1]"});
  OpCase("pd_op.class_center_sample", "int64[N]")
      .attr("num_classes", 9)
      .attr("num_samples", 4)
      .gives({"int64[N]", "int64[k]"})
      .bounds("k", "4", "max(4, min(N, 9))")
      .attr("num_samples", 10)
      .fails("from 1 to num_classes");
}

}  // namespace
}  // namespace symshape::multiary_graphs_test
