// The four counts, before and after, at the top of each view.
import { element, faint, figure } from "./dom.js";
import { MEASURES } from "./report.js";

/**
 * @param {number} before
 * @param {number} after
 */
function percentage(before, after) {
  if (before === after) return faint("unchanged");
  const size = before > 0 ? `${((100 * Math.abs(after - before)) / before).toFixed(1)}%` : "";
  return after < before
    ? element("span", { class: "gain" }, `−${size}`)
    : element("span", { class: "loss" }, `+${size}`);
}

/**
 * @param {Change} change
 * @param {Measure} measure
 */
export function beforeAndAfter({ before, after }, measure) {
  return [faint(`${figure(before[measure])} → `), element("b", {}, figure(after[measure]))];
}

/** @param {Change} change */
export function totalsElement(change) {
  const cards = MEASURES.map((measure) => {
    const [before, after] = [change.before[measure], change.after[measure]];
    const remainder = element("div", {});
    remainder.style.width = `${before > 0 ? Math.min(100, (100 * after) / before) : 0}%`;
    return element(
      "div",
      { class: "card" },
      element("dt", {}, element("span", {}, measure), " ", percentage(before, after)),
      element(
        "dd",
        {},
        ...beforeAndAfter(change, measure),
        element("div", { class: "bar" }, remainder),
      ),
    );
  });
  return element("dl", { class: "totals" }, ...cards);
}
