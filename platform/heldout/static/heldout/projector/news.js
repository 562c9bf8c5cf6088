// What has just changed, on every slide and not only on the one that shows.

const LEADER_TIME = 12_000;
const SCORE_TIME = 3000;

const known = new Map();

export function noteNews(slides) {
  for (const slide of slides) {
    const before = known.get(slide.key);
    // After a reload, or on another kind of board, nothing is news.
    const isNext = before?.board === slide.board;
    const dated = (old, value, at) => (old?.value === value ? old : { value, at: isNext ? at : -Infinity });
    const now = performance.now();
    known.set(slide.key, {
      board: slide.board,
      leader: dated(before?.leader, slide.lines.find(({ rank }) => rank === 1)?.key ?? null, null),
      scores: new Map(slide.lines.map(({ key, score }) => [key, dated(before?.scores.get(key), score, now)])),
    });
  }
}

/** Counted from when the room first sees it, since another slide may be showing. */
export function hasNewLeader(slide) {
  const { leader } = known.get(slide.key);
  leader.at ??= performance.now();
  return performance.now() - leader.at < LEADER_TIME;
}

// One upload shifts everybody's points, so those are never marked.
export const hasNewScore = (slide, line) =>
  slide.board !== "overall" &&
  performance.now() - known.get(slide.key).scores.get(line.key).at < SCORE_TIME;
