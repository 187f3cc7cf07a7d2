// The page of StudyWidget, around the board of board.js. _panels.py makes what it shows.

const KEYS = {
  Home: "start",
  ArrowLeft: "back",
  ArrowRight: "forward",
  End: "end",
  ArrowUp: "up",
  ArrowDown: "down",
};
const STEPS = { start: ["«", "Start"], back: ["‹", "Back"], forward: ["›", "Forward"], end: ["»", "End"] };
const EDITS = {
  promote: ["Promote", "Make this line the main line"],
  delete: ["Delete", "Delete this move, and all that follows it"],
  undo: ["Undo", "Take back the last change"],
  annotate: ["Annotate", "Write the review's scores, comments and better lines into the game"],
};
const FAULTS = { "?!": "inaccuracy", "?": "mistake", "??": "blunder" };
const RESULTS = { black: "Black won", draw: "Drawn", white: "White won" };
// A narrower part of a bar has no room for its number.
const LEAST_LABELLED_SHARE = 0.14;

function createNavigation(board) {
  const row = create("div", "roundel-controls roundel-steps", board.column);
  for (const [action, [face, title]] of Object.entries(STEPS)) {
    board.addButton(row, action, face, { title, ariaLabel: title });
  }
  const toggle = board.addButton(row, "scores", "Scores", { title: "Show the engine's scores" });
  return (scene) => (toggle.ariaPressed = scene.showsScores);
}

function createGraph(board) {
  const graph = create("div", "roundel-graph", board.column);
  const summary = create("div", "roundel-faint", board.column);
  let drawn = null;
  return (scene, verdicts, moves) => {
    if (drawn !== verdicts) graph.innerHTML = verdicts.graph ?? "";
    drawn = verdicts;
    summary.textContent = verdicts.summary?.join(" ") ?? (moves.length > 1 ? "Reviewing…" : "");
    graph.querySelectorAll("rect[fill=transparent]").forEach((strip, index) => {
      const node = verdicts.moves[index].id;
      strip.onclick = () => board.send({ action: "go", node });
      strip.classList.toggle("roundel-current", node === scene.node);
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
        const onclick = () => board.send({ action: "go", node: item.id });
        const move = create("span", `roundel-move roundel-${item.side}`, line, { onclick });
        create("small", "", move, { textContent: item.number });
        move.append(item.name);
        elements.set(item.id, move);
        if (item.comment) create("div", "roundel-comment", line, { textContent: item.comment });
      }
    }
  }

  return (scene, verdicts, moves) => {
    if (drawn !== moves) build((drawn = moves));
    const marks = new Map(verdicts.moves?.map(({ id, mark }) => [id, mark]));
    for (const [id, move] of elements) {
      const mark = marks.get(id) ?? "";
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

function createNotes(board, card) {
  const remark = create("div", "roundel-remark", card);
  const comment = create("textarea", "", card, { rows: 2, ariaLabel: "Comment" });
  let node = null;
  comment.oninput = () => board.send({ action: "comment", node, text: comment.value });
  return (scene, verdicts) => {
    const verdict = verdicts.moves?.find(({ id }) => id === scene.node);
    remark.textContent = scene.comment.includes(verdict?.remark ?? "") ? "" : verdict.remark;
    remark.dataset.fault = FAULTS[verdict?.mark] ?? "";
    // The kernel's echo is behind what is being typed.
    if (node !== scene.node || !comment.matches(":focus")) comment.value = scene.comment;
    node = scene.node;
    comment.placeholder = `Comment on ${scene.actions.includes("back") ? "this move" : "the game"}`;
  };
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
  const pasted = field("textarea", "Game to open", { rows: 1, placeholder: "Paste a game or a position" });
  const open = button("Open", () => pasted.value.trim() && board.send({ action: "paste", text: pasted.value }));
  const name = field("input", "File name", { value: "study.sgf" });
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
  return (scene) => (notice.textContent = scene.notice);
}

function render({ model, el }) {
  function onKey(key) {
    if (key in KEYS) board.send({ action: KEYS[key] });
    return key in KEYS;
  }

  const board = createBoard({ model, el }, "roundel-study", { onKey });
  const panels = [board.draw, createNavigation(board), createGraph(board)];
  const side = create("div", "roundel-side", board.root);
  const card = create("div", "roundel-card roundel-game", side);
  panels.push(createHeading(card), createMoves(board, card), createNotes(board, card));
  const edits = create("div", "roundel-controls", side);
  for (const [action, [label, title]] of Object.entries(EDITS)) {
    board.addButton(edits, action, label, { title });
  }
  panels.push(createDatabase(board, side), createFiles(board));

  function draw() {
    for (const panel of panels) panel(model.get("_scene"), model.get("_verdicts"), model.get("_moves"));
  }

  for (const name of ["_scene", "_verdicts", "_moves"]) model.on(`change:${name}`, draw);
  draw();
  model.send({ action: "hello" });
}

export default { render };
