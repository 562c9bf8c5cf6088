// Beside the board: the chart, and either the latest submissions or the reveal's biggest moves.

import { showChart } from "./chart.js";
import { find, fromTemplate, keepChildren, write } from "./dom.js";
import * as format from "./format.js";
import { showMove } from "./row.js";

const MOST_ENTRIES = 8;
const newEntry = fromTemplate("entry");

export function showAside(slide, slides) {
  const isPrivate = slide.board === "private";
  find("#points").hidden = slide.board !== "overall";
  find("#chart").hidden = isPrivate || !slide.records.length;
  if (!find("#chart").hidden) showChart(slide);
  showList("#recent", isPrivate ? [] : latest(slides), (entry, event) => {
    write(find(".score", entry), format.score(event.score));
    entry.classList.toggle("record", event.isRecord);
  });
  showList("#moves", isPrivate ? biggestMoves(slide) : [], (entry, line) => {
    showMove(find(".score", entry), line);
  });
}

function showList(selector, items, showFigure) {
  find(selector).hidden = !items.length;
  keepChildren(find(`${selector} ol`), items.slice(0, MOST_ENTRIES), newEntry, (entry, item, index) => {
    entry.style.order = index;
    write(find(".team", entry), item.team);
    write(find(".detail", entry), item.detail);
    showFigure(entry, item);
  });
}

/** Of all challenges, so that nobody waits for their board's turn to see their score arrive. */
function latest(slides) {
  const running = slides.filter(({ board }) => board === "public");
  const events = running.flatMap((slide) =>
    slide.recent.map((event) => ({
      ...event,
      key: `${slide.key} ${event.at}`,
      detail: slides.length > 1 ? slide.title : "",
      isRecord: slide.records.some(({ at }) => at === event.at),
    })),
  );
  return events.sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
}

function biggestMoves(slide) {
  const size = (line) => Math.abs(format.rise(line));
  return slide.lines
    .filter(size)
    .sort((a, b) => size(b) - size(a))
    .map((line) => ({ ...line, detail: `From rank ${line.public_rank} to ${line.rank}` }));
}
