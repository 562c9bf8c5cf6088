"use strict";

// The two forms on a challenge's page: the drop zone and the editor.

function complain(form, text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error" });
  notice.textContent = text;
  document.querySelector(form.getAttribute("hx-target")).replaceChildren(notice);
}

function reportLostRequests(form) {
  form.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
    if (xhr.status !== 200 && !isRefusal(xhr)) {
      complain(form, "This may not have arrived. Look under My submissions, then try again.");
    }
  });
}

function setUpDropZone(form) {
  const input = form.elements.file;
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");

  // The whole page takes the drop: a near miss would otherwise open the file in place of the page.
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    form.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => form.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    form.classList.remove("dragging");
    form.scrollIntoView({ block: "nearest" });
    if (event.dataTransfer.files.length !== 1) return complain(form, "Drop one file at a time.");
    input.files = event.dataTransfer.files;
    form.requestSubmit();
  });

  form.addEventListener("htmx:beforeRequest", (event) => {
    if (input.files[0].size > Number(form.dataset.limit)) {
      event.preventDefault();
      complain(form, `That is more than the limit of ${form.dataset.limitText}. Send a smaller file.`);
    }
    // The request has the file by now. Without this, choosing the same name again does nothing.
    input.value = "";
  });

  // On a phone, the answer comes below the fold.
  const result = document.getElementById("result");
  new MutationObserver(() => {
    if (!result.querySelector("[aria-busy]")) result.scrollIntoView({ block: "nearest" });
  }).observe(result, { childList: true });

  form.addEventListener("htmx:xhr:progress", ({ detail }) => {
    if (detail.total) form.querySelector("progress").value = detail.loaded / detail.total;
  });
}

function setUpEditor(form) {
  const { source } = form.elements;
  const key = form.dataset.draft;
  source.value = localStorage.getItem(key) ?? source.value;
  source.addEventListener("input", () => localStorage.setItem(key, source.value));

  // Unlike setting the value, this keeps the browser's undo working.
  const type = (text) => document.execCommand("insertText", false, text);

  function indent() {
    const { value, selectionStart, selectionEnd } = source;
    if (selectionStart === selectionEnd) return type("    ");
    const start = value.slice(0, selectionStart).lastIndexOf("\n") + 1;
    source.selectionStart = start;
    type(value.slice(start, selectionEnd).replace(/^(?=.)/gm, "    "));
    source.selectionStart = start;
  }

  // The buttons are often at the screen's lower edge, and the answer comes beneath them.
  form.addEventListener("htmx:afterRequest", () => {
    document.getElementById("editor-result").scrollIntoView({ block: "nearest" });
  });

  form.addEventListener("reset", (event) => {
    event.preventDefault();
    source.select();
    source.focus();
    type(source.defaultValue);
  });

  let lastKey;
  source.addEventListener("keydown", (event) => {
    if (event.key === "Tab" && !event.shiftKey && lastKey !== "Escape") {
      event.preventDefault();
      indent();
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      const line = source.value.slice(0, source.selectionStart).split("\n").pop();
      type("\n" + line.match(/^ */)[0] + (/[:([{]$/.test(line) ? "    " : ""));
    }
    lastKey = event.key;
  });
}

for (const [id, setUp] of Object.entries({ upload: setUpDropZone, editor: setUpEditor })) {
  const form = document.getElementById(id);
  if (form) [setUp, reportLostRequests].forEach((step) => step(form));
}
