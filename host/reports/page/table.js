// The table of values. Only the rows in view exist, so its cost does not grow with the model.
class ValueTable {
  static ROW_HEIGHT = 44;  // as .row in page.css

  constructor(model, evaluator) {
    Object.assign(this, {model, evaluator, shown: model.values, hasSizes: false});
    byId('viewport').addEventListener('scroll', () => this.draw());
    byId('search').addEventListener('input', () => this.filter());
    this.filter();
  }

  filter() {
    const {model} = this, words = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean);
    this.shown = model.values.filter((value) => {
      value.searched ??= `${value.name} ${model.ops[value.op] ?? ''} ${model.types[value.type].text}`.toLowerCase();
      return words.every((word) => value.searched.includes(word));
    });
    byId('matches').textContent = `${words.length ? `${this.shown.length.toLocaleString('en')} of ` : ''}${
        counted(model.values.length, 'value')}`;
    byId('extent').style.height = `${this.shown.length * ValueTable.ROW_HEIGHT}px`;
    byId('viewport').scrollTop = 0;
    this.draw();
  }

  update(hasSizes) {
    this.hasSizes = hasSizes;
    this.draw();
  }

  // Brings the first result from this op onward to the top.
  reveal(op) {
    const index = this.shown.findIndex((value) => value.op !== null && value.op >= op);
    if (index >= 0) byId('viewport').scrollTop = index * ValueTable.ROW_HEIGHT;
  }

  draw() {
    const viewport = byId('viewport'), first = Math.floor(viewport.scrollTop / ValueTable.ROW_HEIGHT);
    const visible = this.shown.slice(first, first + Math.ceil(viewport.clientHeight / ValueTable.ROW_HEIGHT) + 1);
    byId('rows').style.top = `${first * ValueTable.ROW_HEIGHT}px`;
    byId('rows').replaceChildren(...visible.map((value, i) => this.row(value, (first + i) % 2 === 1)));
  }

  row(value, isOdd) {
    const type = this.model.types[value.type], sized = this.hasSizes && !value.assumed;
    const cell = (className, text) => Object.assign(element('span', className, text), {title: text});
    return element(
        'div', isOdd ? 'row odd' : 'row', cell('', value.name), cell('muted', this.model.ops[value.op] ?? ''),
        cell('', type.text + (value.assumed ? ' (assumed)' : '')),
        cell('concrete', sized ? this.evaluator.shape(type) : ''),
        cell('muted', sized ? bytesText(this.evaluator.bytes(type)) : ''));
  }
}
