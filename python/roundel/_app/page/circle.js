// Circle Markers: a game to step through, and its final scores.

import { create, onSubmit } from "./forms.js";
import { ask } from "./tab.js";

const NEWS_MS = 100;
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "end" };

export const title = "Circle Markers";
export const html = `
  <div class="intro">
    <h1>Circle Markers</h1>
    <p>Players take turns to put numbered markers into a circle, each two places clockwise of the last.
      Whoever has a multiple of 23 keeps it, and also takes the marker seven places back.</p>
  </div>
  <div class="board roundel roundel-board" tabindex="-1">
    <div class="picture"></div>
    <div class="row steps">
      <button value="first" aria-label="First turn">«</button>
      <button value="back" aria-label="Back">‹</button>
      <button value="forward" aria-label="Forward">›</button>
      <button value="end" aria-label="Last turn">»</button>
      <button value="score">Next score</button>
    </div>
    <p role="status"></p>
  </div>
  <div class="cards">
    <form class="card">
      <div class="fields">
        <label>Players <input name="players" inputmode="numeric" required /></label>
        <label>Last marker <input name="last" placeholder="1618, or 1e12" required /></label>
      </div>
      <div class="row">
        <button class="primary">Get the scores</button>
        <button type="button" value="stop" hidden>Stop</button>
      </div>
    </form>
    <div class="card">
      <h2 role="status"></h2>
      <div class="scores" tabindex="0" role="group" aria-label="Final scores">
        <table><thead><tr><th>Player</th><th>Score</th></tr></thead><tbody></tbody></table>
      </div>
    </div>
  </div>`;

export function mount(section) {
  const find = (selector) => section.querySelector(selector);
  const { players, last } = find("form").elements;
  let timer = null;
  let shown = "";

  async function send(message) {
    const scene = await ask("circle", message);
    find(".picture").innerHTML = scene.picture;
    find(".board p").textContent = scene.caption;
    find("h2").textContent = scene.result;
    find("[value=stop]").hidden = !scene.working;
    find(".scores").hidden = !scene.scores.length;
    for (const button of find(".steps").children) button.ariaDisabled = !scene.actions.includes(button.value);
    const row = (cells) => create("tr", {}, ...cells.map((cell) => create("td", {}, cell)));
    find("tbody").replaceChildren(...scene.scores.map(row));
    if (shown !== (shown = `${scene.players} ${scene.last}`)) [players.value, last.value] = [scene.players, scene.last];
    clearTimeout(timer);
    if (scene.working) timer = setTimeout(() => send({ action: "news" }), NEWS_MS);
  }

  for (const button of section.querySelectorAll("button[value]")) button.onclick = () => send({ action: button.value });
  find(".board").onkeydown = (event) => {
    if (event.key in KEYS && !event.altKey) event.preventDefault(), send({ action: KEYS[event.key] });
  };
  onSubmit(find("form"), (chosen) => send({ action: "start", ...chosen }));
  send({ action: "hello" });
  return { send, root: find(".board") };
}
