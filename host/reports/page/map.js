// Which sizes work around the typed ones: two of them vary, and the others stay as they are.
class SizeMap {
  static CELLS = 40;
  static FILLS = {valid: '--good', invalid: '--bad-fill', undecided: '--open'};

  // `choose` is given the sizes of a cell that was clicked.
  constructor(symbols, choose) {
    Object.assign(this, {canvas: byId('map'), axes: [byId('map-across'), byId('map-up')], names: symbols.map(({name}) => name)});
    byId('map-section').hidden = symbols.length < 2;
    // It opens on sizes that have conditions, and on the later ones, since a batch comes first.
    const telling = [...symbols.keys()].sort((a, b) => !symbols[a].conditions.length - !symbols[b].conditions.length || b - a);
    this.axes.forEach((axis, i) => {
      axis.append(...this.names.map((name) => element('option', '', name)));
      axis.selectedIndex = telling[i] ?? -1;
    });
    byId('map-section').addEventListener('input', () => this.draw());
    this.canvas.addEventListener('pointermove', (event) => this.describe(this.cellAt(event)));
    this.canvas.addEventListener('pointerleave', () => this.describe());
    this.canvas.addEventListener('click', (event) => this.cells && choose(this.cellAt(event).sizes));
  }

  update(model, sizes) {
    Object.assign(this, {model, sizes});
    if (!byId('map-section').hidden) this.draw();
  }

  // The values of one size along an axis. The typed one is among them.
  valuesOf(index, [least]) {
    const step = Math.max(Math.round(Number(byId('map-step').value)) || 1, 1);
    const typed = this.sizes[index] ?? Math.max(least, 1);
    const before = Math.max(Math.min(SizeMap.CELLS / 2, Math.floor((typed - least) / step)), 0);
    return Array.from({length: SizeMap.CELLS}, (_, i) => typed + (i - before) * step);
  }

  cellAt(event) {
    const place = (share) => Math.max(0, Math.min(Math.floor(share * SizeMap.CELLS), SizeMap.CELLS - 1));
    const side = this.canvas.clientWidth;
    return this.cells?.[place(1 - event.offsetY / side)][place(event.offsetX / side)];
  }

  describe(cell) {
    const [across, up] = this.axes.map((axis) => axis.selectedIndex);
    const span = (index) => `${this.names[index]} ${this.cells[0][0].sizes[index]} to ${this.cells.at(-1).at(-1).sizes[index]}`;
    const working = this.cells?.flat().filter(({state}) => state === 'valid').length;
    byId('map-caption').textContent = !this.cells ? 'Choose two different sizes.' :
        cell ? `${this.names[across]} ${cell.sizes[across]}, ${this.names[up]} ${cell.sizes[up]}: ${cell.headline}` :
               `${span(across)} across, ${span(up)} up. Green works (${working} here); amber is undecided.`;
  }

  draw() {
    const {CELLS, FILLS} = SizeMap, {canvas, model} = this, trial = new Evaluator(model);
    const [across, up] = this.axes.map((axis) => axis.selectedIndex);
    const columns = this.valuesOf(across, trial.ranges[across]);
    this.cells = across === up ? null : this.valuesOf(up, trial.ranges[up]).map((row) => columns.map((column) => {
      const sizes = Object.assign([...this.sizes], {[across]: column, [up]: row});
      return {sizes, ...judge(model, trial, sizes, {isBrief: true})};
    }));
    this.describe();

    const side = Math.ceil(canvas.clientWidth * devicePixelRatio / CELLS);
    canvas.width = canvas.height = side * CELLS;
    const pen = canvas.getContext('2d'), style = getComputedStyle(canvas);
    const fills = Object.fromEntries(Object.entries(FILLS).map(([state, name]) => [state, style.getPropertyValue(name)]));
    Object.assign(pen, {strokeStyle: style.getPropertyValue('--text'), lineWidth: 2 * devicePixelRatio});
    this.cells?.forEach((row, y) => row.forEach(({state, sizes}, x) => {
      const square = [x * side, (CELLS - 1 - y) * side, side - 1, side - 1];
      pen.fillStyle = fills[state];
      pen.fillRect(...square);
      if (sizes[across] === this.sizes[across] && sizes[up] === this.sizes[up]) pen.strokeRect(...square);
    }));
  }
}
