import { find, write } from "./dom.js";
import { serverNow } from "./feed.js";
import { duration } from "./format.js";

const LAST_MINUTE = 60;

const countdown = find("#countdown");

export function showCountdown(slide) {
  const { label = "", figure = "", isUrgent = false } = slide ? reading(slide) : {};
  write(find("span", countdown), label);
  write(find("b", countdown), figure);
  countdown.classList.toggle("urgent", isUrgent);
}

function reading({ state, closes_at, seconds_left }) {
  const stopped = seconds_left === null ? "" : duration(seconds_left);
  if (state === "revealing" || state === "revealed") return {};
  if (state === "draft" || state === "waiting") return { label: stopped && "You will have", figure: stopped };
  if (state === "paused") return { label: stopped && `${stopped} left`, figure: "Paused", isUrgent: true };
  if (!closes_at) return {};
  const left = (Date.parse(closes_at) - serverNow()) / 1000;
  if (state === "closed" || left <= 0) return { figure: "Time is up", isUrgent: true };
  return { label: "Time left", figure: duration(left), isUrgent: left <= LAST_MINUTE };
}
