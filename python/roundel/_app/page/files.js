// The user's files: to add, open, download and remove.

import { download } from "./boards.js";
import { create, onFilesChosen } from "./forms.js";
import { addFiles, ask, follow } from "./tab.js";

export const title = "Files";
export const html = `
  <div class="toolbar">
    <h1>Your games, repertoires and bots</h1>
    <button class="primary">Add files…</button>
  </div>
  <p class="place"></p>
  <ul class="card list"></ul>
  <p class="database"></p>
  <p class="faint">Games may be PGN, SGF, GGF, WTHOR, CSV or lists of moves, zipped or not.
    A bot is a Python file with a function <code>bot(board)</code> that returns a move.</p>`;

async function downloadFile(name) {
  const { data } = await ask("files", { action: "read", name });
  download(name.split("/").pop(), Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)));
}

export function mount(section) {
  const list = section.querySelector("ul");
  let shown = "";

  function draw(listing) {
    if (shown === (shown = JSON.stringify(listing))) return;
    section.querySelector(".place").textContent = listing.place;
    function row(name, actions) {
      const all = Object.entries({ ...actions, ...(listing.canRemove && { Remove: () => remove(name) }) });
      const buttons = all.map(([label, onclick]) => create("button", { onclick, ariaLabel: `${label} ${name}` }, label));
      return create("li", {}, create("span", {}, name), ...buttons);
    }
    const game = (name) =>
      row(name, { Study: () => follow("study", { action: "open", text: name }), Download: () => downloadFile(name) });
    const bot = (name) => row(name, { Play: () => follow("play", { action: "start", opponent: `file:${name}` }) });
    list.replaceChildren(...listing.games.map(game), ...listing.bots.map(bot));
    if (!list.children.length) list.append(create("li", { className: "faint" }, "There are none yet. Drop some here."));
  }

  async function refresh() {
    draw(await ask("files", {}));
    const { count, notes } = await ask("files", { action: "database" });
    const games = `The study board's database has ${count.toLocaleString("en")} game${count > 1 ? "s" : ""} from these files.`;
    section.querySelector(".database").textContent = [...(count ? [games] : []), ...notes].join("\n");
  }
  const remove = (name) => confirm(`Remove ${name} for good?`) && ask("files", { action: "remove", name }).then(refresh);
  const drop = (files) => addFiles(files).finally(refresh);
  onFilesChosen(section.querySelector("button"), drop);
  return { refresh, drop };
}
