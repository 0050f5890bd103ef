// Whether the typed sizes work, and if not, the op to blame and the nearest sizes that do.
const MOST_TRIALS = 2000;

// Bisects, as core/queries/nearest.cpp does. Conditions that this symbol has no part in are left to the others.
function nearestSizes(model, sizes, index) {
  const trial = new Evaluator(model), box = trial.boxOf(sizes), [least, most] = trial.ranges[index];
  const firstValid = (among, isUpward) => {
    const pending = isEmpty(among) ? [] : [among];
    for (let trials = 0; trials < MOST_TRIALS && pending.length; trials++) {
      const part = (box[index] = pending.pop());
      trial.run(box, model.conditionSteps);
      if (model.symbols[index].conditions.some((slot) => isUnmet(trial.cells[slot]))) continue;
      if (isExact(part)) return [part[0]];
      const middle = Math.floor((part[0] + part[1]) / 2), halves = [[part[0], middle], [middle + 1, part[1]]];
      pending.push(...(isUpward ? halves.reverse() : halves));
    }
    return [];
  };
  return [
    ...firstValid([Math.max(least, -(2 ** 31)), sizes[index] - 1], false),
    ...firstValid([sizes[index] + 1, Math.min(most, 2 ** 31)], true)
  ];
}

// As in core/infer/guards.cpp.
function isPastGuard([least, most], cell) {
  if (isEmpty(cell)) return cell === OVERFLOWED;
  return cell[0] > most || cell[1] < least || (cell[1] > most && cell[1] < 2 ** 30) ||
      (cell[0] < least && cell[0] > -(2 ** 30));
}

const TOO_LARGE = {
  state: 'undecided',
  headline: 'These sizes are too large for this page',
  detail: 'It counts exactly up to 2^53; `symshape check` goes further.',
  blamed: [],
  hasNoSizes: true
};

// {state, headline, detail, blamed, hasNoSizes}, where `blamed` has {index, nearest} for each symbol at fault.
// It takes the steps of Plan::finish in core/plan/plan.cpp, in their order.
// A brief verdict blames nothing, and leaves the inner shapes unevaluated.
function judge(model, evaluator, sizes, {isBrief = false} = {}) {
  const refused = (detail, blamed = []) => ({state: 'invalid', headline: 'These sizes do not work', detail, blamed});
  for (const [index, symbol] of model.symbols.entries()) {
    const size = sizes[index], [least, most] = evaluator.ranges[index];
    if (size === null || (Number.isSafeInteger(size) && contains([least, most], size))) continue;
    if (Number.isInteger(size) && contains([least, most], size)) return TOO_LARGE;
    const limit = size < least ? `is taken to be at least ${least}` :
        size > most ? `is taken to be at most ${most}` :
                      'must be a whole number';
    return {...refused(`${symbol.name} ${limit}.`, [{index, nearest: []}]), hasNoSizes: true};
  }

  evaluator.run(evaluator.boxOf(sizes), isBrief ? model.verdictSteps : undefined);
  const guard = model.guards.find(({slot, range}) => isPastGuard(range, evaluator.cells[slot]));
  if (guard) {
    return {
      state: 'undecided',
      headline: 'The formulas do not reach these sizes',
      blamed: [],
      detail: `They hold where ${guard.holds}; past that, ${model.ops[guard.op]} may wrap or round. ` +
          '`symshape check` works such sizes out exactly.',
      hasNoSizes: true
    };
  }
  const doubted = (doubt) => ({
    state: 'undecided',
    headline: doubt?.cannotTell ? 'The formulas cannot tell' : 'Nothing is known to fail',
    blamed: [],
    detail: doubt ? `${doubt.text}.` : 'Whether it runs also depends on a box left empty.'
  });
  const voiding = model.doubts.find(({slot, voidsShapes}) => voidsShapes && isJust(evaluator.cells[slot], 0));
  if (voiding) return {...doubted(voiding), hasNoSizes: true};

  const unmet = model.conditions.filter((slot) => isUnmet(evaluator.cells[slot]));
  if (!unmet.length) {
    if (model.ports.some(({type}) => evaluator.overflows(model.types[type]))) return TOO_LARGE;
    const doubt = model.doubts.find(({slot}) => evaluator.state(slot) !== 'valid');
    if (!doubt && model.conditions.every((slot) => evaluator.state(slot) === 'valid')) {
      return {state: 'valid', headline: 'These sizes work', blamed: []};
    }
    return doubted(doubt);
  }

  if (isBrief) return refused();
  const entry = model.log.find(({slot}) => isUnmet(evaluator.cells[slot]));
  const operands = entry?.operands.map((type) => evaluator.shape(model.types[type])).join(' and ');
  const blamed =
      [
        ...model.symbols.keys()
      ].filter((index) => sizes[index] !== null && model.symbols[index].conditions.some((slot) => unmet.includes(slot)))
          .slice(0, 8)
          .map((index) => ({index, nearest: nearestSizes(model, sizes, index)}));
  return refused(
      entry ? `${model.ops[entry.op]} would fail${operands && ` on ${operands}`}: ${entry.message}.` :
              'They break what was assumed.',
      blamed);
}
