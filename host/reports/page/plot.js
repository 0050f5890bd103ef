// The bytes of live activations at each op, in execution order.
class MemoryPlot {
  static LEFT = 74;
  static MARGIN = 8;

  constructor(model, evaluator, onChoose) {
    Object.assign(this, {model, evaluator, canvas: byId('plot'), live: [], peak: 0, unsized: 0});
    this.canvas.addEventListener('pointermove', (event) => this.draw(this.stepAt(event)));
    this.canvas.addEventListener('pointerleave', () => this.draw());
    this.canvas.addEventListener('click', (event) => onChoose(model.order[this.stepAt(event)]));
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  update(hasSizes) {
    const {model} = this, bytes = model.types.map((type) => this.evaluator.bytes(type));
    const changes = new Float64Array(model.order.length + 2);
    this.unsized = 0;
    for (const [type, first, last] of model.activations) {
      if (!Number.isFinite(bytes[type])) {
        this.unsized++;
        continue;
      }
      changes[first] += bytes[type];
      changes[last + 1] -= bytes[type];
    }
    let total = 0;
    this.live = hasSizes ? model.order.map((_, step) => (total += changes[step])) : [];
    this.peak = this.live.reduce((best, value, step) => (value > this.live[best] ? step : best), 0);
    byId('peak').replaceChildren(
        ...(this.live.length ?
                [
                  element('strong', '', `Peak ${bytesText(this.live[this.peak])}`),
                  element('span', 'muted', ` at ${model.ops[model.order[this.peak]]}`),
                ] :
                []));
    this.draw();
  }

  stepAt(event) {
    const share = (event.offsetX - MemoryPlot.LEFT) / (this.canvas.clientWidth - MemoryPlot.LEFT - MemoryPlot.MARGIN);
    return Math.max(0, Math.min(Math.floor(share * this.live.length), this.live.length - 1));
  }

  caption(step) {
    if (!this.live.length) return 'Nothing to plot at these sizes.';
    if (step !== undefined) return `${bytesText(this.live[step])} at ${this.model.ops[this.model.order[step]]}`;
    const leftOut = this.unsized ? ` Leaves out ${counted(this.unsized, 'tensor')} with no known bound.` : '';
    return `Ops on activations, in order; unfused, without weights or workspace.${leftOut} Click to find an op in the table.`;
  }

  draw(pointedStep) {
    const {canvas, live} = this, {LEFT, MARGIN} = MemoryPlot, width = canvas.clientWidth, height = canvas.clientHeight;
    byId('plot-caption').textContent = this.caption(pointedStep);
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    if (!live.length) return;
    const pen = canvas.getContext('2d'), style = getComputedStyle(canvas),
          colour = (name) => style.getPropertyValue(name);
    const top = Math.max(live[this.peak], 1);
    const x = (step) => LEFT + (step / live.length) * (width - LEFT - MARGIN);
    const y = (bytes) => height - MARGIN - (bytes / top) * (height - 2 * MARGIN);
    pen.scale(devicePixelRatio, devicePixelRatio);

    Object.assign(pen, {font: '11px system-ui, sans-serif', textAlign: 'right', textBaseline: 'middle'});
    for (const bytes of [0, top / 2, top]) {
      pen.fillStyle = colour('--line');
      pen.fillRect(LEFT, Math.round(y(bytes)), width - LEFT - MARGIN, 1);
      pen.fillStyle = colour('--muted');
      pen.fillText(bytesText(bytes), LEFT - 8, y(bytes));
    }

    // Ops that share a pixel are drawn as the highest of them.
    const stride = Math.ceil(live.length / width);
    pen.beginPath();
    pen.moveTo(x(0), y(0));
    for (let step = 0; step < live.length; step += stride) {
      const level = y(Math.max(...live.slice(step, step + stride)));
      pen.lineTo(x(step), level);
      pen.lineTo(x(Math.min(step + stride, live.length)), level);
    }
    pen.lineTo(x(live.length), y(0));
    Object.assign(pen, {fillStyle: colour('--accent-fill'), strokeStyle: colour('--accent'), lineJoin: 'round'});
    pen.fill();
    pen.stroke();

    const marked = pointedStep ?? this.peak;
    pen.beginPath();
    pen.arc(x(marked + 0.5), y(live[marked]), 4, 0, 2 * Math.PI);
    pen.fillStyle = colour('--accent');
    pen.fill();
  }
}
