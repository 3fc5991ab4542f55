// What the sidebar offers for rows that are stale or in error, and the steps for a new spreadsheet, against the emulation.
import assert from 'node:assert/strict';
import {after, before, test} from 'node:test';
import {screenshot} from '../../test/browser/browser.mjs';
import {openSidebar} from './support/browser.mjs';
import {startEmulation} from './support/emulation.mjs';
import {column, finished, jobs, reviews, until} from './support/reviews.mjs';

let emulation;
before(async () => emulation = await startEmulation());
after(() => emulation?.stop());

/** Answers every row, changes the prompt, and opens the job. */
async function staleSheet(t, rows) {
  const script = emulation.script({Reviews: rows, rowcall: jobs});
  script.call('run', 'triage', {});
  await finished(script);
  script.tab('rowcall').enter(2, 4, [['Sum up {{Review}}']]);
  const page = await openSidebar(script);
  t.after(() => page.close());
  const press = (name) => page.getByRole('button', {name}).click();
  await press('triage');
  return {script, page, press};
}

test('a selected row that is in error says why, and one that is stale is offered a refresh', async (t) => {
  const {script, page, press} = await staleSheet(t, [...reviews(2), ['k2', 'https://drive.google.com/file/d/0123456789abcdefghijklmnop/view']]);
  const [sheet, selection, paid] = [script.tab('Reviews'), page.locator('.selection'), emulation.meter()];
  script.book.select(sheet, sheet.getRange(4, 1));
  await press('Run selected rows');
  await selection.getByText('Mend the cause').waitFor();
  assert.match(await selection.innerText(), /Row 4[^]*only a link/);
  await screenshot(page, 'sidebar-selected-error');

  script.book.select(sheet, sheet.getRange(3, 1));
  await press('Run selected rows');
  await press(/Refresh them 1 row · about \$/);
  await until(() => paid() > 0);
  await finished(script);
  assert.deepEqual([column(script, 'triage status')[1], paid()], ['done', 1]);
});

test('the add-on names the step that a new spreadsheet lacks, and needs no other', async (t) => {
  const script = emulation.script({Reviews: reviews(2), rowcall: jobs}, {shared: false}).install({addOn: true});
  const {id} = script.book;
  script.book.id = 'a-spreadsheet-that-is-not-on-the-list';
  const page = await openSidebar(script);
  t.after(() => page.close());
  const press = (name) => page.getByRole('button', {name}).click();
  await page.getByText('./allow a-spreadsheet-that-is-not-on-the-list').waitFor();
  await screenshot(page, 'sidebar-not-allowed');
  script.book.id = id;
  await press('Check again');
  await page.getByText('Share this spreadsheet').waitFor();
  await screenshot(page, 'sidebar-not-shared');
  script.share();
  await press('Check again');
  await press('triage');
  await press(/Run all rows 2 rows/);
  await page.getByText('Done 2').waitFor();
  assert.deepEqual([column(script, 'triage status'), script.scriptProperties], [['done', 'done'], {}]);
});

test('a cancelled refresh leaves its rows stale, and offers them again', async (t) => {
  const {page, press} = await staleSheet(t, reviews(44));
  const paid = emulation.meter();
  emulation.holdCalls(t);
  await press(/Refresh stale answers 44 rows/);
  await press('Cancel the run');
  await page.getByText('Stopped', {exact: true}).waitFor();
  await page.getByRole('button', {name: `Refresh stale answers ${44 - paid()} rows`}).waitFor();
  assert.equal(await page.locator('.counts .badge.stale').innerText(), `Stale ${44 - paid()}`);
  await page.getByText('The run was cancelled').waitFor();
  await screenshot(page, 'sidebar-cancelled-refresh');
});
