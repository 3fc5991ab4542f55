// The row under review: what the model was given, beside its answers.

/**
 * @param {ReviewCard} card
 * @param {number} total
 * @param {() => void} changed
 * @param {(files: string[]) => Promise<string[]>} picturesOf
 */
function reviewCard(card, total, changed, picturesOf) {
  const pictures = card.files && box('stack');
  if (pictures) {
    picturesOf(card.files ?? []).then((urls) => fill(pictures, ...urls.map((src) => element('img', 'review-picture', {src, alt: reviewText.picture}))),
      (problem) => fill(pictures, box('note warn', ...explain(problem))));
  }
  const fields = card.outputs.map((output) => reviewField(output, changed));
  const inputs = card.cells.filter(({role}) => role === 'input');
  const others = card.cells.filter(({role}) => role !== 'input');
  const note = card.standing && reviewText.standings[card.standing];
  const node = element('article', 'review-card', {},
    box('review-card-head', heading(say(commonText.row, {row: String(card.row)}), 'big'),
      card.mark ? span('badge ' + {right: 'done', wrong: 'edited', skipped: 'stale'}[card.mark], reviewText.marks[card.mark]) :
        card.state !== 'done' && span('badge ' + card.state, stateName(card.state)),
      span('soft', say(reviewText.position, {n: card.number, total}))),
    box('stack review-notes', card.error && box('note bad', card.error), note && box('note warn', note)),
    box('stack wide',
      ...inputs.map(({column, value}) => captioned(column, box('verbatim review-input', value || span('soft', tableText.empty)))),
      pictures,
      others.length > 0 && captioned(reviewText.otherCells, cellList(others)),
      foldedText(tableText.prompt, card.prompt)),
    captioned(tableText.answer, ...fields.map((field) => field.node)));

  const focused = () => fields.findIndex((field) => field.node.contains(document.activeElement));
  return {
    node,
    fields,
    /** Returns the field that has the focus, which it first gives to the first if none has. */
    current() {
      if (focused() < 0) fields[0].node.focus({preventScroll: true});
      return fields[focused()];
    },
    /** A digit that a text does not take goes to the row's first choices. @param {string} key */
    press(key) {
      const field = this.current();
      if (field.press(key)) return true;
      const choices = /\d/.test(key[0]) && card.outputs[focused()].type === 'text' && fields.find((other) => other.node.querySelector('.review-choice'));
      return choices && choices.press(key) && (choices.node.focus(), true);
    },
    /** @param {number} by */
    move: (by) => fields[Math.max(0, Math.min(fields.length - 1, focused() + by))].node.focus(),
    dirty: () => fields.some((field, at) => field.typed() !== undefined || field.wrong() !== card.outputs[at].wrong),
    decision: () => ({
      values: Object.fromEntries(fields.flatMap((field) => field.typed() === undefined ? [] : [[field.name, field.typed()]])),
      wrong: fields.filter((field) => field.wrong()).map((field) => field.name),
    }),
  };
}
