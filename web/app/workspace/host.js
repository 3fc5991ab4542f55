// The app's host: what the editor and the run panel ask for goes to the server, or to the table.

/**
 * @param {Work} work
 * @param {TableView} table
 * @return {Host}
 */
function appHost(work, table) {
  /** @type {(method: string, body?: object) => Promise<any>} */
  const ask = (method, body) => api('host/' + method, {work: work.id, ...body});
  /** The job file as the draft found it, by which the server knows of a change made elsewhere. @type {unknown} */
  let base;
  let provider = '';

  /** @type {(method: string, body?: object) => Promise<any>} */
  const change = async (method, body) => {
    const reply = await ask(method, body);
    table.refresh();
    return reply;
  };

  return {
    kind: 'file',
    id: work.id,
    get name() {
      return work.job.name;
    },
    async open() {
      const opened = await ask('open');
      [base, provider] = [opened.base, opened.draft.fields.provider];
      return opened;
    },
    preview: (form) => ask('preview', {form}),
    listColumns: (source) => ask('listColumns', {source}),
    keep: (draft) => ask('keep', {draft, base}),
    discard: () => ask('discard'),
    async publish(draft, overwrite) {
      Object.assign(work, await change('publish', {draft, base, overwrite}));
    },
    try: (form) => onceConnected(() => ask('try', {form}), form.fields.provider),
    count: (about) => ask('count', about),
    run: (order) => onceConnected(() => change('run', {order}), provider),
    status: () => ask('status'),
    cancel: () => change('cancel'),
    async selection() {
      const rows = table.selectedRows();
      if (rows.length === 0) throw {code: 'no_selection', message: workspaceText.howToSelect};
      return rows;
    },
    async nextError() {
      const next = await ask('nextError', {after: table.currentRow()});
      if (next) await table.showRow(next.row);
      return next;
    },
  };
}
