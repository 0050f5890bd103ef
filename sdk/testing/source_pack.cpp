#include "source_pack.hpp"

#include <stdexcept>

#include "symshape/pack.hpp"
#include "type.hpp"

namespace symshape::testing {
namespace {

class ValueMaker {
  using Kind = Formula::Kind;

 public:
  explicit ValueMaker(const Op& op) : names_(op.attr("symbols").texts()), symbols_(op.input(0).shape()) {}

  [[nodiscard]] Value value(const Type& type, bool is_pattern = false) const {
    switch (type.kind) {
      case Type::Kind::none: return Value::absent();
      case Type::Kind::tensor: return tensor(type, is_pattern);
      case Type::Kind::pattern_list: return Value::pattern_list(dim(type.dims[0]), value(type.items[0], true));
      case Type::Kind::list: {
        List<Value> items;
        for (const Type& item : type.items) items.push_back(value(item, is_pattern));
        return Value::list(items);
      }
      default: return Value::unknown();
    }
  }

  [[nodiscard]] std::optional<Extremes> extremes(const Type& type) const {
    if (type.extremes.empty() || type.extremes[0].kind == Kind::open) return std::nullopt;
    return Extremes{dim(type.extremes[0]), dim(type.extremes[1])};
  }

 private:
  [[nodiscard]] Value tensor(const Type& type, bool is_pattern) const {
    const auto dtype = static_cast<DType>(type.dtype);
    if (!type.has_rank) return Value::unranked(dtype);
    Shape shape;
    for (const Formula& size : type.dims) {
      shape.push_back(is_pattern && size.kind == Kind::open ? Dim(SYMSHAPE_VARIES) : dim(size));
    }
    Elements elements;
    for (const Formula& formula : type.elements) elements.push_back(element(formula));
    return Value::tensor(shape, dtype, elements);
  }

  [[nodiscard]] Element element(const Formula& formula) const {
    const std::vector<Formula>& operands = formula.operands;
    if (formula.kind == Kind::open) return {};
    if (formula.kind == Kind::real) return Element::real(formula.real);
    if (formula.kind == Kind::divide) return Element::quotient(dim(operands[0]), dim(operands[1]));
    if (formula.kind == Kind::multiply && operands[1].kind == Kind::real) {
      return Element::product(dim(operands[0]), static_cast<float>(operands[1].real));
    }
    return dim(formula);
  }

  [[nodiscard]] Dim dim(const Formula& formula) const {
    if (formula.kind == Kind::integer) return formula.integer;
    if (formula.kind == Kind::open) return unknown_size();
    for (int64_t i = 0; i < names_.size(); ++i) {
      if (names_[i] == formula.name) return symbols_[i];
    }
    if (formula.operands.size() == 2) {
      const Dim a = dim(formula.operands[0]);
      const Dim b = dim(formula.operands[1]);
      switch (formula.kind) {
        case Kind::add: return a + b;
        case Kind::subtract: return a - b;
        case Kind::multiply: return a * b;
        case Kind::floor_divide: return floor_div(a, b);
        case Kind::modulo: return a % b;
        case Kind::min: return min(a, b);
        case Kind::max: return max(a, b);
        default: break;
      }
    }
    throw std::invalid_argument("an operand's size cannot be written as " + to_text(formula));
  }

  List<std::string_view> names_;
  Shape symbols_;
};

void make_operand(Op& op) {
  const ValueMaker maker(op);
  const Type type = parse_type(op.attr("type").text());
  op.set_output(0, maker.value(type));
  op.set_output_extremes(0, maker.extremes(type));
}

// A matrix, since the unknown elements of a vector would become open sizes.
void show_extremes(Op& op) {
  const std::optional<Extremes> known = op.input_extremes(0);
  op.set_output(0, Value::tensor({1, 2}, DType::int64, known ? Elements{known->least, known->greatest} : Elements()));
}

void add_source_rules(Registry& registry) {
  registry.add(kSourceOp, make_operand);
  registry.add(kExtremesOp, show_extremes);
}

}  // namespace

const symshape_pack& source_pack() {
  static const symshape_pack pack{SYMSHAPE_ABI_VERSION, sizeof(symshape_pack), "testing",
                                  detail::register_rules<add_source_rules>};
  return pack;
}

}  // namespace symshape::testing
