// What has just changed, on every slide and not only on the one that shows.

const LEADER_TIME = 12_000;
const SCORE_TIME = 3000;

const known = new Map();

export function noteNews(slides) {
  for (const slide of slides) {
    const before = known.get(slide.key);
    // After a reload, or on another kind of board, nothing is news.
    const isNext = before?.board === slide.board;
    const dated = (old, value) =>
      old?.value === value ? old : { value, at: isNext ? performance.now() : -Infinity };
    known.set(slide.key, {
      board: slide.board,
      leader: dated(before?.leader, slide.lines.find(({ rank }) => rank === 1)?.key ?? null),
      scores: new Map(slide.lines.map(({ key, score }) => [key, dated(before?.scores.get(key), score)])),
    });
  }
}

export const hasNewLeader = (slide) => performance.now() - known.get(slide.key).leader.at < LEADER_TIME;

// One upload shifts everybody's points, so those are never marked.
export const hasNewScore = (slide, line) =>
  slide.board !== "overall" &&
  performance.now() - known.get(slide.key).scores.get(line.key).at < SCORE_TIME;
