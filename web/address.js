// The address holds all that the reader chose, so a link can be shared and Back works.

/** @type {View} */
const DEFAULT_VIEW = {
  pipeline: "",
  filter: "",
  show: "",
  sort: "locations-saved",
  order: "descending",
  page: "1",
};

/** @returns {View} */
export function currentView() {
  return { ...DEFAULT_VIEW, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

/** @param {Partial<View>} changes to the current view */
export function addressWith(changes) {
  const defaults = new Map(Object.entries(DEFAULT_VIEW));
  const choices = Object.entries({ ...currentView(), ...changes });
  return `#${new URLSearchParams(choices.filter(([key, value]) => value !== defaults.get(key)))}`;
}
