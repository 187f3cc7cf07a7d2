// Gives each new replay on the page a slider and buttons. The page is laid out by _replay.py.
(() => {
  function create(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  function readSvg(image) {
    const text = decodeURIComponent(image.src.slice(image.src.indexOf(",") + 1));
    return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  }

  function upgrade(root) {
    const images = root.querySelectorAll("img");
    const [picture, film] = [...images].map(readSvg);
    const frames = [...film.firstChild.children];
    const last = frames.length - 1;
    const slider = create("input", { type: "range", max: last, ariaLabel: "Move" });
    let shown = picture.appendChild(frames[last]);

    function show(move) {
      slider.value = move;
      const frame = frames[slider.valueAsNumber];
      frame.removeAttribute("transform");
      shown.replaceWith(frame);
      shown = frame;
      const captions = frame.querySelectorAll(":scope > text");
      slider.ariaValueText = [...captions].map((text) => text.textContent).join(" after ");
    }

    const steps = { Home: -last, ArrowLeft: -1, ArrowRight: 1, End: last };
    const step = (key) => show(slider.valueAsNumber + steps[key]);
    const button = (title, face, key) =>
      create("button", { type: "button", title, ariaLabel: title, onclick: () => step(key) }, face);
    const controls = create(
      "div",
      { className: "roundel-controls" },
      button("Start", "\u00ab", "Home"),
      button("Back", "\u2039", "ArrowLeft"),
      slider,
      button("Forward", "\u203a", "ArrowRight"),
      button("End", "\u00bb", "End"),
    );

    slider.oninput = () => show(slider.valueAsNumber);
    function onKey(event) {
      if (!root.contains(event.target)) return;
      // To a notebook, keys are commands. It gets only Escape, and the key that saves it.
      if (event.key === "Escape" || (event.key === "s" && (event.ctrlKey || event.metaKey))) return;
      event.stopPropagation();
      if (event.key.toLowerCase() === "z") event.preventDefault();
      if (!(event.key in steps) || event.altKey || event.metaKey) return;
      event.preventDefault();
      step(event.key);
    }
    // Notebook 7 takes a key on its way down to the replay, so this listens above it.
    root.addEventListener("focusin", () => window.addEventListener("keydown", onKey, true));
    root.addEventListener("focusout", () => window.removeEventListener("keydown", onKey, true));
    root.tabIndex = -1;
    // Keeps MathJax away from names that have dollar signs.
    root.classList.add("roundel-ready", "tex2jax_ignore", "mathjax_ignore");
    picture.setAttribute("aria-label", images[0].alt);
    images[0].parentElement.replaceWith(picture, controls);
    show(last);
  }

  // Some notebooks run a copy of this script from elsewhere in the page. A replay that has lost
  // its <style> is not trusted, so its pictures must stay inside their <img>.
  const scope = document.currentScript?.closest(".roundel-replay")?.parentNode ?? document;
  for (const root of scope.querySelectorAll(".roundel-replay:has(> style):not(.roundel-ready)")) {
    upgrade(root);
  }
})();
