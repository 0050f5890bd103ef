#include <string>

#include "symshape/testing.hpp"

namespace symshape::onnx_arithmetic {
namespace {

using testing::GraphCase;
using testing::OpCase;

constexpr int kFloat32 = 1;
constexpr int kUint8 = 2;
constexpr int kInt8 = 3;
constexpr int kInt32 = 6;
constexpr int kInt64 = 7;
constexpr int kBool = 9;
constexpr int kFloat16 = 10;
constexpr int kBfloat16 = 16;

TEST(Arithmetic, Broadcasts) {
  for (const std::string name : {"Add", "Sub", "Mul", "Div", "Mod", "Pow", "PRelu", "BitwiseAnd", "BitwiseOr",
                                 "BitwiseXor", "Min", "Max", "Sum", "Mean"}) {
    OpCase("ai.onnx." + name, {"int64[N, 1, A]", "int64[M, B]"})
        .gives("int64[N, M, broadcast(A, B)]")
        .needs_only("A == B or A == 1 or B == 1");
  }
  for (const std::string name : {"Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual", "And", "Or", "Xor"}) {
    OpCase("ai.onnx." + name, {"bool[N, 3]", "bool[M]"}).gives("bool[N, 3]").needs_only("M == 1 or M == 3");
  }
  OpCase("com.microsoft.ComplexMul", {"float32[N, 1, 2]", "float32[M, 2]"}).gives("float32[N, M, 2]");
  OpCase("ai.onnx.Add", {"float32[...]", "float32[3]"}).gives("float32[...]");
  OpCase("ai.onnx.Add", {"float32[2]", "float32[3]"}).fails("broadcast");
  OpCase("ai.onnx.Add", {"float32[2]"}).fails("missing");
  OpCase("ai.onnx.Sum", {"float32[A]", "float32[B]"}).version(7).needs_only("A == B");
}

TEST(Arithmetic, BroadcastsElements) {
  OpCase("ai.onnx.Add", {"int64[2, 1] = {N, M}", "int64[3] = {0, 1, K}"})
      .gives("int64[2, 3] = {N, N + 1, N + K, M, M + 1, M + K}")
      .cross_check();
  OpCase("ai.onnx.Mul", {"int64[N, 3] = {2}", "int64[] = {M}"}).gives("int64[N, 3] = {2*M}");
  OpCase("ai.onnx.Add", {"int64[0] = {}", "int64[2, 1] = {1, 2}"}).gives("int64[2, 0]");
}

struct Row {
  std::string op;
  std::string dtype;
  std::string a;
  std::string b;  // empty for an op with one operand
  std::string result;
};

// cross_check also compares each formula with what the same op gives for constants.
void check(const Row& row, const std::string& result_dtype) {
  SCOPED_TRACE(row.op + " " + row.dtype + " " + row.a + ", " + row.b);
  const auto scalar = [](const std::string& dtype, const std::string& element) {
    return dtype + "[] = {" + element + "}";
  };
  OpCase("ai.onnx." + row.op, {scalar(row.dtype, row.a), row.b.empty() ? "none" : scalar(row.dtype, row.b)})
      .gives(scalar(result_dtype, row.result))
      .cross_check();
}

TEST(Elements, FollowIntegerArithmetic) {
  for (const Row& row : std::initializer_list<Row>{
           {"Sub", "int64", "N", "M", "N - M"},
           {"Div", "int64", "-7", "2", "-3"},
           {"Div", "int64", "N - 4", "3", "(N - 4) // 3 if N >= 4 else -((4 - N) // 3)"},
           {"Div", "int64", "6*N*M", "M", "6*N"},
           {"Mod", "int64", "N - 4", "3", "(N - 4) % 3"},
           {"Pow", "int64", "N", "2", "N*N"},
           {"Pow", "int64", "2", "10", "1024"},
           {"Neg", "int64", "N", "", "-N"},
           {"Abs", "int64", "N - 3", "", "max(N - 3, 3 - N)"},
           {"Sign", "int64", "N - 3", "", "max(min(N - 3, 1), -1)"},
           {"Relu", "int64", "N - 3", "", "max(N - 3, 0)"},
           {"Min", "int64", "N", "4", "min(N, 4)"},
           {"Max", "int64", "9007199254740993", "9007199254740992", "9007199254740993"},
           {"BitwiseAnd", "int64", "N + 7", "-8", "8*((N + 7) // 8)"},
           {"BitwiseAnd", "int64", "3", "N", "N % 4"},
           {"BitwiseOr", "int64", "5", "3", "7"},
           {"BitwiseXor", "int64", "5", "3", "6"},
           {"BitwiseNot", "uint8", "5", "", "250"},
           {"Add", "uint8", "200", "100", "44"},
           {"Mul", "int32", "65536", "32768", "-2147483648"},
           {"Mul", "int32", "N", "1664525", "(1664525*N + 2147483648) % 4294967296 - 2147483648"},
           {"Add", "int64", "9223372036854775807", "2", "-9223372036854775807"},
       }) {
    check(row, row.dtype);
  }
  OpCase("ai.onnx.Mod", {"int64[2] = {-7, N}", "int64[] = {3}"}).attr("fmod", 1).gives("int64[2] = {-1, N % 3}");
  OpCase shift("ai.onnx.BitShift", {"uint64[] = {N}", "uint64[] = {3}"});
  shift.attr("direction", "LEFT").gives("uint64[] = {8*N}");
  shift.attr("direction", "RIGHT").gives("uint64[] = {N // 8}");
  shift.attr("direction", "UP").fails("direction");
}

TEST(Elements, RefuseAnIntegerDivisorOfZero) {
  OpCase("ai.onnx.Div", {"int64[] = {8}", "int64[] = {N - 2}"}).needs_only("N != 2");
  OpCase("ai.onnx.Mod", {"int64[2]", "int64[2] = {1, 0}"}).fails("must not be 0");
  OpCase("ai.onnx.Div", {"float32[] = {8}", "float32[] = {N - 2}"}).needs_nothing();
}

TEST(Elements, FollowFloats) {
  for (const Row& row : std::initializer_list<Row>{
           {"Div", "float32", "N", "3", "N / 3"},
           {"Div", "float32", "6*N", "3", "2*N"},
           {"Mul", "float32", "N", "0.7", "N * 0.7"},
           {"Mul", "float32", "N / 2", "4", "2*N"},
           {"Add", "float32", "16777216", "1", "16777216"},
           {"Mul", "float32", "64 / N", "N", "f32(N*f32(64 / N))"},
           {"Mul", "float64", "N", "0.7", "N*0.7"},
           {"Div", "float32", "1", "0", "inf"},
           {"Add", "float32", "N / 2", "0.5", "(N + 1) / 2"},
           {"Floor", "float32", "(N - 5) / 3", "", "(N - 5) // 3"},
           {"Ceil", "float32", "N / M", "", "(N + M - 1) // M"},
           {"Ceil", "float32", "N * 0.75", "", "(3*N + 3) // 4"},
           {"Floor", "float32", "N * 0.7", "", "scale32(N, 0.7)"},
           {"Round", "float32", "N / 2", "", "N // 2 + (1 if N % 4 == 3 else 0)"},
           {"Round", "float32", "2.5", "", "2"},
           {"Max", "float32", "N / 3", "2", "max(N, 6) / 3"},
           {"Sqrt", "float32", "196", "", "14"},
           {"Pow", "float32", "196", "0.5", "14"},
           {"Reciprocal", "float32", "4", "", "0.25"},
       }) {
    check(row, row.dtype);
  }
}

TEST(Elements, RoundAFloat32ProductEitherWay) {
  for (const char* name : {"ai.onnx.Floor", "ai.onnx.Ceil", "ai.onnx.Round"}) {
    GraphCase()
        .op("ai.onnx.Mul", {"float32[2] = {N, N - 9}", "float32[2] = {0.699999988079071, 0.1428571492433548}"},
            "product")
        .op(name, {"product"})
        .cross_check();
  }
  // In float32, 21 times a seventh is a little over 3.
  OpCase seventh("ai.onnx.Ceil", {"float32[] = {N * 0.14285715}"});
  GraphCase(seventh).dim("N=8..14").gives("float32[] = {2}");
  GraphCase(seventh).dim("N=21..27").gives("float32[] = {4}");
  OpCase("ai.onnx.Div", {"float32[] = {N * 0.7}", "float32[] = {2}"}).gives("float32[] = {N * 0.35}");
}

TEST(Elements, AreUnknownWhereInt64CouldWrap) {
  const std::string greatest = "int64[] = {9223372036854775807}";
  OpCase("ai.onnx.Add", {"int64[N] = {N}", greatest}).gives("int64[N] = {?}");
  OpCase("ai.onnx.Mul", {"int64[N] = {N}", greatest}).gives("int64[N] = {?}");
  OpCase("ai.onnx.Sub", {greatest, "int64[] = {N}"}).gives("int64[] = {9223372036854775807 - N}");
}

TEST(Elements, CarryConditions) {
  for (const Row& row : std::initializer_list<Row>{
           {"Equal", "int64", "N", "-1", "0"},
           {"Equal", "int64", "N", "M", "1 if N == M else 0"},
           {"Equal", "float32", "N / 3", "2", "1 if N == 6 else 0"},
           {"Less", "float32", "N", "2.7", "1 if N <= 2 else 0"},
           {"Less", "float32", "N", "1e30", "1"},
           {"LessOrEqual", "float32", "N / 3", "2", "1 if N <= 6 else 0"},
           {"Greater", "float32", "N / 2", "1.5", "1 if N > 3 else 0"},
           {"GreaterOrEqual", "int64", "N", "3", "1 if N >= 3 else 0"},
           {"Not", "bool", "min(N // 3, 1)", "", "1 if N <= 2 else 0"},
           {"And", "bool", "min(N // 3, 1)", "min(M // 3, 1)", "1 if N > 2 and M > 2 else 0"},
           {"Or", "bool", "min(N // 3, 1)", "min(M // 3, 1)", "1 if N > 2 or M > 2 else 0"},
           {"Xor", "bool", "min(N // 3, 1)", "1", "1 if N <= 2 else 0"},
       }) {
    check(row, "bool");
  }
  OpCase("ai.onnx.And", {"bool[N]", "bool[] = {0}"}).gives("bool[N] = {0}");
}

TEST(Cast, ConvertsElements) {
  OpCase cast("ai.onnx.Cast", {"int64[3] = {N, 300, -1}"});
  cast.attr("to", kInt32).gives("int32[3] = {N, 300, -1}");
  cast.attr("to", kFloat32).gives("float32[3] = {N, 300, -1}");
  cast.attr("to", kUint8).gives("uint8[3] = {N % 256, 44, 255}");
  cast.attr("to", kInt8).gives("int8[3] = {(N + 128) % 256 - 128, 44, -1}");
  OpCase("ai.onnx.Cast", {"int64[2] = {N - 1, 0}"}).attr("to", kBool).gives("bool[2] = {min(N - 1, 1), 0}");
  OpCase("ai.onnx.Cast", {"float32[3] = {N / 2, N * 0.7, -2.7}"})
      .attr("to", kInt64)
      .gives("int64[3] = {N // 2, scale32(N, 0.7), -2}");
  OpCase("ai.onnx.Cast", {"float32[2] = {3000000000, 7}"}).attr("to", kInt32).gives("int32[2] = {?, 7}");
  OpCase("ai.onnx.CastLike", {"int64[] = {N}", "float64[M]"}).gives("float64[] = {N}");
  OpCase("ai.onnx.Cast", {"float32[...]"}).attr("to", kInt64).gives("int64[...]");
}

TEST(Cast, RoundsToNarrowFloats) {
  OpCase cast("ai.onnx.Cast", {"int64[2] = {N, 2049}"});
  cast.attr("to", kFloat16).dim("N=2040..").gives("float16[2] = {f16(N), 2048}");
  cast.attr("to", kBfloat16).gives("bfloat16[2] = {bf16(N), 2048}");
}

TEST(BitCast, KeepsTheWidth) {
  OpCase("ai.onnx.BitCast", {"float32[N]"}).attr("to", kInt32).gives("int32[N]").attr("to", kInt64).fails("width");
}

TEST(Where, ChoosesElements) {
  OpCase("ai.onnx.Where", {"bool[3] = {1, 0, min(N // 3, 1)}", "int64[] = {1}", "int64[3] = {N, M, K}"})
      .gives("int64[3] = {1, M, 1 if N > 2 else K}")
      .cross_check();
  OpCase("ai.onnx.Where", {"bool[N, 1]", "float32[A]", "float32[3]"}).gives("float32[N, 3]").needs_only("A in (1, 3)");
}

TEST(Clip, ReadsEitherKindOfBound) {
  OpCase("ai.onnx.Clip", {"int64[] = {N}", "int64[] = {2}", "int64[] = {M}"}).gives("int64[] = {min(max(N, 2), M)}");
  OpCase("ai.onnx.Clip", {"int64[] = {N}", "none", "int64[] = {4}"}).gives("int64[] = {min(N, 4)}");
  OpCase("ai.onnx.Clip", {"float32[] = {N - 4}"}).version(6).attr("min", 0.0).gives("float32[] = {max(N - 4, 0)}");
  OpCase("ai.onnx.Clip", {"float32[N]", "float32[K]"}).gives("float32[N]").needs_only("K == 1");
}

TEST(Identity, PassesAnyValue) {
  OpCase("ai.onnx.Identity", {"int64[1] = {N}"}).gives("int64[1] = {N}");
  OpCase("ai.onnx.Identity", {"(float32[N], float32[M])"}).gives("(float32[N], float32[M])");
  OpCase("ai.onnx.Identity", {"none"}).gives("none");
}

TEST(Elements, GiveSamePaddingThroughFloats) {
  GraphCase()
      .value("size", "float32[] = {H}")
      .value("two", "float32[] = {2}")
      .op("ai.onnx.Div", {"size", "two"}, "half")
      .op("ai.onnx.Ceil", {"half"}, "windows")
      .op("ai.onnx.Mul", {"windows", "two"}, "covered")
      .op("ai.onnx.Sub", {"covered", "size"}, "excess")
      .op("ai.onnx.Clip", {"excess", "float32[] = {0}"}, "padding")
      .op("ai.onnx.Cast", {"padding"})
      .attr("to", kInt64)
      .gives("int64[] = {H % 2}");
}

}  // namespace
}  // namespace symshape::onnx_arithmetic
