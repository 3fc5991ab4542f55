// Starts scripts/emulate, and binds fake scripts to its spreadsheets.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {createInterface} from 'node:readline';
import {binary} from '../../../test/browser/binary.mjs';
import {fetchSync} from './http.mjs';
import {Script} from './script.mjs';

export async function startEmulation() {
  const ids = Array.from({length: 40}, (_, i) => `sidebar-test-spreadsheet-${i}`);
  const child = spawn(binary('test/emulation/emulate'), ['-json', '-rows', '1', '-quota', '6000', '-allow', ids.join(',')], {stdio: ['ignore', 'pipe', 'inherit']});
  const ended = once(child, 'exit');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), ended]);
  if (typeof line !== 'string') throw new Error('scripts/emulate ended before it was ready; see docs/emulation.md');
  const addresses = JSON.parse(line);

  const control = (method, path, body) => {
    const {status, text} = fetchSync(addresses.control + path, {method, body: JSON.stringify(body)});
    if (status !== 200) throw new Error(`${method} ${path}: ${text}`);
    return JSON.parse(text);
  };
  return {
    folder: addresses.folder,
    /** Puts a text file in the folder, and returns its link. */
    addFile: (name, text) => control('POST', `/files/${name}`, text).link,
    /** Returns the script of a new spreadsheet. */
    script(tabs, {shared = true} = {}) {
      const id = ids.pop();
      const path = `/spreadsheets/${id}`;
      control('PUT', path, {tabs: {[Object.keys(tabs)[0]]: []}, shared});
      const script = new Script(tabs, id, (tab, row, column, values) => control('PUT', `${path}/cells`, {tab, row, column, values}));
      script.beforeEach = () => script.book.refresh(control('GET', path).tabs);
      script.share = () => control('PUT', path, control('GET', path));
      script.now = Date.now(); // ingest dates a proof by its own clock
      script.ingest = script.answer = ({path, options: {method, headers, payload}}) => fetchSync(addresses.ingest + path, {method, headers, body: payload});
      return script;
    },
    /** Has Gemini take one call a minute until the test ends, so that a run lasts until it is cancelled. Process is slow for a while afterwards. */
    holdCalls(t) {
      control('PUT', '/limit', 1);
      t.after(() => control('PUT', '/limit', 0));
    },
    /** Returns a function that says how many calls have been paid since. */
    meter() {
      const before = control('GET', '/counts').paid;
      return () => control('GET', '/counts').paid - before;
    },
    async stop() {
      child.kill('SIGTERM');
      await ended;
    },
  };
}
