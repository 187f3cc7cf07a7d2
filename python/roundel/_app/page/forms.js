// What the parts' forms share. A name is only ever set as text.

import { ask, showError } from "./tab.js";

export function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Gives a list or a group of it new options, each a value and a label. The choice stays if it can.
export function setOptions(parent, options) {
  const select = parent.closest("select");
  const chosen = select.value;
  parent.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
  choose(select, chosen);
}

export function choose(select, value) {
  if ([...select.options].some((option) => option.value === value)) select.value = value;
}

export function onSubmit(form, act) {
  form.onsubmit = (event) => {
    event.preventDefault();
    showError("");
    return act(Object.fromEntries(new FormData(form)));
  };
}

// Lets a button ask for files of this device.
export function onFilesChosen(button, act, { multiple = true } = {}) {
  button.onclick = () => {
    const input = create("input", { type: "file", multiple, onchange: () => act([...input.files]) });
    input.click();
  };
}

// Offers the names in the folder's games, which are read only once the field is used.
export function suggestPlayers(input) {
  const list = create("datalist", { id: `players-${Math.random()}` });
  input.after(list);
  input.setAttribute("list", list.id);
  input.onfocus = async () => {
    const { players } = await ask("files", { action: "database" });
    list.replaceChildren(...players.map((name) => new Option(name)));
  };
}
