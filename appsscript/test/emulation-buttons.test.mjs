// The buttons of a published job, against the three functions as scripts/emulate runs them.
import assert from 'node:assert/strict';
import {after, before, test} from 'node:test';
import {startEmulation} from './support/emulation.mjs';
import {column, finished, jobs, reviews, until} from './support/reviews.mjs';
import {sidebarOf} from './support/sidebar.mjs';

let emulation;
before(async () => {
  emulation = await startEmulation();
});
after(() => emulation?.stop());

test('a changed job is tried beside the old answers, then refreshed', async (t) => {
  const script = emulation.script({Reviews: reviews(3), rowcall: jobs});
  const [paid, sheet, {page, press, labelled, shows}] = [emulation.meter(), script.tab('Reviews'), await sidebarOf(t, script)];
  await press('triage');
  script.book.select(sheet, sheet.getRange(3, 1, 2, 1));
  await press('Run selected rows…', 'Answer them 2 rows');
  await shows('Finished');
  assert.deepEqual(column(script, 'triage status'), ['', 'done', 'done']);
  const old = column(script, 'Summary');

  await press('Edit');
  await labelled('Prompt').fill('Sum up {{Review}}');
  await press('Try a few rows');
  await shows('This try cost');
  const projection = await page.locator('.cost').innerText();
  const [first, old1, new1, old2, new2] = await page.locator('.answer').allTextContents();
  assert.deepEqual([['', old1, old2], column(script, 'Summary')], [old, old]);
  await press('Try a few rows');
  await shows('This try was free');
  assert.equal(await page.locator('.cost').innerText(), projection);

  await press('Publish', 'Run the remaining rows 1 row · free');
  await shows('Done 1');
  script.book.select(sheet, sheet.getRange(3, 1, 1, 1));
  await press('Run selected rows…', 'Refresh them 1 row');
  await shows('Done 2');
  await press('Refresh stale answers 1 row');
  await shows('Done 3');
  assert.deepEqual([column(script, 'Summary'), paid()], [[first, new1, new2], 5]);
});

test('a refresh buys the stale rows that it counted, though others need answers and the sheet has changed', async (t) => {
  const script = emulation.script({Reviews: reviews(8), rowcall: jobs});
  script.call('run', 'triage', {rows: [5, 6]});
  await finished(script);
  script.tab('rowcall').enter(2, 4, [['Sum up {{Review}}']]);
  const [paid, {page, press, button, shows}] = [emulation.meter(), await sidebarOf(t, script)];
  await press('triage');
  await button('Refresh stale answers 2 rows').waitFor();
  await shows('To do 6');
  await page.evaluate(() => dispatchEvent(new Event('blur'))); // the user goes to the sheet
  script.tab('Reviews').deleteRow(2);
  script.tab('Reviews').enter(9, 1, [['k8', 'New']]);
  await press('Refresh stale answers 2 rows');
  await until(() => script.requests.some(({body}) => body.refresh));
  await finished(script);
  assert.deepEqual([paid(), column(script, 'triage status')], [2, ['', '', 'done', 'done', '', '', '', '']]);
});

test('an unshared spreadsheet gets the address to share with', async (t) => {
  const {page, button} = await sidebarOf(t, Object.assign(emulation.script({Reviews: reviews(1), rowcall: jobs}, {shared: false}), {locale: 'ja'}));
  assert.match(await page.getByRole('alert').locator('.copy').innerText(), /^[\w-]+@[\w.-]+$/);
  assert.match(await page.getByRole('alert').innerText(), /編集者として共有/);
  await button('もう一度確認').waitFor();
});

test('a cancelled run stops, and leaves no row queued', async (t) => {
  const script = emulation.script({Reviews: reviews(40), rowcall: jobs});
  emulation.holdCalls(t);
  const {page, press} = await sidebarOf(t, script);
  await press('triage', 'Run all rows 40 rows');
  await until(() => column(script, 'triage status').includes('queued'));
  await press('Cancel the run');
  await page.getByText('Stopped', {exact: true}).waitFor();
  const statuses = column(script, 'triage status');
  assert.ok(!statuses.includes('queued') && statuses.some((status) => status !== 'done'));
});
