const fourDigits = new Intl.NumberFormat("en", {
  minimumSignificantDigits: 4,
  maximumSignificantDigits: 4,
});

export function score(value) {
  if (value === null) return "–";
  const size = Math.abs(value);
  return size >= 1e7 || (size > 0 && size < 1e-3) ? value.toExponential(3) : fourDigits.format(value);
}

export const count = (number, one, many) =>
  `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

export function duration(seconds) {
  const whole = Math.ceil(seconds);
  if (whole >= 2 * 86400) return `${Math.floor(whole / 86400)} days`;
  const two = (part) => String(Math.floor(part) % 60).padStart(2, "0");
  const hours = Math.floor(whole / 3600);
  return `${hours ? `${hours}:${two(whole / 60)}` : Math.floor(whole / 60)}:${two(whole)}`;
}

/** How many places a team gained from the public board to the private one. */
export const rise = (line) => (line.public_rank && line.rank ? line.public_rank - line.rank : 0);

export const arrow = (places) => (places ? `${places > 0 ? "▲" : "▼"} ${Math.abs(places)}` : "");

export const direction = (places) => (places > 0 ? "rose" : places < 0 ? "fell" : "stayed");
