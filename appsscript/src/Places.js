// Where a job's rows and statuses are in the spreadsheet, and which of them the user is looking at.

const MAX_SELECTED_ROWS = 1000;

/**
 * A live job's tab, and its status heading. A job of groups has its statuses in the tab of summaries.
 * @typedef {{title: string, headerRow: number, firstRow: number, status: string, summaries?: Place}} Place
 */

/**
 * @param {string} name
 * @return {Place}
 */
function placeOf_(name) {
  const fields = catalog_(name).job(name)?.fields;
  if (!fields) throw new Refusal_('no_job', name);
  const {tab, summaries} = preview_({job: fields.name, fields});
  if (!tab) throw new Refusal_('no_tab', fields.tab);
  const toBeAdded = fields.status_column ?? `${fields.name} status`;
  const locate = (/** @type {Outline} */ {title, header_row, first_row, status_column}) => {
    const place = {title, headerRow: header_row || 1, firstRow: first_row || 2};
    return {...place, status: status_column && headings_(place)[status_column - 1] || toBeAdded.trim()};
  };
  return {...locate(tab), summaries: summaries && locate(summaries)};
}

/**
 * Returns the tab that has a job's statuses, unless a run has yet to add it.
 * @param {Place} place
 */
function answersAt_(place) {
  return place.summaries ? SpreadsheetApp.getActive().getSheetByName(place.summaries.title) && place.summaries : place;
}

/** @param {{title: string}} place */
function sheetAt_({title}) {
  const sheet = SpreadsheetApp.getActive().getSheetByName(title);
  if (!sheet) throw new Refusal_('no_tab', title);
  return sheet;
}

/** @param {{title: string, headerRow: number}} place */
function headings_(place) {
  const sheet = sheetAt_(place);
  return sheet.getRange(place.headerRow, 1, 1, sheet.getLastColumn() || 1).getDisplayValues()[0];
}

/**
 * @param {Place} place
 * @return {number} 0 until a run adds it
 */
function statusColumn_(place) {
  return headings_(place).indexOf(place.status) + 1;
}

/** @param {Place} place */
function statuses_(place) {
  const [sheet, column, {firstRow}] = [sheetAt_(place), statusColumn_(place), place];
  const height = sheet.getLastRow() - firstRow + 1;
  return column && height > 0 ? sheet.getRange(firstRow, column, height, 1).getDisplayValues().map(([status], i) => ({row: firstRow + i, status})) : [];
}

/** @param {Sheet} sheet */
function isInView_(sheet) {
  return SpreadsheetApp.getActive().getActiveSheet().getSheetId() === sheet.getSheetId();
}

/**
 * Returns the selected rows of data, less those that a filter keeps the user from seeing.
 * @param {Place} place
 */
function selectedRows_(place) {
  const [sheet, {firstRow}] = [sheetAt_(place), place];
  const ranges = isInView_(sheet) ? SpreadsheetApp.getActive().getActiveRangeList()?.getRanges() ?? [] : [];
  const lastRow = sheet.getLastRow();
  /** @type {Set<number>} */
  const rows = new Set();
  for (const range of ranges) {
    const bottom = Math.min(range.getLastRow(), lastRow);
    for (let row = Math.max(range.getRow(), firstRow); row <= bottom; row++) {
      if (rows.add(row).size > MAX_SELECTED_ROWS) throw new Refusal_('large_selection');
    }
  }
  const visible = sheet.getFilter() ? [...rows].filter((row) => !sheet.isRowHiddenByFilter(row)) : [...rows];
  if (visible.length === 0) throw new Refusal_('no_selection', sheet.getName());
  return visible;
}

/**
 * Selects the next status cell below the cursor that is in error.
 * @param {Place} source
 */
function showNextError_(source) {
  const place = answersAt_(source);
  const errors = place ? statuses_(place).filter(({status}) => status.startsWith('error:')) : [];
  if (!place || errors.length === 0) return null;
  const here = isInView_(sheetAt_(place)) ? SpreadsheetApp.getActive().getActiveRange()?.getRow() ?? 0 : 0;
  const next = errors.find(({row}) => row > here) ?? errors[0];
  sheetAt_(place).getRange(next.row, statusColumn_(place)).activate();
  return {...next, number: errors.indexOf(next) + 1, count: errors.length};
}

/**
 * Returns the most that a job's run could answer and spend, if its tab is too tall for ingest to count.
 * @param {string} name
 */
function boundsOf_(name) {
  const fields = catalog_(name).job(name)?.fields;
  if (!fields) return null;
  const {tab, options} = preview_({job: fields.name, fields});
  const rows = tab ? sheetAt_(tab).getMaxRows() : 0;
  return rows > options.max_rows ? {rows, budget: Number(fields.budget || options.defaults.budget) || null} : null;
}
