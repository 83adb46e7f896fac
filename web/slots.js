// One stage's outputs: a row for each location, with its four slots before and after.
import { element, faint, nameElement } from "./dom.js";
import {
  describeFate,
  fateOf,
  fateSymbol,
  isAt,
  newPlace,
  spellPlaces,
  summarizeFates,
} from "./fates.js";

const SLOTS_PER_LOCATION = 4;

/**
 * @typedef {(Scalar | undefined)[]} Slots by component
 * @typedef {{location: number, before: Slots, after: Slots}} Row
 * @typedef {{node: HTMLElement, scalar: Scalar, row: Row, column: number}} Mark
 */

/**
 * A location has a second row where two outputs share a slot, as in dual-source blending.
 * @param {Scalar[]} scalars
 */
function arrange(scalars) {
  /** @type {Row[]} */
  const rows = [];
  /**
   * @param {Scalar} scalar
   * @param {keyof Change} side
   * @param {Place | undefined} place
   */
  const put = (scalar, side, place) => {
    if (!place) return;
    const { location, component } = place;
    let row = rows.find((each) => each.location === location && !each[side][component]);
    if (!row) {
      row = { location, before: [], after: [] };
      rows.push(row);
    }
    row[side][component] = scalar;
  };
  for (const scalar of scalars) {
    put(scalar, "before", scalar);
    put(scalar, "after", newPlace(scalar));
  }
  return rows.sort((a, b) => a.location - b.location);
}

/**
 * Equal for the scalars of one output.
 * @param {Scalar} scalar
 */
function outputKey({ name, location }) {
  return name ?? location;
}

/**
 * A line for each output in the slots: its name, and where it went or came from.
 * @param {Slots} slots
 * @param {keyof Change} side
 */
function slotLabels(slots, side) {
  /** @type {Map<string | number, Scalar[]>} */
  const outputs = new Map();
  for (const scalar of slots.filter((each) => each !== undefined)) {
    const key = outputKey(scalar);
    outputs.set(key, [...(outputs.get(key) ?? []), scalar]);
  }
  return [...outputs.values()].map((scalars) => {
    const isPacked = scalars.some((scalar) => fateOf(scalar) === "packed");
    const origin = isPacked ? `from ${spellPlaces(scalars)}` : "";
    const note = side === "before" ? summarizeFates(scalars) : origin;
    return element("div", {}, nameElement(scalars[0].name), " ", faint(note));
  });
}

/**
 * @param {Row} row
 * @param {keyof Change} side
 * @param {Mark[]} marks receives the slots that are in use
 */
function slotCell(row, side, marks) {
  if (row[side].length === 0) return element("td", {});
  const strip = element("div", { class: "strip" });
  for (let component = 0; component < SLOTS_PER_LOCATION; ) {
    const scalar = row[side][component];
    if (scalar) {
      const attributes = { role: "img", tabindex: "-1", "aria-label": describeFate(scalar) };
      const node = fateSymbol(fateOf(scalar), attributes);
      const previous = row[side][component - (scalar.width ?? 1)];
      node.classList.toggle("joined", !!previous && outputKey(previous) === outputKey(scalar));
      node.classList.toggle("wide", scalar.width === 2);
      const column = component + (side === "after" ? SLOTS_PER_LOCATION : 0);
      marks.push({ node, scalar, row, column });
      strip.append(node);
    } else {
      strip.append(element("span", { class: "slot free" }));
    }
    component += scalar?.width ?? 1;
  }
  const labels = element("div", { class: "labels" }, ...slotLabels(row[side], side));
  return element("td", { class: side }, element("div", { class: "place" }, strip, labels));
}

/**
 * The slot that a key leads to.
 * @param {Mark[]} marks in reading order
 * @param {Mark} mark
 * @param {string} key
 */
function neighbour(marks, mark, key) {
  const index = marks.indexOf(mark);
  /** @param {Mark[]} candidates */
  const inNextRow = (candidates) => {
    const row = candidates.find((each) => each.row !== mark.row)?.row;
    /** @param {Mark} each */
    const distance = (each) => Math.abs(each.column - mark.column);
    return marks.filter((each) => each.row === row).sort((a, b) => distance(a) - distance(b))[0];
  };
  return new Map([
    ["ArrowLeft", marks[index - 1]],
    ["ArrowRight", marks[index + 1]],
    ["ArrowUp", inNextRow(marks.slice(0, index).reverse())],
    ["ArrowDown", inNextRow(marks.slice(index))],
    ["Enter", marks.find((each) => each !== mark && each.scalar === mark.scalar)],
  ]).get(key);
}

/**
 * Pointing at or focusing a slot rings it, its other place and the output it duplicates.
 * The slots are one tab stop.
 * @param {Mark[]} marks
 * @param {(words: string) => void} explain
 */
function makeExplorable(marks, explain) {
  /** @param {Scalar | undefined} chosen */
  const show = (chosen) => {
    for (const { node, scalar } of marks) {
      node.classList.toggle("chosen", scalar === chosen);
      node.classList.toggle("original", isAt(scalar, chosen?.of));
    }
    explain(chosen ? describeFate(chosen) : "");
  };
  const showFocused = () => show(marks.find(({ node }) => node === document.activeElement)?.scalar);
  marks[0].node.tabIndex = 0;
  for (const mark of marks) {
    mark.node.addEventListener("pointerenter", () => show(mark.scalar));
    mark.node.addEventListener("pointerleave", showFocused);
    mark.node.addEventListener("blur", () => show(undefined));
    mark.node.addEventListener("focus", () => {
      for (const { node } of marks) node.tabIndex = node === mark.node ? 0 : -1;
      show(mark.scalar);
    });
    mark.node.addEventListener("keydown", (event) => {
      const next = event.altKey || event.metaKey ? undefined : neighbour(marks, mark, event.key);
      if (next) event.preventDefault();
      next?.node.focus();
    });
  }
}

/**
 * @param {Scalar[]} scalars at least one
 * @param {(words: string) => void} explain
 */
export function slotTable(scalars, explain) {
  /** @type {Mark[]} */
  const marks = [];
  const rows = arrange(scalars).map((row) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, String(row.location)),
      slotCell(row, "before", marks),
      slotCell(row, "after", marks),
    ),
  );
  makeExplorable(marks, explain);
  const headings = ["before", "after"].map((side) => {
    const letters = [..."xyzw"].map((letter) => element("span", {}, letter));
    const ruler = element("div", { class: "strip", "aria-hidden": "true" }, ...letters);
    return element("th", { scope: "col" }, side, ruler);
  });
  const corner = element("th", { scope: "col", "aria-label": "location" });
  return element(
    "table",
    { class: "slots" },
    element("thead", {}, element("tr", {}, corner, ...headings)),
    element("tbody", {}, ...rows),
  );
}
