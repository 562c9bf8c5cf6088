"use strict";


const isPoll = (event) => event.detail.requestConfig.verb === "get";
let restUntil = 0;

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt.dataset.etag) detail.headers["If-None-Match"] = detail.elt.dataset.etag;
});

document.addEventListener("htmx:beforeRequest", (event) => {
  if (isPoll(event) && (document.hidden || Date.now() < restUntil)) event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  detail.shouldSwap = detail.xhr.status === 200 || isRefusal(detail.xhr);
});

document.addEventListener("htmx:afterRequest", (event) => {
  if (!isPoll(event)) return;
  const { status } = event.detail.xhr;
  const answered = status > 0 && status < 500;
  document.getElementById("offline").hidden = answered;
  if (!answered) restUntil = Date.now() + 2000;
});

function isRefusal(xhr) {
  return xhr.status >= 400 && xhr.responseText.includes("data-refusal");
}
