// The study board, and the ways to open a file on it.

import { create, onFilesChosen, onSubmit } from "./forms.js";
import { ask, createBoard, encode, follow } from "./tab.js";

export const title = "Study";
export const html = `
  <div class="board"></div>
  <div class="card sidebar">
    <h1>Study a game</h1>
    <p class="faint">Paste a game or drop its file, and see the move that decided it. Step with ←&nbsp;and&nbsp;→, and choose
      a square to try another move. A score is the lead in discs to expect for the side to move.</p>
    <button name="browse">Open a file…</button>
    <div class="choices" role="group" aria-label="Your files"></div>
    <form class="offer">
      <h2>For paper</h2>
      <div class="fields">
        <label>First move <input name="first" type="number" min="1" placeholder="1" /></label>
        <label>Last move <input name="last" type="number" min="1" placeholder="End" /></label>
        <button title="Save the numbered diagram of these moves">Diagram</button>
        <button name="page" type="button" title="Save the review as a page to print" disabled>Review</button>
      </div>
    </form>
  </div>`;

export async function openFile(file) {
  follow("study", { action: "open", name: file.name, data: await encode(file) });
}

export function mount(section) {
  const choices = section.querySelector(".choices");
  const form = section.querySelector(".offer");
  const link = document.querySelector("nav [href='#study']");
  const board = createBoard(section.querySelector(".board"), "study", ({ unsaved, notice, actions }) => {
    form.elements.page.disabled = !actions.includes("page");
    link.classList.toggle("unsaved", unsaved);
    link.title = unsaved ? "The game is not saved" : "";
    // A save may have made a file.
    if (noticed !== (noticed = notice)) listFiles();
  });
  let [noticed, listed] = ["", ""];
  onFilesChosen(section.querySelector("[name=browse]"), ([file]) => openFile(file), { multiple: false });
  onSubmit(form, ({ first, last }) => board.send({ action: "diagram", first: +first || 1, last: +last || null }));
  form.elements.page.onclick = () => board.send({ action: "page" });

  async function listFiles() {
    const { games } = await ask("files", {});
    if (listed === (listed = JSON.stringify(games))) return;
    const choice = (text, label) => create("button", { onclick: () => follow("study", { action: "open", text }) }, label);
    const all = games.length > 1 ? [choice(".", "All your games")] : [];
    choices.replaceChildren(...all, ...games.map((name) => choice(name, name)));
  }
  // With "hello", the board's database catches up with the files.
  return { ...board, refresh: () => (board.send({ action: "hello" }), listFiles()) };
}
