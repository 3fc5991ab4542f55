// The buttons that start a run. Each says how many rows and about how much, and counts again before it spends.

/** How long a spreadsheet's count holds, while the user stays in the panel and so cannot have changed a cell. */
const COUNT_HOLDS_MS = {file: 0, tab: 30000};

/** Whether an offer has outgrown what its button said. @type {(now: Offer, said: Offer|undefined) => boolean} */
const offerGrew = (now, said) => !said || now.rows > said.rows || now.usd > 1.2 * said.usd + 0.001;

/**
 * @param {Host} host
 * @param {() => void} redraw
 * @param {(order: Order) => Promise<void>} start
 */
function offersPart(host, redraw, start) {
  /** @type {Quote|undefined} */
  let quote;
  /** Why there is no count. @type {Problem|undefined} */
  let refusal;
  /** @type {Bounds|null|undefined} */
  let bounds;
  let [turn, countedAt, away, counting, grouped] = [0, 0, false, false, false];

  const recount = async () => {
    const mine = ++turn;
    [counting, away] = [true, false];
    const found = await patiently(() => host.count({})).then((quote) => ({quote, problem: undefined}), (problem) => ({quote: undefined, problem}));
    const most = found.problem?.code === 'bad_sheet' ? await patiently(async () => host.bounds?.()).catch(() => null) : null;
    if (mine !== turn) return found.quote;
    bounds = most;
    [quote, refusal, countedAt, counting] = [found.quote, found.problem, Date.now(), false];
    grouped = quote?.grouped ?? grouped;
    redraw();
    return quote;
  };
  const isFresh = () => !away && !counting && Date.now() - countedAt < COUNT_HOLDS_MS[host.kind];

  /** @param {Order} order */
  const send = (order) => start(order).catch(async (problem) => {
    if (problem.code !== 'changed') throw problem;
    await recount();
    tell('warn', runText.countChanged);
  });
  /** @param {'run'|'refresh'} kind */
  const buy = async (kind) => {
    const said = quote?.[kind];
    const now = isFresh() ? quote : await recount();
    const offer = now?.[kind];
    if (!now) return;
    if (offer && offerGrew(offer, said) || !offer && said) return tell('warn', runText.countChanged);
    await send(offer?.order ?? {});
  };

  const fault = box('note bad');
  const [runAll, refresh] = [button('primary', '', () => buy('run')), button('', '', () => buy('refresh'))];
  const [settled, time] = [box('soft'), box('stack soft')];
  const accept = button('quiet', runText.accept, async () => {
    if (await confirmed(runText.acceptSure, runText.acceptYes, box('', runText.acceptMeans))) await start({accept: true});
  });
  const tidy = button('quiet', runText.tidy, () => buy('run'));
  const countAgain = button('quiet', runText.countAgain, recount);
  const uncounted = box('stack');
  const selection = selectionPart(host, send);
  const part = box('stack offers', fault, runAll, refresh, uncounted, selection.part, settled, time, box('links', accept, tidy, countAgain));
  part.hidden = true;

  /** @type {(rows: number, budget: number|null) => string} */
  const atMost = (n, budget) => budget ? say(runText.atMostUsd, {n, usd: dollars(budget)}) : say(runText.atMost, {n});
  /** A tab may be too tall for a deployment to count. Its height and the budget still bound a run, and the last run's counts a refresh. */
  const drawUncounted = whenChanged((/** @type {Bounds & {stale: number, open: number}|null} */ tall) => fill(uncounted,
    tall && button('', priced(runText.runAll, atMost(tall.rows, tall.budget)), () => start({})),
    tall && tall.stale > 0 && button('', priced(runText.refreshAndRun, atMost(tall.open, tall.budget)), () => start({refresh: true, limit: tall.open}))));

  const onFocus = () => away && !part.hidden && !counting && Date.now() - countedAt > COUNT_HOLDS_MS[host.kind] && recount();
  const onBlur = () => away = true;
  window.addEventListener('focus', onFocus);
  window.addEventListener('blur', onBlur);

  return {
    part,
    recount,
    quote: () => quote,
    grouped: () => grouped,
    /** A run has made the count old. */
    forget() {
      turn++;
      [quote, refusal, counting] = [undefined, undefined, false];
      selection.clear();
    },
    /** @param {Run|undefined} run */
    draw(run) {
      part.hidden = isRunActive(run);
      const {stale = 0, remaining = 0, error = 0} = quote?.counts ?? run?.counts ?? {};
      fill(fault, ...(refusal ? explain(refusal) : []));
      runAll.hidden = Boolean(refusal) || Boolean(quote && !quote.run);
      runAll.disabled = !quote;
      const label = grouped ? runText.runGroups : quote?.run && quote.run.rows < quote.counts.rows && quote.counts.done + stale > 0 ? runText.runRest : runText.runAll;
      fill(runAll, priced(label, quote?.run ? offerWords(quote.run, grouped) : spendText.counting));
      refresh.hidden = !quote?.refresh;
      if (quote?.refresh) fill(refresh, priced(quote.refresh.rows > stale ? runText.refreshAndRun : runText.refresh, offerWords(quote.refresh, grouped)));
      const most = Math.max(quote?.run?.usd ?? 0, quote?.refresh?.usd ?? 0);
      fill(settled, quote && (most > quote.budget ? say(runText.overBudget, {usd: dollars(quote.budget)}) :
        most > 0 && !quote.measured ? runText.guessed : !quote.run && !quote.refresh && runText.nothingToRun));
      settled.className = quote && most > quote.budget ? 'note warn' : 'soft';
      fill(time, (quote?.run ?? quote?.refresh)?.time);
      accept.hidden = stale === 0;
      tidy.hidden = host.kind === 'file' || !quote || Boolean(quote.run); // the app's own table shows how each row stands
      countAgain.hidden = !refusal;
      selection.part.hidden = grouped || !host.selection;
      drawUncounted(refusal && bounds ? {...bounds, stale, open: stale + remaining + error} : null);
    },
    close() {
      turn++;
      window.removeEventListener('focus', onFocus);
      window.removeEventListener('blur', onBlur);
    },
  };
}
