// The best score over time, as steps that climb past the baselines.

import { clamp, find, svg } from "./dom.js";
import * as format from "./format.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [2, 392, 32, 150];
const TIME_AXIS = 196;
const LABEL_HEIGHT = 22;
const LONGEST_LABEL = 26;
const WILD = 10;
const DAY = 86_400_000;

const chart = find("#chart svg");
let drawn = null;

export function showChart(slide) {
  if (slide === drawn) return;
  drawn = slide;
  const baselines = withoutWild(slide.lines.filter((line) => !line.rank && line.score !== null));
  const best = slide.records.at(-1);
  const start = Date.parse(slide.records[0].at);
  const end = Math.max(Date.parse(slide.recent[0]?.at ?? best.at), start + 60_000);
  const x = (at) => LEFT + ((RIGHT - LEFT) * (Date.parse(at) - start)) / (end - start);
  const y = scoreScale(slide.records, baselines);
  const steps = slide.records.map(({ at, score }) => `H${x(at)}V${y(score)}`).join("");
  const path = `M${LEFT} ${y(slide.records[0].score)}${steps}H${RIGHT}`;
  // The line ends on the better side, so its figure goes there and the baselines' names opposite.
  const [figureShift, labelShift] = slide.higher_is_better ? [-12, 19] : [29, -7];
  chart.replaceChildren(
    ...baselines.map(({ score }) => svg("path", { class: "rung", d: `M${LEFT} ${y(score)}H${RIGHT}` })),
    svg("path", { class: "best", d: path }),
    ...baselineLabels(baselines, (score) => y(score) + labelShift),
    svg("circle", { cx: RIGHT, cy: y(best.score), r: 6 }),
    svg("text", { class: "top end", x: RIGHT + 6, y: y(best.score) + figureShift }, format.score(best.score)),
    svg("text", { x: LEFT, y: TIME_AXIS }, moment(start, end - start)),
    svg("text", { class: "end", x: RIGHT, y: TIME_AXIS }, moment(end, end - start)),
  );
}

/** The worst baseline is left out where it lies so far off that it would flatten the rest. */
function withoutWild(baselines) {
  const [second, worst] = baselines.slice(-2).map(({ score }) => Math.abs(score - baselines[0].score));
  return baselines.length > 2 && worst > WILD * second ? baselines.slice(0, -1) : baselines;
}

/** A wild first try would flatten all the rest, so it is cut off at the edge. */
function scoreScale(records, baselines) {
  const setting = baselines.length > 1 ? records.slice(-1) : records;
  const scores = [...setting, ...baselines].map(({ score }) => score);
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  const share = (score) => (high === low ? 0.5 : clamp((score - low) / (high - low), 0, 1));
  return (score) => BOTTOM - (BOTTOM - TOP) * share(score);
}

/** Of labels that would overlap, the better baseline's stays. */
function baselineLabels(baselines, y) {
  const taken = [];
  return baselines.flatMap(({ team, score }) => {
    if (taken.some((other) => Math.abs(other - y(score)) < LABEL_HEIGHT)) return [];
    taken.push(y(score));
    const letters = [...team];
    const name = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL).join("")}…` : team;
    return svg("text", { class: "label", x: RIGHT, y: y(score) }, name);
  });
}

function moment(time, span) {
  const parts = span > DAY ? { month: "short", day: "numeric" } : { hour: "numeric", minute: "2-digit" };
  return new Date(time).toLocaleString(undefined, parts);
}
