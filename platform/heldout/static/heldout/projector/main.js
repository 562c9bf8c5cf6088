import { showAside } from "./aside.js";
import { showBoard } from "./board.js";
import { showCountdown } from "./countdown.js";
import { Director } from "./director.js";
import { find, fromTemplate, keepChildren, write } from "./dom.js";
import { follow } from "./feed.js";
import { listenToKeys } from "./keys.js";
import { showInvitation, showLobby } from "./lobby.js";
import { noteNews } from "./news.js";
import { showPodium } from "./podium.js";
import { showReveal } from "./reveal.js";

const REDRAW_EVERY = 250;
const LONG_ANNOUNCEMENT = 110;

const director = new Director();
let screen = null;

const scenes = {
  lobby: () => showLobby(screen),
  standings(slide, page) {
    showBoard(slide, page);
    showAside(slide, screen.slides);
  },
  reveal: showReveal,
  podium: showPodium,
};

function draw() {
  if (!screen) return;
  const { scene, slide, page } = director.current();
  document.body.dataset.scene = scene;
  for (const name of Object.keys(scenes)) find(`#${name}`).hidden = name !== scene;
  showFrame(scene, slide);
  scenes[scene](slide, page);
}

function showFrame(scene, slide) {
  const title = scene === "lobby" ? screen.title : slide.title;
  const occasion = { lobby: "Welcome to", reveal: "The reveal", podium: "The podium" }[scene];
  write(find("#title"), title);
  write(find("#context"), occasion ?? (title === screen.title ? "Leaderboard" : screen.title));
  find("#simulated").hidden = !screen.simulated;
  find("#frozen").hidden = !slide?.frozen;
  showCountdown(slide);

  // It stays up while the boards take turns, also if only one challenge has it.
  const announcement = slide?.announcement || screen.slides.find((each) => each.announcement)?.announcement;
  write(find("#announcement bdi"), announcement ?? "");
  find("#announcement").hidden = !announcement;
  find("#announcement").classList.toggle("long", announcement?.length > LONG_ANNOUNCEMENT);

  find("#held").hidden = !director.held;
  keepChildren(find("#dots"), screen.slides, fromTemplate("dot"), (dot, each, index) => {
    dot.style.order = index;
    dot.classList.toggle("current", each === slide);
  });
}

function takeScreen(next) {
  screen = next;
  noteNews(screen.slides);
  director.take(screen.slides);
  showInvitation(screen.invitation);
  draw();
}

function showLink(link) {
  for (const trouble of ["lost", "refused"]) find(`#${trouble}`).hidden = link !== trouble;
}

// Nobody touches the laptop for most of an hour. Where a browser refuses, its own settings decide.
function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request().catch(() => {});
}

stayAwake();
document.addEventListener("visibilitychange", stayAwake);
listenToKeys(director, draw);
setInterval(draw, REDRAW_EVERY);
follow(takeScreen, showLink);
