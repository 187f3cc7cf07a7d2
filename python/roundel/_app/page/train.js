// The trainer, and the choice of what to practise.

import { choose, onFilesChosen, onSubmit, setOptions, suggestPlayers } from "./forms.js";
import { addFiles, ask, createBoard, follow } from "./tab.js";

export const title = "Train";
export const html = `
  <form class="card sidebar">
    <h1>Train on your games</h1>
    <div class="fields">
      <label>Practise
        <select name="kind">
          <option value="faults">Every fault</option>
          <option value="mistakes">Clear mistakes</option>
          <option value="puzzles">Missed wins</option>
          <option value="file">Repertoire or problems</option>
        </select>
      </label>
      <label>From <select name="name" required></select></label>
      <label>Player <input name="player" placeholder="Name, black or white" autocomplete="off" /></label>
      <button class="primary" name="start">Start</button>
    </div>
    <p class="faint" id="no-games" hidden>You have no files of games yet. Add some, or <a href="#play">play a game</a>,
      study it, and practise its mistakes.</p>
    <button name="add" type="button">Add files…</button>
    <div class="offer">
      <p role="status"></p>
      <button class="primary" name="due" type="button" hidden>Practise what is due</button>
      <button name="sheet" type="button" title="Save these positions as a page, with the answers apart" disabled>Sheet to print</button>
    </div>
  </form>
  <div class="board"></div>`;

export function mount(section) {
  const form = section.querySelector("form");
  const { kind, name, player, start, add, due, sheet } = form.elements;
  let games = [];
  let given = {};
  suggestPlayers(player);

  function offerFiles() {
    const all = kind.value === "file" || games.length < 2 ? [] : [[".", "All your games"]];
    setOptions(name, [...all, ...games.map((each) => [each, each])]);
    name.disabled = start.disabled = !games.length;
    form.querySelector("#no-games").hidden = games.length > 0;
  }
  kind.onchange = offerFiles;

  const board = createBoard(section.querySelector(".board"), "train", (scene) => {
    form.querySelector("[role=status]").textContent = scene.due.text;
    due.hidden = !scene.due.count;
    sheet.disabled = !scene.actions.includes("sheet");
    if (JSON.stringify(given) === JSON.stringify((given = scene.settings ?? {}))) return;
    choose(kind, given.kind);
    offerFiles();
    choose(name, given.name);
    player.value = given.player ?? "";
  });
  onSubmit(form, (chosen) => follow("train", { action: "start", ...chosen, player: chosen.player.trim() || undefined }));
  due.onclick = () => follow("train", { action: "start", kind: "due" });
  sheet.onclick = () => board.send({ action: "sheet" });

  async function refresh() {
    // Another day may have begun, or another tab may have practised.
    board.send({ action: "hello" });
    const isFirst = !games.length;
    ({ games } = await ask("files", {}));
    offerFiles();
    if (isFirst) choose(name, given.name);
  }
  async function drop(files) {
    const names = await addFiles(files);
    await refresh();
    choose(name, names[0]);
  }
  onFilesChosen(add, drop);
  return { ...board, refresh, drop };
}
