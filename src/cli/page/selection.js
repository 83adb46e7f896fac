// Which pipelines the table lists, and in what order.
import { MEASURES, stageWords } from "./report.js";

/** @param {Reason} reason */
function losing(reason) {
  return (/** @type {Pipeline} */ { stages }) =>
    stages.some((stage) => stage.eliminated.some((output) => output.reason === reason));
}

/** @type {{value: string, label: string, test: (pipeline: Pipeline) => boolean}[]} */
export const KINDS = [
  { value: "", label: "all pipelines", test: () => true },
  { value: "unread", label: "with unread outputs", test: losing("unread") },
  { value: "constant", label: "with constant outputs", test: losing("constant") },
  { value: "duplicate", label: "with duplicate outputs", test: losing("duplicate") },
  { value: "moved", label: "with moved code", test: losing("moved") },
  {
    value: "left-alone",
    label: "with something left alone",
    test: ({ stages }) => stages.some((stage) => stage.left_alone.length > 0),
  },
  {
    value: "attributes",
    label: "with unused attributes",
    test: (pipeline) => pipeline.unused_attributes.length > 0,
  },
  {
    value: "bindings",
    label: "with unused bindings",
    test: (pipeline) => pipeline.unused_bindings.length > 0,
  },
  {
    value: "push-constants",
    label: "with unused push constants",
    test: (pipeline) => pipeline.unused_push_constants.length > 0,
  },
  { value: "depth-only", label: "depth-only", test: (pipeline) => pipeline.depth_only },
];

/** @type {{id: string, label: string, of: (change: Change) => number}[]} */
export const COLUMNS = MEASURES.flatMap((measure) =>
  ["before", "after", "saved"].map((label, index) => ({
    id: `${measure}-${label}`,
    label,
    of: ({ before, after }) =>
      [before[measure], after[measure], before[measure] - after[measure]][index],
  })),
);

/** @type {Map<Pipeline, string>} */
const searchTexts = new Map();

/** @param {Pipeline} pipeline */
function searchText(pipeline) {
  let text = searchTexts.get(pipeline);
  if (text === undefined) {
    const { name, stages, unused_attributes, unused_bindings, unused_push_constants } = pipeline;
    const words = new Set([name, ...stages.map(stageWords)]);
    const outputs = stages.flatMap((stage) => [stage.outputs, stage.eliminated]);
    for (const things of [...outputs, unused_attributes, unused_bindings, unused_push_constants])
      for (const thing of things) words.add(thing.name ?? "");
    text = [...words].join(" ").toLowerCase();
    searchTexts.set(pipeline, text);
  }
  return text;
}

/**
 * @param {Iterable<Entry>} entries
 * @param {View} view
 */
export function select(entries, view) {
  const words = view.filter.toLowerCase().match(/\S+/g) ?? [];
  const kind = KINDS.find(({ value }) => value === view.show) ?? KINDS[0];
  const chosen = [...entries].filter(
    ({ pipeline }) =>
      kind.test(pipeline) && words.every((word) => searchText(pipeline).includes(word)),
  );
  const column = COLUMNS.find(({ id }) => id === view.sort);
  const sign = view.order === "ascending" ? 1 : -1;
  const { compare } = new Intl.Collator("en", { numeric: true });
  return chosen.sort(
    (a, b) => sign * (column ? column.of(a) - column.of(b) : compare(a.key, b.key)),
  );
}
