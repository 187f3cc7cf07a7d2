// This tab's conversation with Python, and what every part needs for it.

import { mountBoard } from "./boards.js";
import { post, restart } from "./connection.js";

const ROLL_CALL_MS = 80;
const PATIENCE_MS = 4000;
const [busy, error] = ["busy", "error"].map((id) => document.getElementById(id));
const queues = {};
let tab = null;
let largestFile = 0;

export function showError(sentence) {
  error.hidden = !sentence;
  error.firstChild.textContent = sentence;
}
error.lastChild.onclick = () => showError("");

async function request(content) {
  const answer = await post(content);
  if (!answer.result) throw new Error(answer.error);
  if (answer.error) showError(answer.error);
  return answer.result;
}

// Finds out whose work this page is to show. A duplicated tab has the first one's storage, so the
// open tabs are asked which work is theirs.
async function arrive() {
  const channel = new BroadcastChannel(import.meta.url);
  const taken = [];
  channel.onmessage = ({ data }) => (data ? taken.push(data) : tab && channel.postMessage(tab));
  channel.postMessage("");
  await new Promise((resolve) => setTimeout(resolve, ROLL_CALL_MS));
  ({ tab, largestFile } = await request({ arrive: sessionStorage.getItem("roundel-tab"), taken }));
  sessionStorage.setItem("roundel-tab", tab);
  addEventListener("pagehide", () => post({ leave: tab }, { isLast: true }).catch(() => {}));
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}
const arrived = arrive();

// Sends a message to a part's model once it has answered the ones before, and returns its scene.
export function ask(part, message) {
  async function send() {
    await arrived;
    const timer = restart && setTimeout(() => (busy.hidden = false), PATIENCE_MS);
    try {
      return await request({ tab, part, message });
    } finally {
      clearTimeout(timer);
      busy.hidden = true;
    }
  }
  if (message.action === "stop" && !busy.hidden) stop();
  return (queues[part] = (queues[part] ?? Promise.resolve()).then(send, send));
}

// Where Python has one thread, only a new Python ends a bot that hangs. It must not ask that again.
async function stop() {
  restart();
  await Promise.all(Object.keys(queues).map((part) => request({ tab, part, message: { action: "stop" } })));
  dispatchEvent(new Event("restarted"));
}
busy.lastChild.onclick = stop;

// Goes to a part, and gives it a message. app.js listens.
export function follow(part, message) {
  dispatchEvent(new CustomEvent("follow", { detail: { part, message } }));
}

export function createBoard(element, part, onScene) {
  return mountBoard(element, part, { ask: (message) => ask(part, message), onScene, follow });
}

// Returns a file of the user's in base64.
export async function encode(file) {
  await arrived;
  if (file.size > largestFile) throw new Error(`Sorry, ${file.name} is over the limit of ${largestFile >> 20} MB.`);
  const reader = new FileReader();
  await new Promise((onload, reject) => {
    const onerror = () => reject(new Error(`Sorry, ${file.name} is no file that can be read.`));
    Object.assign(reader, { onload, onerror }).readAsDataURL(file);
  });
  return reader.result.split("base64,")[1] ?? "";
}

// Copies files into the folder, and returns their names there.
export async function addFiles(files) {
  const names = [];
  showError("");
  for (const file of files) {
    names.push((await ask("files", { action: "add", name: file.name, data: await encode(file) })).name);
  }
  return names;
}
