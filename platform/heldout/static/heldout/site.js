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

// Forms -----------------------------------------------------------------------------------------

// On a slow network, people tap again.
const SECOND_TAP_MS = 3000;
let sentAt = -Infinity;
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (event.timeStamp - sentAt < SECOND_TAP_MS) event.preventDefault();
  else sentAt = event.timeStamp;
});
