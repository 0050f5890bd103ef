// The symshape command, which this page holds as WebAssembly. Each run has a worker, and so a memory, of its own.
function unpacked(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}

async function loadCommand() {
  return {
    script: URL.createObjectURL(new Blob([await unpacked('worker')], {type: 'text/javascript'})),
    module: await WebAssembly.compile(await unpacked('wasm'))
  };
}

const command = loadCommand();

// Gives {status, messages, printed, output}, where output is what went to /dev/output. `files` maps paths to blobs.
// onProgress gets the bytes of the model that are read, as {read}, or of the output, as {written}.
async function runCommand(args, files, model, onProgress, signal) {
  const {script, module} = await command;
  signal.throwIfAborted();
  const worker = new Worker(script);
  return new Promise((resolve, reject) => {
    signal.onabort = () => reject(signal.reason);
    worker.onerror = (event) => reject(event.message);
    worker.onmessage = ({data}) => {
      if (data.result) resolve(data.result);
      else if (data.failure) reject(data.failure);
      else onProgress(data);
    };
    worker.postMessage({module, args, files, model});
  }).finally(() => worker.terminate());
}
