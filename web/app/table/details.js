// One row in full, below the table: its cells, its prompt, its answer, what that cost, and any error.

/**
 * @param {() => object} which names the table
 * @param {{step(by: number): unknown, close(): unknown}} events
 */
function rowDetails(which, events) {
  const title = box('details-title');
  const body = element('div', 'details-body', {tabIndex: 0});
  const node = element('section', 'details', {hidden: true, ariaLabel: tableText.details},
    box('details-head', title, iconButton('↑', tableText.previous, () => events.step(-1)), iconButton('↓', tableText.next, () => events.step(1)),
      iconButton('×', appText.close, events.close)), body);
  node.onkeydown = (event) => void (event.key === 'Escape' && events.close());
  let [wanted, shown, loading] = [0, '', false];

  return {
    node,
    /** Shows a row, or brings it up to date. One is fetched at a time, so a held key asks only for where it has got to. @param {number} row */
    async show(row) {
      wanted = row;
      if (loading) return;
      loading = true;
      for (let fetched = 0; fetched !== wanted;) {
        fetched = wanted;
        /** @type {RowDetails|{problem: Problem}} */
        const reply = await api('row', {...which(), row: fetched}).catch((problem) => ({problem}));
        if (shown === (shown = JSON.stringify(reply))) continue;
        const name = heading(say(commonText.row, {row: String(fetched)}));
        if ('problem' in reply) fill(title, name), fill(body, problemNote(reply.problem));
        else fill(title, name, reply.state && span('badge ' + reply.state, stateName(reply.state)), span('soft one-line', rowBill(reply))), fill(body, ...rowSections(reply));
      }
      loading = false;
    },
  };
}

/** @type {(row: RowDetails) => string} */
const rowBill = ({usd, input_tokens: input, output_tokens: output, model_version: model, time}) => [
  usd !== undefined && say(tableText.cost, {usd: dollars(usd)}),
  input && say(tableText.tokens, {input, output: output ?? 0}),
  model,
  time && dateAndTime(time),
].filter(Boolean).join(' · ');

/** @type {(row: RowDetails) => Child[]} */
const rowSections = ({state, reason, error, cells, system, prompt, answer, outputs = [], asked}) => {
  const answered = Boolean(answer) || outputs.some(({value}) => value);
  return [
    error && box('note bad', error),
    reason && box('note', reason),
    captioned(tableText.cells, cellList(cells.filter(({role, value}) => role === 'status' ? value && value !== state && !error : role !== 'output'))),
    prompt && captioned(asked ? tableText.prompt : tableText.unsent, box('verbatim', prompt), foldedText(tableText.system, system)),
    state && !(error && !answered) && captioned(tableText.answer, answered ? cellList(outputs) : box('soft', tableText.noAnswer), foldedText(tableText.raw, answer)),
  ];
};

/** @type {(caption: string, ...children: Child[]) => HTMLElement} */
const captioned = (caption, ...children) => element('section', 'stack', {}, element('h3', 'caption', {}, caption), ...children);

/** @type {(cells: {column: string, value: string, was?: string}[]) => HTMLElement} */
const cellList = (cells) => element('dl', 'pairs', {}, ...cells.flatMap(({column, value, was}) => [
  element('dt', '', {}, column),
  element('dd', '', {}, value || span('soft', tableText.empty), was !== undefined && box('soft', say(tableText.was, {was: was || tableText.empty}))),
]));

/** @type {(summary: string, words?: string) => Child} */
const foldedText = (summary, words) => words && element('details', '', {}, element('summary', 'soft', {}, summary), box('verbatim', words));
