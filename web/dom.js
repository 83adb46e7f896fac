// Building elements. A string always becomes a text node.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children false stands for none
 */
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child !== false));
  return node;
}

/**
 * Spells out the characters that are invisible or would reorder the text around a name.
 * @param {string} name
 */
export function legible(name) {
  return name.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (letter) => {
    const code = letter.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code.padStart(4, "0")}` : `\\x${code.padStart(2, "0")}`;
  });
}

/**
 * A long name, such as "out.var.TEXCOORD", breaks after a dot.
 * @param {string | null | undefined} name
 */
export function nameElement(name) {
  if (!name) return faint("(unnamed)");
  const parts = legible(name).match(/[^.]+\.*|\.+/gs) ?? [];
  const children = parts.flatMap((part, index) => [index > 0 && element("wbr", {}), part]);
  return element("bdi", { class: "name" }, ...children);
}

/** @param {Child[]} children */
export function faint(...children) {
  return element("span", { class: "faint" }, ...children);
}

/** @param {number} count */
export function figure(count) {
  return count.toLocaleString("en").replace("-", "−");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}
