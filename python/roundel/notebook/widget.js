
// Puts a board into a notebook. It follows the boards' own scripts in one module.

// An answer that takes longer than this is worth a word.
const PATIENCE_MS = 2000;
const WATCH_MS = 1000;
const SILENT = "Waiting for the kernel. If it has stopped, run all cells up to this one again.";
const GONE = "The kernel has stopped. To go on, run all cells up to this one again.";

// To the notebook, keys are commands: "x" cuts the cell, and Shift+Enter would make the widget anew.
// It gets only the key that saves it, and Escape hands it the focus.
function keepKeys(root) {
  const isForNotebook = ({ key, ctrlKey, metaKey }) => (ctrlKey || metaKey) && key === "s";
  root.addEventListener("keydown", (event) => {
    // Before JupyterLab 4.1, the notebook takes the focus and its cells cannot.
    if (event.key === "Escape") root.closest(".jp-Cell[tabindex], .jp-Notebook")?.focus({ preventScroll: true });
    if (!isForNotebook(event)) event.stopPropagation();
  });
  // A browser has one history for the whole page, so its own undo can reach another field, or a cell.
  function keepUndo(event) {
    if (!root.contains(document.activeElement) || event.target === document.activeElement) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  // Notebook 7 and JupyterLab 4.0 take a key on its way down, unless its target has this attribute.
  function claimKey(event) {
    if (root.contains(event.target)) event.target.toggleAttribute("data-lm-suppress-shortcuts", !isForNotebook(event));
  }
  for (const [type, listener] of [["beforeinput", keepUndo], ["keydown", claimKey]]) {
    root.addEventListener("focusin", () => window.addEventListener(type, listener, true));
    root.addEventListener("focusout", () => window.removeEventListener(type, listener, true));
  }
}

// Calls `onGone` once the widget's kernel has been restarted or shut down, or has died.
// Only Jupyter tells. Other notebooks just stop answering.
async function watchKernel(model, onGone) {
  const manager = model.widget_manager;
  const kernel = manager?.kernel;
  if (!kernel) return;
  const own = await manager.get_model(model.get("_frame").id);
  let hasStopped = false;
  kernel.statusChanged.connect((_, status) => (hasStopped ||= /restarting|dead/.test(status)));
  const watch = setInterval(() => {
    if (!hasStopped && own.comm_live && manager.kernel?.id === kernel.id) return;
    clearInterval(watch);
    onGone();
  }, WATCH_MS);
}

// A page that was reloaded no longer knows which output the kernel's new still pictures are for.
function keepStill(model) {
  const mark = `roundel-still roundel-${model.get("_frame").id}`;
  const html = model.get("_still");
  for (const { outputs } of model.widget_manager?.context?.model.cells ?? []) {
    for (let index = 0; index < (outputs?.length ?? 0); index++) {
      const saved = `${outputs.get(index).data["text/html"]}`;
      if (!saved.includes(mark) || saved === html) continue;
      outputs.set(index, { output_type: "display_data", data: { "text/html": html }, metadata: {} });
    }
  }
}

function render({ model, el }) {
  const { id, kind, size } = model.get("_frame");
  // What to call with the answer to each message.
  const waiting = new Map();
  let timer = null;
  let isGone = false;

  function ask(message) {
    if (isGone) return Promise.reject(new Error(GONE));
    const id = `${Math.random()}`;
    // A bot or a cell that is at work explains the silence itself.
    if (!["hello", "news"].includes(message.action)) timer ??= setTimeout(() => board.report(SILENT), PATIENCE_MS);
    model.send({ ...message, id });
    return new Promise((resolve) => waiting.set(id, resolve));
  }

  function hear() {
    clearTimeout(timer);
    timer = null;
    if (!isGone) board.report("");
  }

  const board = mountBoard(el, kind, { ask });
  const { root } = board;
  // The last two keep MathJax away from names and comments that have dollar signs.
  root.classList.add("roundel-widget", "tex2jax_ignore", "mathjax_ignore");
  root.style.setProperty("--roundel-size", `${size}px`);
  const still = `.roundel-${id}, .jp-OutputArea-child:has(.roundel-${id})`;
  create("style", "", root, { textContent: `${still} { display: none !important }` });
  keepKeys(root);
  board.show(model.get("_scene"));
  keepStill(model);

  model.on("change:_still", () => keepStill(model));
  model.on("change:_scene", () => (hear(), board.show(model.get("_scene"))));
  model.on("change:_answered", () => {
    hear();
    if (!waiting.has(model.get("_answered"))) return;
    // Answers come in order, and a notebook may show only the last of several.
    for (const [id, resolve] of waiting) {
      waiting.delete(id);
      resolve(model.get("_scene"));
      if (id === model.get("_answered")) break;
    }
  });
  watchKernel(model, () => {
    hear();
    isGone = true;
    board.report(GONE);
    root.classList.add("roundel-gone");
    for (const field of root.querySelectorAll("input, textarea")) field.readOnly = true;
  });
  return board.unmount;
}

export default { render };
