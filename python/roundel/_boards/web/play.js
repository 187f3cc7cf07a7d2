// The board to play on.

const PLAY_BUTTONS = {
  pass: ["Pass", "You have no move"],
  hint: ["Hint", "Show the engine's score for each move"],
  undo: ["Undo", "Take back your last move"],
  new: ["New game", "Begin again. Undo brings this game back"],
  turn: TURN,
};
// How long a person's move stays on show before a quick bot's answer.
const PAUSE_MS = 350;

function createPlay(board) {
  board.keys = () => ({ "Ctrl+Z": "undo" });
  createButtons(board, board.column, PLAY_BUTTONS);
  const row = create("div", "roundel-controls roundel-status", board.column);
  const status = create("span", "", row, { ariaLive: "polite" });
  board.addButton(row, "resume", "Bot's move");
  board.addButton(row, "stop", "Stop");
  board.addLinks(row, "study");
  const log = create("div", "roundel-log", board.column);
  const error = create("div", "roundel-error", log, { role: "alert" });
  const traceback = create("pre", "", log);
  const prints = create("pre", "", log, { role: "log" });
  let game = null;
  let pauseEnds = 0;
  let timer = null;

  return function draw(scene) {
    clearTimeout(timer);
    const pause = pauseEnds - performance.now();
    if (pause > 0) return (timer = setTimeout(() => board.keepingFocus(() => draw(scene)), pause));
    if (scene.working && scene.game !== game) pauseEnds = performance.now() + PAUSE_MS;
    game = scene.game;
    board.draw(scene);
    board.root.ariaBusy = scene.working;
    row.dataset.finished = scene.finished;
    write(status, scene.status);
    write(error, scene.notice || scene.error);
    write(traceback, scene.traceback);
    write(prints, scene.prints);
  };
}
