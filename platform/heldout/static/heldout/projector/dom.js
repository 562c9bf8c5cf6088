export const find = (selector, within = document) => within.querySelector(selector);

/** The only way that text gets into the page, so a nickname never becomes markup. */
export function write(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

export const fromTemplate = (name) => () =>
  find(`#${name}-template`).content.firstElementChild.cloneNode(true);

export function svg(name, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  write(element, text);
  return element;
}

/**
 * Gives each item one child, which it keeps for as long as its `key` stays.
 * Children are never reordered, since that would cut their transitions short: CSS places them.
 */
export function keepChildren(parent, items, make, update = () => {}) {
  const unused = new Map([...parent.children].map((child) => [child.dataset.key, child]));
  items.forEach((item, index) => {
    const key = String(item.key);
    const child = unused.get(key) ?? parent.appendChild(make());
    if (!unused.delete(key)) child.dataset.key = key;
    update(child, item, index);
  });
  for (const child of unused.values()) child.remove();
}

export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
