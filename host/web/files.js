// Gathers the files that the user gives, as a map from path to file, and tells which are models and which are packs.
const isPack = (path) => /\.rules$/i.test(path);
const isCode = (path) => /\.(so|py)$/i.test(path);
const isLegacyPaddle = (path) => /\.pdmodel$|(^|\/)__model__$/i.test(path);
const isJson = (path) => /\.json$/i.test(path);
const nameOf = (path) => path.split('/').pop();

const byName = (list) => new Map([...list].map((file) => [file.name, file]));

async function addFolder(folder, path, files) {
  for await (const [name, child] of folder) {
    if (name.startsWith('.')) continue;
    if (child.kind === 'file') files.set(`${path}/${name}`, await child.getFile());
    else await addFolder(child, `${path}/${name}`, files);
  }
}

// Chromium does not let a page that was opened from a file read a folder's entries, so this takes its handle.
async function droppedFiles(transfer) {
  const files = byName(transfer.files);
  const folders = [...transfer.items].filter((item) => item.webkitGetAsEntry()?.isDirectory);
  if (folders.some((item) => !item.getAsFileSystemHandle)) throw 'this browser opens no folder; drop the files in it';
  // The browser empties the transfer at the first await.
  for (const folder of await Promise.all(folders.map((item) => item.getAsFileSystemHandle()))) {
    files.delete(folder.name);
    await addFolder(folder, folder.name, files);
  }
  if (folders.length && !files.size) throw 'the folder is empty or holds only links; drop the files themselves';
  return files;
}

// One file is the model whatever its name. Among several, the rest are weights, configurations and the like. If none is
// a model, the command is given their folder, and says so.
async function modelsAmong(files) {
  const paths = [...files.keys()].sort();
  if (paths.length === 1) return paths;
  const models = [];
  for (const path of paths) {
    if (/\.onnx$/i.test(path) || (isJson(path) && (await files.get(path).text()).includes('"base_code"'))) {
      models.push(path);
    }
  }
  models.push(...paths.filter(isLegacyPaddle));
  return models.length ? models : ['.'];
}
