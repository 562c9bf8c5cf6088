// One line of a board.

import { find, fromTemplate, write } from "./dom.js";
import * as format from "./format.js";

export const newRow = fromTemplate("row");

export function fillRow(row, line, { score = format.score(line.score), tag = "" } = {}) {
  write(find(".rank", row), line.rank ?? "");
  write(find(".team", row), line.team);
  write(find(".tag", row), tag);
  write(find(".score", row), score);
  showMove(find(".move", row), line);
}

export function showMove(element, line) {
  write(element, format.arrow(format.rise(line)));
  element.dataset.direction = format.direction(format.rise(line));
}

/** CSS glides it there. A row that is `away` fades as it goes. */
export function placeRow(row, slot, away) {
  row.style.setProperty("--slot", slot);
  row.classList.toggle("away", away);
}
