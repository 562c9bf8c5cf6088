"use strict";

// Times -----------------------------------------------------------------------------------------

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `heldout_zone=${zone}; path=/; max-age=31536000; samesite=lax`;

function showLocalTimes() {
  for (const time of document.querySelectorAll("time[datetime]")) {
    const when = new Date(time.dateTime);
    time.textContent = when.toLocaleString(undefined, {
      year: when.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
      month: "short",
      day: "numeric",
      hour: "numeric",
      minute: "2-digit",
      timeZoneName: "short",
    });
  }
}
showLocalTimes();
document.addEventListener("htmx:afterSwap", showLocalTimes);

for (const clock of document.querySelectorAll("[data-seconds-left]")) {
  const end = Date.now() + 1000 * clock.dataset.secondsLeft;
  const tick = () => {
    const left = Math.max(0, Math.round((end - Date.now()) / 1000));
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  };
  tick();
  setInterval(tick, 500);
}

// Plots -----------------------------------------------------------------------------------------

// When a whole room asks at once, the site turns some away. They ask again, ever more slowly.
const PLOT_TRIES = 12;

function settlePlot(image) {
  if (image.naturalWidth) {
    image.dataset.drawn = "";
    return;
  }
  const tries = (image.dataset.tries = Number(image.dataset.tries ?? 0) + 1);
  image.dataset.alt ??= image.alt;
  image.alt = tries < PLOT_TRIES ? "Waiting for this plot…" : "Reload the page for this plot.";
  if (tries >= PLOT_TRIES) return;
  const askAgain = () => {
    image.alt = image.dataset.alt;
    image.src = image.getAttribute("src");
  };
  setTimeout(askAgain, tries * (1000 + 2000 * Math.random()));
}

for (const type of ["load", "error"]) {
  const settle = ({ target }) => target.matches?.(".plot img") && settlePlot(target);
  document.addEventListener(type, settle, true);
}
for (const image of document.querySelectorAll(".plot img")) {
  if (image.complete && image.currentSrc) settlePlot(image);
}

// Forms -----------------------------------------------------------------------------------------

// On a slow network, people tap again.
const SECOND_TAP_MS = 3000;
let sentAt = -Infinity;
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (event.timeStamp - sentAt < SECOND_TAP_MS) event.preventDefault();
  else sentAt = event.timeStamp;
});
