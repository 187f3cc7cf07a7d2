// The page of TrainerWidget, around the board of board.js.

const BUTTONS = {
  reveal: ["Show answer", "Give up for now: the position will come back"],
  next: ["Next", "Go on to the next position"],
  again: ["Again", "Start from the first position"],
};
// The scores stay on show for a moment before the refutation is played.
const FIRST_FRAME_MS = 1500;
const FRAME_MS = 700;

function render({ model, el }) {
  let frame = 0;
  let timer = null;
  const scene = () => model.get("_scene");

  function show(wanted) {
    clearTimeout(timer);
    const { frames, picture, actions } = scene();
    frame = Math.max(0, Math.min(frames.length - 1, wanted));
    const steps = [...(frame > 0 ? ["start", "back"] : []), ...(frame < frames.length - 1 ? ["forward", "end"] : [])];
    board.draw({ ...scene(), picture: frames[frame] ?? picture, actions: [...actions, ...steps] });
  }

  // Plays the line, and comes back to the position that was asked about.
  function playOn() {
    const next = (frame + 1) % scene().frames.length;
    timer = setTimeout(() => (show(next), next && playOn()), frame && next ? FRAME_MS : FIRST_FRAME_MS);
  }

  const onPage = {
    start: () => show(0),
    back: () => show(frame - 1),
    forward: () => show(frame + 1),
    end: () => show(Infinity),
  };
  const keys = () => (scene().frames.length ? STEP_KEYS : {});
  const board = createBoard({ model, el }, "roundel-trainer roundel-panels", { keys, onPage });
  createSteps(board);
  const side = create("div", "roundel-side", board.root);
  const card = create("div", "roundel-card", side);
  const heading = create("div", "roundel-heading", card);
  const question = create("b", "", heading);
  const origin = create("div", "roundel-faint", heading);
  const feedback = create("div", "roundel-feedback", card, { role: "alert" });
  const buttons = createButtons(board, side, BUTTONS);
  const progress = create("div", "roundel-progress", side);
  const tally = create("div", "roundel-tally", side);

  function draw() {
    show(0);
    card.hidden = !scene().question;
    question.textContent = scene().question;
    origin.textContent = scene().origin;
    feedback.textContent = scene().feedback;
    feedback.dataset.missed = scene().isMissed;
    progress.style.setProperty("--roundel-solved", `${100 * scene().solved}%`);
    tally.textContent = scene().tally;
    if (scene().isMissed) playOn();
    if (scene().actions.includes("next") && board.root.contains(document.activeElement)) {
      buttons.querySelector("[value=next]").focus({ preventScroll: true });
    }
  }

  model.on("change:_scene", draw);
  draw();
  return () => clearTimeout(timer);
}

export default { render };
