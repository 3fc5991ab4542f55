// Small parts that several of the app's screens use.

const ICON_PATHS = {
  file: 'M6 3h8l5 5v13H6zM14 3v5h5M9 13h7M9 17h7',
  sheet: 'M4 5h16v14H4zM4 10h16M4 14.5h16M10 10v9',
  folder: 'M3 6h6l2 2.5h10V19H3z',
  job: 'M5 6h14M5 12h14M5 18h8',
  play: 'M8 5v14l11-7z',
  ok: 'M5 12.5l4.5 4.5L19 7.5',
  failed: 'M6 6l12 12M18 6L6 18',
  skipped: 'M7 12h10',
  lock: 'M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 017 0v3',
};

/** @param {keyof typeof ICON_PATHS} name */
function icon(name) {
  const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('class', 'glyph');
  svg.ariaHidden = 'true';
  path.setAttribute('d', ICON_PATHS[name]);
  return fill(svg, path);
}

/** @type {(className: string, ...children: Child[]) => HTMLElement} */
const span = (className, ...children) => element('span', className, {}, ...children);

/** @type {(label: string, href: string) => HTMLElement} */
const outsideLink = (label, href) =>
  element('a', '', {href, target: '_blank', rel: 'noopener noreferrer', title: appText.newTab}, label, element('span', '', {ariaHidden: 'true'}, '\u00a0↗'));

/** @type {(words: string) => HTMLElement} */
const busyLine = (words) => element('div', 'busy-line', {role: 'status'}, span('spinner'), words);

/** Fills its parent with a few words. @type {(title: string, ...details: Child[]) => HTMLElement} */
const emptyState = (title, ...details) => box('empty-state', heading(title, 'big'), ...details);

/** @type {(time: string) => string} */
const dateAndTime = (time) => new Date(time).toLocaleString(language, {dateStyle: 'medium', timeStyle: 'short'});

/**
 * Shows a dialog, which Escape closes.
 * @param {string} className
 * @param {string} title
 * @param {Child[]} children
 */
function showDialog(className, title, ...children) {
  const dialog = element('dialog', 'sheet-dialog ' + className, {ariaLabel: title});
  fill(dialog, box('line dialog-head', heading(title, 'big'), iconButton('×', appText.close, () => dialog.close())), ...children);
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Makes a form that does one piece of work at a time, and shows its progress and its problem in `outcome`.
 * The page's notice would lie behind a dialog.
 * @param {HTMLElement} outcome
 * @param {string} busy what to say meanwhile
 * @param {() => Promise<unknown>} work
 * @param {Child[]} children
 */
function workingForm(outcome, busy, work, ...children) {
  const form = element('form', 'stack wide', {}, ...children);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = 'true';
    const line = busyLine(busy);
    fill(outcome, line);
    await work().catch((problem) => fill(outcome, problemNote(problem)));
    line.remove();
    form.ariaBusy = null;
  };
  return form;
}

/** It has no button to connect, since it may be in that dialog. @type {(problem: Problem) => HTMLElement} */
const problemNote = (problem) => element('div', 'note bad', {role: 'alert'}, ...(problem.code === 'credentials' ? [problem.message] : explain(problem)));
