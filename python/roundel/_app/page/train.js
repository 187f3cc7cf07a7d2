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
          <option value="faults">Mistakes</option>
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
  </form>
  <div class="board"></div>`;

export function mount(section) {
  const form = section.querySelector("form");
  const { kind, name, player, start, add } = form.elements;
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

  const board = createBoard(section.querySelector(".board"), "train", ({ settings }) => {
    if (JSON.stringify(given) === JSON.stringify((given = settings ?? {}))) return;
    choose(kind, given.kind);
    offerFiles();
    choose(name, given.name);
    player.value = given.player ?? "";
  });
  onSubmit(form, (chosen) => follow("train", { action: "start", ...chosen, player: chosen.player.trim() || undefined }));

  async function refresh() {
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
