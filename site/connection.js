// How the page reaches Python on the static site. This takes the place of the server's connection.js.

export const links = { Notebooks: "notebooks.html", Manual: "manual/" };

let worker = null;
// The worker answers in order.
let waiting = [];

export function restart() {
  worker?.terminate();
  for (const resolve of waiting.splice(0)) resolve({ error: "That was stopped." });
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => waiting.shift()(data);
}

export function post(request) {
  worker.postMessage(JSON.stringify(request));
  return new Promise((resolve) => waiting.push(resolve));
}

restart();
