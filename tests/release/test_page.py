"""symshape.html in headless Chromium, used as a person would, beside the command."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import onnx
import onnx.parser
import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright
from reference import PYRAMID, SPEECH, command, whole_models

PAGE = Path(os.environ["SYMSHAPE_PAGE"])
FOLD = "com.example.Fold(x[B, T, F]; factor) -> [B, T // factor, F*factor] if T % factor == 0\n"
PATIENCE = 180_000  # milliseconds
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """Offline. It may raise no error, and ask for nothing but itself."""
    page = browser.new_page(offline=True)
    page.set_default_timeout(PATIENCE)
    faults: list[str] = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
    page.goto(PAGE.as_uri())
    page.on("request", lambda request: None if request.url.startswith("blob:") else faults.append(request.url))
    yield page
    page.close()
    assert not faults


def finish(page: Page, model: Path) -> None:
    expect(page).to_have_title(f"{model.name} - symshape")
    expect(page.locator("#work")).to_be_hidden()


def choose(page: Page, model: Path, *others: Path) -> None:
    page.set_input_files("#picker", [model, *others])
    finish(page, model)


def drop(page: Page, *paths: Path) -> None:
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 400, "data": data})


def download(page: Page, button: str) -> Path:
    with page.expect_download() as started:
        page.get_by_role("button", name=button, exact=True).click()
    return Path(started.value.path())


def messages(page: Page) -> str:
    texts = [page.text_content("#warnings pre"), page.text_content("#error")]
    return "".join(f"{text}\n" for text in texts if text)


def test_is_small() -> None:
    assert PAGE.stat().st_size < 5_000_000


def test_the_example_answers_as_sizes_are_typed(page: Page) -> None:
    page.get_by_role("button", name="Try an example").click()
    report = page.frame_locator("#report")
    report.get_by_label("height", exact=False).first.fill("50")
    expect(report.locator("#verdict")).to_contain_text("Add #3")
    for height, verdict in [("48", "These sizes work"), ("0", "MaxPool #0 would fail")]:
        report.get_by_label("height", exact=False).first.fill(height)
        expect(report.locator("#verdict")).to_contain_text(verdict)
    assert download(page, "Report").read_bytes() == command("infer", PYRAMID, "--format=html").stdout


def test_gives_the_commands_json_and_warnings_on_every_whole_model(page: Page) -> None:
    different = []
    for model in whole_models():
        page.evaluate("document.title = ''")  # two models may have one name
        choose(page, model)
        expected = command("infer", model, "--format=json")
        if (download(page, "JSON").read_bytes(), messages(page)) != (expected.stdout, expected.stderr.decode()):
            different.append(model)
    assert not different


@pytest.mark.parametrize("button, verb", [("Annotated model", "annotate"), ("Simplified model", "simplify")])
def test_writes_what_the_command_does(page: Page, button: str, verb: str) -> None:
    for model in [model for model in whole_models() if model.suffix == ".onnx"][::10]:
        choose(page, model)
        assert download(page, button).read_bytes() == command(verb, model, "-o", "/dev/stdout").stdout, model


def test_offers_no_rewriting_of_a_paddle_model(page: Page) -> None:
    choose(page, SPEECH.with_suffix(".json"))
    expect(page.locator("#downloads button:visible")).to_have_text(["JSON", "Report"])


@pytest.mark.parametrize(
    "name, contents",
    [
        ("empty.onnx", b""),
        ("cut.onnx", PYRAMID.read_bytes()[:200]),
        ("pointer.onnx", b"version https://git-lfs.github.com/spec/v1\n"),
        ("-<img src=x> 模型.pt", b"PK\x03\x04"),
        ("config.json", b'{"layers": [1, 2'),
        ("deep.json", b'{"program": ' + b"[" * 100_000),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_the_commands_message(page: Page, tmp_path: Path, name: str, contents: bytes) -> None:
    choose(page, PYRAMID)
    bad = tmp_path / name
    bad.write_bytes(contents)
    choose(page, bad)
    assert "error: cannot read" in messages(page)
    assert messages(page) == command("infer", bad).stderr.decode()
    expect(page.locator("#report")).to_be_hidden()
    expect(page.locator("#downloads")).to_be_hidden()


def test_rule_files_can_be_dropped_on_a_report_and_removed(page: Page, tmp_path: Path) -> None:
    rules = tmp_path / "speech.rules"
    rules.write_text(FOLD)
    contract = page.frame_locator("#report").locator("#contract")
    drop(page, SPEECH)
    expect(contract).to_contain_text("No condition")
    assert "no rule for 'com.example.Fold'" in messages(page)
    drop(page, rules)
    expect(contract).to_contain_text("frames % 4 == 0")
    page.get_by_role("button", name="speech.rules").click()
    expect(contract).to_contain_text("No condition")


def test_a_bad_rule_file_gets_the_commands_message(page: Page, tmp_path: Path) -> None:
    rules = tmp_path / "bad.rules"
    rules.write_text(FOLD.replace("->", "=>"))
    choose(page, SPEECH, rules)
    assert "bad.rules" in messages(page)
    assert messages(page) == command("infer", SPEECH, f"--pack={rules}").stderr.decode().replace(f"{tmp_path}/", "")


def parsed(graph: str) -> onnx.ModelProto:
    return onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : 17]> {graph}')


def save_with_external_target(path: Path, location: str) -> None:
    (path.parent / location).parent.mkdir(exist_ok=True)
    model = parsed("g (float[n, 6] x) => (float[?, ?] y) { y = Reshape(x, to) }")
    model.graph.initializer.append(onnx.helper.make_tensor("to", 7, [2], b"\xff" * 8 + b"\3" + bytes(7), raw=True))
    onnx.save(model, path, save_as_external_data=True, location=location, size_threshold=0)


@pytest.mark.parametrize("location", ["a.data", "weights/a.data"])
def test_missing_external_data_can_follow_its_model(page: Page, tmp_path: Path, location: str) -> None:
    save_with_external_target(tmp_path / "a.onnx", location)
    choose(page, tmp_path / "a.onnx")
    assert "is missing" in messages(page)
    drop(page, tmp_path / location)
    expect(page.frame_locator("#report").locator("#ports")).to_contain_text("float32[2*n, 3]")
    assert not messages(page)


@pytest.mark.parametrize("name", ["my_ops.so", "my_rules.py"])
def test_a_pack_of_code_is_refused_and_leaves_the_report(page: Page, tmp_path: Path, name: str) -> None:
    choose(page, PYRAMID)
    (tmp_path / name).write_text("")
    drop(page, tmp_path / name)
    expect(page.locator("#error")).to_contain_text("need the command")
    expect(page.locator("#report")).to_be_visible()
    choose(page, SPEECH)
    expect(page.locator("#error")).to_be_hidden()


def test_a_folder_gives_its_models_with_their_external_data(page: Page, tmp_path: Path) -> None:
    folder = tmp_path / "export"
    save_with_external_target(folder / "a.onnx", "a.data")
    shutil.copy(PYRAMID, folder)
    (folder / "config.json").write_text("{}")
    (folder / "libcustom_ops.so").write_text("")
    drop(page, folder)
    expect(page.frame_locator("#report").locator("#ports")).to_contain_text("float32[2*n, 3]")
    expect(page.locator("#models option")).to_have_text(["export/a.onnx", "export/pyramid.onnx"])
    page.select_option("#models", "export/pyramid.onnx")
    expect(page.frame_locator("#report").locator("#title")).to_have_text("pyramid.onnx")


def test_sizes_past_32_bits_and_the_deepest_formulas(page: Page, tmp_path: Path) -> None:
    wide = """g (float[n, 4294967297] x) => (float[?, ?] y) {
        shape = Constant<value_ints = [4294967298]>()
        ones = ConstantOfShape<value = int64[1] {1}>(shape)
        start = Constant<value_int = 0>()
        end = Constant<value_int = 4294967299>()
        step = Constant<value_int = 1>()
        all = Range(start, end, step)
        last = Constant<value_ints = [4294967297]>()
        picked = Gather(all, last)
        z = ConstantOfShape(picked)
        y = Concat<axis = 1>(x, x) }"""
    turns = "".join(
        f"q{i} = Div(s{i}, m) p{i} = Max(q{i}, m) s{i + 1} = Add(p{i}, one) t{i} = ConstantOfShape(s{i + 1})\n"
        for i in range(400)
    )
    deep = f"""g (float[n] x, float[k] w) => (float[?] t399) {{
        s0 = Shape(x) m = Shape(w) one = Constant<value_ints = [1]>() {turns} }}"""
    for name, graph in {"wide.onnx": wide, "deep.onnx": deep}.items():
        onnx.save(parsed(graph), tmp_path / name)
        choose(page, tmp_path / name)
        assert download(page, "JSON").read_bytes() == command("infer", tmp_path / name, "--format=json").stdout


def test_a_gigabyte_opens_with_progress_and_can_be_written(page: Page, tmp_path: Path) -> None:
    model = parsed("g (float[n, 16384] x) => (float[?, ?] y) { y = MatMul(x, w) }")
    model.graph.initializer.add(name="w", data_type=1, dims=[16384, 16384], raw_data=bytes(range(256)) * (1 << 22))
    path = tmp_path / "large.onnx"
    onnx.save(model, path)
    page.evaluate("""() => {
        window.steps = [];
        new MutationObserver(() => steps.push(step.textContent)).observe(step, {childList: true});
    }""")
    choose(page, path)
    expect(page.frame_locator("#report").locator("#ports")).to_contain_text("float32[n, 16384]")
    assert len({step for step in page.evaluate("steps") if step.endswith("of 1074 MB")}) > 10

    page.get_by_role("button", name="Simplified model").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#work")).to_be_hidden()
    assert download(page, "Annotated model").read_bytes() == command("annotate", path, "-o", "/dev/stdout").stdout
    path.unlink()


def test_a_model_past_the_limit_is_refused(page: Page, tmp_path: Path) -> None:
    path = tmp_path / "huge.onnx"
    with path.open("wb") as file:
        file.truncate(2**32 + 100)
    choose(page, path)
    assert "limit of 2 GiB in a browser" in messages(page)
