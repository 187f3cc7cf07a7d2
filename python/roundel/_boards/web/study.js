// The board to study on. panels.py makes what it shows beside the picture.

const STUDY_KEYS = {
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
const SET_UP_COLOURS = { black: ["Black discs", ""], white: ["White discs", ""] };
const SET_UP_EDITS = {
  done: ["Done", "Study this position"],
  mover: ["Other side to move", ""],
  clear: ["Clear", "Leave only the four discs in the middle"],
  cancel: ["Cancel", "Go back to the game"],
};
const DETAILS = { black: "Black", white: "White", event: "Event", date: "Date" };
const FAULTS = { "?!": "inaccuracy", "?": "mistake", "??": "blunder" };
const RESULTS = { black: "Black won", draw: "Drawn", white: "White won" };
// A narrower part of a bar has no room for its number.
const LEAST_LABELLED_SHARE = 0.14;

function createNavigation(board) {
  const row = createSteps(board);
  const toggle = board.addButton(row, "scores", "Scores", { title: "Show the engine's scores" });
  board.addButton(row, "turn", TURN[0], { title: TURN[1] });
  return (scene) => (toggle.ariaPressed = scene.showsScores);
}

// A sentence, with a button that shows the position in which its move was chosen.
function createVerdict(board, parent, className) {
  const box = create("div", `roundel-verdict ${className}`, parent);
  const words = create("span", "", box);
  const show = create("button", "", create("span", "roundel-controls", box), { textContent: "Show" });
  show.title = "Show the position before the move";
  return (text, verdict, scene) => {
    write(words, text);
    box.dataset.fault = FAULTS[verdict?.mark] ?? "";
    show.onclick = () => board.send({ action: "choice", node: verdict.id });
    show.hidden = !verdict || verdict.id === scene.choice || !(verdict.mark || verdict.isDecisive);
  };
}

function createGraph(board, parent) {
  const graph = create("div", "roundel-graph", parent);
  const summarize = createVerdict(board, parent, "roundel-overview");
  let drawn = null;
  return (scene) => {
    const { verdicts } = scene;
    if (drawn !== verdicts.graph) graph.innerHTML = (drawn = verdicts.graph) ?? "";
    const summary = verdicts.summary?.join(" ") ?? scene.progress;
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
    write(score, scene.best?.score ?? "");
    write(line, scene.best?.line ?? "");
    write(effort, scene.best?.effort ?? "");
    write(opening, scene.opening);
  };
}

// The moves are not buttons, so that drawing them anew never takes the keyboard's focus away.
function createMoves(board, card) {
  const list = create("div", "roundel-moves", card, { role: "group", ariaLabel: "Moves" });
  const elements = new Map();
  let drawn = null;
  let current = null;
  // The list has no height until it is on the page, and a remark may take some of that.
  new ResizeObserver(() => reveal(list, current)).observe(list);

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

  return (scene) => {
    if (drawn !== (drawn = JSON.stringify(scene.moves))) build(scene.moves);
    const marks = new Map(scene.verdicts.moves?.map(({ id, mark }) => [id, mark]));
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
  return (scene) => {
    const verdict = scene.verdicts.moves?.find(({ id }) => id === (scene.choice ?? scene.node));
    remark(verdict?.remark ?? "", verdict, scene);
  };
}

// Once typing has begun, the field stays with its move, wherever a running cell takes the board.
// If it begins while a step awaits its answer, that move is not known yet. The text is then added
// to the comment of whichever move the step reaches.
function createComment(board, card) {
  const field = create("textarea", "", card, { rows: 1, ariaLabel: "Comment" });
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
  return function draw(scene) {
    redraw = () => draw(scene);
    const move = scene.moves.find(({ id }) => id === scene.node);
    field.placeholder = move === scene.moves[0] ? "Comment on the game" : `Comment on ${move?.name}`;
    if (board.isWaiting()) return;
    if (!field.matches(":focus")) [node, field.value] = [scene.node, scene.comment];
    else if (!node) {
      const typed = field.value;
      [node, field.value] = [scene.node, [scene.comment, typed].filter(Boolean).join("\n")];
      if (typed) sendText();
    }
  };
}

// A list of games, of which a click opens one. Its title folds it away.
function createGames(board, parent, action) {
  const card = create("details", `roundel-card roundel-games roundel-${action}`, parent, { open: true });
  const title = create("summary", "roundel-heading", card);
  const list = create("div", "roundel-list", card);
  let drawn;

  function addRow([index, players, result, details]) {
    const onclick = () => board.send({ action, index });
    const row = create("button", "", list, { onclick, title: `${players}\n${details}` });
    create("span", "", row, { textContent: players });
    create("b", "", row, { textContent: result });
    create("span", "roundel-faint", row, { textContent: details });
  }

  function draw({ [action]: games }) {
    if (drawn === (drawn = JSON.stringify(games))) return;
    card.hidden = !games;
    card.ariaLabel = title.textContent = games?.title ?? "";
    list.replaceChildren();
    games?.rows.forEach(addRow);
  }
  return { card, list, draw };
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

// The players, the event and the date, which fold away into one line.
function createDetails(board, parent) {
  const card = create("details", "roundel-card roundel-games roundel-details", parent);
  const title = create("summary", "roundel-heading", card);
  const form = create("div", "", card);
  const fields = Object.entries(DETAILS).map(([name, textContent]) => {
    const onchange = ({ target }) => board.send({ action: "describe", key: name, text: target.value });
    return create("input", "", create("label", "", form, { textContent }), { name, onchange, autocomplete: "off" });
  });
  return ({ details }) => {
    const { black, white, event, date } = details;
    const players = (black || white) && `${black || "Black"} – ${white || "White"}`;
    write(title, [players, date, event].filter(Boolean).join(", ") || "Name the players");
    for (const field of fields) if (!field.matches(":focus") && !board.isWaiting()) field.value = details[field.name];
  };
}

// A field with its buttons. Enter presses the first of them.
function createField(parent, tag, properties, buttons) {
  const row = create("div", "roundel-controls", parent);
  const field = create(tag, "", row, { spellcheck: false, ...properties });
  const [first] = Object.entries(buttons).map(([textContent, press]) =>
    create("button", "", row, { textContent, onclick: () => press(field.value) }),
  );
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    first.focus();
    first.click();
  };
  return field;
}

function createOpening(board) {
  const top = create("div", "roundel-open", board.root);
  board.root.prepend(top);
  const Open = (text) => text.trim() && ((find.value = ""), board.send({ action: "open", text }));
  const placeholder = "Paste a game, or\u00a0name\u00a0a\u00a0file";
  const properties = { ariaLabel: "Game to open", rows: 1, placeholder };
  const pasted = createField(top, "textarea", properties, { Open });
  pasted.onfocus = () => pasted.select();
  pasted.oninput = (event) => event.inputType === "insertFromPaste" && Open(pasted.value);
  board.addButton(pasted.parentNode, "new", "New", { title: "Begin an empty game" });
  board.addButton(pasted.parentNode, "setup", "Set up", { title: "Set up a position by clicking" });
  const notice = create("div", "roundel-notice", top, { role: "alert" });
  const offered = createGames(board, top, "offered");
  const find = create("input", "", offered.card, { ariaLabel: "Find a game", placeholder: "Find a name or a date" });
  offered.list.before(find);
  // The list stands above the board, so it makes way for the game that was chosen.
  offered.list.onclick = ({ target }) => {
    if (!target.closest("button")) return;
    board.root.focus({ preventScroll: true });
    offered.card.open = false;
  };
  find.oninput = () => board.send({ action: "find", text: find.value });
  let mustChoose = false;
  return (scene) => {
    write(notice, scene.isReading ? "Reading the file…" : scene.notice);
    notice.dataset.refusal = scene.isRefusal;
    if (scene.mustChoose && !mustChoose) offered.card.open = true;
    mustChoose = scene.mustChoose;
    offered.draw(scene);
  };
}

function createSaving(board, side) {
  const name = createField(side, "input", { ariaLabel: "File name" }, {
    Save: (name) => board.send({ action: "save", name }),
    Download: (name) => board.send({ action: "download", name }),
  });
  const mark = create("span", "roundel-unsaved", name.parentNode, { textContent: "Not saved" });
  let file = null;
  return (scene) => {
    mark.style.visibility = scene.unsaved ? "" : "hidden";
    if (file !== scene.file) name.value = file = scene.file;
  };
}

function createSetUp(board) {
  const panel = create("div", "roundel-side roundel-set-up", board.root);
  create("div", "", panel, { textContent: "Choose a colour, and click the squares. A second click takes the disc off." });
  const colours = createButtons(board, panel, SET_UP_COLOURS);
  createButtons(board, panel, SET_UP_EDITS);
  return (scene) => {
    board.keys = () => (scene.setUp ? {} : STUDY_KEYS);
    board.root.classList.toggle("roundel-setting-up", Boolean(scene.setUp));
    for (const button of colours.children) button.ariaPressed = button.value === scene.setUp;
  };
}

function createStudy(board) {
  board.root.classList.add("roundel-panels");
  const panels = [(scene) => board.draw(scene), createOpening(board), createNavigation(board)];
  const side = create("div", "roundel-side", board.root);
  panels.push(createDatabase(board, board.column), createGraph(board, side));
  board.addLinks(create("div", "roundel-controls", side), "train", "play");
  const card = create("div", "roundel-card roundel-game", side);
  panels.push(createHeading(card), createMoves(board, card), createRemark(board, card), createComment(board, card));
  const edits = createButtons(board, side, EDITS);
  // The second click of a double click would delete the move before.
  edits.querySelector("[value=delete]").onclick = (event) => event.detail < 2 && board.act("delete");
  panels.push(createSaving(board, side), createDetails(board, side));
  panels.push(createGames(board, side, "reached").draw, createSetUp(board));
  return (scene) => panels.forEach((panel) => panel(scene));
}
