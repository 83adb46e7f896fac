// What failed, what exceeded its budget, and the warnings. They come before everything else.
import { addressWith } from "./address.js";
import { counted, element, faint, figure, legible, nameElement } from "./dom.js";

const PROBLEMS_AT_FIRST = 50;

/** @type {Record<Problem["kind"], string>} */
const PROBLEM_LABELS = { failure: "failed", budget: "over budget", warning: "warning" };

/** @param {Problem} problem */
export function problemBadge({ kind }) {
  return element("span", { class: `badge ${kind}` }, PROBLEM_LABELS[kind]);
}

/**
 * @param {Problem} problem
 * @param {boolean} linksToPipeline
 */
function problemItem(problem, linksToPipeline) {
  const { kind, pipeline, messages } = problem;
  const name = pipeline !== undefined && nameElement(pipeline);
  const subject =
    name && linksToPipeline && kind !== "failure"
      ? element("a", { href: addressWith({ pipeline }) }, name)
      : name;
  const lines = messages.map((message) => element("p", { class: "name" }, legible(message)));
  return element("li", {}, problemBadge(problem), " ", subject, ...lines);
}

/** @param {Problem[]} problems */
function problemsHeading(problems) {
  /** @param {Problem["kind"]} wanted */
  const count = (wanted) => problems.filter(({ kind }) => kind === wanted).length;
  const parts = [
    count("failure") > 0 && counted(count("failure"), "failure"),
    count("budget") > 0 && `${figure(count("budget"))} over budget`,
    count("warning") > 0 && `${figure(count("warning"))} with warnings`,
  ];
  const note = count("failure") > 0 && faint(" what failed is not in the totals or the table");
  return element("h2", {}, parts.filter(Boolean).join(", "), note);
}

/**
 * A section, or nothing if there are no problems.
 * @param {Problem[]} problems
 * @param {boolean} linksToPipelines
 */
export function problemsSection(problems, linksToPipelines) {
  if (problems.length === 0) return [];
  /** @param {Problem[]} some */
  const items = (some) => some.map((problem) => problemItem(problem, linksToPipelines));
  const list = element("ul", {}, ...items(problems.slice(0, PROBLEMS_AT_FIRST)));
  const more = element("button", {}, `Show all ${figure(problems.length)}`);
  more.addEventListener("click", () => {
    for (const item of items(problems.slice(PROBLEMS_AT_FIRST))) list.append(item);
    more.remove();
  });
  const parts = [problemsHeading(problems), list, problems.length > PROBLEMS_AT_FIRST && more];
  return [element("section", { class: `problems card ${problems[0].kind}` }, ...parts)];
}
