// Runs the app in Pyodide, and keeps its folder in the browser's storage.
//
// Emscripten's IDBFS would not do for that: it deletes whatever another tab has stored meanwhile.

const FOLDER = "/files";
// Roundel, and all that it needs. Only the notebooks load the others.
const PACKAGES = ["roundel", "cloudpickle", "fsrs", "tqdm", "typing-extensions"];
const NOT_KEPT = "This browser does not keep your work, so download it before you leave.";

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

// Copies single files between Python's folder and the storage, which all tabs share.
class Mirror {
  // When each file was changed, as the storage last had it.
  times = new Map();

  constructor(FS) {
    this.FS = FS;
    const opening = indexedDB.open(`Roundel ${new URL("..", location).pathname}`, 1);
    opening.onupgradeneeded = () => ["contents", "times"].forEach((name) => opening.result.createObjectStore(name));
    this.database = done(opening);
  }

  async open(mode) {
    const transaction = (await this.database).transaction(["contents", "times"], mode);
    return [transaction.objectStore("contents"), transaction.objectStore("times"), transaction];
  }

  async pull() {
    const [contents, times] = await this.open("readonly");
    const [paths, stored] = await Promise.all([done(times.getAllKeys()), done(times.getAll())]);
    for (const path of [...this.times.keys()].filter((path) => !paths.includes(path))) {
      this.FS.unlink(path);
      this.times.delete(path);
    }
    for (const [index, path] of paths.entries()) {
      if (this.times.get(path) === stored[index]) continue;
      this.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      this.FS.writeFile(path, await done(contents.get(path)));
      this.FS.utime(path, stored[index], stored[index]);
      this.times.set(path, stored[index]);
    }
  }

  async push() {
    const present = new Map(this.walk(FOLDER));
    const changed = [...present].filter(([path, time]) => this.times.get(path) !== time);
    const gone = [...this.times.keys()].filter((path) => !present.has(path));
    if (!changed.length && !gone.length) return;
    const [contents, times, transaction] = await this.open("readwrite");
    for (const [path, time] of changed) contents.put(this.FS.readFile(path), path), times.put(time, path);
    for (const path of gone) contents.delete(path), times.delete(path);
    await done(transaction);
    this.times = present;
  }

  *walk(folder) {
    for (const name of this.FS.readdir(folder).filter((name) => ![".", ".."].includes(name))) {
      const path = `${folder}/${name}`;
      const { mode, mtime } = this.FS.stat(path);
      yield* this.FS.isDir(mode) ? this.walk(path) : [[path, mtime.getTime()]];
    }
  }
}

// Half of all that the page loads is Python itself, which many servers send uncompressed. The packed
// copy does not end in ".gz", as some servers would have the browser unpack that too.
const plainFetch = fetch;
globalThis.fetch = async (url, options) => {
  if (!`${url}`.endsWith("/pyodide.asm.wasm")) return plainFetch(url, options);
  const unpacked = (await plainFetch("python.packed")).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
};

async function start() {
  const { loadPyodide } = await import("../static/pyodide/pyodide.mjs");
  const pyodide = await loadPyodide({ packages: PACKAGES });
  pyodide.FS.mkdir(FOLDER);
  return [pyodide.pyimport("roundel._app.in_browser").start(FOLDER), new Mirror(pyodide.FS)];
}

const started = start();
let hasWarned = false;

async function answer(request) {
  const [app, mirror] = await started;
  // Without storage the app still works, and the first failure to store says so.
  await mirror.pull().catch(() => {});
  const answer = JSON.parse(app.answer(request));
  app.store();
  const isKept = await mirror.push().then(() => true, () => false);
  if (!isKept && !hasWarned) answer.error = NOT_KEPT;
  hasWarned = !isKept;
  return answer;
}

function failed(error) {
  console.error(error);
  return { error: "Something went wrong in Roundel: reload the page, and your work will be there." };
}

let queue = Promise.resolve();
onmessage = ({ data }) => (queue = queue.then(() => answer(data)).catch(failed).then(postMessage));
