// Shows the view that the address asks for.
import { addressWith, currentView } from "./address.js";
import { element, legible, nameElement } from "./dom.js";
import { overview } from "./overview.js";
import { pipelineView } from "./pipeline.js";
import { readReport } from "./report.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const data = /** @type {string} */ (document.getElementById("report")?.textContent);
const { entries, problems } = readReport(data);
const hasOverview =
  entries.size !== 1 || problems.length > [...entries.values()][0].problems.length;

function render() {
  const key = currentView().pipeline;
  const entry = hasOverview ? entries.get(key) : [...entries.values()][0];
  document.title = `${entry ? `${legible(entry.pipeline.name)} – ` : ""}spvlto report`;
  main.replaceChildren(...(entry ? pipelineView(entry, hasOverview) : overview(entries, problems)));
  if (key && !entry)
    main.prepend(element("p", { role: "alert" }, "This report has no pipeline ", nameElement(key)));
}

// Coming back from a pipeline, the keyboard goes on from that pipeline's row.
addEventListener("hashchange", ({ oldURL }) => {
  render();
  const origin = [...main.querySelectorAll("a")].findLast((link) => link.href === oldURL);
  if (origin?.closest("table")) {
    origin.focus();
  } else {
    main.querySelector("h1")?.focus();
    scrollTo(0, 0);
  }
});

addEventListener("keydown", (event) => {
  const filter = main.querySelector("input");
  if (event.key === "Escape" && !filter && hasOverview) {
    location.hash = addressWith({ pipeline: "" });
  } else if (event.key === "/" && filter && event.target !== filter) {
    event.preventDefault();
    filter.focus();
  }
});

render();
