// Runs a program from core/plan/program.hpp, step for step as the library does. A cell is [lower, upper].
// Numbers here are doubles, so they overflow past 2^53.
const UNDEFINED = [1, 0], OVERFLOWED = [2, 0], EITHER = [0, 1], ANY = [-Infinity, Infinity];

const isEmpty = (cell) => cell[0] > cell[1];
const isExact = (cell) => cell[0] === cell[1];
const isJust = (cell, number) => cell[0] === number && cell[1] === number;
const contains = (cell, number) => cell[0] <= number && number <= cell[1];
const isUnmet = (cell) => cell === UNDEFINED || isJust(cell, 0);
const truth = (surely, possibly) => [Number(surely), Number(possibly)];
const hull = (numbers) => [Math.min(...numbers), Math.max(...numbers)];
const corners = (a, b, f) => hull([f(a[0], b[0]), f(a[0], b[1]), f(a[1], b[0]), f(a[1], b[1])]);
const times = (a, b) => corners(a, b, (x, y) => (x === 0 || y === 0 ? 0 : x * y));
const checked = (cell) => (isExact(cell) && !Number.isSafeInteger(cell[0]) ? OVERFLOWED : cell);

function quotient(a, b) {
  const divide = (x, y) => (Number.isFinite(y) ? Math.floor(x / y) + 0 : x !== 0 && x < 0 !== y < 0 ? -1 : 0);
  const divisors = [[b[0], Math.min(b[1], -1)], [Math.max(b[0], 1), b[1]]].filter((part) => !isEmpty(part));
  return divisors.length ? hull(divisors.flatMap((part) => corners(a, part, divide))) : UNDEFINED;
}

function broadcast(sizes) {
  const forced = sizes.filter((size) => !contains(size, 1));
  if (!forced.length) return hull(sizes.flat());
  const common = [Math.max(...forced.map((size) => size[0])), Math.min(...forced.map((size) => size[1]))];
  return isEmpty(common) ? UNDEFINED : common;
}

function surelyBroadcastable(sizes) {
  const others = sizes.filter((size) => !isJust(size, 1));
  return others.length < 2 || others.every((size) => isJust(size, others[0][0]));
}

function junction(operands, deciding) {
  if (operands.some((cell) => isJust(cell, deciding))) return [deciding, deciding];
  if (operands.some((cell) => cell[0] < cell[1])) return EITHER;
  return [OVERFLOWED, UNDEFINED].find((state) => operands.includes(state)) ?? [1 - deciding, 1 - deciding];
}

function roundHalfToEven(x) {
  const nearest = Math.round(x);
  return nearest - x === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

// To that many binary digits, for a type whose normal numbers start at `least` and stay below `limit`.
function narrowed(x, digits, least, limit) {
  let unit = least * 2 ** (1 - digits);
  while (unit < limit && Math.abs(x) >= unit * 2 ** digits) unit *= 2;
  const nearest = roundHalfToEven(x / unit) * unit;
  return Math.abs(nearest) < limit ? nearest : Math.sign(x) * Infinity;
}

const rising = (f) => (a, b = a) => [f(a[0], b[0]), f(a[1], b[1])];
const alone = (f) => rising((x) => f(x) + 0);

// By the names in core/algebra/real.cpp.
const REAL_STEPS = {
  'f64': (a) => a,
  'f32': alone(Math.fround),
  'f16': alone((x) => narrowed(x, 11, 2 ** -14, 2 ** 16)),
  'bf16': alone((x) => narrowed(x, 8, 2 ** -126, 2 ** 128)),
  '+': rising((x, y) => x + y),
  '-': (a, b) => [a[0] - b[1], a[1] - b[0]],
  '*': times,
  '/'(a, b) {
    if (isJust(b, 0)) return OVERFLOWED;
    return b[0] < 0 && b[1] > 0 ? ANY : corners(a, [b[0] || 0, b[1] || -0], (x, y) => x / y || 0);
  },
  'min': rising(Math.min),
  'max': rising(Math.max),
  'negate': (a) => [-a[1], -a[0]],
  'abs': (a) => [Math.max(a[0], -a[1], 0), Math.max(a[1], -a[0])],
  'sqrt': (a) => (a[1] < 0 ? OVERFLOWED : [Math.sqrt(Math.max(a[0], 0)), Math.sqrt(a[1])]),
  'floor': alone(Math.floor),
  'ceil': alone(Math.ceil),
  'trunc': alone(Math.trunc),
  'round': alone(roundHalfToEven),
};

// These can have a value where an operand has none.
const TOLERANT_STEPS = {
  symbol([range, lower, upper]) {
    const bounds = [
      Math.max(range[0], isEmpty(lower) ? -Infinity : lower[0]),
      Math.min(range[1], isEmpty(upper) ? Infinity : upper[1])
    ];
    return isEmpty(bounds) ? range : bounds;
  },
  select([condition, ...branches]) {
    if (isEmpty(condition)) return condition;
    if (isExact(condition)) return branches[1 - condition[0]];
    if (branches.includes(OVERFLOWED)) return ANY;
    const defined = branches.filter((cell) => !isEmpty(cell));
    return defined.length ? hull(defined.flat()) : UNDEFINED;
  },
  real(operands, step) {
    if (step.value === 'select') return TOLERANT_STEPS.select(operands);
    const cell = operands.find(isEmpty) ?? REAL_STEPS[step.value](...operands);
    return cell[0] === Infinity || cell[1] === -Infinity ? OVERFLOWED : cell;
  },
  all: (operands) => junction(operands, 0),
  any: (operands) => junction(operands, 1),
};

const STRICT_STEPS = {
  sum: (terms, step) => terms.reduce(
      (total, term, i) => {
        const part = checked(times(term, [step.coefficients[i], step.coefficients[i]]));
        return [total, part].find(isEmpty) ?? checked([total[0] + part[0], total[1] + part[1]]);
      },
      checked([step.value, step.value])),
  product: (factors) => checked(factors.reduce(times)),
  floor_div: ([a, b]) => quotient(a, b),
  rounded([number, bounds], step) {
    const [lower, upper] = REAL_STEPS[step.value](number);
    return checked([Math.max(lower, bounds[0]), Math.min(upper, bounds[1])]);
  },
  real_constant: (_, step) => [step.value, step.value],
  min: (cells) => [0, 1].map((end) => Math.min(...cells.map((cell) => cell[end]))),
  max: (cells) => [0, 1].map((end) => Math.max(...cells.map((cell) => cell[end]))),
  broadcast,
  is_zero: ([cell]) => truth(isJust(cell, 0), contains(cell, 0)),
  is_nonzero: ([cell]) => truth(!contains(cell, 0), !isJust(cell, 0)),
  is_nonnegative: ([cell]) => truth(cell[0] >= 0, cell[1] >= 0),
  broadcastable: (sizes) => truth(surelyBroadcastable(sizes), !isEmpty(broadcast(sizes))),
  not_broadcastable: (sizes) => truth(isEmpty(broadcast(sizes)), !surelyBroadcastable(sizes)),
};

class Evaluator {
  constructor(model) {
    this.model = model;
    this.cells = [];
    for (const [slot, lower, upper] of model.initial) this.cells[slot] = [lower ?? -Infinity, upper ?? Infinity];
    this.ranges = model.symbols.map((symbol) => this.cells[symbol.slot]);
    this.run(this.ranges);  // so that every cell has a value, whenever a view asks
  }

  // `sizes` has a number for each symbol, or null to leave it anywhere in its range.
  boxOf(sizes) {
    return sizes.map((size, i) => (size === null ? this.ranges[i] : [size, size]));
  }

  // The conditions' steps come first, so a search need not run the rest.
  run(box, stepCount = this.model.steps.length) {
    const {cells, model} = this;
    model.symbols.forEach((symbol, i) => {
      cells[symbol.slot] = box[i];
    });
    for (let i = 0; i < stepCount; i++) {
      const step = model.steps[i], operands = step.operands.map((slot) => cells[slot]);
      cells[step.result] = step.kind in TOLERANT_STEPS ?
          TOLERANT_STEPS[step.kind](operands, step) :
          operands.find(isEmpty) ?? STRICT_STEPS[step.kind](operands, step);
    }
  }

  state(slot) {
    return isUnmet(this.cells[slot]) ? 'invalid' : isJust(this.cells[slot], 1) ? 'valid' : 'undecided';
  }

  overflows(type) {
    return type.items?.some((i) => this.overflows(this.model.types[i])) ??
        type.dims?.some((slot) => this.cells[slot] === OVERFLOWED);
  }

  // "[1, 0..100, 4]"
  shape(type) {
    if (type.items)
      return `(${type.items.slice(0, 8).map((i) => this.shape(this.model.types[i])).join(', ')}${
          type.items.length > 8 ? ', ...' : ''})`;
    if (!type.dims) return '[...]';
    const text = (cell) =>
        (isEmpty(cell)     ? '?' :
             isExact(cell) ? `${cell[0]}` :
                             `${Math.max(cell[0], 0)}..${cell[1] === Infinity ? '' : cell[1]}`);
    return `[${type.dims.map((slot) => text(this.cells[slot])).join(', ')}]`;
  }

  // An upper bound, which is Infinity if there is none.
  bytes(type) {
    if (type.items) return type.items.reduce((total, i) => total + this.bytes(this.model.types[i]), 0);
    const dims = type.dims?.map((slot) => this.cells[slot]);
    if (!dims || !type.bits || dims.includes(OVERFLOWED)) return Infinity;
    return dims.some((cell) => cell[1] <= 0) ? 0 :
                                               Math.ceil(dims.reduce((bits, cell) => bits * cell[1], type.bits) / 8);
  }
}
