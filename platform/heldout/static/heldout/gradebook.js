"use strict";

// Marking written answers -----------------------------------------------------------------------

const marking = document.getElementById("marking");
if (marking) {
  const { points, comment } = marking.elements;
  // `autofocus` would scroll a phone past the answer.
  if (matchMedia("(pointer: fine)").matches) {
    points.focus({ preventScroll: true });
    points.select();
  }
  marking.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    marking.requestSubmit();
  });
  marking.addEventListener("click", ({ target }) => {
    const earlier = target.closest(".reuse")?.dataset;
    if (!earlier) return;
    points.value = earlier.points;
    comment.value = earlier.comment;
    points.focus();
  });
}

// Checking off ----------------------------------------------------------------------------------

// On a room's network, a tap that was lost must not look like one that counted.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const alert = detail.elt.closest(".tick")?.querySelector("[role=alert]");
  if (alert && !detail.successful) alert.hidden = false;
});
