// The frame of the app: which part is on show, pasting and dropping anywhere, and light or dark.
//
// A part is a module with a `title`, its `html`, and `mount(section)`. That returns what the part
// has of these: `send(message)`, a `root` that takes the keys, `refresh()` for whenever it comes
// into view, and `drop(files)`.

import * as circle from "./circle.js";
import { links } from "./connection.js";
import * as files from "./files.js";
import { create } from "./forms.js";
import * as play from "./play.js";
import * as report from "./report.js";
import * as study from "./study.js";
import { follow, showError } from "./tab.js";
import * as train from "./train.js";

const PARTS = { play, study, train, report, circle, files };
const [nav, main] = ["nav", "main"].map((tag) => document.querySelector(tag));
const mounted = {};

function nameOnShow() {
  const name = location.hash.slice(1);
  return Object.hasOwn(PARTS, name) ? name : "play";
}

function show() {
  const name = nameOnShow();
  for (const section of main.children) section.hidden = section.dataset.part !== name;
  for (const link of nav.children) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  document.title = `${PARTS[name].title} · Roundel`;
  if (!mounted[name]) {
    const section = main.appendChild(create("section", { innerHTML: PARTS[name].html, ariaLabel: PARTS[name].title }));
    section.dataset.part = name;
    mounted[name] = PARTS[name].mount(section);
  }
  mounted[name].refresh?.();
  return mounted[name];
}

function listen() {
  addEventListener("hashchange", () => (showError(""), show().root?.focus({ preventScroll: true })));
  addEventListener("focus", () => mounted[nameOnShow()].refresh?.());
  addEventListener("restarted", () => Object.values(mounted).forEach(({ send }) => send?.({ action: "hello" })));
  addEventListener("follow", async ({ detail: { part, message } }) => {
    if (nameOnShow() !== part) history.pushState(null, "", `#${part}`);
    showError("");
    const { send, root } = show();
    root?.focus({ preventScroll: true });
    await send(message);
    root?.scrollIntoView();
  });
  addEventListener("paste", ({ target, clipboardData }) => {
    const text = clipboardData.getData("text");
    if (text.trim() && !target.closest("input, textarea")) follow("study", { action: "open", text });
  });
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    const dropped = [...event.dataTransfer.files];
    const { drop } = mounted[nameOnShow()];
    if (drop) await drop(dropped);
    else if (dropped.length > 1) showError("Drop one file to study it, or drop several under Files to keep them.");
    else await study.openFile(dropped[0]);
  });
}

function setUpTheme() {
  const style = document.documentElement.style;
  style.colorScheme = localStorage.getItem("roundel-theme") ?? "";
  document.getElementById("theme").onclick = () => {
    const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.setItem("roundel-theme", (style.colorScheme = isDark ? "light" : "dark"));
  };
}

// Whatever fails, in any part, ends here as one sentence. Only a script's own fault is also logged.
addEventListener("unhandledrejection", (event) => {
  showError(event.reason.message);
  if (event.reason.name === "Error") event.preventDefault();
});
for (const [name, { title }] of Object.entries(PARTS)) nav.append(create("a", { href: `#${name}` }, title));
for (const [title, href] of Object.entries(links)) nav.after(create("a", { href, className: "away" }, title));
listen();
show().root?.focus({ preventScroll: true });
setUpTheme();
