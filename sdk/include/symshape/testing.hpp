// The test kit: a rule's test is a few lines of GoogleTest, run through the real loader.
//
//   TEST(Bmm, MultipliesBatches) {
//     OpCase("pd_op.bmm", {"float32[B, M, K]", "float32[C, L, N]"})
//         .gives("float32[B, M, N]")
//         .needs_only("B == C and K == L")
//         .cross_check();
//     OpCase("pd_op.bmm", {"float32[M, K]", "float32[K, N]"}).fails("must have rank 3");
//   }
//
// Operands and results are written as text:
//   float32[N, 3, (H + 1) // 2]   a tensor; each name is an input size, at least 1 unless dim() says otherwise
//   float32[]   float32[...]      a scalar; an unknown rank
//   int64[3] = {N, -1, ?}         with its elements, of which ? is unknown; one element fills the whole tensor
//   float32[3] = {0.5, N / 2, N * 0.7}   a real, a quotient and a float32 product
//   int64[B, N] from 0 to N - 1   with its extremes; `from ? to ?` says that they are not known
//   float32[?, 4]                 ? is an open size
//   (float32[N], float32[M])  ()  a list; an empty one
//   n x float32[?, 4]             a list of n items that fit a pattern, in which ? varies from item to item
//   none   unknown                an omitted operand or empty optional; a value of which nothing is known
//
// In a result, elements and extremes are checked only if they are written, and _ matches any value, size or element. A
// name that no operand has stands for an open size, the same one wherever it appears. Formulas and conditions are in
// Python's syntax and are compared by meaning, at many sizes that meet the conditions.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace symshape::testing {

// The caller's line, for failure messages.
struct Where {
  Where(const char* caller_file = __builtin_FILE(), int caller_line = __builtin_LINE())
      : file(caller_file), line(caller_line) {}

  const char* file;
  int line;
};

// One string, or several in braces.
struct Texts {
  Texts();
  Texts(const char* text);
  Texts(const std::string& text);
  Texts(std::initializer_list<std::string_view> texts);
  Texts(const std::vector<std::string>& texts);

  std::vector<std::string> items;
};

// An attribute's number or string.
struct Literal {
  enum class Kind { integer, real, text };

  Literal(int number) : integer(number) {}
  Literal(long number) : integer(number) {}
  Literal(long long number) : integer(number) {}
  Literal(double number) : kind(Kind::real), real(number) {}
  Literal(const char* string) : kind(Kind::text), text(string) {}
  Literal(const std::string& string) : kind(Kind::text), text(string) {}

  Kind kind = Kind::integer;
  int64_t integer = 0;
  double real = 0;
  std::string_view text;
};

// A small graph, and then what is expected of it. A copy can be changed without the original.
//
//   GraphCase()
//       .value("x", "float32[N, 3]")
//       .op("ai.onnx.If", {"bool[]"}, "y")
//       .region("then_branch").op("ai.onnx.Relu", {"x"}, "a").yields("a")
//       .region("else_branch").yields("x")
//       .has("y", "float32[N, 3]");
class GraphCase {
 public:
  GraphCase();
  GraphCase(const GraphCase& other);
  GraphCase& operator=(const GraphCase& other);
  ~GraphCase();

  // Names a value, for the ops that follow.
  GraphCase& value(std::string_view name, std::string_view type);
  // Each operand is a value's name or is written out. A result named "" is one that the model does not take.
  GraphCase& op(std::string_view name, const Texts& operands, const Texts& results = {});
  // Gives the latest op its next region, which holds the ops up to yields(). ONNX's regions are attributes, and are
  // named; Paddle's are not.
  GraphCase& region(std::string_view attribute = {}, const Texts& arguments = {});
  GraphCase& yields(const Texts& values);

  // These apply to the latest op of the current region. Setting an attribute again replaces it.
  GraphCase& attr(std::string_view name, Literal value);
  GraphCase& attr(std::string_view name, std::initializer_list<Literal> values);
  GraphCase& attr(std::string_view name, const std::vector<int64_t>& values);
  // A tensor or a type, such as "float32[1] = {0}".
  GraphCase& value_attr(std::string_view name, std::string_view type);
  // How many results an op has that does not name them. The default is as many as gives() lists, or else 1.
  GraphCase& outputs(int count);

  // The opset of every op. The default is newer than any.
  GraphCase& version(int64_t opset);
  // As on the command line: dim("N=0.."), dim("H=1..64"), assume("N <= M").
  GraphCase& dim(std::string_view range);
  GraphCase& assume(std::string_view condition);

  // The results of the last op.
  GraphCase& gives(const Texts& types, Where where = {});
  GraphCase& has(std::string_view name, std::string_view type, Where where = {});
  // The inclusive bounds of an open size that gives() or has() named. An empty one means that there is none.
  GraphCase& bounds(std::string_view name, std::string_view lower, std::string_view upper, Where where = {});
  // Sizes that break this condition are refused. There may be other conditions.
  GraphCase& needs(std::string_view condition, Where where = {});
  // Sizes are refused exactly where they break it.
  GraphCase& needs_only(std::string_view condition, Where where = {});
  GraphCase& needs_nothing(Where where = {});
  // Whether sizes that meet the conditions may still fail, as where data decides or an op is left open.
  GraphCase& in_doubt(bool expected, Where where = {});
  // The graph cannot run at any size, and the error contains this text.
  GraphCase& fails(std::string_view text, Where where = {});
  // At many concrete sizes, the rules accept what the symbolic conditions accept and give what the formulas give.
  // With malformed operands and attributes they answer or reject, and do not crash.
  GraphCase& cross_check(Where where = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A graph that starts with one op.
class OpCase : public GraphCase {
 public:
  OpCase(std::string_view name, const Texts& operands);
};

}  // namespace symshape::testing
