// What became of a scalar, as a symbol and in words.
import { element, legible } from "./dom.js";

/** @type {Record<Fate, {symbol: string, meaning: string}>} */
const FATES = {
  kept: { symbol: "•", meaning: "It is where it was" },
  packed: { symbol: "→", meaning: "It has a new place" },
  unread: { symbol: "×", meaning: "Nothing after this stage needs it" },
  constant: { symbol: "#", meaning: "The next stage has its value built in" },
  duplicate: { symbol: "=", meaning: "The next stage reads its twin" },
  moved: { symbol: "ƒ", meaning: "Moving code between the stages made it needless" },
};

/**
 * @param {Scalar} scalar
 * @returns {Fate}
 */
export function fateOf({ fate, location, component, new_location, new_component }) {
  const stays =
    (new_location ?? location) === location && (new_component ?? component) === component;
  return fate === "kept" && !stays ? "packed" : fate;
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
  const item = (fate) => element("li", { title: FATES[fate].meaning }, fateSymbol(fate), fate);
  return element(
    "ul",
    { class: "legend", "aria-label": "Legend" },
    element("li", { class: "faint" }, "Still sent:"),
    item("kept"),
    item("packed"),
    element("li", { class: "faint" }, "No longer sent:"),
    item("unread"),
    item("constant"),
    item("duplicate"),
    item("moved"),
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
 * A few words on each fate but "kept" among one output's scalars, such as "xy → 2.zw; w unread".
 * @param {Scalar[]} scalars
 */
export function summarizeFates(scalars) {
  const fates = [...new Set(scalars.map(fateOf))];
  const phrases = fates.flatMap((fate) => {
    const part = scalars.filter((scalar) => fateOf(scalar) === fate);
    const letters = fates.length > 1 ? part.map(({ component }) => "xyzw"[component]).join("") : "";
    const words = {
      kept: "",
      packed: `→ ${spellPlaces(part.map(newPlace))}`,
      unread: "unread",
      constant: `is ${part.map(({ value }) => value).join(", ")}`,
      duplicate: `= ${spellPlaces(part.map(({ of }) => of))}`,
      moved: "moved",
    }[fate];
    return words ? [`${letters} ${words}`.trim()] : [];
  });
  return phrases.join("; ");
}

/** @param {Place} place */
function spellScalar(place) {
  return `${place.name ? `${legible(place.name)} at ` : ""}${spellPlaces([place])}`;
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
    packed: `packed into ${place}`,
    unread: "unread",
    constant: `constant ${scalar.value}`,
    duplicate: `duplicate of ${scalar.of && spellScalar(scalar.of)}`,
    moved: "moved",
  }[fate];
  const sentences = [
    `${spellScalar(scalar)}: ${words}`,
    scalar.fate !== "kept" && FATES[fate].meaning,
    scalar.fate !== "kept" && place && `It is still declared, at ${place}`,
    scalar.recomputed && "It now carries the result of code that was moved",
  ];
  return `${sentences.filter(Boolean).join(". ")}.`;
}
