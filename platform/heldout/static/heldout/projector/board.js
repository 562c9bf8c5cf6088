// A slide's board. Its top stays while the rest is paged through.

import { clamp, find, keepChildren, write } from "./dom.js";
import * as format from "./format.js";
import { hasNewLeader, hasNewScore } from "./news.js";
import { fillRow, newRow, placeRow } from "./row.js";

const SLOTS = 11;
const PINNED = 3;
const PER_PAGE = SLOTS - PINNED;
const KINDS = { public: "Public board", private: "Private board", overall: "All challenges" };

const board = find("#board");
const rows = find(".rows", board);
rows.style.setProperty("--slots", SLOTS);

export const pageCount = (slide) => Math.max(1, Math.ceil((slide.lines.length - PINNED) / PER_PAGE));

export function showBoard(slide, page) {
  const isHidden = slide.board === "hidden";
  find("h2", board).hidden = isHidden;
  find(".no-board", board).hidden = !isHidden;
  find(".no-teams", board).hidden = isHidden || slide.teams > 0;
  write(find(".kind", board), KINDS[slide.board] ?? "");
  write(find(".metric", board), `${slide.metric} ${slide.higher_is_better ? "↑" : "↓"}`);
  const hasBars = slide.lines.some(({ bar }) => bar);
  find(".with-bars", board).hidden = !hasBars;
  find(".no-bars", board).hidden = !slide.without_intervals;

  // The last page is a full one too, and so overlaps the one before.
  const skipped = clamp(page * PER_PAGE, 0, slide.lines.length - SLOTS);
  board.classList.toggle("paged", skipped > 0);
  const ranks = [];
  // Rows of one slide must not glide into those of the next.
  const lines = (skipped ? teamsOnTop(slide.lines) : slide.lines).map((line) => ({ key: `${slide.key} ${line.key}`, line }));
  keepChildren(rows, lines, newRow, (row, { line }, index) => {
    const isPinned = index < PINNED;
    const slot = isPinned ? index : clamp(index - skipped, PINNED - PER_PAGE, SLOTS + PER_PAGE);
    const isAway = !isPinned && (slot < PINNED || slot >= SLOTS);
    if (line.rank && !isAway && !(isPinned && skipped)) ranks.push(line.rank);
    placeRow(row, slot, isAway);
    row.classList.toggle("pinned", isPinned);
    showLine(row, slide, line);
    showBar(find(".bar", row), line.bar, hasBars);
  });
  write(find(".range", board), range(slide, ranks));
}

/** Baselines that lead must not take the pinned rows. */
function teamsOnTop(lines) {
  const top = lines.filter(({ rank }) => rank).slice(0, PINNED);
  return [...top, ...lines.filter((line) => !top.includes(line))];
}

function showLine(row, slide, line) {
  const isNewLeader = line.rank === 1 && hasNewLeader(slide);
  fillRow(row, line, {
    score: slide.board === "overall" ? line.score : format.score(line.score),
    tag: isNewLeader ? "New leader" : tagOf(line),
  });
  row.classList.toggle("baseline", !line.rank);
  row.classList.toggle("leader", line.rank === 1);
  row.classList.toggle("tied", line.tied);
  row.classList.toggle("new-leader", isNewLeader);
  row.classList.toggle("fresh", hasNewScore(slide, line));
}

function tagOf({ rank, tied }) {
  if (!rank) return "Baseline";
  return tied && rank > 1 ? "Tied" : "";
}

/** A row whose bar is still to come keeps room for it. */
function showBar(element, bar, hasRoom) {
  element.hidden = !hasRoom;
  element.classList.toggle("empty", !bar);
  if (!bar) return;
  element.dataset.beyond = bar.beyond;
  for (const name of ["low", "at", "high"]) element.style.setProperty(`--${name}`, `${bar[name]}%`);
}

function range(slide, ranks) {
  const teams = format.count(slide.teams, "team", "teams");
  if (!slide.teams) return "";
  return pageCount(slide) > 1 && ranks.length ? `${ranks[0]}–${ranks.at(-1)} of ${teams}` : teams;
}
