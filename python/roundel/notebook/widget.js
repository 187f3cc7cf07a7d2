// Shows the scenes that _widget.py sends, and reports clicks. It knows no rules.

const COLUMNS = "abcdefgh";
const ROWS = "12345678";
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const BUTTONS = {
  pass: "Pass",
  hint: "Hint",
  undo: "Undo",
  new: "New game",
  resume: "Bot's move",
};
// How long a person's move stays on show before a quick bot's answer.
const PAUSE_MS = 350;

function create(tag, className, parent) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

// The square that a key leads to: an arrow goes one step, a letter or a digit jumps.
function squareAfter(key, index) {
  const [row, col] = [Math.floor(index / 8), index % 8];
  const at = (r, c) => 8 * Math.min(7, Math.max(0, r)) + Math.min(7, Math.max(0, c));
  if (key in ARROWS) return at(row + ARROWS[key][0], col + ARROWS[key][1]);
  if (key.length !== 1) return null;
  if (COLUMNS.includes(key)) return at(row, COLUMNS.indexOf(key));
  return ROWS.includes(key) ? at(ROWS.indexOf(key), col) : null;
}

// Lays 64 invisible buttons over the picture. Tab stops at only one of them.
function createSquares(grid, send) {
  const squares = Array.from({ length: 64 }, (_, index) => {
    const square = create("button", "", grid);
    square.tabIndex = index === 19 ? 0 : -1;
    square.onclick = () => send({ action: "play", index });
    square.onfocus = () => squares.forEach((other) => (other.tabIndex = other === square ? 0 : -1));
    square.onkeydown = (event) => {
      const next = squareAfter(event.key, index);
      if (next === null || event.ctrlKey || event.altKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      squares[next].focus();
    };
    return square;
  });
  return squares;
}

function createButtons(row, send) {
  return Object.entries(BUTTONS).map(([action, textContent]) => {
    const onclick = () => send({ action });
    return Object.assign(create("button", "", row), { value: action, textContent, onclick });
  });
}

function createPage(el, send) {
  // The classes keep MathJax away from names and errors that have dollar signs.
  const root = create("div", "roundel roundel-widget tex2jax_ignore mathjax_ignore", el);
  const stage = create("div", "roundel-stage", root);
  const picture = create("div", "", stage);
  const grid = create("div", "roundel-squares", stage);
  const controls = create("div", "roundel-controls", root);
  const buttons = createButtons(controls, send);
  const note = create("span", "roundel-note", controls);
  const error = create("pre", "roundel-error", root);
  const summary = create("div", "roundel-summary", root);
  Object.assign(grid, { role: "group", ariaLabel: "Squares" });
  error.role = "alert";
  summary.role = "status";

  // Otherwise the notebook takes Enter and Space for itself. With Shift or Ctrl it may.
  root.onkeydown = (event) => {
    const isPlain = !(event.shiftKey || event.ctrlKey || event.altKey || event.metaKey);
    if (isPlain && (event.key === "Enter" || event.key === " ")) event.stopPropagation();
  };
  return { root, picture, grid, squares: createSquares(grid, send), buttons, note, error, summary };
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

function draw(page, scene) {
  page.root.style.width = `${scene.size}px`;
  page.root.ariaBusy = scene.busy;
  page.picture.innerHTML = scene.picture;
  placeGrid(page.grid, scene.grid, page.picture.firstChild.viewBox.baseVal);
  page.squares.forEach((square, index) => {
    const name = COLUMNS[index % 8] + ROWS[Math.floor(index / 8)];
    const isPossible = scene.possible.includes(index);
    square.ariaLabel = `${name}, ${isPossible ? "possible move" : scene.discs[index]}`;
    square.classList.toggle("roundel-possible", isPossible);
  });
  // A button that was really disabled would lose the keyboard's focus.
  for (const button of page.buttons) button.ariaDisabled = !scene.actions.includes(button.value);
  page.note.textContent = scene.busy ? "Thinking…" : "";
  page.error.textContent = scene.error;
  page.summary.textContent = scene.summary;
}

function render({ model, el }) {
  let shown = model.get("_scene");
  let queue = Promise.resolve();
  const page = createPage(el, (message) => model.send({ ...message, game: shown.game }));

  function onChange() {
    const scene = model.get("_scene");
    queue = queue.then(() => {
      draw(page, (shown = scene));
      return scene.busy && new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    });
  }

  draw(page, shown);
  model.on("change:_scene", onChange);
  return () => model.off("change:_scene", onChange);
}

export default { render };
