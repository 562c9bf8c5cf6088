// The last three steps of a reveal.

import { find, fromTemplate, keepChildren, write } from "./dom.js";
import * as format from "./format.js";
import { showMove } from "./row.js";

const CONFETTI = 70;
const LONG_NAME = 20;

const podium = find("#podium");
find(".confetti", podium).append(...Array.from({ length: CONFETTI }, confetto));

export function showPodium(slide) {
  const known = slide.state === "revealed" ? slide.lines : slide.revealed;
  const places = [1, 2, 3].slice(0, slide.teams).map((rank) => ({ key: `${slide.key} ${rank}`, rank }));
  keepChildren(find("ol", podium), places, fromTemplate("place"), (place, { rank }) => {
    const line = known.find((each) => each.rank === rank);
    place.dataset.rank = rank;
    place.classList.toggle("taken", Boolean(line));
    write(find(".block", place), rank);
    write(find(".team", place), line?.team ?? "?");
    find(".team", place).classList.toggle("long", line?.team.length > LONG_NAME);
    write(find(".score", place), line ? format.score(line.score) : "");
    write(find(".origin", place), line ? origin(line) : "");
    showMove(find(".move", place), line ?? {});
  });
  podium.classList.toggle("won", known.some(({ rank }) => rank === 1));
}

const origin = (line) => (format.rise(line) ? `from rank ${line.public_rank}` : "held its rank");

function confetto() {
  const piece = document.createElement("i");
  for (const name of ["--across", "--delay", "--drift"]) piece.style.setProperty(name, Math.random());
  return piece;
}
