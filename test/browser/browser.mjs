// Chromium for the browser tests. A test file starts one browser, when it first opens a page.
import {execFileSync} from 'node:child_process';
import {mkdirSync} from 'node:fs';
import {join} from 'node:path';
import {after} from 'node:test';
import {chromium} from 'playwright-core';

let started;
after(async () => (await started)?.close());

function browser() {
  // The shell has the same engine, and builds no window for each page, which halves the work.
  const find = () => execFileSync('sh', ['-c', 'command -v chromium-headless-shell || command -v chromium || true'], {encoding: 'utf8'}).trim();
  const executablePath = process.env.CHROMIUM ?? find();
  if (!executablePath) throw new Error('no Chromium; run .ci/checks/web prepare, or set CHROMIUM');
  return chromium.launch({executablePath, args: ['--disable-quic']});
}

/**
 * Returns a page with storage of its own. Its `faults` are the errors that it has thrown, and the
 * requests that it has tried beyond `origin`, which are not sent. The other options are Playwright's.
 */
export async function newPage({origin, ...options} = {}) {
  const page = await (await (started ??= browser())).newPage({viewport: {width: 1280, height: 800}, timezoneId: 'Asia/Tokyo', ...options});
  page.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT_MS ?? 120_000));
  page.faults = [];
  page.on('pageerror', (error) => page.faults.push(error.message));
  await page.route((url) => url.origin !== origin, (route) => page.faults.push(route.request().url()) && route.abort());
  return page;
}

/** Saves a picture of the page, if SCREENSHOTS names a folder. */
export async function screenshot(page, name, options = {}) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, {recursive: true});
  await page.screenshot({path: join(folder, `${name}.png`), animations: 'disabled', ...options});
}
