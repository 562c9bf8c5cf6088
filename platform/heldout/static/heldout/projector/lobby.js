// How to join, and who has.

import { find, fromTemplate, keepChildren, write } from "./dom.js";
import { count } from "./format.js";

const all = (selector) => document.querySelectorAll(selector);
let drawnCode = null;

/** Wherever the page has a place for it. */
export function showInvitation(invitation) {
  for (const element of all(".invited")) element.hidden = !invitation;
  for (const element of all(".coded")) element.hidden = !invitation?.code;
  if (!invitation) return;
  const address = invitation.address.replace(/^https?:\/\//, "");
  for (const element of all(".address")) {
    write(element, address);
    element.style.setProperty("--letters", address.length);
  }
  for (const element of all(".code")) write(element, invitation.code);
  if (invitation.qr_code === drawnCode) return;
  drawnCode = invitation.qr_code;
  // The site drew this itself, and it holds nobody's text.
  const drawing = find("svg", new DOMParser().parseFromString(drawnCode, "text/html"));
  for (const element of all(".qr")) element.replaceChildren(drawing.cloneNode(true));
}

export function showLobby({ people, newest_people, invitation }) {
  const nobody = invitation?.code ? "Nobody is here yet" : invitation ? "" : "Waiting for the start";
  write(find("#lobby h2"), people ? count(people, "person is here", "people are here") : nobody);
  const names = newest_people.map((key) => ({ key }));
  keepChildren(find("#lobby ul"), names, fromTemplate("person"), (chip, { key }, index) => {
    chip.style.order = index;
    write(find("bdi", chip), key);
  });
}
