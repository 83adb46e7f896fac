// One pipeline: its stages side by side, and what the engine can stop feeding it.
import { addressWith } from "./address.js";
import { element, faint, nameElement } from "./dom.js";
import { fateSymbol, isAt, legend } from "./fates.js";
import { problemsSection } from "./problems.js";
import { MEASURES, stageWords } from "./report.js";
import { slotTable } from "./slots.js";
import { beforeAndAfter, totalsElement } from "./totals.js";

const HINT = "Point at a slot to see where it went, or reach it with Tab and the arrow keys.";

/**
 * A titled list, or nothing if it would be empty.
 * @param {string} title
 * @param {Child[][]} items
 */
function titledList(title, items) {
  if (items.length === 0) return [];
  const list = element("ul", {}, ...items.map((item) => element("li", {}, ...item)));
  return [element("h3", {}, title), list];
}

/**
 * @param {Fate} fate
 * @param {string | null | undefined} name
 */
function fateItem(fate, name) {
  return [fateSymbol(fate), " ", nameElement(name), " ", faint(fate)];
}

/** @param {Subject} subject */
function subjectWords({ builtin, name, location }) {
  if (builtin) return [nameElement(builtin)];
  return location === undefined ? ["The whole interface"] : [nameElement(name), ` at ${location}`];
}

/** @param {Stage} stage */
function stageLists({ live, eliminated, left_alone }) {
  return [
    ...titledList("Builtins", [
      ...live.builtins.map((builtin) => fateItem("kept", builtin)),
      ...eliminated.flatMap(({ builtin, reason }) => (builtin ? [fateItem(reason, builtin)] : [])),
    ]),
    ...titledList(
      "Removed from the payload",
      eliminated.flatMap(({ payload, name, reason }) => (payload ? [fateItem(reason, name)] : [])),
    ),
    ...titledList(
      "Left alone",
      left_alone.map((thing) => [...subjectWords(thing), faint(`: ${thing.explanation}`)]),
    ),
  ];
}

/**
 * For a stage whose report lists no outputs.
 * @param {Stage} stage
 */
function whyNoTable({ stage, before, left_alone }) {
  const isCopied = left_alone.some(({ reason }) => reason === "unknown");
  if (stage === "compute") return isCopied ? "Copied unchanged" : "A compute stage has no outputs";
  if (isCopied) return "Copied unchanged, with all its outputs";
  return before.locations > 0 ? "Its outputs are kept as they are" : "No outputs with a location";
}

/**
 * The stage's scalars, completed with what the report says of them elsewhere.
 * @param {Stage} stage
 * @param {boolean} isPatch
 * @returns {Scalar[]}
 */
function scalarsOf({ outputs, left_alone }, isPatch) {
  const isWholeLeftAlone = left_alone.some(
    ({ builtin, location, reason }) => !builtin && location === undefined && reason !== "payload",
  );
  const scalars = outputs.filter(({ patch = false }) => patch === isPatch);
  return scalars.map((scalar) => ({
    ...scalar,
    left_alone: isWholeLeftAlone || scalar.left_alone,
    original: scalars.find((each) => isAt(each, scalar.of)),
  }));
}

/**
 * @param {Stage} stage
 * @param {(words: string) => void} explain
 */
function stageColumn(stage, explain) {
  const title = stage.stage === "fragment" ? "Colour outputs" : "Outputs by location";
  const tables = [false, true].flatMap((isPatch) => {
    const scalars = scalarsOf(stage, isPatch);
    if (scalars.length === 0) return [];
    return [element("h3", {}, isPatch ? "Per-patch outputs" : title), slotTable(scalars, explain)];
  });
  const counts = MEASURES.filter((measure) => stage.before[measure] > 0).map((measure) =>
    element("li", {}, ...beforeAndAfter(stage, measure), faint(` ${measure}`)),
  );
  return element(
    "section",
    { class: `stage card ${stage.stage}` },
    element("h2", {}, stageWords(stage), " ", faint(nameElement(stage.entry))),
    element("ul", { class: "counts" }, ...counts),
    ...(tables.length > 0 ? tables : [element("h3", {}, whyNoTable(stage))]),
    ...stageLists(stage),
  );
}

/**
 * @param {Unused} unused
 * @param {string} place
 */
function unusedItem({ name, kept }, place) {
  return [nameElement(name), faint(`${place}: ${kept ? "still declared" : "dropped"}`)];
}

/** @param {Pipeline} pipeline */
function unusedSection({ unused_attributes, unused_bindings, unused_push_constants }) {
  const lists = [
    titledList(
      "Vertex attributes",
      unused_attributes.map((each) => unusedItem(each, ` location ${each.location}`)),
    ),
    titledList(
      "Descriptor bindings",
      unused_bindings.map((each) => unusedItem(each, ` set ${each.set}, binding ${each.binding}`)),
    ),
    titledList(
      "Push constants",
      unused_push_constants.map((each) => unusedItem(each, "")),
    ),
  ].filter((list) => list.length > 0);
  return (
    lists.length > 0 &&
    element(
      "section",
      { class: "unused card" },
      element("h2", {}, "No longer used ", faint("the engine can stop feeding what is dropped")),
      ...lists.map((list) => element("div", {}, ...list)),
    )
  );
}

/**
 * @param {Entry} entry
 * @param {boolean} hasOverview
 */
export function pipelineView(entry, hasOverview) {
  const { name, depth_only, stages } = entry.pipeline;
  const explanation = element("p", { class: "explanation" }, faint(HINT));
  /** @param {string} words */
  const explain = (words) => explanation.replaceChildren(words || faint(HINT));
  const columns = stages.map((stage) => stageColumn(stage, explain));
  const back = element("a", { href: addressWith({ pipeline: "" }) }, "← All pipelines");
  const route = stages.map(stageWords).join(" → ");
  return [
    element(
      "header",
      {},
      hasOverview && element("nav", {}, back),
      element("h1", { tabindex: "-1" }, nameElement(name)),
      element("p", { class: "faint" }, route, depth_only && ", depth-only: no fragment stage"),
    ),
    ...problemsSection(entry.problems, false),
    totalsElement(entry),
    element(
      "div",
      { class: "picture" },
      legend(),
      element("div", { class: "columns" }, ...columns),
      explanation,
    ),
    unusedSection(entry.pipeline),
  ].filter((part) => part !== false);
}
