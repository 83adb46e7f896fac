// The totals and the table of pipelines. Only one page of rows exists at a time.
import { addressWith, currentView } from "./address.js";
import { counted, element, figure, legible, nameElement } from "./dom.js";
import { problemBadge, problemsSection } from "./problems.js";
import { MEASURES, stageWords, totalOf } from "./report.js";
import { COLUMNS, KINDS, matchReasons, select } from "./selection.js";
import { totalsElement } from "./totals.js";

const ROWS_PER_PAGE = 50;
const REASONS_PER_ROW = 4;

/** @typedef {(changes: Partial<View>) => void} Choose */

/** @type {Record<string, string>} */
const STAGE_INITIALS = {
  vertex: "VS",
  tess_control: "TCS",
  tess_evaluation: "TES",
  geometry: "GS",
  task: "TS",
  mesh: "MS",
  fragment: "FS",
  compute: "CS",
};

/** @param {Entry} entry */
function matchNote(entry) {
  const reasons = matchReasons(entry, currentView()).map(legible);
  const rest = reasons.splice(REASONS_PER_ROW).length;
  const words = `${reasons.join(", ")}${rest > 0 ? ` and ${figure(rest)} more` : ""}`;
  return reasons.length > 0 && element("div", { class: "match faint" }, "Matches ", words);
}

/** @param {Entry} entry */
function pipelineRow(entry) {
  const { name, stages } = entry.pipeline;
  const link = element("a", { href: addressWith({ pipeline: entry.key }) }, nameElement(name));
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, link, ...entry.problems.map(problemBadge), matchNote(entry)),
    element(
      "td",
      { class: "stages", title: stages.map(stageWords).join(" → ") },
      stages.map(({ stage }) => STAGE_INITIALS[stage]).join(" "),
    ),
    ...COLUMNS.map(({ label, of }) => {
      const count = of(entry);
      const tone = label !== "saved" ? "" : ["loss", "faint", "gain"][Math.sign(count) + 1];
      return element("td", { class: `${label} ${tone}` }, figure(count));
    }),
  );
}

/** @param {Choose} choose */
function tableHead(choose) {
  /**
   * @param {string} sort
   * @param {string} label
   */
  const heading = (sort, label) => {
    const button = element("button", { "aria-label": `Sort by ${sort.replace("-", " ")}` }, label);
    button.addEventListener("click", () => {
      const view = currentView();
      const ascends = view.sort === sort ? view.order !== "ascending" : sort === "name";
      choose({ sort, order: ascends ? "ascending" : "descending" });
    });
    return element("th", { scope: "col", class: label, "data-sort": sort }, button);
  };
  const groups = MEASURES.map((measure) =>
    element("th", { scope: "colgroup", colspan: "3" }, measure),
  );
  return element(
    "thead",
    {},
    element("tr", {}, element("td", { colspan: "2" }), ...groups),
    element(
      "tr",
      {},
      heading("name", "pipeline"),
      element("th", { scope: "col", class: "stages" }, "stages"),
      ...COLUMNS.map(({ id, label }) => heading(id, label)),
    ),
  );
}

/** @param {Choose} choose */
function filterControls(choose) {
  const placeholder = "pipeline, stage or variable";
  const filter = element("input", { type: "search", placeholder, "aria-keyshortcuts": "/" });
  const options = KINDS.map(({ value, label }) => element("option", { value }, label));
  const show = element("select", {}, ...options);
  filter.value = currentView().filter;
  show.selectedIndex = Math.max(
    0,
    KINDS.findIndex(({ value }) => value === currentView().show),
  );
  filter.addEventListener("input", () => choose({ filter: filter.value }));
  show.addEventListener("change", () => choose({ show: show.value }));
  return [element("label", {}, "Filter", filter), element("label", {}, "Show", show)];
}

/** @param {Choose} choose */
function makePager(choose) {
  let page = 1;
  const range = element("span", { role: "status" });
  const buttons = [-1, 1].map((step) => {
    const button = element("button", { id: step < 0 ? "previous" : "next" });
    button.append(step < 0 ? "Previous" : "Next");
    // A disabled button would drop the keyboard's focus.
    button.addEventListener("click", () => {
      if (button.ariaDisabled === "false") choose({ page: String(page + step) });
    });
    return button;
  });
  return {
    node: element("nav", { "aria-label": "Pages" }, range, ...buttons),
    /** @param {Entry[]} entries */
    turnTo(entries) {
      const last = Math.ceil(entries.length / ROWS_PER_PAGE);
      page = Math.max(1, Math.min(last, Number.parseInt(currentView().page, 10) || 1));
      const start = (page - 1) * ROWS_PER_PAGE;
      const shown = entries.slice(start, start + ROWS_PER_PAGE);
      range.textContent = last
        ? `${figure(start + 1)}–${figure(start + shown.length)} of ${figure(entries.length)}`
        : "No pipeline matches.";
      buttons[0].ariaDisabled = String(page <= 1);
      buttons[1].ariaDisabled = String(page >= last);
      for (const button of buttons) button.hidden = last <= 1;
      return shown;
    },
  };
}

/** @param {KeyboardEvent} event */
function stepThroughRows({ key, target }) {
  const row = target instanceof Element ? target.closest("tr") : null;
  const rows = { ArrowUp: row?.previousElementSibling, ArrowDown: row?.nextElementSibling };
  const link = key === "ArrowUp" || key === "ArrowDown" ? rows[key]?.querySelector("a") : null;
  link?.focus();
  return Boolean(link);
}

/**
 * @param {Map<string, Entry>} entries
 * @param {Problem[]} problems
 */
export function overview(entries, problems) {
  /** @type {Choose} */
  const choose = (changes) => {
    history.replaceState(null, "", addressWith({ page: "1", ...changes }));
    update();
  };
  const scope = element("p", { class: "faint" });
  const totals = element("div", {});
  const pager = makePager(choose);
  const head = tableHead(choose);
  const body = element("tbody", {});
  body.addEventListener("keydown", (event) => stepThroughRows(event) && event.preventDefault());

  function update() {
    const view = currentView();
    const chosen = select(entries.values(), view);
    const part = chosen.length < entries.size ? `${figure(chosen.length)} of ` : "";
    scope.textContent = `Totals of ${part}${counted(entries.size, "pipeline")}, before → after`;
    totals.replaceChildren(totalsElement(totalOf(chosen)));
    body.replaceChildren(...pager.turnTo(chosen).map(pipelineRow));
    for (const heading of head.querySelectorAll("th"))
      heading.ariaSort = heading.dataset.sort === view.sort ? view.order : null;
  }

  update();
  return [
    element("header", {}, element("h1", { tabindex: "-1" }, "spvlto report"), scope),
    ...problemsSection(problems, true),
    totals,
    element("div", { class: "controls" }, ...filterControls(choose), pager.node),
    element(
      "div",
      { class: "scroller" },
      element("table", { class: "pipelines card" }, head, body),
    ),
  ];
}
