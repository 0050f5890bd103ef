// Takes the user's files, shows the command's report on them, and offers what it writes for download.
let files = new Map();    // the model, and what came with it
const packs = new Map();  // these stay when another model is opened
let report = null;
let running = new AbortController();

const model = () => byId('models').value;
const fileName = () => nameOf(model());

function show(id, text) {
  byId(id).textContent = text;
  byId(id).hidden = !text;
}

function showMessages(lines) {
  const firstError = lines.findIndex((line) => line.startsWith('error: '));
  const warnings = firstError < 0 ? lines : lines.slice(0, firstError);
  show('error', lines.slice(warnings.length).join('\n'));
  const box = byId('warnings');
  box.hidden = !warnings.length;
  box.open = warnings.length <= 3;
  box.querySelector('summary').textContent = counted(warnings.length, 'warning');
  box.querySelector('pre').textContent = warnings.join('\n');
}

// Without a fraction, the bar shows only that work goes on.
function showStep(text, fraction) {
  byId('step').textContent = text;
  if (fraction === undefined) byId('progress').removeAttribute('value');
  else byId('progress').value = fraction;
}

function setBusy(isBusy) {
  byId('work').hidden = !isBusy;
  for (const button of byId('downloads').querySelectorAll('button')) button.disabled = isBusy;
}

// Gives the command's result, or null if it failed, which is shown, or if it was stopped.
async function perform(activity, verb, ...options) {
  running.abort();
  const {signal} = running = new AbortController();
  const size = files.get(model())?.size;
  const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;
  const onProgress = ({read, written}) => {
    if (written) showStep(`Writing: ${megabytes(written)}`, written / size);
    else if (read < size) showStep(`Reading ${fileName()}: ${megabytes(read)} of ${megabytes(size)}`, read / size);
    else showStep(activity);
  };
  show('outcome', '');
  show('error', '');
  showStep(`Opening ${fileName()}`);
  setBusy(true);
  try {
    const args = [verb, ...options, ...[...packs.keys()].map((path) => `--pack=${path}`), '--', model()];
    const result = await runCommand(args, new Map([...files, ...packs]), model(), onProgress, signal);
    showMessages(result.messages);
    return result.status === 0 ? result : null;
  } catch (cause) {
    if (!signal.aborted) show('error', `error: this browser could not finish (${cause}); try the symshape command`);
    return null;
  } finally {
    if (signal === running.signal) setBusy(false);
  }
}

async function openModel() {
  byId('welcome').hidden = byId('report').hidden = byId('downloads').hidden = true;
  byId('toolbar').hidden = false;
  document.title = `${fileName()} - symshape`;
  showMessages([]);
  const result = await perform('Inferring shapes', 'infer', '--format=html');
  if (!result) return;
  const {signal} = running;
  const page = await result.printed.text();
  if (signal.aborted) return;
  report = result.printed;
  byId('annotated').hidden = byId('simplified').hidden = isJson(model()) || isLegacyPaddle(model());
  byId('report').hidden = byId('downloads').hidden = false;
  byId('report').srcdoc = page;
}

function showPacks() {
  const chip = (path) => Object.assign(element('button', '', `${path} \u00d7`), {
    title: 'Remove these rules',
    onclick() {
      packs.delete(path);
      refresh();
    }
  });
  byId('packs').hidden = !packs.size;
  byId('packs').replaceChildren(element('span', 'muted', 'Rules'), ...[...packs.keys()].map(chip));
}

function refresh() {
  showPacks();
  if (files.size) openModel();
}

// Where each data file that the open model lacks belongs, by its name.
function missingData() {
  const folder = model().slice(0, -fileName().length);
  const found = byId('warnings').textContent.matchAll(/external data '(?:\.\/)?(.*?)' is missing/g);
  return new Map([...found].map(([, location]) => [nameOf(location), folder + location]));
}

async function take(given) {
  if (!given.size) return;
  const paths = [...given.keys()], missing = missingData(), others = new Map();
  if (paths.every(isCode)) {
    return show('error', 'error: a browser takes only .rules files; compiled packs and Python rules need the command');
  }
  const completesModel = paths.every((path) => isPack(path) || missing.has(path));
  for (const [path, file] of given) {
    if (isPack(path)) packs.set(path, file);
    else if (completesModel) files.set(missing.get(path), file);
    else if (!isCode(path)) others.set(path, file);
  }
  if (others.size) {
    const models = await modelsAmong(others);
    files = others;
    byId('models').replaceChildren(...models.map((path) => new Option(path, path)));
    byId('models').hidden = models.length === 1;
  }
  refresh();
}

function download(blob, ending) {
  const name = fileName().replace(/\.[^.]*$/, '') + ending;
  const link = Object.assign(element('a'), {href: URL.createObjectURL(blob), download: name});
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return name;
}

async function rewrite(activity, verb, ending) {
  const result = await perform(activity, verb, '--output=/dev/output');
  if (!result) return;
  const counts = (await result.printed.text()).trim();
  const name = download(result.output, ending);
  show('outcome', `${name} is ready${counts && ` (${counts})`}. If the model has external data, keep it in the same folder.`);
}

function acceptDrops(target) {
  target.ondragover = (event) => {
    event.preventDefault();
    document.body.classList.add('dragging');
  };
  target.ondragleave = () => document.body.classList.remove('dragging');
  target.ondrop = (event) => {
    event.preventDefault();
    document.body.classList.remove('dragging');
    droppedFiles(event.dataTransfer).then(take).catch((cause) => show('error', `error: cannot read that: ${cause}`));
  };
}

acceptDrops(document);
byId('report').onload = () => acceptDrops(byId('report').contentDocument);
byId('choose').onclick = byId('choose-again').onclick = () => byId('picker').click();
byId('picker').onchange = ({target}) => {
  take(byName(target.files));
  target.value = '';  // so that the same file can be chosen again once it is edited
};
byId('try-example').onclick = async () => take(byName([new File([await unpacked('example')], 'pyramid.onnx')]));
byId('models').onchange = openModel;
byId('cancel').onclick = () => {
  running.abort();
  show('outcome', 'Stopped.');
};
byId('annotated').onclick = () => rewrite('Annotating', 'annotate', '.annotated.onnx');
byId('simplified').onclick = () => rewrite('Simplifying', 'simplify', '.simplified.onnx');
byId('html').onclick = () => download(report, '.html');
byId('json').onclick = async () => {
  const result = await perform('Inferring shapes', 'infer', '--format=json');
  if (result) download(result.printed, '.shapes.json');
};
