// What became of a scalar, as a symbol and in words.
import { element, legible } from "./dom.js";

/** @type {Record<Fate, {symbol: string, meaning: string, label?: string}>} */
const FATES = {
  kept: { symbol: "•", meaning: "It is where it was" },
  packed: { symbol: "→", meaning: "It has a new place" },
  alone: { symbol: "‖", label: "left alone", meaning: "It could not be optimized in full" },
  unwritten: {
    symbol: "!",
    label: "read but never written",
    meaning: "That is a bug in the shader: the value is undefined",
  },
  unread: { symbol: "×", meaning: "Nothing after this stage needs it" },
  constant: { symbol: "#", meaning: "The next stage has its value built in" },
  duplicate: { symbol: "=", meaning: "The next stage reads an equal output" },
  moved: { symbol: "ƒ", meaning: "Moving code between the stages made it needless" },
};

/**
 * @param {Scalar} scalar
 * @returns {Fate}
 */
export function fateOf(scalar) {
  const { fate, location, component, new_location, new_component } = scalar;
  if (scalar.unwritten) return "unwritten";
  const stays =
    (new_location ?? location) === location && (new_component ?? component) === component;
  if (fate !== "kept") return fate;
  if (!stays) return "packed";
  return scalar.left_alone ? "alone" : "kept";
}

/** @param {Fate} fate */
function fateLabel(fate) {
  return FATES[fate].label ?? fate;
}

/**
 * @param {Scalar} scalar
 * @param {Place | undefined} place in the input module
 */
export function isAt(scalar, place) {
  return scalar.location === place?.location && scalar.component === place.component;
}

/**
 * @param {Fate} fate
 * @param {Record<string, string>} attributes
 */
export function fateSymbol(fate, attributes = { "aria-hidden": "true" }) {
  return element("span", { class: `slot ${fate}`, ...attributes }, FATES[fate].symbol);
}

export function legend() {
  /** @param {Fate} fate */
  const item = (fate) =>
    element("li", { title: FATES[fate].meaning }, fateSymbol(fate), fateLabel(fate));
  return element(
    "ul",
    { class: "legend", "aria-label": "Legend" },
    element("li", { class: "faint" }, "Still sent:"),
    item("kept"),
    item("packed"),
    item("alone"),
    element("li", { class: "faint" }, "No longer sent:"),
    item("unread"),
    item("constant"),
    item("duplicate"),
    item("moved"),
    element("li", { class: "faint" }, "A bug:"),
    item("unwritten"),
  );
}

/**
 * @param {Scalar} scalar
 * @returns {Place | undefined} none if it is no longer declared
 */
export function newPlace({ name, new_location: location, new_component: component = 0 }) {
  return location === undefined ? undefined : { name, location, component };
}

/**
 * Such as "2.zw, 3.x".
 * @param {(Place | undefined)[]} places
 */
export function spellPlaces(places) {
  const known = places.filter((place) => place !== undefined);
  return known
    .map(({ location, component }, index) => {
      const continues = known[index - 1]?.location === location;
      return `${continues ? "" : `${index > 0 ? ", " : ""}${location}.`}${"xyzw"[component]}`;
    })
    .join("");
}

/**
 * The variable's own letters. Without a name, there is only the location to go by.
 * @param {Scalar[]} scalars
 */
function swizzle(scalars) {
  return scalars
    .map(({ name, lane, component }) => "xyzw"[(name ? lane : component) ?? -1] ?? "")
    .join("");
}

/**
 * Such as "normal.xy", or nothing for an output without a name.
 * @param {Scalar[]} scalars of one output
 */
function spellVariable(scalars) {
  const { name } = scalars[0];
  return name ? [legible(name), swizzle(scalars)].filter(Boolean).join(".") : "";
}

/**
 * Such as "normal.xy, now at 2.zw".
 * @param {Scalar[]} duplicates
 */
function spellOriginals(duplicates) {
  const originals = duplicates.flatMap(({ original }) => original ?? []);
  const outputs = Map.groupBy(originals, ({ name, location }) => name ?? location).values();
  const names = [...outputs].map((part) => spellVariable(part) || "an unnamed output");
  const places = spellPlaces(originals.map(newPlace));
  return `${names.join(" and ")}${places && `, now at ${places}`}`;
}

/**
 * A few words on each fate among one output's scalars, such as "xy → 2.zw; w unread".
 * @param {Scalar[]} scalars
 */
export function summarizeFates(scalars) {
  const fates = [...new Set(scalars.map(fateOf))];
  const phrases = fates.flatMap((fate) => {
    const part = scalars.filter((scalar) => fateOf(scalar) === fate);
    // A 64-bit vector may go on in the next location.
    const letters = fates.length > 1 || scalars[0].width ? swizzle(part) : "";
    const words = {
      kept: part.some(({ recomputed }) => recomputed) ? "carries moved code's result" : "",
      alone: fateLabel(fate),
      unwritten: fateLabel(fate),
      packed: `→ ${spellPlaces(part.map(newPlace))}`,
      unread: "unread",
      constant: `is ${part.map(({ value }) => value).join(", ")}`,
      duplicate: `= ${spellOriginals(part)}`,
      moved: "moved",
    }[fate];
    return words ? [`${letters} ${words}`.trim()] : [];
  });
  return phrases.join("; ");
}

/** @param {Scalar} scalar */
function spellScalar(scalar) {
  return `${scalar.name ? `${spellVariable([scalar])} at ` : ""}${spellPlaces([scalar])}`;
}

/**
 * The whole story of one scalar.
 * @param {Scalar} scalar
 */
export function describeFate(scalar) {
  const fate = fateOf(scalar);
  const place = spellPlaces([newPlace(scalar)]);
  const words = {
    kept: "kept",
    alone: fateLabel(fate),
    unwritten: fateLabel(fate),
    packed: `packed into ${place}`,
    unread: "unread",
    constant: `constant ${scalar.value}`,
    duplicate: `duplicate of ${spellOriginals([scalar])}`,
    moved: "moved",
  }[fate];
  const sentences = [
    `${spellScalar(scalar)}: ${words}`,
    fate !== "kept" && fate !== "packed" && FATES[fate].meaning,
    scalar.fate !== "kept" && place && `It is still declared, at ${place}`,
    scalar.recomputed && "It now carries the result of code that was moved",
  ];
  return `${sentences.filter(Boolean).join(". ")}.`;
}
