// Builds the page from the model's data, and redraws it as sizes are typed.
const usual = JSON.parse(byId('data').textContent);
let model = usual, evaluator = new Evaluator(model);
const table = new ValueTable(model, evaluator);
const plot = new MemoryPlot(model, evaluator, (op) => table.reveal(op));
const boxes = model.symbols.map(
    (symbol) => Object.assign(element('input'), {type: 'number', value: symbol.start, placeholder: 'any'}));

const map = new SizeMap(model.symbols, (sizes) => {
  boxes.forEach((box, i) => (box.value = sizes[i] ?? ''));
  update();
});

function nearestLine({index, nearest}) {
  const choose = (size) => {
    boxes[index].value = size;
    update();
  };
  return element(
      'p', '', 'Nearest ', element('code', '', model.symbols[index].name), ' that works:',
      ...nearest.flatMap(
          (size) => [' ', Object.assign(element('button', '', `${size}`), {onclick: () => choose(size)})]));
}

function showVerdict({state, headline, detail, blamed}) {
  byId('verdict').className = state;
  byId('verdict').replaceChildren(
      element('strong', '', headline), ...(detail ? [element('p', '', detail)] : []),
      ...blamed.filter(({nearest}) => nearest.length).map(nearestLine));
  boxes.forEach((box, i) => box.setAttribute('aria-invalid', blamed.some(({index}) => index === i)));
}

function showContract(isEvaluated) {
  const lines = model.clauses.map(
      (clause) => element(
          'li', isEvaluated ? evaluator.state(clause.slot) : '', element('code', '', clause.holds),
          element('div', '', clause.advice), element('div', 'muted', clause.source)));
  byId('contract').replaceChildren(...(lines.length ? lines : [element(
                                                                  'li', 'valid', 'No condition on the input sizes')]));
}

function showPorts(hasSizes) {
  byId('ports').replaceChildren(...model.ports.flatMap((port) => {
    const type = model.types[port.type];
    return [
      element('span', 'muted', port.role), element('span', '', port.name),
      element('span', '', type.text + (port.assumed ? ' (assumed)' : '')),
      element('span', 'concrete', hasSizes && !port.assumed ? evaluator.shape(type) : '')
    ];
  }));
}

// The formulas that also hold for empty inputs are longer, so they are shown only while a size is 0.
function chooseFormulas(sizes) {
  const wanted = sizes.includes(0) ? usual.fromZero ?? usual : usual;
  if (wanted === model) return;
  model = wanted;
  evaluator = new Evaluator(model);
  for (const view of [table, plot]) Object.assign(view, {model, evaluator});
  table.filter();
}

// Shapes are simplified under the contract, so they are shown only where it holds.
function update() {
  const sizes = boxes.map((box) => (box.value === '' ? null : Number(box.value)));
  byId('verdict').replaceChildren();  // whatever goes wrong below, no verdict outlives its sizes
  byId('verdict').className = '';
  chooseFormulas(sizes);
  const verdict = judge(model, evaluator, sizes);
  const hasSizes = verdict.state !== 'invalid' && !verdict.hasNoSizes;
  showVerdict(verdict);
  showContract(!verdict.hasNoSizes);
  showPorts(hasSizes);
  table.update(hasSizes);
  plot.update(hasSizes);
  map.update(model, sizes);
}

document.title = `${model.title} - symshape`;
byId('title').textContent = model.title;
byId('counts').textContent = `${counted(model.ops.length, 'op')}, ${counted(model.clauses.length, 'condition')}`;
byId('sizes').append(...model.symbols.map(
    (symbol, i) => element(
        'label', '', element('span', '', element('code', '', symbol.name), element('small', 'muted', symbol.place)),
        boxes[i])));
byId('sizes').addEventListener('input', update);
byId('notes').append(...model.notes.map((note) => element('li', '', note)));
byId('notes-section').hidden = !model.notes.length;
update();
