import assert from 'node:assert/strict';
import {renameSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';
import {jobFor, launch} from './support.mjs';

test('the work outlasts a reload and a change of language, and is listed as recent', async (t) => {
  const {page, row, button, documents} = await launch(t, {command: ['open', 'reviews.csv']});
  await row(2).waitFor();
  assert.doesNotMatch(page.url(), /token/);
  await button('日本語').click();
  await page.getByRole('grid', {name: '行の一覧'}).getByText('R0001').waitFor();

  await page.getByRole('link', {name: '最初の画面に戻る'}).click();
  await button(/^reviews\.csv.*Documents/).click();
  await row(2).waitFor();
  rmSync(join(documents, 'reviews.csv'));
  await page.goBack();
  await page.getByText('移動または削除されています').waitFor();
  await button('reviews.csv を一覧から外す').click();
  await page.getByText('最近の作業').waitFor({state: 'detached'});
});

test('what holds a run up is said once', async (t) => {
  const {page, row} = await launch(t, {command: ['open', 'triage.yaml'], files: {'triage.yaml': jobFor('reviews.csv')}});
  await row(2).waitFor();
  await page.route('**/api/host/status', (route) => route.fulfill({json: {waiting: 'Another command is first'}}));
  await page.getByRole('status').getByText('Another command is first').waitFor();
  assert.equal(await page.getByText('Another command is first').count(), 1);
});

test('a job whose file has been renamed is shown where it is', async (t) => {
  const {page, row, button, documents} = await launch(t, {command: ['open', 'triage.yaml'], files: {'triage.yaml': jobFor('reviews.csv')}});
  await row(2).waitFor();
  renameSync(join(documents, 'reviews.csv'), join(documents, 'final.csv'));
  await button('Find the file').click();
  await button('final.csv', page.getByRole('dialog')).click();
  await page.locator('.work-name').getByText('final.csv').waitFor();
  await button(/Run all rows.*30 rows/).waitFor();
  assert.equal(await page.locator('.note.bad').filter({visible: true}).count(), 0);
});

test('what cannot be opened is named where it was asked for', async (t) => {
  const {page, button, documents} = await launch(t);
  await page.getByLabel('The spreadsheet’s address').fill('https://docs.google.com/document/d/abc');
  await page.keyboard.press('Enter');
  await page.locator('.start .note.bad').getByText(/spreadsheet|Sheets/).first().waitFor();

  await button('Choose a file').click();
  await page.getByLabel('Find in this folder').fill(`"${join(documents, 'absent.csv')}"`);
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByRole('alert').getByText(/absent\.csv/).waitFor();
});

test('the page says when the server is away, comes back, or has gone', async (t) => {
  const {page, row, server} = await launch(t, {command: ['open', 'reviews.csv']});
  const banner = page.getByRole('alert').getByText('rowcall has stopped');
  await row(2).waitFor();
  await page.route('**/api/*', (route) => route.abort());
  await banner.waitFor();
  await page.unroute('**/api/*');
  await banner.waitFor({state: 'hidden'});

  await server.stop();
  await banner.waitFor();
  assert.ok(await row(2).isVisible());
});

test('a page without the token shows nothing, and Quit ends the process', {timeout: 240_000}, async (t) => {
  const {page, button, server, origin} = await launch(t);
  await button('Choose a file').waitFor();
  const stranger = await page.context().browser().newPage();
  await stranger.goto(origin);
  await stranger.getByText('This page is from an earlier start').waitFor();
  assert.equal(await stranger.getByRole('button').count(), 0);
  await stranger.close();

  await button('Quit').click();
  await button('Quit', page.getByRole('dialog')).click();
  await page.getByText('rowcall has quit').waitFor();
  assert.deepEqual(await server.ended, [0, null]);
});
