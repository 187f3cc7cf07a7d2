// A report on a player, from which each position can be studied or practised.

import { download } from "./boards.js";
import { choose, create, onSubmit, setOptions, suggestPlayers } from "./forms.js";
import { ask, follow } from "./tab.js";

const NEWS_MS = 200;

export const title = "Report";
export const html = `
  <form class="card sidebar">
    <h1>Report on a player</h1>
    <p class="faint">Your own games or an opponent's: the usual lines, where discs are lost, and the faults that come
      back.</p>
    <div class="fields">
      <label>Player <input name="player" placeholder="A surname is enough" autocomplete="off" required /></label>
      <label>From <select name="name" required></select></label>
      <label>Repertoire <select name="repertoire"></select></label>
      <label>Event <input name="event" placeholder="Any" /></label>
      <label>First year <input name="since" inputmode="numeric" placeholder="Any" /></label>
      <label>Last year <input name="until" inputmode="numeric" placeholder="Any" /></label>
      <label>Games of programs
        <select name="programs"><option value="">Keep</option><option value="no">Leave out</option></select>
      </label>
      <button class="primary" name="start">Start</button>
    </div>
    <p class="faint" id="no-report" hidden>You have no files of games yet. <a href="#files">Add some</a>.</p>
  </form>
  <div class="report">
    <div class="card" id="reviewing" hidden>
      <div class="toolbar"><p role="status"></p><button>Stop</button></div>
      <progress aria-label="Games reviewed"></progress>
    </div>
    <p class="roundel-error" role="alert"></p>
    <div class="report" id="findings"></div>
  </div>`;

function buttons({ study, train }) {
  const button = (part, message, label) => create("button", { onclick: () => follow(part, message) }, label);
  const all = [button("study", study, "Study"), ...(train ? [button("train", train, "Practise")] : [])];
  return create("div", { className: "row" }, ...all);
}

// A click anywhere but on a button studies the position.
function linked(element, link) {
  element.classList.add("position");
  element.onclick = ({ target }) => target.closest("button") || follow("study", link.study);
  return element;
}

function createTable({ table: [headings, ...rows], leftColumns, links }) {
  const cells = (tag, texts) =>
    texts.map((text, column) => create(tag, { className: leftColumns.includes(column) ? "left" : "" }, text));
  const body = rows.map((texts, index) => {
    const row = create("tr", {}, ...cells("td", texts));
    if (links[index]) linked(row, links[index]).append(create("td", {}, buttons(links[index])));
    return row;
  });
  const table = create("table", {}, create("tr", {}, ...cells("th", headings)), ...body);
  return create("div", { className: "wide" }, table);
}

function createFigures({ diagrams, links }) {
  const figures = diagrams.map(([src, caption], index) => {
    const parts = [create("img", { src, alt: "The position" }), create("figcaption", {}, caption), buttons(links[index])];
    return linked(create("figure", {}, ...parts), links[index]);
  });
  return create("div", { className: "figures" }, ...figures);
}

function createFindings({ title, parts, page }) {
  const save = create("button", { onclick: () => download("report.html", page) }, "Page to print");
  const cards = parts.map((part) => {
    const card = create("div", { className: "card" }, create("h2", {}, part.heading));
    if (part.note) card.append(create("p", { className: "faint" }, part.note));
    if (part.table) card.append(createTable(part));
    if (part.diagrams.length) card.append(createFigures(part));
    return card;
  });
  return [create("div", { className: "toolbar" }, create("h1", {}, title), save), ...cards];
}

export function mount(section) {
  const find = (selector) => section.querySelector(selector);
  const fields = find("form").elements;
  let timer = null;
  suggestPlayers(fields.player);

  async function send(message) {
    const { settings, working, progress, report, notice } = await ask("report", message);
    find("#reviewing").hidden = !working;
    find("[role=status]").textContent = progress ? `${progress.done} of ${progress.total} games reviewed` : "Reading the games…";
    find("progress").value = progress ? progress.done / progress.total : 0;
    find("[role=alert]").textContent = notice;
    find("#findings").replaceChildren(...(report ? createFindings(report) : []));
    clearTimeout(timer);
    if (working) timer = setTimeout(() => send({ action: "news" }), NEWS_MS);
    return settings;
  }

  async function refresh() {
    const { games } = await ask("files", {});
    const files = games.map((name) => [name, name]);
    setOptions(fields.name, [[".", "All your games"], ...files]);
    setOptions(fields.repertoire, [["", "None"], ...files]);
    fields.start.disabled = !games.length;
    find("#no-report").hidden = games.length > 0;
  }

  find("#reviewing button").onclick = () => send({ action: "stop" });
  onSubmit(find("form"), (chosen) => send({ action: "start", ...chosen }));
  Promise.all([send({ action: "hello" }), refresh()]).then(([settings]) => {
    for (const [key, value] of Object.entries(settings)) {
      if (fields[key].options) choose(fields[key], value);
      else fields[key].value ||= value;
    }
  });
  return { send, refresh };
}
