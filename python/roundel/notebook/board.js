// The board of both widgets. It shows the scenes that Python sends, and knows no rules.
// play.js or study.js follows it in one module.

const COLUMNS = "abcdefgh";
const ROWS = "12345678";
const FIRST_SQUARE = 19;
// An answer that takes longer than this is worth a word.
const PATIENCE_MS = 2000;
const WATCH_MS = 1000;
const SILENT = "Waiting for the kernel. If it was restarted, run this cell again.";
const GONE = "The kernel has stopped. Run this cell again to go on.";

function create(tag, className, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }, properties));
}

// Lays 64 invisible buttons over the picture. Tab stops at only one of them.
function createSquares(grid, send) {
  const squares = Array.from({ length: 64 }, (_, index) =>
    create("button", "", grid, {
      tabIndex: index === FIRST_SQUARE ? 0 : -1,
      onclick: () => send({ action: "play", index }),
      onfocus: () => squares.forEach((square, other) => (square.tabIndex = other === index ? 0 : -1)),
    }),
  );
  return squares;
}

// Moves the keyboard's square to wherever `change` takes its row and column.
function moveCursor(squares, change) {
  const index = squares.findIndex((square) => square.tabIndex === 0);
  const [row, col] = change(Math.floor(index / 8), index % 8).map((n) => Math.min(7, Math.max(0, n)));
  squares[8 * row + col].focus();
}

// A letter or a digit jumps to its column or row, wherever in the widget the focus is.
function typeSquare(squares, key) {
  const [col, row] = [COLUMNS, ROWS].map((names) => [...names].indexOf(key.toLowerCase()));
  if (col < 0 && row < 0) return false;
  moveCursor(squares, (r, c) => [row < 0 ? r : row, col < 0 ? c : col]);
  return true;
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
  const squares = createSquares(grid, send);
  const summary = create("div", "roundel-summary", column, { role: "status" });
  keepKeys(root, (key) => onKey(key) || typeSquare(squares, key));

  function draw(scene) {
    root.style.setProperty("--roundel-size", `${scene.size}px`);
    picture.innerHTML = scene.picture;
    placeGrid(grid, scene.grid, picture.firstChild.viewBox.baseVal);
    squares.forEach((square, index) => {
      const name = COLUMNS[index % 8] + ROWS[Math.floor(index / 8)];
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

function placeGrid(grid, { left, top, side }, { width, height }) {
  const percent = (part, whole) => `${(100 * part) / whole}%`;
  Object.assign(grid.style, {
    left: percent(left, width),
    top: percent(top, height),
    width: percent(side, width),
    height: percent(side, height),
  });
}
