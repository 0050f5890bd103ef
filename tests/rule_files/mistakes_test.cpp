// Each mistake gets its place and its mend.
#include "tests/rule_files/rule_file_fixture.hpp"

namespace symshape::rule_file_tests {
namespace {

// A '^' stands before the place of the mistake.
struct Mistake {
  std::string marked;
  const char* mend;

  [[nodiscard]] std::string text() const { return std::string(marked).erase(marked.find('^'), 1); }
  [[nodiscard]] std::string place() const {
    const std::string before = marked.substr(0, marked.find('^'));
    return "/my.rules:" + std::to_string(1 + std::ranges::count(before, '\n')) + ":" +
           std::to_string(before.size() - before.rfind('\n')) + ": ";
  }
};

std::string repeated(const std::string& part, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += part;
  return text;
}

TEST_F(RuleFile, AMistakeInTheFileIsFoundAsItLoads) {
  const Mistake mistakes[] = {
      {"# one\n\n^Fold(x[N]) -> [N]", "write DOMAIN.Fold"},
      {"^// note", "comments start with '#'"},
      {"a.Op^", "'(' and the operands, or '='"},
      {"a.Op(x[N]^\na.Next(x[N]) -> [N]", "or ')', but the line ends"},
      {"a.Op(x[N^) -> [N]", "expected ',' or ']'"},
      {"a.Op(x[N]) ^=> [N]", "expected '->'"},
      {"a.Op(x[N]) ^\xe2\x86\x92 [N]", "not ASCII"},
      {"a.Op(x[N]) -> [N]\n^if N > 2", "indent"},
      {"a.Op(x[N]) -> [N]\n  # why\n  ^where N > 2", "expected 'if', 'for'"},
      {"a.Op(^[N]) -> [N]", "such as x[N, C]"},
      {"a.Op(x[N], ^x[N]) -> [N]", "rename one"},
      {"a.Op(x[N], b[N]^?) -> [N]", "as in b?[N]"},
      {"a.Op(x[N], k^=1) -> [N]", "put a ';'"},
      {"a.Op(x[^..., N]) -> [N]", "write *name"},
      {"a.Op(x[*a, ^*b]) -> [*a]", "only one '*'"},
      {"a.Op(x[^?]) -> [1]", "write _"},
      {"a.Op(x[2*^C]) -> [C]", "let it stand alone"},
      {"a.Op(x[N]) -> [N^**2]", "write a power as a product"},
      {"a.Op(x[N]) -> [ceil(N / 2 ^+ 1)]", "a quotient must be all that is rounded"},
      {"a.Op(x[N]; k, ^k) -> [N]", "listed twice"},
      {"a.Op(x[N]; k^[2]) -> [N]", "as k[0] or *k"},
      {"a.Op(x[N]; mode=^\"avg\") -> [N]", "expected a number"},
      {"a.Op(x[N]; k=^99999999999999999999) -> [N]", "64 bits"},
      {"a.Op(x[N]; factor) -> [N*^factr]", "did you mean 'factor'?"},
      {"a.Op(x[N]) -> [^K]", "add 'for K in 0..N'"},
      {"a.Op(x[N]) -> [^?]", "write the size's formula"},
      {"a.Op(x[N]) -> [^-1]", "cannot be negative"},
      {"a.Op(x[N]) -> [^x[0]]", "is an operand, not a size"},
      {"a.Op(x[*s]) -> [^s]", "write *s, s[0] or prod(s)"},
      {"a.Op(x[N]) -> [*^N]", "is one number"},
      {"a.Op(x[N]) -> [N ^/ 2]", "write //"},
      {"a.Op(x[N]) -> [^N*1.5]", "floor, ceil"},
      {"a.Op(x[N]; s=0.5) -> [^N*s]", "floor, ceil"},
      {"a.Op(x[N]) -> [^mn(N, 2)]", "did you mean 'min'?"},
      {"a.Op(x[N]) -> ^flaot32[N]", "did you mean 'float32'?"},
      {"a.Op(x[N]) -> [N] views ^y", "no operand 'y'"},
      {"a.Op(; n) -> ^[n]", "as in float32[N]"},
      {"a.Op(x[N], p?[P]) -> [N + ^P]", "one line with that operand"},
      {"a.Op(x[N]) -> [N] if N ^= 2", "write =="},
      {"a.Op(x[N]) -> [N] if ^N % 2", "expected a condition"},
      {"a.Op(x[N]) -> [N] if N > 2 ^&& N < 9", "write 'and'"},
      {"a.Op(x[N]) -> [N] if N > 2^, N < 9", "with 'and'"},
      {"a.Op(x[N]) -> [K] for K in 0^:N", "as in 0..N"},
      {"a.Op(x[N]) -> [K] for K in 0..^K", "has no value"},
      {"a.Op(x[N]) -> [N] for ^N in 0..4", "choose a new name"},
      {"a.Op(x[N]) -> [K] for K in 0..N if ^K > 1", "the data decides"},
      {"a.Op(x[N]) -> [N] cost N ^cost N", "a cost already"},
      {"a.Op(x[N]) -> [N]\n^a.Op(x[*s], b?) -> [*s]", "on line 1 already"},
      {"a.Op = ai.onnx.Relu\n^a.Op(x[N]) -> [N]", "on line 1 already"},
      {"a.Op = ^ai.onnx.Rellu", "'ai.onnx.Relu'"},
      {"a.Op = ^Relu", "ai.onnx.Relu"},
      {"a.Op = ^a.Other\na.Other = a.Op", "no rule is loaded"},
      {"a.Op = ai.onnx.Relu opset ^1.5", "a whole number"},
      {"test a.Op(float32[N^) -> float32[N]", "expected ']'"},
      {"test a.Op(float32[N])^", "or 'fails'"},
      {"test a.Op(float32[N]) fails ^\"rank", "close this quote"},
      {std::string("^\xff\xfe"
                   "a\0.\0",
                   7),
       "save it as UTF-8"},
      {"^" + std::string((1 << 20) + 1, '#'), "limit of 1048576 bytes"},
      {"^a.Op(x[N]) -> [" + repeated("N+", 2048) + "N]", "limit of 4096 bytes"},
      {"a.Op(x[N]) -> [^" + repeated("N+", 1000) + "N]", "limit of 1000 operators"},
      {"a.Op(x[N]) -> [" + repeated("(", 201) + "^N]", "nested too deeply"},
      {"a.Op(x[" + repeated("1,", 64) + "^1]) -> [1]", "limit of 64 axes"},
  };
  for (const Mistake& mistake : mistakes) {
    const std::string error = load_error(mistake.text());
    EXPECT_PRED2(contains, error, mistake.place()) << mistake.marked.substr(0, 80);
    EXPECT_PRED2(contains, error, mistake.mend) << mistake.marked.substr(0, 80);
  }
}

TEST_F(RuleFile, AnOpHasALimitOnItsSignatures) {
  std::string text;
  for (int rank = 0; rank < 16; ++rank) text += "a.Op(x[" + repeated("_,", rank) + "]) -> []\n";
  EXPECT_EQ(load_error(text), "no error");
  EXPECT_PRED2(contains, load_error(text + "a.Op() -> bool[]"), ":17:1: this op is over the limit of 16");
}

TEST_F(RuleFile, ASignatureThatMissesTheOpIsTheFilesFault) {
  using namespace onnx_writer;
  const Model model = model_of_one_op(
      int_attribute("factor", 4) + ints_attribute("pads", {1, 2}) + attribute("mode", 3, field(4, "avg")), {"y", "z"});
  const Mistake mistakes[] = {
      {"a.Op(x[N, T]; ^factr) -> [N*factr], [T]", "did you mean 'factor'?"},
      {"\na.Op(x[N, T];\n  ^count) -> [count], [T]", "give it a default"},
      {"a.Op(x[N, T]; pads) -> [^pads[2]], [T]", "which has 2 items"},
      {"a.Op(x[*s]) -> [^s[-3]], []", "index -3 is out of range"},
      {"a.Op(x[N, T]; ^pads) -> [pads], [T]", "write pads[0]"},
      {"a.Op(x[N, T]; ^factor) -> [*factor], [T]", "is one number"},
      {"a.Op(x[N, T]; ^mode) -> [mode], [T]", "holds no numbers"},
      {"a.Op(x[N, T], ^w[T]) -> [N], [T]", "write w?"},
      {"^a.Op() -> bool[], bool[]", "the op has 1 operand,"},
      {"a.Op(x[N, T]) -> ^[N]", "the op has 2 results,"},
  };
  for (const Mistake& mistake : mistakes) {
    const Engine engine = engine_with(mistake.text());
    const std::string error = error_of([&] { (void)engine.infer(model); });
    EXPECT_PRED2(contains, error, mistake.place());
    EXPECT_PRED2(contains, error, mistake.mend);
  }
}

TEST_F(RuleFile, AMistakeThatAFloatAttributeCausesNamesIt) {
  EXPECT_PRED2(contains, test_report("a.Op(x[N]; k) -> [N // k]\ntest a.Op(int8[N]; k=2.0) -> _"),
               "this op has floats in 'k'");
}

TEST_F(RuleFile, AModelThatBreaksASignatureCannotRun) {
  const Engine engine = engine_with("\na.Op(x[N]) -> [N]");
  EXPECT_PRED2(contains, error_of([&] { (void)engine.infer(model_of_one_op()); }, SYMSHAPE_CANNOT_RUN),
               "x must have rank 1, not 2 (my.rules:2)");
}

TEST_F(RuleFile, EachWrongTestFails) {
  const std::string rule = "a.Op(x[N]; n=2) -> [N // n], [K] if N % n == 0 for K in 0..N\n";
  const Mistake wrong_tests[] = {
      {"^test a.Op(int8[N]) -> int8[N] if N % 2 == 0", "N // 2 is not N"},
      {"^test a.Op(int8[N]) -> int16[N // 2] if N % 2 == 0", "the dtype differs"},
      {"^test a.Op(int8[N]) -> int8[N // 2]", "it also refuses"},
      {"^test a.Op(int8[N]) -> int8[N // 2] if N % 4 == 0", "which breaks N % 4 == 0"},
      {"^test a.Op(int8[N]; n=1) -> _, int8[K] for K in 0..N + 1", "upper bound"},
      {"^test a.Op(int8[4]) -> int8[2] in doubt", "decide every size"},
      {"^test a.Op(int8[...]; n=1) -> _", "it is in doubt"},
      {"^test a.Op(int8[4]) fails", "but it runs"},
      {"^test a.Op(int8[4], int8[4]) fails", "expected a refusal, but got"},
      {"^test a.Op(int8[3]) fails \"rank\"", "expected an error with 'rank'"},
      {"^test a.Other(int8[3]) -> _", "no pack has a rule"},
      {"^test a.Op(int9[3]) -> _", "no dtype 'int9'"},
      {"^test a.Op(x) -> _", "'x' is not a type"},
      {"^test a.Op(int8[4]; n) -> _", "such as factor=4"},
  };
  for (const Mistake& wrong : wrong_tests) {
    const std::string report = test_report(rule + wrong.text());
    for (const char* part : {"my.rules:2:1: the test fails", wrong.mend, "0 passed, 1 failed"})
      EXPECT_PRED2(contains, report, part) << wrong.marked;
  }
  EXPECT_PRED2(contains, error_of([&] { test_report(rule); }, SYMSHAPE_BAD_ARGUMENT), "has no test");
}

}  // namespace
}  // namespace symshape::rule_file_tests
