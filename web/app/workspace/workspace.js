// A piece of work: its table, and beside that the job's editor or its run panel.

/**
 * @param {Work} work
 * @return {Panel}
 */
function workspaceScreen(work) {
  /** @type {Panel|undefined} */
  let panel;
  /** @type {Panel|undefined} */
  let covering;
  let running = false;

  const tools = box('table-tools');
  const table = tableView(work, tools, (page) => {
    if (running === (running = page.running)) return;
    board?.refresh();
    if (running) table.grid.revealAnswers();
    else api('work', {work: work.id}).then(({tabs}) => (work.tabs = tabs, table.listTabs()), () => {}); // a run can add a tab
  });
  const host = appHost(work, table);
  const board = work.kind === 'sample' ? sampleBoard(work, table, () => editing || showRunPanel(false)) : undefined;
  const side = element('aside', 'workspace-side', {ariaLabel: workspaceText.panel});
  const split = box('workspace', box('workspace-main', board?.node, table.node), side);
  const node = box('workspace-frame', split);
  let editing = false;

  const recount = () => void panel?.node.dispatchEvent(new Event('recount'));
  function reload() {
    table.refresh(true);
    recount();
  }

  /** @type {Workspace} */
  const space = {
    work,
    filter: table.filter,
    cover(screen) {
      covering = screen;
      split.inert = true;
      document.body.append(notice);
      node.append(box('workspace-cover', screen.node));
    },
    async uncover() {
      await covering?.close();
      covering = undefined;
      node.querySelector('.workspace-cover')?.remove();
      split.inert = false;
      side.append(notice);
      table.grid.node.focus();
      reload();
    },
  };

  /** @type {(make: () => Panel, focus: boolean) => Promise<void>} */
  const showPanel = async (make, focus) => {
    await panel?.close();
    panel = make();
    fill(side, panel.node, notice);
    fill(tools, work.job.saved && reviewTool(space));
    showWorkTitle(work, reload);
    if (focus) panel.node.querySelector('h1')?.focus();
  };

  /** @type {(focus: boolean) => Promise<void>} */
  function showEditor(focus) {
    editing = true;
    let draftTab = '';
    return showPanel(() => editorPanel(host, {
      back: work.job.saved ? () => showRunPanel(true) : undefined,
      done: () => work.job.saved ? showRunPanel(true) : showEditor(true),
      previewed: ({tab}) => tab && draftTab !== (draftTab = tab.title) && table.showTab(tab.title),
    }), focus);
  }

  /** @type {(focus: boolean) => Promise<void>} */
  function showRunPanel(focus) {
    editing = false;
    let state = '';
    table.showTab('');
    return showPanel(() => runPanel(host, {
      edit: () => showEditor(true),
      extra: [jobSummary(work, host)],
      reported: (run) => state !== (state = run?.state ?? '') && table.refresh(),
    }), focus);
  }

  /** Puts a model that has just been connected in the job's draft. @param {Event} event */
  const useModel = (event) => attempt(async () => {
    if (work.kind === 'sample') return;
    /** @type {ChosenModel} */
    const chosen = /** @type {CustomEvent} */ (event).detail;
    await panel?.close();
    panel = undefined;
    const {draft} = await host.open();
    await host.keep({...draft, fields: {...draft.fields, ...chosen}, edited: [...new Set([...draft.edited, ...Object.keys(chosen)])]});
    await showEditor(true);
    tell('good', say(workspaceText.usesModel, {model: chosen.model}));
  });
  appEvents.addEventListener('model', useModel);
  (work.job.saved ? showRunPanel : showEditor)(true);

  return {
    node,
    async close() {
      await covering?.close();
      await panel?.close();
      document.body.append(notice);
      appEvents.removeEventListener('model', useModel);
      table.close();
      board?.close();
    },
  };
}
