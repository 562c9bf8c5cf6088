"use strict";

// Times -----------------------------------------------------------------------------------------

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `heldout_zone=${zone}; path=/; max-age=31536000; samesite=lax`;

function showLocalTimes() {
  for (const time of document.querySelectorAll("time[datetime]")) {
    const when = new Date(time.dateTime);
    time.textContent = when.toLocaleString(undefined, {
      year: when.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
      month: "short",
      day: "numeric",
      hour: "numeric",
      minute: "2-digit",
      timeZoneName: "short",
    });
  }
}
showLocalTimes();
document.addEventListener("htmx:afterSwap", showLocalTimes);

// Polling ---------------------------------------------------------------------------------------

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

// Uploading -------------------------------------------------------------------------------------

function setUpUpload(form) {
  const input = form.elements.file;

  function complain(text) {
    const notice = Object.assign(document.createElement("p"), { className: "notice error" });
    notice.textContent = text;
    document.getElementById("result").replaceChildren(notice);
  }

  // The whole page takes the drop: a near miss would otherwise open the file in place of the page.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => form.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("dragging");
    const { files } = event.dataTransfer;
    if (files.length > 1) complain("Drop one file at a time.");
    if (files.length !== 1) return;
    input.files = files;
    form.requestSubmit();
  });

  form.addEventListener("htmx:beforeRequest", (event) => {
    if (input.files[0].size > Number(form.dataset.limit)) {
      event.preventDefault();
      complain(
        `This file is larger than this challenge's limit of ${form.dataset.limitText}. ` +
          "Send only the ids and your predictions.",
      );
    }
    // The request has the file by now. Without this, choosing the same name again does nothing.
    form.reset();
  });

  form.addEventListener("htmx:xhr:progress", ({ detail }) => {
    if (detail.total) form.querySelector("progress").value = detail.loaded / detail.total;
  });

  form.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
    if (xhr.status !== 200 && !isRefusal(xhr)) {
      complain("The upload may not have arrived. Look under My submissions, then try again.");
    }
  });
}

const uploadForm = document.getElementById("upload");
if (uploadForm) setUpUpload(uploadForm);
