// Chooses a file from this computer's folders. A browser's own chooser gives no path, and rowcall writes to the file itself.

const ENTRY_ICONS = /** @type {const} */ ({folder: 'folder', csv: 'file', workbook: 'sheet', job: 'job'});

/** Adds the way to a file that has moved. @type {(problem: Problem) => Child[]|undefined} */
const explainMoved = ({message, relocate: job}) => !job ? undefined :
  [bold(startText.missing), box('', message), box('links', button('quiet', startText.relocate, () => chooseFile({job})))];

/** @param {{dropped?: string, job?: string}} [why] the name of a file that was dropped on the page, or the job whose file is sought */
async function chooseFile({dropped, job} = {}) {
  /** @type {Folder} */
  let folder = await api('folder').catch(() => api('folder', {path: '~'})); // macOS can refuse the usual folders
  const find = named(startText.find, element('input', '', {placeholder: startText.find, autofocus: true, spellcheck: false, oninput: () => showEntries()}));
  const places = named(startText.places, element('nav', 'chooser-places'));
  const crumbs = named(startText.path, element('nav', 'chooser-crumbs'));
  const entries = element('ul', 'entries chooser-entries');
  const outcome = box('stack', dropped && box('note', startText.dropped));

  /** @type {() => Promise<unknown>} */
  let chosen;
  const form = workingForm(outcome, appText.opening, () => chosen(), box('chooser-body', places, box('chooser-main', crumbs, find, entries)));
  /** @param {() => Promise<unknown>} work */
  const act = (work) => {
    chosen = work;
    form.requestSubmit();
  };
  /** @param {string} path */
  const enter = async (path) => {
    folder = await api('folder', {path});
    find.value = '';
    show();
    find.focus();
  };
  /** @param {string} target */
  const open = async (target) => {
    await openTarget(job ? {target: job, sheet: target} : {target});
    dialog.close();
    if (job) tell('good', startText.relocated);
  };
  /** @type {(className: string, work: () => Promise<unknown>, ...children: Child[]) => HTMLButtonElement} */
  const choice = (className, work, ...children) =>
    element('button', className, {type: 'button', onclick: (event) => event.detail < 2 && act(work)}, ...children); // a double click would choose in the next folder too

  function showEntries() {
    const shown = folder.entries.filter(({name, kind}) => !(job && kind === 'job') && loosely(name).includes(loosely(find.value)));
    fill(entries, ...shown.map(({name, path, kind, modified}) => element('li', '', {},
      choice('entry ' + kind, () => kind === 'folder' ? enter(path) : open(path),
        icon(ENTRY_ICONS[kind]), span('entry-name', span('one-line', name)), kind !== 'folder' && span('soft', dateAndTime(modified))))),
    shown.length === 0 && element('li', 'empty-state', {}, find.value ? startText.noMatch : startText.none),
    folder.more > 0 && element('li', 'empty-state', {}, say(startText.more, {n: folder.more})));
  }

  function show() {
    /** @type {Record<string, string>} */
    const names = startText.placeNames;
    fill(places, ...folder.places.map(({kind, name, path}) =>
      Object.assign(choice('entry', () => enter(path), span('one-line', names[kind] ?? name)), {ariaCurrent: path === folder.path ? 'location' : null})));
    fill(crumbs, ...folder.crumbs.map(({name, path}) => choice('quiet', () => enter(path), name)));
    showEntries();
    crumbs.scrollLeft = crumbs.scrollWidth;
  }

  form.onkeydown = (event) => {
    if (event.isComposing) return;
    /** @type {HTMLElement[]} */
    const stops = [find, ...entries.querySelectorAll('button')];
    const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    const typed = find.value.trim().replace(/^"(.*)"$/, '$1'); // as Windows copies a path
    if (at >= 0 && event.key === 'ArrowDown') stops[at + 1]?.focus();
    else if (at > 0 && event.key === 'ArrowUp') stops[at - 1].focus();
    else if (at === 0 && event.key === 'Enter' && /[\\/]/.test(typed)) act(() => enter(typed).catch(() => open(typed)));
    else if (at === 0 && event.key === 'Enter') stops[typed ? 1 : 0]?.click();
    else return;
    event.preventDefault();
  };
  const dialog = showDialog('chooser', startText.chooser, form, outcome);
  show();
}
