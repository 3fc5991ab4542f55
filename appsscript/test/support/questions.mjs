// A stand-in for ingest's /jobs, /preview, /count and /try, for the tests that need no emulation. It is as strict about
// the proof and the request's fields, but reads only tidy tabs, and takes a cell of YAML to be a list in JSON.
import {createHash} from 'node:crypto';
import {refusing} from './script.mjs';

const PARTS = ['outputs', 'where', 'files', 'group_by', 'hosts', 'price', 'examples'];
const FIELDS = {'/jobs': ['names'], '/preview': ['job', 'fields', ...PARTS], '/try': ['job', 'fields', ...PARTS], '/count': ['job', 'fields', 'rows', ...PARTS]};
export const isQuestion = (path) => path in FIELDS;

const id = (name) => name.normalize('NFKC').toLowerCase().trim();
const tabOf = (book, name = '') => book.sheets.find(({title}) => id(title) === id(name));

function jobs(book, {names = []}) {
  const sheet = tabOf(book, 'rowcall');
  const rows = sheet?.getDataRange().getValues().map((cells) => cells.map(String)) ?? [];
  const headerRow = rows.findIndex((cells) => ['name', 'prompt'].every((key) => cells.map(id).includes(key))) + 1;
  const keys = rows[headerRow - 1]?.map((cell) => id(cell).replaceAll(' ', '_')) ?? [];
  const all = rows.map((cells, i) => ({row: i + 1, fields: Object.fromEntries(keys.map((key, j) => [key, cells[j]]).filter(([key, text]) => key && text))}));
  return {
    tab: sheet?.title ?? '', header_row: headerRow, keys, ids: names.map(id),
    jobs: all.filter(({row, fields}) => row > headerRow && fields.name).map((job) => ({...job, id: id(job.fields.name)})),
  };
}

function preview(book, {job, fields, ...forms}, script) {
  const models = fields.provider === 'openai-compatible' ? [] : [{name: 'cheap', input: 0.3, output: 2.5}, {name: 'dear', input: 2.4, output: 20}];
  const defaults = {model: 'cheap', tier: 'standard', create_columns: 'true', status_column: `${job} status`, receipt_column: `${job} receipt`};
  const reply = {cells: {...fields, name: job}, options: {defaults, models, max_rows: 100_000}};
  for (const key of PARTS) {
    const cell = forms[key] ? JSON.stringify(forms[key]) : fields[key] ?? '';
    if (cell) reply.cells[key] = cell;
    reply[key] = key === 'price' ? JSON.parse(cell || '{"input": "", "output": ""}') : /^(\[|$)/.test(cell) ? JSON.parse(cell || '[]') : null;
  }
  if (reply.cells.group_by) {
    const target = tabOf(book, fields.into);
    const headings = target?.getDataRange().getDisplayValues()[0] ?? [];
    reply.summaries = {title: target?.title ?? fields.into, header_row: 1, first_row: 2, status_column: headings.indexOf(`${job} status`) + 1, columns: []};
  }
  const sheet = tabOf(book, fields.tab);
  if (!sheet) return {...reply, problem: {code: 'not_found', message: `there is no tab "${fields.tab}"`}};
  const rows = sheet.getDataRange().getDisplayValues();
  const input = /{{(.*?)}}/.exec(fields.prompt ?? '')?.[1];
  const headerRow = rows.findIndex((cells) => cells.includes(input)) + 1;
  const headings = rows[(headerRow || 1) - 1];
  const status = headings.map(id).indexOf(id(fields.status_column ?? `${job} status`));
  return {
    ...reply,
    tab: {title: sheet.title, header_row: headerRow || 1, first_row: (headerRow || 1) + 1, status_column: status + 1, columns: headings.filter((_, i) => i !== status), likely: script.likely},
    problem: headerRow ? undefined : {code: 'bad_job', message: `tab "${sheet.title}" has no column "${input}"`},
  };
}

export function answer(script, {path, body: {spreadsheet, proof, ...question}}) {
  const unknown = Object.keys(question).find((key) => !FIELDS[path].includes(key));
  if (unknown) return refusing(400, 'bad_request', `unknown field ${unknown}`)();
  const hashes = script.book.getSheetByName('rowcall access')?.getRange(1, 1, 200, 1).getValues().flat() ?? [];
  if (!hashes.includes(createHash('sha256').update(`${spreadsheet} ${proof}`).digest('hex')) || script.now / 1000 - parseInt(proof) > 3600) {
    return refusing(403, 'no_proof', 'the request has no proof that you can edit the spreadsheet')();
  }
  return {status: 200, text: JSON.stringify({'/jobs': jobs, '/preview': preview, '/try': () => script.trial, '/count': () => script.quote}[path](script.book, question, script))};
}
