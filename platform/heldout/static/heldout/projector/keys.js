// For whoever stands at the laptop. Moving the pointer shows the keys.

import { find } from "./dom.js";

const HINT_TIME = 3000;
const root = document.documentElement;

export function listenToKeys(director, redraw) {
  const actions = {
    " ": () => (director.held = !director.held),
    arrowright: () => director.stepSlide(1),
    arrowleft: () => director.stepSlide(-1),
    arrowdown: () => director.stepPage(1),
    arrowup: () => director.stepPage(-1),
    q: () => (director.inviting = !director.inviting),
    d: switchTheme,
    f: () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()),
  };
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
    redraw();
  });

  let hiding;
  document.addEventListener("pointermove", () => {
    find("#keys").hidden = false;
    clearTimeout(hiding);
    hiding = setTimeout(() => (find("#keys").hidden = true), HINT_TIME);
  });
}

function switchTheme() {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
}
