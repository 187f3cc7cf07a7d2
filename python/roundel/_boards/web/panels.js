// The buttons that several boards have.

const STEP_KEYS = { Home: "start", ArrowLeft: "back", ArrowRight: "forward", End: "end" };
const STEPS = { start: ["«", "Start"], back: ["‹", "Back"], forward: ["›", "Forward"], end: ["»", "End"] };
const TURN = ["Turn", "See the board from the other side"];

// Returns a row of buttons that step through moves.
function createSteps(board) {
  const row = create("div", "roundel-controls roundel-steps", board.column);
  for (const [action, [face, title]] of Object.entries(STEPS)) {
    board.addButton(row, action, face, { title, ariaLabel: title });
  }
  return row;
}

// Returns a row with a button for each action, from its label and its tooltip.
function createButtons(board, parent, buttons) {
  const row = create("div", "roundel-controls", parent);
  for (const [action, [label, title]] of Object.entries(buttons)) board.addButton(row, action, label, { title });
  return row;
}
