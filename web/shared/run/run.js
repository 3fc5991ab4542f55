// The panel from which a saved job is run and followed.

/** In a spreadsheet, each poll counts against the user's daily quota of URL fetches. */
const POLL_MS = {file: {active: 500, idle: 3000}, tab: {active: 2000, idle: 20000}};

/** @type {(run: Run|undefined) => boolean} */
const isRunActive = (run) => run?.state === 'running' || run?.state === 'stopping';

/**
 * @param {Host} host
 * @param {RunEvents} events
 * @return {Panel}
 */
function runPanel(host, events) {
  const pace = POLL_MS[host.kind];
  const report = box('stack', box('soft', commonText.loading));
  const state = element('h2', 'big', {tabIndex: -1, ariaLive: 'polite'});
  const waiting = element('div', 'note warn', {role: 'status'});
  const timeLeft = timeLeftMeter();
  /** @type {Run|undefined} */
  let run;
  let [timer, turn, closed, known] = [0, 0, false, false];

  const draw = () => {
    if (!known) return;
    const [active, quote] = [isRunActive(run), offers.quote()];
    // A run's own counts are from its last reading of the sheet.
    const counts = active ? undefined : quote?.counts ?? run?.counts;
    setText(state, runStateWords(run, counts));
    fill(report, ...runReport(run, counts, timeLeft(run), offers.grouped()));
    cancel.hidden = run?.state !== 'running' && run?.state !== 'paused';
    nextError.hidden = !host.nextError || !counts?.error;
    offers.draw(run);
  };
  const update = async (/** @type {Status} */ reply, ordered = false) => {
    if (closed) return;
    setText(waiting, reply.waiting ?? '');
    const [before, first] = [run, !known];
    [run, known] = [reply.run ?? undefined, true];
    turn++;
    pollIn(isRunActive(run) ? pace.active : pace.idle);
    const ended = first || ordered || isRunActive(before) || before?.id !== run?.id || before?.state !== run?.state;
    if (isRunActive(run)) offers.forget();
    else if (ended) offers.recount();
    draw();
    await events.reported?.(run);
  };
  const poll = async () => {
    const mine = turn;
    pollIn(isRunActive(run) ? 2 * pace.active + 1000 : pace.idle);
    if (document.hidden && known) return;
    const reply = await patiently(() => host.status());
    if (mine === turn) await update(reply); // or a button's reply is newer
  };
  const pollIn = (/** @type {number} */ ms) => {
    clearTimeout(timer);
    if (!closed) timer = window.setTimeout(() => attempt(poll, 'poll'), ms);
  };

  const offers = offersPart(host, draw, async (order) => {
    const reply = await host.run(order);
    state.focus(); // the button is about to go
    offers.forget();
    await update(reply.run ? reply : {run}, true);
  });
  const cancel = button('quiet', runText.cancel, async () => {
    await update(await patiently(() => host.cancel()));
    state.focus();
  });
  const nextError = button('quiet', runText.nextError, async () => {
    const error = await host.nextError?.();
    if (error) tell('', bold(say(runText.errorAt, {...error, row: String(error.row)})), host.kind === 'tab' && box('', error.status));
    else tell('', runText.noErrors);
  });
  cancel.hidden = nextError.hidden = true;

  const close = async () => {
    closed = true;
    clearTimeout(timer);
    offers.close();
  };
  const node = panelOf(
    [events.back && iconButton('←', commonText.back, events.back), panelTitle(host.name), button('quiet', runText.edit, events.edit)],
    [events.about && box('soft clamp', events.about), box('card stack', state, waiting, report, box('links', nextError, cancel)), offers.part, ...events.extra ?? []]);
  node.addEventListener('recount', () => isRunActive(run) || offers.recount());
  pollIn(0);
  return {node, close};
}
