// What the room sees now: which scene, which slide and which of its pages.

import { pageCount } from "./board.js";
import { serverNow } from "./feed.js";

const FIRST_PAGE_TIME = 12_000;
const PAGE_TIME = 6000;
// A long board goes on where it left off, so that its top and the other boards get their turn.
const PAGES_PER_TURN = 4;
const PODIUM_TIME = 20_000;

export class Director {
  held = false;
  inviting = false;
  #slides = [];
  #key = null;
  #page = 0;
  #pagesShown = 1;
  #since = 0;
  #bookmarks = new Map();
  #revealKey = null;
  #podiumsLeftAt = -Infinity;

  take(slides) {
    const before = new Map(this.#slides.map((slide) => [slide.key, slide]));
    // Of two reveals at once, the room follows the one that the instructor last touched.
    for (const slide of slides.filter(isRevealing)) {
      const was = before.get(slide.key);
      const hasStepped = was?.revealed.at(-1)?.rank !== slide.revealed.at(-1)?.rank;
      if (hasStepped || was?.state !== slide.state) this.#revealKey = slide.key;
    }
    this.#slides = slides;
  }

  /** `scene` is the id of a section of the page. */
  current() {
    const slides = this.#slides;
    if (this.inviting || !slides.some(hasStarted)) {
      this.#turnTo(this.#slide());
      return { scene: "lobby", slide: this.#slide(), page: 0 };
    }
    const revealing = slides.filter(isRevealing);
    const pinned =
      revealing.find(({ key }) => key === this.#revealKey) ??
      slides.find((slide) => this.#lingers(slide)) ??
      revealing[0];
    if (pinned) {
      this.#turnTo(pinned);
      const onPodium = !isRevealing(pinned) || pinned.revealed.at(-1)?.rank <= 3;
      return { scene: onPodium ? "podium" : "reveal", slide: pinned, page: 0 };
    }
    if (this.#slide().key !== this.#key) this.#turnTo(this.#slide());
    if (this.#page >= pageCount(this.#slide())) this.#showPage(0);
    const isDue = performance.now() - this.#since > (this.#page ? PAGE_TIME : FIRST_PAGE_TIME);
    if (isDue && !this.held) this.#moveOn();
    return { scene: "standings", slide: this.#slide(), page: this.#page };
  }

  stepSlide(by) {
    const slides = this.#slides;
    if (slides.some((slide) => this.#lingers(slide))) {
      this.#podiumsLeftAt = serverNow();
    } else if (slides.length) {
      this.#turnTo(slides.at((slides.indexOf(this.#slide()) + by) % slides.length));
    }
  }

  stepPage(by) {
    const pages = this.#slide() ? pageCount(this.#slide()) : 1;
    this.#showPage((this.#page + by + pages) % pages);
  }

  #moveOn() {
    const pages = pageCount(this.#slide());
    const bookmark = this.#bookmarks.get(this.#key);
    const next = this.#page === 0 && bookmark < pages ? bookmark : this.#page + 1;
    if (next < pages && this.#pagesShown < PAGES_PER_TURN) {
      this.#pagesShown += 1;
      this.#showPage(next);
    } else {
      this.#bookmarks.set(this.#key, next < pages ? next : 1);
      this.stepSlide(1);
    }
  }

  #lingers(slide) {
    const finished = Date.parse(slide.podium_since);
    return finished > this.#podiumsLeftAt && serverNow() - finished < PODIUM_TIME;
  }

  #slide() {
    return this.#slides.find(({ key }) => key === this.#key) ?? this.#slides[0];
  }

  #turnTo(slide) {
    this.#key = slide?.key;
    this.#pagesShown = 1;
    this.#showPage(0);
  }

  #showPage(page) {
    this.#page = page;
    this.#since = performance.now();
  }
}

const hasStarted = (slide) => !["draft", "waiting"].includes(slide.state);
const isRevealing = (slide) => slide.state === "revealing" && slide.board !== "hidden";
