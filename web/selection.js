// Which pipelines the table lists, and in what order.
import { fateOf } from "./fates.js";
import { MEASURES, stageWords } from "./report.js";

/** @param {Subject} subject */
function subjectName({ builtin, name, location }) {
  return builtin ?? name ?? (location === undefined ? "" : `location ${location}`);
}

/**
 * Finds the outputs that pass a test, and the builtins and payload members that went for a reason.
 * @param {(scalar: Scalar) => boolean} test
 * @param {Reason} [reason]
 */
function outputsWhere(test, reason) {
  return (/** @type {Entry} */ { pipeline }) =>
    pipeline.stages.flatMap(({ outputs, eliminated }) => {
      const others = eliminated.filter((each) => each.location === undefined);
      const found = [...outputs.filter(test), ...others.filter((each) => each.reason === reason)];
      return found.map(subjectName);
    });
}

/** @param {Reason} reason */
function losing(reason) {
  return outputsWhere((scalar) => fateOf(scalar) === reason, reason);
}

/**
 * `find` names what makes a pipeline one of the kind. An empty name counts, but is not shown.
 * @type {{value: string, label: string, find: (entry: Entry) => string[]}[]}
 */
export const KINDS = [
  { value: "", label: "all pipelines", find: () => [""] },
  {
    value: "problems",
    label: "with warnings or over budget",
    find: ({ problems }) => problems.map(() => ""),
  },
  {
    value: "unwritten",
    label: "with outputs read but never written",
    find: outputsWhere((scalar) => fateOf(scalar) === "unwritten"),
  },
  { value: "unread", label: "with unread outputs", find: losing("unread") },
  { value: "constant", label: "with constant outputs", find: losing("constant") },
  { value: "duplicate", label: "with duplicate outputs", find: losing("duplicate") },
  {
    value: "moved",
    label: "with moved code",
    find: outputsWhere(({ fate, recomputed }) => fate === "moved" || recomputed === true),
  },
  {
    value: "left-alone",
    label: "with something left alone",
    find: ({ pipeline }) =>
      pipeline.stages.flatMap((stage) =>
        stage.left_alone.map((thing) => subjectName(thing) || `the ${stageWords(stage)} interface`),
      ),
  },
  {
    value: "attributes",
    label: "with unused attributes",
    find: ({ pipeline }) => pipeline.unused_attributes.map(subjectName),
  },
  {
    value: "bindings",
    label: "with unused bindings",
    find: ({ pipeline }) =>
      pipeline.unused_bindings.map(
        ({ name, set, binding }) => name ?? `set ${set} binding ${binding}`,
      ),
  },
  {
    value: "push-constants",
    label: "with unused push constants",
    find: ({ pipeline }) => pipeline.unused_push_constants.map(subjectName),
  },
  {
    value: "depth-only",
    label: "depth-only",
    find: ({ pipeline }) => (pipeline.depth_only ? [""] : []),
  },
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

/**
 * The names that the filter searches besides the pipeline's own, each with what it is the name of.
 * @param {Pipeline} pipeline
 */
function searchedNames({ stages, unused_attributes, unused_bindings, unused_push_constants }) {
  /** @type {[string, Subject[]][]} */
  const groups = [
    ["stage", stages.map((stage) => ({ name: stageWords(stage) }))],
    ["output", stages.flatMap((stage) => [...stage.outputs, ...stage.eliminated])],
    ["unused", [...unused_attributes, ...unused_bindings, ...unused_push_constants]],
  ];
  return groups.flatMap(([what, things]) =>
    things.map(({ builtin, name }) => [what, builtin ?? name ?? ""]),
  );
}

/** @type {Map<Pipeline, string>} */
const searchTexts = new Map();

/** @param {Pipeline} pipeline */
function searchText(pipeline) {
  let text = searchTexts.get(pipeline);
  if (text === undefined) {
    const names = new Set([pipeline.name, ...searchedNames(pipeline).map(([, name]) => name)]);
    text = [...names].join(" ").toLowerCase();
    searchTexts.set(pipeline, text);
  }
  return text;
}

/** @param {View} view */
function criteria(view) {
  const words = [...(view.filter.toLowerCase().match(/\S+/g) ?? [])];
  return { words, kind: KINDS.find(({ value }) => value === view.show) ?? KINDS[0] };
}

/**
 * Why a selected pipeline is listed, where its name does not show that.
 * @param {Entry} entry
 * @param {View} view
 */
export function matchReasons(entry, view) {
  const { words, kind } = criteria(view);
  const hidden = words.filter((word) => !entry.pipeline.name.toLowerCase().includes(word));
  const matches = searchedNames(entry.pipeline)
    .filter(([, name]) => hidden.some((word) => name.toLowerCase().includes(word)))
    .map((match) => match.join(" "));
  return [...new Set([...matches, ...kind.find(entry)])].filter(Boolean);
}

/**
 * @param {Iterable<Entry>} entries
 * @param {View} view
 */
export function select(entries, view) {
  const { words, kind } = criteria(view);
  const chosen = [...entries].filter(
    (entry) =>
      kind.find(entry).length > 0 &&
      words.every((word) => searchText(entry.pipeline).includes(word)),
  );
  const column = COLUMNS.find(({ id }) => id === view.sort);
  const sign = view.order === "ascending" ? 1 : -1;
  const { compare } = new Intl.Collator("en", { numeric: true });
  return chosen.sort(
    (a, b) => sign * (column ? column.of(a) - column.of(b) : compare(a.key, b.key)),
  );
}
