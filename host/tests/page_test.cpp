// Opens the page in headless Chromium, where page_driver.js uses it as a person would.
#include "host/reports/page.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/queries/check.hpp"
#include "core/tests/toy_model.hpp"

namespace symshape::host {
namespace {

class Page : public ::testing::Test {
 protected:
  void SetUp() override {
    if (std::system("command -v chromium >/dev/null") != 0) GTEST_SKIP() << "chromium is not installed";
    std::filesystem::create_directories(folder_);
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  // What the script passes to say(), a line each.
  std::string drive(const core::Analysis& analysis, std::string_view title, const std::string& script) {
    std::ofstream page(folder_ / "page.html");
    Output out([&](std::string_view piece) { page << piece; });
    infer_html(analysis, title, out);
    out.flush();
    page << "<script>" << text_of(SYMSHAPE_SOURCE_DIR "/host/tests/page_driver.js") << "drive(() => {" << script
         << "});</script>";
    page.close();
    // Chromium's sandbox refuses to start for root, as in a container. The page is our own, and no host name resolves.
    const std::string command =
        "cd '" + folder_.string() +
        "' && timeout 120 chromium --headless --no-sandbox --disable-gpu --user-data-dir=profile"
        " --host-resolver-rules='MAP * ~NOTFOUND' --dump-dom page.html >dom.html 2>log";
    EXPECT_EQ(std::system(command.c_str()), 0) << text_of(folder_ / "log");
    const std::string dom = text_of(folder_ / "dom.html");
    const size_t start = dom.find("<xmp>") + 5;
    return dom.substr(start, dom.rfind("</xmp>") - start);
  }

 private:
  static std::string text_of(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
  }

  std::filesystem::path folder_ = ::testing::TempDir() + "symshape_page_" + std::to_string(getpid());
};

TEST_F(Page, AnswersAsSizesAreTypedInALargeModelWithHostileNames) {
  const std::string hostile = "</script><!--<img src=x onerror=\"say('ran')\">MODEL_DATA\x1b\xff";
  toy::ToyModel model = toy::pyramid();
  for (int i = 0; i < 10'000; ++i) model.op("same", {"y"}, "copy" + std::to_string(i));
  model.op("same", {"y"}, hostile);
  EXPECT_EQ(drive(*model.infer(), "<b>title</b>", R"(
      say(text("#title"), text("#counts"), text("#verdict"), count("#rows .row") < 30);
      typeSizes(10, 8);
      say(text("#verdict"), count("#contract .invalid"), count("#contract .valid"), text("#peak") === "");
      document.querySelector("#verdict button:last-child").click();
      say(text("#verdict"), text("#peak"));
      typeInto(document.querySelector("#search"), "ONERROR");
      say(text("#matches"), text("#rows span"), text("#rows .concrete"), count("img, b"));
      typeSizes(1.5, 8);
      say(text("#verdict p"));)"),
            R"x(<b>title</b> | 10,009 ops, 2 conditions | These sizes work | true
These sizes do not work add #7 (net/y) would fail on [5, 4] and [6, 4]: sizes must be equal or 1 to broadcast. Nearest H that works: 8 11 | 1 | 1 | true
These sizes work | Peak 544 B at shrink #0 (net/h2)
1 of 10,010 values | </script><!--<img src=x onerror="say('ran')">MODEL_DATA\x1b\xff | [6, 4] | 0
H must be a whole number.
)x");
}

TEST_F(Page, MapsTheSizesThatWork) {
  toy::ToyModel model;
  model.input("x", {"H", "W"}).op("fold", {"x"}, "rows", 0, 4).op("fold", {"rows"}, "y", 1, 8);
  EXPECT_EQ(drive(*model.infer(), "map", R"(
      typeSizes(100, 8);
      say(text("#map-caption"));
      typeInto(document.querySelector("#map-step"), 4);
      say(text("#map-caption"));
      const map = document.querySelector("#map"), corner = map.getBoundingClientRect();
      map.dispatchEvent(new MouseEvent("click", {clientX: corner.left + 2, clientY: corner.bottom - 2}));
      say(...[...document.querySelectorAll("#sizes input")].map((box) => box.value));)"),
            "W 1 to 40 across, H 80 to 119 up. Green works (50 here); amber is undecided.\n"
            "W 4 to 160 across, H 20 to 176 up. Green works (800 here); amber is undecided.\n"
            "20 | 4\n");
}

TEST_F(Page, JudgesASizeOfZero) {
  toy::ToyModel model;
  model.input("x", {"A", "B"}).op("same", {"x"}, "y");
  EXPECT_EQ(drive(*model.infer(), "empty", R"(
      typeSizes(0, 3);
      say(text("#verdict"), text("#ports span:last-child"));
      typeSizes(2, 3);
      say(text("#ports span:last-child"));)"),
            "These sizes work | [0, 3]\n[2, 3]\n");
}

TEST_F(Page, FollowsTheVerdictInAndOutOfZero) {
  EXPECT_EQ(drive(*toy::pyramid().infer(), "empty", R"(
      for (const height of [8, 0, 12, 0, -4]) {
        typeSizes(height, 8);
        say(text("#verdict strong"), text("#ports span:last-child"), text("#rows .concrete"));
      })"),
            "These sizes work | [4, 4] | [4, 8]\nThese sizes work | [0, 4] | [0, 8]\n"
            "These sizes work | [6, 4] | [6, 8]\nThese sizes work | [0, 4] | [0, 8]\nThese sizes do not work |  | \n");
}

TEST_F(Page, CannotTellWhereASizeIsTooLargeForIt) {
  toy::ToyModel model;
  model.input("x", {"A", "B"}).op("area", {"x"}, "y");
  EXPECT_EQ(drive(*model.infer(), "large", R"(
      for (const sizes of [[2 ** 26, 2 ** 26], [2 ** 32, 2 ** 32], ["1e30", 1]]) {
        typeSizes(...sizes);
        say(text("#verdict strong"), text("#map-caption").match(/\d+ here/));
      })"),
            "These sizes work | 1600 here\nThese sizes are too large for this page | 0 here\n"
            "These sizes are too large for this page | 0 here\n");
}

TEST_F(Page, GivesNoVerdictAndNoSizesPastAGuard) {
  toy::ToyModel model;
  model.input("x", {"N", "1"}).op("double", {"x"}, "y").op("fold", {"y"}, "z", 0, 4);
  EXPECT_EQ(drive(*model.infer(), "guard", R"(
      for (const size of [2 ** 24, 2 ** 24 + 1]) {
        typeSizes(size);
        say(text("#verdict strong"), text("#ports span:last-child"));
      })"),
            "These sizes work | [8388608, 1]\nThe formulas do not reach these sizes | \n");
}

TEST_F(Page, RefusesNothingAndGivesNoSizesWhereAnOpsShapeIsInDoubt) {
  toy::ToyModel model;
  model.input("x", {"N", "1"}).op("fickle", {"x"}, "y").op("fold", {"y"}, "z");
  EXPECT_EQ(drive(*model.infer(), "doubt", R"(
      for (const size of [2, 3, 4, 5]) {
        typeSizes(size);
        say(text("#verdict strong"), text("#ports span:last-child"));
      })"),
            "The formulas cannot tell | \nThe formulas cannot tell | \n"
            "These sizes work | [2, 1]\nThese sizes do not work | \n");
}

TEST_F(Page, EvaluatesEveryKindOfStepAsTheLibraryDoes) {
  toy::ToyModel model;
  model.input("x", {"A", "B"}).input("y", {"C", "2"});
  model.op("choose", {"x"}, "a").op("scale", {"a"}, "b", 1).op("clip", {"b"}, "c", 0, 3).op("area", {"c"}, "d");
  model.op("share", {"d", "y"}, "e").op("add", {"e", "y"}, "f").op("filter", {"f"}, "g").op("pool", {"g"}, "h");
  model.op("fold", {"x"}, "i").op("warp", {"x"}, "j").op("pack", {"d", "f", "h", "i", "j"}, "all");
  const auto analysis = model.infer();

  std::string script, expected;
  for (const toy::Sizes& sizes : toy::RandomCase::all_sizes()) {
    if (sizes[1] > 3 || sizes[2] > 3) continue;
    const std::vector<toy::Sizes> shapes = toy::RandomCase::inputs(sizes);
    const core::CheckResult result = core::check(*analysis, std::vector<core::InputView>{{shapes[0]}, {shapes[1]}});
    script += "typeSizes(" + std::to_string(sizes[0]) + ',' + std::to_string(sizes[1]) + ',' +
              std::to_string(sizes[2]) + "); say(text('#ports span:last-child'));";
    // The formulas' own bounds, which `check` may improve on.
    core::Box box = core::stated_box(*analysis);
    for (size_t id = 0; id < sizes.size(); ++id) box[id] = {sizes[id], sizes[id]};
    const core::Value* output = analysis->values[analysis->graph->outputs[0].value];
    expected +=
        (result.outputs.empty() ? "" : core::shape_text(core::sized_values(*analysis, {&output, 1}, box)[0])) + '\n';
  }
  ASSERT_NE(expected.find(".."), std::string::npos);
  EXPECT_EQ(drive(*analysis, "steps", script), expected);
}

}  // namespace
}  // namespace symshape::host
