// Asking the site for the screen, one request at a time.

const EVERY = 500;
const EVERY_WHILE_HIDDEN = 3000;
const PATIENCE = 4000;
// One request that fails is not worth alarming a room for.
const LOST_AFTER = 2000;
const CLOCK_JITTER = 300;

let clockOffset = 0;

/** In milliseconds. The projector's own clock may be off. */
export const serverNow = () => Date.now() + clockOffset;

/** Calls `onScreen` with each new screen, and `onLink` with "live", "lost" or "refused". */
export async function follow(onScreen, onLink) {
  let etag = null;
  let answeredAt = performance.now();
  for (;;) {
    const askedAt = performance.now();
    const answer = await ask(etag);
    if (answer) {
      answeredAt = performance.now();
      onLink(answer.refused ? "refused" : "live");
    } else if (performance.now() - answeredAt > LOST_AFTER) {
      onLink("lost");
    }
    if (answer?.screen) {
      etag = answer.etag;
      // In a task of its own, so that a fault in drawing cannot end the polling.
      setTimeout(onScreen, 0, answer.screen);
    }
    const pause = (document.hidden ? EVERY_WHILE_HIDDEN : EVERY) - (performance.now() - askedAt);
    await new Promise((resume) => setTimeout(resume, Math.max(pause, 100)));
  }
}

/** Null for no answer, which includes one from a proxy or from a network's sign-in page. */
async function ask(etag) {
  try {
    const response = await fetch("?json", {
      cache: "no-store",
      headers: etag ? { "If-None-Match": etag } : {},
      signal: AbortSignal.timeout(PATIENCE),
    });
    if ([401, 403, 404].includes(response.status)) return { refused: true };
    const offset = Date.parse(response.headers.get("Heldout-Time")) - Date.now();
    if (Number.isNaN(offset)) return null;
    if (Math.abs(offset - clockOffset) > CLOCK_JITTER) clockOffset = offset;
    if (response.status === 304) return {};
    return { screen: await response.json(), etag: response.headers.get("ETag") };
  } catch {
    return null;
  }
}
