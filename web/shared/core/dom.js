// Makes elements. Strings become text nodes, and no page is built in any other way, so no cell can be markup.

/**
 * @type {<T extends keyof HTMLElementTagNameMap>(tag: T, className: string, properties?: Partial<HTMLElementTagNameMap[T]>,
 *   ...children: Child[]) => HTMLElementTagNameMap[T]}
 */
const element = (tag, className, properties, ...children) => fill(Object.assign(document.createElement(tag), {className}, properties), ...children);

/** @type {<E extends Element>(parent: E, ...children: Child[]) => E} */
const fill = (parent, ...children) => {
  parent.replaceChildren(...children.flatMap((child) => child || []));
  return parent;
};

/** @type {(className: string, ...children: Child[]) => HTMLElement} */
const box = (className, ...children) => element('div', className, {}, ...children);

/** @type {(words: string, className?: string) => HTMLElement} */
const bold = (words, className = '') => element('b', className, {}, words);

/** @type {(words: string, className?: string) => HTMLElement} */
const heading = (words, className = '') => element('h2', className, {}, words);

/** Names a control that has no label of its own. @type {<E extends HTMLElement>(label: string, control: E) => E} */
const named = (label, control) => Object.assign(control, {ariaLabel: label});

/** Leaves text that has not changed alone, so that it stays selected and is not read out again. @type {(node: Element, words: string) => void} */
const setText = (node, words) => {
  if (node.textContent !== words) node.textContent = words;
};

/** @type {(ms: number) => Promise<void>} */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
