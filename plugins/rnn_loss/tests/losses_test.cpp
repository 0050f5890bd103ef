#include "symshape/testing.hpp"

namespace symshape::rnn_loss_losses {
namespace {

using testing::OpCase;

TEST(Warprnnt, GivesOneLossForEachSequence) {
  OpCase loss("pd_op.warprnnt", {"float64[B, T, U, V]", "int32[B, L]", "int32[B]", "int32[B]"});
  loss.attr("blank", 4).gives({"float64[B]", "float64[B, T, U, V]"}).needs_only("V >= 5").cross_check();
  loss.attr("blank", -1).fails("blank must be one of the classes");
  OpCase("pd_op.warprnnt", {"float32[B, T, V]", "int32[B, L]", "int32[B]", "int32[B]"}).fails("must have rank 4");
}

TEST(Warpctc, CountsPaddedSequences) {
  OpCase("pd_op.warpctc", {"float32[T, B, V]", "int32[R, L]", "int64[B]", "int64[B]"})
      .attr("blank", 2)
      .dim("T=0..")
      .gives({"float32[B, 1]", "float32[T, B, V]"})
      .needs_only("V >= 3 and T >= 1 and R >= B");
  OpCase("pd_op.warpctc", {"float32[T, V]", "int32[L, 1]", "none", "none"})
      .gives({"float32[n, 1]", "float32[t, n, V]"})
      .bounds("t", "1", "T");
}

TEST(PointwiseLosses, NeedEqualShapes) {
  for (const char* op : {"pd_op.bce_loss", "pd_op.bce_loss_", "pd_op.sigmoid_cross_entropy_with_logits_"}) {
    OpCase(op, {"float32[A, B]", "float32[C, D]"}).gives("float32[A, B]").needs_only("A == C and B == D");
  }
  OpCase("pd_op.huber_loss", {"float32[A]", "float32[B]"}).gives({"float32[A]", "float32[A]"}).cross_check();
  OpCase("pd_op.sigmoid_cross_entropy_with_logits", {"float32[A]", "float32[A]", "float32[W]"}).needs_only("W == A");
}

TEST(ColumnLosses, NeedOneColumn) {
  for (const char* op : {"pd_op.hinge_loss", "pd_op.log_loss"}) {
    OpCase(op, {"float32[A, B]", "float32[C, D]"}).gives("float32[A, 1]").needs_only("A == C and B == 1 and D == 1");
  }
}

TEST(KldivLoss, Reduces) {
  OpCase loss("pd_op.kldiv_loss", {"float32[A, 4]", "float32[B, 4]"});
  loss.attr("reduction", "none").gives("float32[A, 4]").needs_only("A == B");
  loss.attr("reduction", "batchmean").gives("float32[]").needs_only("A == B");
  loss.attr("reduction", "max").fails("reduction must be");
}

TEST(IdentityLoss, Reduces) {
  OpCase loss("pd_op.identity_loss", {"float32[A, B]"});
  loss.attr("reduction", 2).gives("float32[A, B]");
  loss.attr("reduction", 0).gives("float32[]");
  loss.attr("reduction", 3).fails("reduction must be");
}

TEST(NllLoss, DropsTheClasses) {
  OpCase("pd_op.nll_loss", {"float32[N, C, H, 2]", "int64[M, I, W]", "float32[K]"})
      .attr("reduction", "none")
      .gives({"float32[N, H, 2]", "float32[]"})
      .needs_only("M == N and I == H and W == 2 and K == C")
      .cross_check();
  OpCase("pd_op.nll_loss", {"float32[N, C]", "int64[M, 1]", "none"}).gives("float32[]").needs_only("M == N");
  OpCase("pd_op.nll_loss", {"float32[N, C, L]", "int64[N, L]", "none"}).fails("rank 2 or 4");
}

TEST(CrossEntropyWithSoftmax, TakesHardOrSoftLabels) {
  OpCase loss("pd_op.cross_entropy_with_softmax", {"float32[N, C, L]", "float32[M, K, L]"});
  loss.attr("axis", 1).gives({"float32[N, C, L]", "float32[N, 1, L]"}).needs_only("M == N and K == 1").cross_check();
  loss.attr("soft_label", 1).needs_only("M == N and K == C");
  loss.attr("numeric_stable_mode", 0).fails("numeric_stable_mode");
}

TEST(MarginCrossEntropy, GivesOneLossForEachRow) {
  OpCase("pd_op.margin_cross_entropy", {"float32[N, C]", "int64[M]"})
      .gives({"float32[N, C]", "float32[N, 1]"})
      .needs_only("M == N");
}

TEST(HsigmoidLoss, KeepsOneValueForEachLevelOfTheTree) {
  OpCase tree("pd_op.hsigmoid_loss", {"float32[N, D]", "int64[M, 1]", "float32[W, D]", "none", "none", "none"});
  tree.attr("num_classes", 8).gives({"float32[N, 1]", "float32[N, 3]", "_"}).needs_only("M == N").cross_check();
  tree.attr("num_classes", 9).gives({"_", "float32[N, 4]", "_"});
  OpCase("pd_op.hsigmoid_loss", {"float32[N, D]", "int64[N]", "float32[W, D]", "none", "int64[N, L]", "int64[N, L]"})
      .gives({"_", "float32[N, L]", "_"});
}

TEST(Nce, SamplesNegativeClasses) {
  OpCase("pd_op.nce", {"float32[N, D]", "int64[M, K]", "float32[C, D]", "float32[B, 1]"})
      .attr("num_total_classes", 5)
      .attr("num_neg_samples", 3)
      .gives({"float32[N, 1]", "float32[N, K + 3]", "int64[N, K + 3]"})
      .needs_only("M == N and C == 5 and B == 5");
}

TEST(YoloLoss, MatchesBoxesWithAnchors) {
  OpCase("pd_op.yolo_loss", {"float32[N, C, H, W]", "float32[N, B, K]", "int32[N, L]", "float32[M, B]"})
      .attr("anchor_mask", {0, 1})
      .attr("class_num", 2)
      .gives({"float32[N]", "float32[N, 2, H, H]", "int32[N, B]"})
      .needs_only("C == 14 and H == W and K == 4 and L == B and M == N")
      .cross_check();
}

}  // namespace
}  // namespace symshape::rnn_loss_losses
