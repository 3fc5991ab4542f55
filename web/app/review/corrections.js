// What has become of the corrections, and the making of examples from them.

/**
 * @param {Work} work
 * @param {() => unknown} taught the job has new examples
 */
function reviewCorrections(work, taught) {
  const state = element('div', 'stack', {role: 'status'});
  const troubles = element('div', 'stack review-troubles', {role: 'alert'});
  let [shown, unsent, made] = ['', 0, false];

  /** @param {ReviewDelivery} delivery */
  function show(delivery) {
    const {problem, connect, refused} = delivery;
    unsent = delivery.unsent;
    made ||= unsent > 0;
    if (shown === (shown = JSON.stringify(delivery))) return;
    fill(state, problem || refused.length > 0 ? box('soft', say(reviewText.notWritten, {n: unsent + refused.length})) :
      unsent > 0 ? busyLine(say(reviewText.writing, {n: unsent})) : box('soft', made ? reviewText.written : reviewText.asEdits));
    fill(troubles,
      problem && box('note warn', bold(say(reviewText.waiting, {n: unsent})), ...connect ? explain({...problem, connect}) : [box('', problem.message)], box('soft', reviewText.kept)),
      ...refused.map(({id, row, conflict, values}) => box('note bad',
        box('line', bold(say(reviewText.refused, {row: String(row)})), iconButton('×', commonText.dismiss, () => ask([id]))), box('', reviewText.conflicts[conflict]),
        cellList(values))));
  }
  /** @type {(seen?: string[]) => Promise<void>} */
  const ask = async (seen) => show(await api('review/delivery', {work: work.id, seen}));
  const watch = polling(async () => (await ask(), unsent > 0 ? 400 : 5000), 'corrections');

  async function addExamples() {
    const {new: n, known, unfit, stale, job} = await api('review/examples', {work: work.id});
    const left = [known > 0 && box('soft', say(reviewText.examplesKnown, {n: known})), unfit > 0 && box('soft', say(reviewText.examplesUnfit, {n: unfit}))];
    if (n === 0) return tell('', reviewText.examplesNone, ...left);
    if (!await confirmed(say(reviewText.examplesAsk, {n}), reviewText.examplesYes,
      stale > 0 && box('', say(reviewText.examplesStale, {n: stale})), box('', reviewText.examplesCost), ...left)) return;
    await api('review/examples', {work: work.id, job});
    await taught();
    tell('good', say(reviewText.examplesAdded, {n}));
  }

  return {
    node: element('section', 'stack review-corrections', {}, element('h2', 'caption', {}, reviewText.corrections), state, box('links', button('quiet', reviewText.examples, addExamples))),
    troubles,
    /** @param {ReviewDelivery} delivery */
    show(delivery) {
      show(delivery);
      if (delivery.unsent > 0) watch.now();
    },
    close: watch.stop,
  };
}
