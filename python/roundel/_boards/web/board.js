// The board itself. It shows the scenes that Python sends, and knows no rules.
// page.py joins this file and those beside it into one module.

const COLUMNS = "abcdefghijklmnop";
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const NEWS_MS = 100;
const LINKS = { study: "Study this game", train: "Practise the mistakes", play: "Play from here" };

function create(tag, className, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }, properties));
}

// Writing the same text again would undo a selection, and have screen readers say it again.
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

// An invisible button over each square of the picture. Tab stops at only one of them: the cursor.
class Squares {
  buttons = [];

  constructor(grid, send) {
    Object.assign(this, { grid, send });
  }

  // Covers the board of a picture. A board of another size gets new buttons.
  place({ left, top, square, rows, cols, isTurned }, { width, height }) {
    const percent = (part, whole) => `${(100 * part) / whole}%`;
    Object.assign(this.grid.style, {
      left: percent(left, width),
      top: percent(top, height),
      width: percent(square * cols, width),
      height: percent(square * rows, height),
      gridTemplate: `repeat(${rows}, 1fr) / repeat(${cols}, 1fr)`,
      rotate: isTurned ? "180deg" : "none",
    });
    this.way = isTurned ? -1 : 1;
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
      this.moveCursor((r, c) => [r + this.way * ARROWS[key][0], c + this.way * ARROWS[key][1]]);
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

// What play.js, study.js and train.js build on: the picture with its squares, keys and buttons.
class Board {
  // The action of each of the board's own keys, and the actions that need no model.
  keys = () => ({});
  onPage = {};
  #shown = null;
  #keyBefore = "";

  constructor(root, post, follow) {
    Object.assign(this, { root, post, follow });
    this.column = create("div", "roundel-column", root);
    this.stage = create("div", "roundel-stage", this.column);
    this.picture = create("div", "", this.stage);
    const grid = create("div", "roundel-squares", this.stage, { role: "group", ariaLabel: "Squares" });
    this.squares = new Squares(grid, this.send);
    this.summary = create("div", "roundel-summary", this.column, { role: "status" });
    root.onkeydown = (event) => this.#onKey(event);
  }

  // A message says which position it was meant for.
  send = (message) => this.post({ ...message, game: this.#shown?.game });

  act(action) {
    return action in this.onPage ? this.onPage[action]() : this.send({ action });
  }

  addButton(row, action, textContent, properties = {}) {
    return create("button", "", row, { value: action, textContent, onclick: () => this.act(action), ...properties });
  }

  // Adds buttons that lead to the other boards, if the page has those.
  addLinks(row, ...kinds) {
    for (const kind of this.follow ? kinds : []) {
      const onclick = () => this.#shown.links[kind] && this.follow(kind, this.#shown.links[kind]);
      this.addButton(row, `to-${kind}`, LINKS[kind], { onclick });
    }
  }

  draw(scene) {
    if (scene.picture !== this.#shown?.picture) this.picture.innerHTML = scene.picture;
    this.#shown = scene;
    this.squares.place(scene.grid, this.picture.firstChild.viewBox.baseVal);
    this.squares.buttons.forEach((square, index) => {
      const [row, col] = this.squares.rowAndColumn(index);
      const isPossible = scene.possible.includes(index);
      square.ariaLabel = `${COLUMNS[col]}${row + 1}, ${isPossible ? "possible move" : scene.discs[index]}`;
      square.classList.toggle("roundel-possible", isPossible);
    });
    const actions = [...scene.actions, ...Object.keys(scene.links).map((kind) => `to-${kind}`)];
    // A button that was really disabled would lose the keyboard's focus.
    for (const button of this.root.querySelectorAll("button[value]")) {
      button.ariaDisabled = !actions.includes(button.value);
    }
    write(this.summary, scene.summary);
  }

  // Draws, and keeps the keyboard here if that hides or removes what had it.
  keepingFocus(draw) {
    const focused = this.root.contains(document.activeElement) && document.activeElement;
    draw();
    if (focused && !focused.offsetParent) this.root.focus({ preventScroll: true });
  }

  #onKey(event) {
    const { key, altKey, shiftKey } = event;
    if (key === "Escape") return event.target.blur();
    if (altKey || !this.#shown || event.target.matches("input, textarea")) return;
    const name = event.ctrlKey || event.metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${key.toUpperCase()}` : key;
    const action = this.keys()[name];
    if (action) this.act(action);
    if (action || this.squares.type(name, this.#keyBefore)) event.preventDefault();
    this.#keyBefore = name;
  }
}

// Puts a board of a `kind`, "play", "study" or "train", into an element.
// `ask` takes messages to the model in their order, and promises each one's scene.
// `follow`, if given, shows another kind of board and sends it a message.
export function mountBoard(element, kind, { ask, onScene, follow }) {
  const root = create("div", `roundel roundel-board roundel-${kind}`, element, { tabIndex: -1 });
  const board = new Board(root, post, follow);
  const draw = { play: createPlay, study: createStudy, train: createTrain }[kind](board);
  const trouble = create("div", "roundel-connection", board.stage);
  let unanswered = 0;
  let timer = null;
  let lastAsked = 0;
  // News is no answer to the person, so it does not count as waiting.
  let awaited = 0;
  board.isWaiting = () => awaited > 0;

  function show(scene) {
    if (!root.parentNode) return;
    board.keepingFocus(() => draw(scene));
    onScene?.(scene);
    clearTimeout(timer);
    if (!scene.working || unanswered) return;
    timer = setTimeout(() => post({ action: "news" }), lastAsked + NEWS_MS - performance.now());
  }

  async function post(message) {
    const isPersons = message.action !== "news";
    clearTimeout(timer);
    [lastAsked, unanswered, awaited] = [performance.now(), unanswered + 1, awaited + isPersons];
    const scene = await ask(message).catch((error) => write(trouble, error.message));
    [unanswered, awaited] = [unanswered - 1, awaited - isPersons];
    if (!scene) return;
    write(trouble, "");
    if (scene.download) download(scene.download.name, scene.download.text);
    // In a notebook, one scene may answer several messages.
    delete scene.download;
    show(scene);
  }

  post({ action: "hello" });
  return {
    root,
    show,
    send: board.send,
    report: (text) => write(trouble, text),
    unmount: () => (clearTimeout(timer), root.remove()),
  };
}
