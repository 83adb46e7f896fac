// The embedded JSON report, and sums over it.

/** @type {Measure[]} */
export const MEASURES = ["locations", "components", "instructions", "bytes"];

/**
 * @param {Change[]} changes
 * @returns {Change}
 */
export function totalOf(changes) {
  /** @param {keyof Change} side */
  const sum = (side) => {
    const counts = { locations: 0, components: 0, instructions: 0, bytes: 0 };
    for (const change of changes)
      for (const measure of MEASURES) counts[measure] += change[side][measure];
    return counts;
  };
  return { before: sum("before"), after: sum("after") };
}

/** @param {string} json */
export function readReport(json) {
  // A constant keeps its spelling: a JavaScript number would round a 64-bit integer.
  const spelled = json.replace(/"value":(-?\d[^,}]*)/g, '"value":"$1"');
  /** @type {{pipelines: Pipeline[], problems?: Problem[]}} */
  const { pipelines, problems = [] } = JSON.parse(spelled);
  /** @type {Map<string, Entry>} */
  const entries = new Map();
  for (const [index, pipeline] of pipelines.entries()) {
    // Names that differ only in bytes that are not UTF-8 are equal here.
    const key = entries.has(pipeline.name) ? `${pipeline.name}/${index}` : pipeline.name;
    entries.set(key, { key, pipeline, problems: [], ...totalOf(pipeline.stages) });
  }
  for (const problem of problems)
    if (problem.kind !== "failure") entries.get(problem.pipeline ?? "")?.problems.push(problem);
  return { entries, problems };
}

/** @param {Stage} stage */
export function stageWords(stage) {
  return stage.stage.replace("tess_", "tessellation ");
}
