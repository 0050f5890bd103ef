#include "sketch.hpp"

#include <list>

#include "source_pack.hpp"

namespace symshape::testing {
namespace {

constexpr const char* kSymbolsInput = "$symbols";

// Owns what its symshape_declaration points to.
class Declaration {
 public:
  explicit Declaration(const Type& type) {
    raw_.dtype = type.dtype;
    raw_.kind = SYMSHAPE_VALUE_UNKNOWN;
    if (type.kind == Type::Kind::tensor) describe_tensor(type);
    if (type.kind == Type::Kind::list || type.kind == Type::Kind::pattern_list) describe_list(type);
  }
  Declaration(const Declaration&) = delete;
  Declaration& operator=(const Declaration&) = delete;

  [[nodiscard]] const symshape_declaration& raw() const { return raw_; }

 private:
  void describe_tensor(const Type& type) {
    for (const Formula& dim : type.dims) {
      sizes_.push_back(evaluate(dim, {}).value_or(-1));
      names_.push_back(dim.name.c_str());
    }
    const bool is_real = symshape_dtype_describe(type.dtype).family == 'f';
    for (const Formula& element : type.elements) {
      if (is_real) reals_.push_back(evaluate_real(element, {}).value());
      if (!is_real) integers_.push_back(evaluate(element, {}).value());
    }
    raw_.kind = SYMSHAPE_VALUE_TENSOR;
    raw_.rank = type.has_rank ? std::ssize(sizes_) : SYMSHAPE_UNKNOWN_RANK;
    raw_.sizes = sizes_.data();
    raw_.size_names = names_.data();
    raw_.count = std::ssize(type.elements);
    raw_.integers = is_real ? nullptr : integers_.data();
    raw_.reals = is_real ? reals_.data() : nullptr;
  }

  void describe_list(const Type& type) {
    for (const Type& item : type.items) raw_items_.push_back(items_.emplace_back(item).raw());
    raw_.kind = SYMSHAPE_VALUE_LIST;
    raw_.count = type.kind == Type::Kind::list ? std::ssize(type.items) : -1;
    raw_.items = raw_items_.data();
  }

  symshape_declaration raw_{};
  std::vector<int64_t> sizes_;
  std::vector<const char*> names_;
  std::vector<int64_t> integers_;
  std::vector<double> reals_;
  std::list<Declaration> items_;
  std::vector<symshape_declaration> raw_items_;
};

void add_attribute(Builder& builder, const SketchAttribute& attribute) {
  if (attribute.kind == SYMSHAPE_ATTRIBUTE_VALUE) {
    builder.add_value_attribute(attribute.name, Declaration(attribute.value).raw());
    return;
  }
  std::vector<symshape_text> texts;
  for (const std::string& text : attribute.texts) texts.push_back({text.data(), text.size()});
  const int64_t count = std::ssize(attribute.integers) + std::ssize(attribute.reals) + std::ssize(texts);
  builder.add_attribute(attribute.name, {attribute.kind, count, attribute.integers.data(), attribute.reals.data(),
                                         texts.data(), nullptr});
}

// In order of first use, since the engine prefers earlier symbols in its formulas.
std::vector<std::string> symbols_of(const Sketch& sketch) {
  std::vector<std::string> symbols;
  NameSet seen;
  for (const Step& step : sketch.steps) {
    Type type = step.type;
    for_each_formula(type, [&](const Formula& formula) {
      for (const std::string& name : names_in(formula)) {
        if (seen.insert(name).second) symbols.push_back(name);
      }
    });
  }
  return symbols;
}

Model build_model(const Sketch& sketch) {
  const std::vector<std::string> symbols = symbols_of(sketch);
  Type symbol_holder{Type::Kind::tensor, SYMSHAPE_FLOAT32, true};
  for (const std::string& name : symbols) symbol_holder.dims.push_back(Formula::named(name));

  Builder builder;
  builder.add_input(kSymbolsInput, Declaration(symbol_holder).raw());
  for (const Step& step : sketch.steps) {
    switch (step.kind) {
      case Step::Kind::value:
        builder.add_op(kSourceOp, 0, {kSymbolsInput}, step.results);
        add_attribute(builder, {.name = "symbols", .kind = SYMSHAPE_ATTRIBUTE_TEXTS, .texts = symbols});
        add_attribute(builder, {.name = "type", .kind = SYMSHAPE_ATTRIBUTE_TEXT, .texts = {to_text(step.type)}});
        break;
      case Step::Kind::op:
        builder.add_op(step.op, sketch.version, step.operands, step.results);
        for (const SketchAttribute& attribute : step.attributes) add_attribute(builder, attribute);
        break;
      case Step::Kind::begin_region: builder.begin_region(step.results); break;
      case Step::Kind::end_region: builder.end_region(step.operands); break;
    }
  }
  for (const std::string& value : sketch.watched) builder.add_op(kExtremesOp, 0, {value}, {extremes_name(value)});
  return builder.finish();
}

std::string attribute_text(const SketchAttribute& attribute) {
  if (attribute.kind == SYMSHAPE_ATTRIBUTE_VALUE) return to_text(attribute.value);
  std::string text;
  for (const int64_t integer : attribute.integers) text += ", " + std::to_string(integer);
  for (const double real : attribute.reals) text += ", " + std::to_string(real);
  for (const std::string& string : attribute.texts) text += ", \"" + string + "\"";
  text.erase(0, 2);
  return attribute.kind < SYMSHAPE_ATTRIBUTE_INTEGERS ? text : "{" + text + "}";
}

}  // namespace

Outcome run(const Sketch& sketch, const symshape_engine* engine) {
  const Model model = build_model(sketch);
  Options options;
  for (const std::string& dim : sketch.dims) options.add({"dim", dim});
  for (const std::string& condition : sketch.assumes) options.add({"assume", condition});
  const std::vector<symshape_option> given = options.raw();
  symshape_analysis* analysis = nullptr;
  const symshape_status status = symshape_infer(engine, model.raw(), given.data(), given.size(), &analysis);
  if (status != SYMSHAPE_OK) return {status, symshape_last_error(), std::nullopt};
  return {SYMSHAPE_OK, "", Analysis(analysis)};
}

std::string to_text(const Sketch& sketch) {
  std::map<std::string, std::string> types = {{"", "none"}};
  std::string text;
  for (const Step& step : sketch.steps) {
    if (step.kind == Step::Kind::value) types[step.results[0]] = to_text(step.type);
    if (step.kind != Step::Kind::op) continue;
    std::string operands;
    for (const std::string& name : step.operands) operands += ", " + (types.contains(name) ? types[name] : name);
    text += "  " + step.op + "(" + operands.erase(0, 2) + ")";
    for (const SketchAttribute& attribute : step.attributes) {
      text += " " + attribute.name + "=" + attribute_text(attribute);
    }
    if (step.results.size() != 1) text += " with " + std::to_string(step.results.size()) + " results";
    if (sketch.version != Sketch::kNewestVersion) text += " in opset " + std::to_string(sketch.version);
    text += "\n";
  }
  return text;
}

}  // namespace symshape::testing
