// The board of every widget. It shows the scenes that Python sends, and knows no rules.
// The widget's own scripts follow it in one module.

const COLUMNS = "abcdefghijklmnop";
// An answer that takes longer than this is worth a word.
const PATIENCE_MS = 2000;
const WATCH_MS = 1000;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const SILENT = "Waiting for the kernel. If it has stopped, run this cell again.";
const GONE = "The kernel has stopped. Run this cell again to go on.";

function create(tag, className, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }, properties));
}

// An invisible button over each square of the picture. Tab stops at only one of them: the cursor.
class Squares {
  buttons = [];

  constructor(grid, send) {
    Object.assign(this, { grid, send });
  }

  // Covers the board of a picture. A board of another size gets new buttons.
  place({ left, top, square, rows, cols }, { width, height }) {
    const percent = (part, whole) => `${(100 * part) / whole}%`;
    Object.assign(this.grid.style, {
      left: percent(left, width),
      top: percent(top, height),
      width: percent(square * cols, width),
      height: percent(square * rows, height),
      gridTemplate: `repeat(${rows}, 1fr) / repeat(${cols}, 1fr)`,
    });
    if (rows === this.rows && cols === this.cols) return;
    Object.assign(this, { rows, cols });
    const firstMove = cols * (rows / 2 - 2) + cols / 2 - 1;
    this.grid.replaceChildren();
    this.buttons = Array.from({ length: rows * cols }, (_, index) =>
      create("button", "", this.grid, {
        tabIndex: index === firstMove ? 0 : -1,
        onclick: () => this.send({ action: "play", index }),
        onfocus: () => this.buttons.forEach((button, other) => (button.tabIndex = other === index ? 0 : -1)),
      }),
    );
  }

  rowAndColumn(index) {
    return [Math.floor(index / this.cols), index % this.cols];
  }

  // Moves the cursor to wherever `change` takes its row and column.
  moveCursor(change) {
    const within = (line, lines) => Math.min(lines - 1, Math.max(0, line));
    const [row, col] = change(...this.rowAndColumn(this.buttons.findIndex((button) => button.tabIndex === 0)));
    this.buttons[this.cols * within(row, this.rows) + within(col, this.cols)].focus();
  }

  // An arrow moves the cursor, and a letter or a number jumps to its column or row.
  type(key, keyBefore) {
    if (key in ARROWS) {
      this.moveCursor((r, c) => [r + ARROWS[key][0], c + ARROWS[key][1]]);
      return true;
    }
    const col = [...COLUMNS.slice(0, this.cols)].indexOf(key.toLowerCase());
    const isRow = (text) => /^\d+$/.test(text) && text >= 1 && text <= this.rows;
    const number = [keyBefore + key, key].find(isRow);
    if (col < 0 && !number) return false;
    this.moveCursor((r, c) => [number ? number - 1 : r, col < 0 ? c : col]);
    return true;
  }
}

// To the notebook, keys are commands: "x" cuts the cell, and Shift+Enter would make the widget anew.
// It gets only Escape, and the key that saves it.
function keepKeys(root, onKey) {
  const isForNotebook = ({ key, ctrlKey, metaKey }) => key === "Escape" || ((ctrlKey || metaKey) && key === "s");
  root.tabIndex = -1;
  root.onkeydown = (event) => {
    const { key, altKey, shiftKey } = event;
    const isCommand = event.ctrlKey || event.metaKey;
    if (isForNotebook(event)) return;
    event.stopPropagation();
    if (altKey || event.target.matches("input, textarea")) return;
    if (onKey(isCommand ? `Ctrl+${shiftKey ? "Shift+" : ""}${key.toUpperCase()}` : key)) event.preventDefault();
  };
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
  const own = await manager.get_model(model.get("_id"));
  let hasStopped = false;
  kernel.statusChanged.connect((_, status) => (hasStopped ||= /restarting|dead/.test(status)));
  const watch = setInterval(() => {
    if (!hasStopped && own.comm_live && manager.kernel?.id === kernel.id) return;
    clearInterval(watch);
    onGone();
  }, WATCH_MS);
}

// Sends messages, and says so on the page if the kernel does not answer.
function connect(model, root, note) {
  let timer = null;
  let unanswered = null;
  function report(text) {
    clearTimeout(timer);
    timer = null;
    if (note.textContent !== GONE) note.textContent = text;
  }
  model.on("change:_scene", () => report(""));
  model.on("change:_answered", () => {
    if (model.get("_answered") === unanswered) unanswered = null;
    report("");
  });
  watchKernel(model, () => {
    report(GONE);
    root.classList.add("roundel-gone");
    for (const field of root.querySelectorAll("input, textarea")) field.readOnly = true;
  });
  function post(message) {
    if (note.textContent === GONE) return;
    if (!model.get("_scene").busy) timer ??= setTimeout(() => report(SILENT), PATIENCE_MS);
    model.send({ ...message, id: (unanswered = `${Math.random()}`) });
  }
  return { post, isWaiting: () => unanswered !== null };
}

// Returns the widget's frame with a board in it. `keys()` names the action of each of its own keys.
function createBoard({ model, el }, className, { keys, onPage = {} }) {
  // The classes keep MathJax away from names and comments that have dollar signs.
  const root = create("div", `roundel roundel-widget ${className} tex2jax_ignore mathjax_ignore`, el);
  const still = `.roundel-${model.get("_id")}`;
  const hideStill = `${still}, .jp-OutputArea-child:has(${still}) { display: none !important }`;
  create("style", "", root, { textContent: hideStill });
  const column = create("div", "roundel-column", root);
  const stage = create("div", "roundel-stage", column);
  const picture = create("div", "", stage);
  const grid = create("div", "roundel-squares", stage, { role: "group", ariaLabel: "Squares" });
  const { post, isWaiting } = connect(model, root, create("div", "roundel-connection", stage));
  let shown = model.get("_scene");
  // A message says which position it was meant for.
  const send = (message) => post({ ...message, game: shown.game });
  // `onPage` has the actions that need no kernel.
  const act = (action) => (action in onPage ? onPage[action]() : send({ action }));
  const squares = new Squares(grid, send);
  const summary = create("div", "roundel-summary", column, { role: "status" });
  let keyBefore = "";
  keepKeys(root, (key) => {
    const action = keys()[key];
    if (action) act(action);
    const isUsed = action || squares.type(key, keyBefore);
    keyBefore = key;
    return isUsed;
  });

  function draw(scene) {
    shown = scene;
    root.style.setProperty("--roundel-size", `${scene.size}px`);
    picture.innerHTML = scene.picture;
    squares.place(scene.grid, picture.firstChild.viewBox.baseVal);
    squares.buttons.forEach((square, index) => {
      const [row, col] = squares.rowAndColumn(index);
      const name = COLUMNS[col] + (row + 1);
      const isPossible = scene.possible.includes(index);
      square.ariaLabel = `${name}, ${isPossible ? "possible move" : scene.discs[index]}`;
      square.classList.toggle("roundel-possible", isPossible);
    });
    // A button that was really disabled would lose the keyboard's focus.
    for (const button of root.querySelectorAll("button[value]")) {
      button.ariaDisabled = !scene.actions.includes(button.value);
    }
    if (summary.textContent !== scene.summary) summary.textContent = scene.summary;
  }

  const addButton = (row, action, textContent, properties = {}) =>
    create("button", "", row, { value: action, textContent, onclick: () => act(action), ...properties });
  return { root, column, squares, send, isWaiting, draw, addButton };
}
