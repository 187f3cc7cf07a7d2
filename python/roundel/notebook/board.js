// The board of both widgets. It shows the scenes that Python sends, and knows no rules.
// play.js or study.js follows it in one module.

const COLUMNS = "abcdefghijklmnop";
// An answer that takes longer than this is worth a word.
const PATIENCE_MS = 2000;
const WATCH_MS = 1000;
const SILENT = "Waiting for the kernel. If it was restarted, run this cell again.";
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

  // A letter or a number jumps to its column or row, wherever in the widget the focus is.
  type(key, keyBefore) {
    const col = [...COLUMNS.slice(0, this.cols)].indexOf(key.toLowerCase());
    const isRow = (text) => /^\d+$/.test(text) && text >= 1 && text <= this.rows;
    const number = [keyBefore + key, key].find(isRow);
    if (col < 0 && !number) return false;
    this.moveCursor((r, c) => [number ? number - 1 : r, col < 0 ? c : col]);
    return true;
  }
}

// To the notebook, plain keys are commands: "x" cuts the cell. It gets only those that leave or run.
function keepKeys(root, onKey) {
  root.tabIndex = -1;
  root.onkeydown = (event) => {
    const { key, ctrlKey, altKey, metaKey, shiftKey } = event;
    const leaves = key === "Tab" || key === "Escape" || (key === "Enter" && shiftKey);
    if (leaves || ctrlKey || altKey || metaKey) return;
    event.stopPropagation();
    if (!event.target.matches("input, textarea") && onKey(key)) event.preventDefault();
  };
}

// Returns a function that sends a message, and says so on the page if the kernel does not answer.
function connect(model, root, note) {
  let timer = null;
  function report(text) {
    clearTimeout(timer);
    timer = null;
    note.textContent = text;
    root.classList.toggle("roundel-gone", text === GONE);
  }
  model.on("msg:custom", () => report(""));
  model.on("change:_scene", () => report(""));
  // A restart raises no event, but Jupyter's own model knows. Other notebooks just stop answering.
  model.widget_manager?.get_model(model.get("_id")).then((own) => {
    const watch = setInterval(() => {
      if (own.comm_live === false) report(GONE);
    }, WATCH_MS);
    own.once("destroy", () => clearInterval(watch));
  });
  return (message) => {
    if (note.textContent === GONE) return;
    if (!model.get("_scene").busy) timer ??= setTimeout(() => report(SILENT), PATIENCE_MS);
    model.send(message);
  };
}

// Returns the widget's frame with a board in it. `onKey` says whether it has used a key.
function createBoard({ model, el }, className, { onKey, stamp = () => ({}) }) {
  // The classes keep MathJax away from names and comments that have dollar signs.
  const root = create("div", `roundel roundel-widget ${className} tex2jax_ignore mathjax_ignore`, el);
  const still = `.roundel-${model.get("_id")}`;
  const hideStill = `${still}, .jp-OutputArea-child:has(${still}) { display: none !important }`;
  create("style", "", root, { textContent: hideStill });
  const column = create("div", "roundel-column", root);
  const stage = create("div", "roundel-stage", column);
  const picture = create("div", "", stage);
  const grid = create("div", "roundel-squares", stage, { role: "group", ariaLabel: "Squares" });
  const post = connect(model, root, create("div", "roundel-connection", stage));
  const send = (message) => post({ ...message, ...stamp() });
  const squares = new Squares(grid, send);
  const summary = create("div", "roundel-summary", column, { role: "status" });
  let keyBefore = "";
  keepKeys(root, (key) => {
    const isUsed = onKey(key) || squares.type(key, keyBefore);
    keyBefore = key;
    return isUsed;
  });

  function draw(scene) {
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
    create("button", "", row, { value: action, textContent, onclick: () => send({ action }), ...properties });
  return { root, column, squares, send, draw, addButton };
}
