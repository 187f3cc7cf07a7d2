// The page of StudyWidget, around the board of board.js. _panels.py makes what it shows.

const KEYS = {
  ...STEP_KEYS,
  ArrowUp: "up",
  ArrowDown: "down",
  "Ctrl+Z": "undo",
  "Ctrl+Y": "redo",
  "Ctrl+Shift+Z": "redo",
};
const EDITS = {
  promote: ["Promote", "Make this line the main line"],
  delete: ["Delete", "Delete this move, and all that follows it"],
  undo: ["Undo", "Take back the last change"],
  redo: ["Redo", "Make again the change that was taken back"],
  annotate: ["Annotate", "Write the review's scores, comments and better lines into the game"],
};
const FAULTS = { "?!": "inaccuracy", "?": "mistake", "??": "blunder" };
const RESULTS = { black: "Black won", draw: "Drawn", white: "White won" };
// A narrower part of a bar has no room for its number.
const LEAST_LABELLED_SHARE = 0.14;
const NEWS_MS = 100;

function createNavigation(board) {
  const toggle = board.addButton(createSteps(board), "scores", "Scores", { title: "Show the engine's scores" });
  return (scene) => (toggle.ariaPressed = scene.showsScores);
}

// A sentence, with a button that shows the position in which its move was chosen.
function createVerdict(board, parent, className) {
  const box = create("div", `roundel-verdict ${className}`, parent);
  const words = create("span", "", box);
  const show = create("button", "", create("span", "roundel-controls", box), { textContent: "Show" });
  show.title = "Show the position before the move";
  return (text, verdict, scene) => {
    words.textContent = text;
    box.hidden = !text;
    box.dataset.fault = FAULTS[verdict?.mark] ?? "";
    // A hidden button would hand the keyboard back to the notebook.
    show.onclick = () => (board.root.focus({ preventScroll: true }), board.send({ action: "choice", node: verdict.id }));
    show.hidden = !verdict || verdict.id === scene.choice || !(verdict.mark || verdict.isDecisive);
  };
}

function createGraph(board) {
  const graph = create("div", "roundel-graph", board.column);
  const summarize = createVerdict(board, board.column, "roundel-overview");
  let drawn = null;
  return (scene, verdicts, moves) => {
    if (drawn !== verdicts) graph.innerHTML = verdicts.graph ?? "";
    drawn = verdicts;
    const summary = verdicts.summary?.join(" ") ?? (moves.length > 1 ? "Reviewing…" : "");
    summarize(summary, verdicts.moves?.find((move) => move.isDecisive), scene);
    graph.querySelectorAll("rect[fill=transparent]").forEach((strip, index) => {
      const node = verdicts.moves[index].id;
      strip.onclick = () => board.send({ action: "choice", node });
      strip.classList.toggle("roundel-current", node === (scene.choice ?? scene.node));
    });
  };
}

function createHeading(card) {
  const heading = create("div", "roundel-heading", card);
  const [first, second] = [0, 1].map(() => create("div", "", heading));
  const score = create("b", "roundel-score", first);
  const opening = create("span", "roundel-opening", first);
  const line = create("span", "roundel-line", second);
  const effort = create("span", "roundel-faint", second);
  return (scene) => {
    score.textContent = scene.best?.score ?? "";
    line.textContent = scene.best?.line ?? "";
    effort.textContent = scene.best?.effort ?? "";
    opening.textContent = scene.opening;
  };
}

// The moves are not buttons, so that drawing them anew never takes the keyboard's focus away.
function createMoves(board, card) {
  const list = create("div", "roundel-moves", card, { role: "group", ariaLabel: "Moves" });
  const elements = new Map();
  let drawn = null;
  let current = null;

  function build(moves) {
    elements.clear();
    list.replaceChildren();
    let line = list;
    for (const item of moves) {
      if (item === "(") line = create("div", "roundel-variation", line);
      else if (item === ")") line = line.parentNode;
      else {
        if (item.before) create("div", "roundel-comment", line, { textContent: item.before });
        const onclick = () => board.send({ action: "go", node: item.id });
        const move = create("span", `roundel-move roundel-${item.side}`, line, { onclick });
        create("small", "", move, { textContent: item.number });
        move.append(item.name);
        move.dataset.own = item.mark;
        elements.set(item.id, move);
        if (item.comment) create("div", "roundel-comment", line, { textContent: item.comment });
      }
    }
  }

  return (scene, verdicts, moves) => {
    if (drawn !== moves) build((drawn = moves));
    const marks = new Map(verdicts.moves?.map(({ id, mark }) => [id, mark]));
    for (const [id, move] of elements) {
      const mark = move.dataset.own || (marks.get(id) ?? "");
      Object.assign(move.dataset, { mark, fault: FAULTS[mark] ?? "" });
      move.ariaCurrent = id === scene.node;
    }
    if (current !== elements.get(scene.node)) reveal(list, (current = elements.get(scene.node)));
  };
}

// Unlike scrollIntoView, this leaves the notebook where it is.
function reveal(list, move) {
  if (!move) return;
  const top = move.offsetTop - list.scrollTop;
  if (top < 0 || top + move.offsetHeight > list.clientHeight) {
    list.scrollTop = move.offsetTop - list.clientHeight / 2;
  }
}

function createRemark(board, card) {
  const remark = createVerdict(board, card, "roundel-remark");
  return (scene, verdicts) => {
    const verdict = verdicts.moves?.find(({ id }) => id === (scene.choice ?? scene.node));
    remark(verdict?.remark ?? "", verdict, scene);
  };
}

// Once typing has begun, the field stays with its move, wherever a running cell takes the board.
// If it begins while a step awaits the kernel, that move is not known yet. The text is then added
// to the comment of whichever move the step reaches.
function createComment(board, card) {
  const field = create("textarea", "", card, { rows: 2, ariaLabel: "Comment" });
  let node = null;
  let redraw = null;
  const sendText = () => node && board.send({ action: "comment", node, text: field.value });
  field.oninput = sendText;
  field.onfocus = () => {
    if (board.isWaiting()) [node, field.value] = [null, ""];
  };
  field.onblur = () => {
    if (!node && field.value) board.send({ action: "append", text: field.value });
    redraw();
  };
  return function draw(scene, verdicts, moves) {
    redraw = () => draw(scene, verdicts, moves);
    const move = moves.find(({ id }) => id === scene.node);
    field.placeholder = move === moves[0] ? "Comment on the game" : `Comment on ${move?.name}`;
    if (board.isWaiting()) return;
    if (!field.matches(":focus")) [node, field.value] = [scene.node, scene.comment];
    else if (!node) {
      const typed = field.value;
      [node, field.value] = [scene.node, [scene.comment, typed].filter(Boolean).join("\n")];
      if (typed) sendText();
    }
  };
}

// A list of games, of which a click opens one.
function createGames(board, parent, action) {
  const card = create("div", `roundel-card roundel-games roundel-${action}`, parent, { role: "group" });
  const heading = create("div", "roundel-heading", card);
  const title = create("span", "", heading);
  const list = create("div", "roundel-list", card);
  let drawn;

  function addRow([index, players, result, details]) {
    // The row goes when the list is drawn anew, and the keyboard must not go with it.
    const onclick = () => (board.root.focus({ preventScroll: true }), board.send({ action, index }));
    const row = create("button", "", list, { onclick, title: `${players}\n${details}` });
    create("span", "", row, { textContent: players });
    create("b", "", row, { textContent: result });
    create("span", "roundel-faint", row, { textContent: details });
  }

  function draw(_scene, _verdicts, _moves, { [action]: games }) {
    if (drawn === (drawn = JSON.stringify(games))) return;
    card.hidden = !games;
    card.ariaLabel = title.textContent = games?.title ?? "";
    list.replaceChildren();
    games?.rows.forEach(addRow);
  }
  return { heading, draw };
}

function createDatabase(board, parent) {
  const card = create("div", "roundel-card roundel-database", parent);
  let drawn;

  function addRow({ index, name, games, results, margin }) {
    const row = create("div", "roundel-row", card, { onclick: () => board.send({ action: "play", index }) });
    create("b", "", row, { textContent: name });
    create("span", "", row, { textContent: games });
    const bar = create("span", "roundel-bar", row);
    const total = results.reduce((sum, count) => sum + count);
    Object.entries(RESULTS).forEach(([kind, words], at) => {
      const share = results[at] / total || 0;
      const textContent = share < LEAST_LABELLED_SHARE ? "" : `${Math.round(100 * share)}%`;
      const title = `${words}: ${results[at]}`;
      create("span", `roundel-${kind}`, bar, { textContent, title }).style.width = `${100 * share}%`;
    });
    create("span", "", row, { textContent: margin });
  }

  return ({ played }) => {
    if (drawn === (drawn = JSON.stringify(played))) return;
    card.hidden = played === null;
    card.replaceChildren();
    if (!played?.length) {
      return create("div", "roundel-faint", card, { textContent: "No game in the database goes on from here." });
    }
    const head = create("div", "roundel-row roundel-faint", card, { title: "The margin is for the side to move" });
    for (const textContent of ["Move", "Games", "Black / draw / White", "Margin"]) {
      create("span", "", head, { textContent });
    }
    played.forEach(addRow);
  };
}

function createFiles(board) {
  const row = create("div", "roundel-controls roundel-files", board.root);
  const field = (tag, ariaLabel, properties) => create(tag, "", row, { ariaLabel, spellcheck: false, ...properties });
  const button = (textContent, onclick) => create("button", "", row, { textContent, onclick });
  const pasted = field("textarea", "Game to open", { rows: 1, placeholder: "Paste a game, or name a file" });
  const open = button("Open", () => pasted.value.trim() && board.send({ action: "open", text: pasted.value }));
  const name = field("input", "File name");
  const save = button("Save", () => board.send({ action: "save", name: name.value }));
  pasted.onfocus = () => pasted.select();
  for (const [input, action] of [[pasted, open], [name, save]]) {
    input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      action.focus();
      action.click();
    };
  }
  const notice = create("div", "roundel-notice", board.root, { role: "alert" });
  const offered = createGames(board, board.root, "offered");
  const find = create("input", "", offered.heading, { ariaLabel: "Find a game", placeholder: "Find a name or a date" });
  find.oninput = () => board.send({ action: "find", text: find.value });
  open.addEventListener("click", () => (find.value = ""));
  let file = null;
  return (scene, verdicts, moves, lists) => {
    notice.textContent = scene.notice;
    if (file !== lists.file) name.value = file = lists.file;
    offered.draw(scene, verdicts, moves, lists);
  };
}

function render({ model, el }) {
  const board = createBoard({ model, el }, "roundel-study roundel-panels", { keys: () => KEYS });
  const panels = [board.draw, createNavigation(board), createGraph(board)];
  const side = create("div", "roundel-side", board.root);
  const card = create("div", "roundel-card roundel-game", side);
  panels.push(createHeading(card), createMoves(board, card), createRemark(board, card), createComment(board, card));
  createButtons(board, side, EDITS);
  panels.push(createDatabase(board, side), createGames(board, side, "reached").draw, createFiles(board));

  const state = ["_scene", "_verdicts", "_moves", "_lists"];
  function draw() {
    for (const panel of panels) panel(...state.map((name) => model.get(name)));
  }

  for (const name of [...state, "_answered"]) model.on(`change:${name}`, draw);
  draw();

  // Any change may have set the engine to work, and the kernel tells of its finds only when asked.
  let timer = null;
  function askSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => model.send({ action: "news" }), NEWS_MS);
  }
  for (const event of ["change:_scene", "change:_moves", "change:_answered", "msg:custom"]) model.on(event, askSoon);
  model.send({ action: "hello" });
  askSoon();
  return () => clearTimeout(timer);
}

export default { render };
