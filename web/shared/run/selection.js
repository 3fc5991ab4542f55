// Running the selected rows: a free count says what they need, and offers it.

/**
 * @param {Host} host
 * @param {(order: Order) => Promise<void>} start
 */
function selectionPart(host, start) {
  const found = element('div', 'card stack selection', {tabIndex: -1});
  const clear = () => fill(found);

  /** @type {(rows: number[], quote: Quote) => void} */
  const show = (rows, quote) => {
    const shownAt = Date.now();
    /** @type {(kind: 'run'|'refresh', className: string, label: string) => Child} */
    const offerButton = (kind, className, label) => {
      const said = quote[kind];
      return said && button(className, priced(label, offerWords(said)), async () => {
        const now = Date.now() - shownAt < COUNT_HOLDS_MS[host.kind] ? quote : await patiently(() => host.count({rows}));
        const offer = now[kind];
        if (offer && !offerGrew(offer, said)) return start(offer.order);
        show(rows, now);
        tell('warn', runText.countChanged);
      });
    };
    const {counts, stuck = []} = quote;
    const idle = !quote.run && !quote.refresh;
    fill(found,
      box('line', heading(say(runText.selected, {n: rows.length})), iconButton('×', commonText.dismiss, () => clear() && ask.focus())),
      countsView(counts),
      offerButton('run', 'primary', counts.error > stuck.length && counts.remaining === 0 ? runText.retrySelected : runText.answerSelected),
      offerButton('refresh', quote.run ? '' : 'primary', runText.refreshSelected),
      stuck.length > 0 && box('', runText.stuck),
      ...stuck.map(({row, error}) => causeView(say(commonText.row, {row: String(row)}), error)),
      idle && stuck.length === 0 && box('', counts.done + counts.edited > 0 ? runText.selectedDone : runText.selectedIdle));
    found.focus();
  };
  const ask = button('', runText.runSelected, async () => {
    clear();
    const rows = await host.selection?.() ?? [];
    show(rows, await patiently(() => host.count({rows})));
  });
  return {part: box('stack', ask, found), clear};
}
