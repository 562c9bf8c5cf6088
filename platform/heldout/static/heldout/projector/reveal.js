// The two boards side by side on one scale of ranks, so that a team that rose is seen to rise.

import { clamp, find, keepChildren, svg, write } from "./dom.js";
import * as format from "./format.js";
import { fillRow, newRow, placeRow } from "./row.js";

const SLOTS = 9;
const STILL_TO_COME = 4;

const stage = find("#reveal .stage");
stage.style.setProperty("--slots", SLOTS);
find("svg", stage).setAttribute("viewBox", `0 0 1 ${SLOTS}`);

export function showReveal(slide) {
  const latest = slide.revealed.at(-1);
  const top = clamp((latest?.rank ?? slide.teams) - STILL_TO_COME, 1, slide.teams - SLOTS + 1);
  // A screenful on either side is ready to scroll in.
  const isNear = ({ rank }) => rank && rank >= top - SLOTS && rank < top + 2 * SLOTS;
  const isAway = ({ rank }) => rank < top || rank >= top + SLOTS;
  const place = (row, line) => {
    placeRow(row, line.rank - top, isAway(line));
    row.classList.toggle("latest", line.key === latest?.key);
  };

  const gone = new Set(slide.revealed.map(({ key }) => key));
  keepChildren(find(".public", stage), slide.lines.filter(isNear), newRow, (row, line) => {
    fillRow(row, line);
    place(row, line);
    row.classList.toggle("gone", gone.has(line.key));
  });

  const unknown = Array.from({ length: (latest?.rank ?? slide.teams + 1) - 1 }, (_, index) => ({
    key: `rank ${index + 1}`,
    rank: index + 1,
    team: "",
  }));
  const lines = [...unknown, ...slide.revealed].filter(isNear);
  keepChildren(find(".private", stage), lines, newRow, (row, line) => {
    fillRow(row, line, line.team ? {} : { score: "" });
    place(row, line);
    row.classList.toggle("unknown", !line.team);
    row.style.setProperty("--rise", clamp(format.rise(line), -SLOTS, SLOTS));
  });

  showTrails(slide.revealed.filter((line) => !isAway(line)), latest, top);
  showCaption(latest);
}

function showTrails(lines, latest, top) {
  const trails = find("g", stage);
  trails.style.setProperty("--top", top);
  keepChildren(trails, lines, () => svg("path"), (trail, line) => {
    const to = line.rank + 0.5;
    const from = to + clamp(format.rise(line), -SLOTS, SLOTS);
    trail.setAttribute("d", `M0 ${from}C0.6 ${from} 0.4 ${to} 1 ${to}`);
    trail.classList.toggle("latest", line === latest);
  });
}

function showCaption(line) {
  write(find("#reveal .caption bdi"), line?.team ?? "");
  write(find("#reveal .caption span"), line ? story(line) : "Whose model holds up on new rows?");
}

function story(line) {
  const places = format.rise(line);
  if (!places) return `stays at rank ${line.rank}`;
  return `${places > 0 ? "rises" : "falls"} from rank ${line.public_rank} to ${line.rank}`;
}
