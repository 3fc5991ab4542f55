// The sidebar's own screens and the run panel, in states that are slow to reach for real. Ingest's replies are made up here.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {screenshot} from '../../test/browser/browser.mjs';
import {CLIENT_ID, refusing} from './support/script.mjs';
import {failCalls, offer, scriptWith, sidebarOf} from './support/sidebar.mjs';

async function runPanel(t, settings, options) {
  const sidebar = await sidebarOf(t, scriptWith(settings), options);
  await sidebar.press('triage');
  return sidebar;
}

test('a malformed ROWCALL_URL is named, and a mended one is taken', async (t) => {
  const {script, page, press, shows, button} = await sidebarOf(t, scriptWith({scriptProperties: {ROWCALL_URL: 'http://ingest.invalid'}}));
  assert.match(await page.getByRole('alert').innerText(), /ROWCALL_URL/);
  await shows('Almost ready');
  script.scriptProperties.ROWCALL_URL = 'https://ingest.invalid';
  await press('Check again');
  await button('triage').waitFor();
  assert.equal(await page.locator('.note').filter({visible: true}).count(), 0);
});

test('someone who is not allowed yet gets the line to send to the operator', async (t) => {
  const {page, shows} = await sidebarOf(t, scriptWith({answer: () => ({status: 403, text: ''})}));
  await shows('You do not have access to rowcall yet');
  assert.ok((await page.locator('.copy').first().innerText()).includes(CLIENT_ID));
  await screenshot(page, 'sidebar-setup');
});

test('a browser whose default account is another’s is told the cause and the fix', async (t) => {
  for (const [locale, refusal, words] of [
    ['en', 'We\'re sorry, a server error occurred while reading from storage. Error code PERMISSION_DENIED.', /several Google accounts[^]*first@example.com alone/],
    ['ja', 'その操作を実行するには承認が必要です。', /複数の Google アカウント[^]*first@example.com だけ[^]*承認が必要/],
    ['en', undefined, /several Google accounts[^]*first@example.com alone/],
  ]) {
    const {page} = await sidebarOf(t, scriptWith({locale, defaultAccount: {email: 'home@example.com', refusal}}));
    assert.match(await page.getByRole('alert').innerText(), words);
  }
});

test('a paused run says why, and when it resumes in the user’s own time', async (t) => {
  const stop = {code: 'daily_quota', message: 'the quota of 1,000 calls is used up', retry_at: '2027-01-05T08:00:00Z'};
  const {page, shows} = await runPanel(t, {locale: 'ja', run: {state: 'paused', stop}});
  await shows('一時停止中');
  assert.equal(await page.locator('.card .note:visible').innerText(), `モデルの本日の利用上限に達しました\n${stop.message}\n1月5日 17:00 に自動で再開します`);
});

test('a run shows its progress, cost and time left, and is counted again when it ends', async (t) => {
  const run = {state: 'running', progress: {total: 50000, written: 1000}, usage: {calls: 1000, usd: 1.234}};
  const {script, page, shows} = await runPanel(t, {run, quote: {counts: {done: 50000}}}, {clock: true});
  await shows('1,000 of 50,000 rows');
  await shows('$1.23 spent');
  script.report.progress.written = 1100;
  await page.clock.fastForward(2000);
  await shows(/^\d+ min left$/);
  await screenshot(page, 'sidebar-running');
  assert.deepEqual(script.questions.filter(({path}) => path === '/count'), []);
  script.report.state = 'complete';
  await page.clock.fastForward(2000);
  await shows('Done 50,000');
  await shows('No row needs a new answer.');
});

test('each button says its rows and cost, from the count and not from the last run', async (t) => {
  const quote = {counts: {rows: 2900, done: 85, stale: 12, remaining: 2800, error: 3}, run: {...offer(2803, 0.734), time: 'Time: about 3 min'}, refresh: offer(12, 0.0031, {refresh: true, rows: [2, 3]})};
  const {page, press, shows, button, orders} = await runPanel(t, {run: {counts: {done: 7}}, quote});
  await shows('Done 85');
  await button('Run the remaining rows 2,803 rows · about $0.73').waitFor();
  await shows('Time: about 3 min');
  await screenshot(page, 'sidebar-offers');
  await press('Refresh stale answers 12 rows · about $0.0031', 'Run the remaining rows 2,803 rows');
  await button('Run the remaining rows 2,803 rows').and(page.locator(':not([aria-busy])')).waitFor();
  assert.deepEqual(orders(), [{refresh: true, rows: [2, 3]}, {}]);
});

test('a button whose rows have grown since they were counted spends nothing, and shows the new figures', async (t) => {
  const {script, page, press, shows, button, orders} = await runPanel(t, {quote: {run: offer(3, 0.01)}});
  await button('Run all rows 3 rows').waitFor();
  script.quote.run = offer(3000, 12);
  await page.evaluate(() => dispatchEvent(new Event('blur'))); // the user goes to the sheet
  await press('Run all rows 3 rows');
  await shows('nothing was started');
  await button('Run all rows 3,000 rows · about $12.00').waitFor();
  await shows('over the budget of $1.00');
  assert.deepEqual(orders(), []);
});

test('a refresh says so when it will pay for other rows too', async (t) => {
  const {button} = await runPanel(t, {quote: {counts: {stale: 1001, remaining: 5}, refresh: offer(1006, 0.3, {refresh: true, limit: 1006})}});
  await button('Refresh stale answers, and run the rest 1,006 rows').waitFor();
});

test('a tab that is too tall to count can still be run and refreshed, within bounds that the buttons name', async (t) => {
  const script = scriptWith({job: {budget: '5'}, run: {counts: {stale: 12, remaining: 30, error: 0}}});
  const {answer} = script;
  script.tab('Reviews').height = 100_001;
  script.answer = (request) => request.path === '/count' ? refusing(400, 'bad_sheet', 'it reads at most 100000')() : answer(request);
  const {press, button, orders} = await sidebarOf(t, script);
  await press('triage', 'Refresh stale answers, and run the rest 42 rows at most');
  await button('Run all rows 100,001 rows at most · no more than the budget of $5.00').waitFor();
  await press('Edit');
  assert.deepEqual(orders(), [{refresh: true, limit: 42}]);
});

test('any other tab whose count fails cannot be run until it is counted', async (t) => {
  const script = scriptWith({quote: {run: offer(3, 0.01)}});
  const {answer} = script;
  script.tab('Reviews').height = 100_000;
  script.answer = (request) => request.path === '/count' ? refusing(400, 'bad_sheet', 'two columns share a name')() : answer(request);
  const {press, button, shows} = await sidebarOf(t, script);
  await press('triage');
  await shows('two columns share a name');
  assert.equal(await button('Run all rows').count(), 0);
  script.answer = answer;
  await press('Count again');
  await button('Run all rows 3 rows').waitFor();
});

test('selected rows are offered what they need: a refresh, another call, or a mended cause', async (t) => {
  const {script, page, press, shows, button, orders} = await runPanel(t);
  await shows('No row needs a new answer.');
  const select = async (quote) => {
    script.book.select(script.tab('Reviews'), script.tab('Reviews').getRange(2, 1, 1, 1));
    script.quote = {model: 'cheap', budget: 1, ...quote};
    await press('Run selected rows…');
  };
  await select({counts: {error: 1, remaining: 0}, stuck: [{row: 2, error: '<img src=x> is a formula error'}]});
  await shows('Mend the cause first');
  assert.equal(await page.locator('.selection .cause').innerText(), 'Row 2\n<img src=x> is a formula error');
  await select({counts: {error: 1, remaining: 0}, run: offer(1, 0.0002, {rows: [2]})});
  await button('Ask again 1 row · about $0.0002').waitFor();
  await select({counts: {stale: 1}, refresh: offer(1, 0.0002, {refresh: true, rows: [2]})});
  await button('Refresh them 1 row').waitFor();
  await screenshot(page, 'sidebar-selection');
  await press('Refresh them');
  await page.locator('.selection').waitFor({state: 'hidden'});
  assert.deepEqual([orders(), script.questions.find(({body}) => body.rows).body.rows, page.faults], [[{refresh: true, rows: [2]}], [2], []]);
});

test('the rows that a run asked for are counted apart from the tab, and notes are shown as text', async (t) => {
  const run = {counts: {done: 7, error: 2}, selected: {done: 1}, notes: ['<img src=x> was restored']};
  const {page, shows} = await runPanel(t, {run});
  await shows(run.notes[0]);
  assert.deepEqual(await page.locator('.counts > *').allInnerTexts(), ['Whole tab', 'Done 7', 'Errors 2', 'Rows asked for', 'Done 1']);
  assert.deepEqual(page.faults, []);
});

test('the counts that need a sentence get one, and so do the commonest causes of errors', async (t) => {
  const causes = [{cause: '<img src=x> blocked', rows: 1200, first_row: 1007}, {cause: 'empty', rows: 1, first_row: 3}];
  const counts = {edited: 9, error: 1201, waiting: 6, outdated: 2, kept_out: 3, skipped: {typed_status: 4, not_data: 5, where: 1}};
  const {page, press, script, shows} = await runPanel(t, {run: {counts, error_causes: causes}});
  assert.match(await page.locator('.counts').innerText(), /Skipped 10\n.*another job.*6\n.*typed status.*4\n.*totals.*5\n.*conditions.*1\n.*inputs.*2\n.*filled cell.*3/);
  assert.deepEqual(await page.locator('.cause').allInnerTexts(), ['1,200 rows, first in row 1007\n<img src=x> blocked', 'Row 3\nempty']);
  await press('Go to the next error');
  await shows('error: <img src=x> blocked');
  assert.deepEqual([script.book.getActiveRange().row, page.faults], [2, []]);
});

test('accepting asks first, and says what it took and what it left', async (t) => {
  const {script, page, press, button, orders} = await runPanel(t, {run: {counts: {stale: 9}}});
  await button('Accept stale answers').dblclick();
  await page.getByRole('dialog').waitFor();
  assert.deepEqual(orders(), []);
  script.report.accepted = {rows: 6, left: {unfit: 1, inputs_changed: 2}};
  await press('Mark as current');
  assert.match(await page.locator('.card .note:visible').innerText(), /^Answers accepted as current: 6\nNot accepted\nInputs have changed: 2\n.*no longer fits.*: 1$/);
  assert.deepEqual(orders(), [{accept: true}]);
});

test('a red box from following a run goes when its cause does', async (t) => {
  const {script, page, shows} = await runPanel(t, {run: {state: 'running'}}, {clock: true});
  await shows('Running');
  const {ingest} = script;
  script.ingest = refusing(400, 'bad_ledger', 'the ledger is away');
  await page.clock.fastForward(2000);
  await shows('the ledger is away');
  script.ingest = ingest;
  await page.clock.fastForward(6000);
  await page.locator('#notice').waitFor({state: 'hidden'});
});

test('a switch that is refused goes back', async (t) => {
  const {page, shows} = await runPanel(t);
  await page.getByRole('switch').click();
  await shows('No form sends');
  assert.equal(await page.getByRole('switch').isChecked(), false);
});

test('the switch for forms follows another user, and says so', async (t) => {
  const script = scriptWith();
  script.tab('Reviews').formUrl = 'a form';
  script.call('setOnSubmit', 'triage', true);
  const {page, press, shows} = await sidebarOf(t, script, {clock: true});
  await press('triage');
  await shows('No row needs a new answer.');
  assert.ok(await page.getByRole('switch').isChecked());
  script.as('second@example.com').call('setOnSubmit', 'triage', false);
  await page.clock.fastForward(20000);
  await page.getByRole('switch', {checked: false}).waitFor();
  assert.match(await page.locator('.note.warn').filter({visible: true}).innerText(), /off/);
});

test('a call that Google drops once is made again', async (t) => {
  const script = scriptWith({quote: {run: offer(3, 0.01)}});
  failCalls(script, 'count', 1);
  const {press, button} = await sidebarOf(t, script);
  await press('triage');
  await button('Run all rows 3 rows').waitFor();
});
