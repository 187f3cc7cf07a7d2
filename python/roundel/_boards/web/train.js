// The board to practise on.

const TRAIN_BUTTONS = {
  reveal: ["Show answer", "Give up for now: the position will come back"],
  next: ["Next", "Go on to the next position"],
  again: ["Again", "Start from the first position"],
};
// The scores stay on show for a moment before the refutation is played.
const FIRST_FRAME_MS = 1500;
const FRAME_MS = 700;

function createTrain(board) {
  let scene = null;
  let frame = 0;
  let timer = null;

  function show(wanted) {
    const { frames, picture, actions } = scene;
    frame = Math.max(0, Math.min(frames.length - 1, wanted));
    const steps = [...(frame > 0 ? ["start", "back"] : []), ...(frame < frames.length - 1 ? ["forward", "end"] : [])];
    board.draw({ ...scene, picture: frames[frame] ?? picture, actions: [...actions, ...steps] });
  }

  function stepTo(wanted) {
    clearTimeout(timer);
    show(wanted);
  }

  // Plays the line, and comes back to the position that was asked about.
  function playOn() {
    const next = (frame + 1) % scene.frames.length;
    timer = setTimeout(() => (show(next), next && playOn()), frame && next ? FRAME_MS : FIRST_FRAME_MS);
  }

  board.onPage = {
    start: () => stepTo(0),
    back: () => stepTo(frame - 1),
    forward: () => stepTo(frame + 1),
    end: () => stepTo(Infinity),
  };
  board.keys = () => (scene.frames.length ? STEP_KEYS : {});
  board.root.classList.add("roundel-panels");
  board.addButton(createSteps(board), "turn", TURN[0], { title: TURN[1] });
  const side = create("div", "roundel-side", board.root);
  const card = create("div", "roundel-card", side);
  const heading = create("div", "roundel-heading", card);
  const question = create("b", "", heading);
  const origin = create("div", "roundel-faint", heading);
  const feedback = create("div", "roundel-feedback", card, { role: "alert" });
  const buttons = createButtons(board, side, TRAIN_BUTTONS);
  board.addLinks(buttons, "study");
  const progress = create("div", "roundel-progress", side);
  const row = create("div", "roundel-controls roundel-status", side);
  const tally = create("span", "", row);
  board.addButton(row, "stop", "Stop looking");
  const notice = create("div", "roundel-error", side, { ariaLive: "assertive" });

  return (next) => {
    const isNew = next.feedback !== scene?.feedback || next.game !== scene.game;
    scene = next;
    card.hidden = !scene.question;
    write(question, scene.question);
    write(origin, scene.origin);
    write(feedback, scene.feedback);
    feedback.dataset.missed = scene.isMissed;
    progress.style.setProperty("--roundel-solved", `${100 * scene.solved}%`);
    write(tally, scene.tally);
    write(notice, scene.notice);
    if (!isNew) return show(frame);
    stepTo(0);
    if (scene.isMissed) playOn();
    if (scene.actions.includes("next") && board.root.contains(document.activeElement)) {
      buttons.querySelector("[value=next]").focus({ preventScroll: true });
    }
  };
}
