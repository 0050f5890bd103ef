// Runs the command once, on the user's files. It follows Emscripten's script, which defines createCommand.
const kFolder = '/dropped-files';

// A file that keeps what is written to it outside the command's memory.
function collector(FS, path, minor, onWrite = () => {}) {
  const parts = [];
  const device = FS.makedev(64, minor);
  FS.registerDevice(device, {
    write(stream, memory, offset, length) {
      parts.push(new Blob([memory.subarray(offset, offset + length)]));
      onWrite(length);
      return length;
    }
  });
  FS.mkdev(path, device);
  return parts;
}

function mount(FS, files, model) {
  const {WORKERFS} = FS.filesystems;
  const read = WORKERFS.stream_ops.read;
  WORKERFS.stream_ops.read = (stream, memory, offset, length, position) => {
    let count;
    try {
      count = read(stream, memory, offset, length, position);
    } catch {
      throw new FS.ErrnoError(29);  // EIO: the file has changed since it was chosen
    }
    if (stream.path === `${kFolder}/${model}`) postMessage({read: position + count});
    return count;
  };
  FS.mkdir(kFolder);
  FS.mount(WORKERFS, {blobs: [...files].map(([name, data]) => ({name, data}))}, kFolder);
  FS.chdir(kFolder);
}

async function run({module, args, files, model}) {
  const messages = [];
  const {FS, callMain} = await createCommand({
    instantiateWasm(imports, accept) {
      WebAssembly.instantiate(module, imports).then(accept, fail);
      return {};
    },
    printErr: (line) => messages.push(line.replaceAll(`${kFolder}/`, ''))
  });
  mount(FS, files, model);
  let written = 0;
  const output = collector(FS, '/dev/output', 0, (length) => postMessage({written: written += length}));
  const printed = collector(FS, '/dev/printed', 1);
  FS.close(FS.getStream(1));
  FS.open('/dev/printed', 'w');  // takes the lowest free descriptor, which is stdout's
  const status = callMain(args);
  postMessage({result: {status, messages, printed: new Blob(printed), output: new Blob(output)}});
}

function fail(error) {
  postMessage({failure: `${error}`});
}

onmessage = ({data}) => run(data).catch(fail);
