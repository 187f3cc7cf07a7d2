// The front page: a game to play at once, and the way to all else.

import { choose, onSubmit, setOptions, suggestPlayers } from "./forms.js";
import { ask, createBoard, follow } from "./tab.js";

const LEVELS = { 1: "the easiest", 10: "the strongest" };
const EXAMPLE =
  "d3c5c6e3c4c2e2d2f3f1e6f4f2g3d1e1g1c3c1b3b4b2f5g5g4g6f6h4h6d6h5h7e7e8d7f7d8h3g2c8a1b1c7a4f8g8a5a6a2a3g7b5b6h8a7b7a8b8h1h2";
const SIZES = [4, 6, 8, 10, 12, 14, 16];

export const title = "Play";
export const html = `
  <div class="intro">
    <h1>Play, study and train at Othello</h1>
    <p>Choose a dot to move. You turn over every line of discs that your new disc traps, and the side
      with <span id="goal">more</span> discs at the end wins.</p>
  </div>
  <div class="board"></div>
  <div class="cards">
    <form class="card" name="paste">
      <h2>Find the move that lost a game</h2>
      <div class="row">
        <textarea name="text" rows="1" aria-label="Game to study" spellcheck="false" required
          placeholder="Paste its moves: f5 d6 c3…"></textarea>
        <button>Study</button>
      </div>
      <p class="faint">PGN, SGF and GGF will do too, and so does dropping a file. See
        <a href="#study" id="example">an example</a>, or <a href="#train">train</a> on your own mistakes.</p>
    </form>
    <form class="card" name="settings" hidden>
      <h2>Choose a game</h2>
      <div class="fields">
        <label>Opponent
          <select name="opponent">
            <optgroup label="The engine"></optgroup>
            <optgroup label="Bots in your files"></optgroup>
            <optgroup label="Others">
              <option value="person">A friend at this screen</option>
              <option value="random">Random moves</option>
              <option value="greedy">The most flips</option>
            </optgroup>
          </select>
        </label>
        <label>Your colour
          <select name="side">
            <option value="black">Black (first)</option>
            <option value="white">White</option>
            <option value="random">By chance</option>
          </select>
        </label>
        <label>Board <select name="size"></select></label>
        <label>Winner
          <select name="rule">
            <option value="most">Most discs</option>
            <option value="fewest">Fewest discs</option>
          </select>
        </label>
        <label>Opening
          <select name="opening">
            <option value="standard">The usual start</option>
            <option value="balanced">Random but balanced</option>
            <option value="player">As a player opens</option>
          </select>
        </label>
        <label hidden>Player <input name="player" placeholder="A name in your files" autocomplete="off" /></label>
      </div>
      <button class="primary">Start</button>
    </form>
    <p class="faint keys">With keys: type a square or use the arrows, and press Enter. Tab goes on to the buttons.</p>
  </div>`;

export function mount(section) {
  const { paste, settings } = document.forms;
  const { opponent, side, size, rule, opening, player } = settings.elements;
  const [engine, bots] = opponent.children;
  const level = (number) => [`engine:${number}`, [`Level ${number}`, LEVELS[number]].filter(Boolean).join(", ")];
  setOptions(engine, Array.from({ length: 10 }, (_, index) => level(index + 1)));
  setOptions(size, SIZES.map((lines) => [lines, `${lines} × ${lines}`]));
  suggestPlayers(player);

  function showPlayer() {
    player.required = opening.value === "player";
    player.parentNode.hidden = !player.required;
  }
  opening.onchange = showPlayer;

  // The form follows the game only when that has other settings, so as not to undo a choice.
  let shown = "";
  function fill(scene) {
    if (shown === (shown = JSON.stringify(scene.settings))) return;
    const given = scene.settings;
    settings.hidden = false;
    section.querySelector("#goal").textContent = given.fewestWins ? "fewer" : "more";
    if (given.opponent.startsWith("file:") && !bots.children.length) setBots([given.opponent.slice(5)]);
    choose(opponent, given.opponent);
    choose(side, given.side);
    choose(size, `${given.size}`);
    choose(rule, given.fewestWins ? "fewest" : "most");
    choose(opening, given.player ? "player" : given.opening);
    player.value = given.player;
    showPlayer();
  }
  const board = createBoard(section.querySelector(".board"), "play", fill);
  // Under the board, a bot's errors and prints would be out of the window.
  section.querySelector(".cards").prepend(board.root.querySelector(".roundel-log"));

  onSubmit(settings, (chosen) => {
    const start = { action: "start", opponent: chosen.opponent, side: chosen.side, size: Number(chosen.size) };
    const from = chosen.opening === "player" ? { player: chosen.player } : { opening: chosen.opening };
    follow("play", { ...start, ...from, fewestWins: chosen.rule === "fewest" });
  });
  const study = (text) => (paste.reset(), follow("study", { action: "open", text }));
  onSubmit(paste, ({ text }) => study(text));
  section.querySelector("#example").onclick = (event) => (event.preventDefault(), study(EXAMPLE));
  paste.text.onpaste = (event) => (event.preventDefault(), study(event.clipboardData.getData("text")));
  paste.text.onkeydown = (event) => {
    if (event.key === "Enter" && !event.shiftKey) event.preventDefault(), paste.requestSubmit();
  };

  function setBots(names) {
    setOptions(bots, names.map((name) => [`file:${name}`, name]));
    bots.hidden = !names.length;
  }
  return { ...board, refresh: async () => setBots((await ask("files", {})).bots) };
}
