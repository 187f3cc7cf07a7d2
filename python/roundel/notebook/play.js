// The page of BoardWidget, around the board of board.js.

const BUTTONS = {
  pass: "Pass",
  hint: "Hint",
  undo: "Undo",
  new: "New game",
  resume: "Bot's move",
};
// How long a person's move stays on show before a quick bot's answer.
const PAUSE_MS = 350;

function render({ model, el }) {
  let queue = Promise.resolve();
  const board = createBoard({ model, el }, "roundel-play", { keys: () => ({ "Ctrl+Z": "undo" }) });
  const controls = create("div", "roundel-controls", board.column);
  for (const [action, label] of Object.entries(BUTTONS)) board.addButton(controls, action, label);
  const note = create("span", "roundel-note", controls);
  const prints = create("pre", "roundel-prints", board.column, { role: "log" });
  const error = create("pre", "roundel-error", board.column, { role: "alert" });

  function draw(scene) {
    board.draw(scene);
    board.root.ariaBusy = scene.busy;
    note.textContent = scene.busy ? "Thinking…" : "";
    prints.textContent = scene.prints;
    error.textContent = scene.error;
  }

  model.on("change:_scene", () => {
    const scene = model.get("_scene");
    queue = queue.then(() => {
      draw(scene);
      return scene.busy && new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    });
  });
  draw(model.get("_scene"));
}

export default { render };
