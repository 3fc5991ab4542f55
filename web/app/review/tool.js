// The button above the table that opens the review, and that says if any corrections are not in the table.

/** @param {Workspace} space */
function reviewTool(space) {
  const badge = element('span', 'badge stale', {hidden: true});
  const node = button('review-tool', reviewText.title, () => space.cover(reviewScreen(space, watch)));
  node.append(badge);

  function watch() {
    const poll = polling(async () => {
      /** @type {ReviewDelivery} */
      const {unsent, refused} = await api('review/delivery', {work: space.work.id});
      badge.hidden = unsent + refused.length === 0;
      setText(badge, say(reviewText.notWritten, {n: unsent + refused.length}));
      if (unsent === 0 || !node.isConnected) poll.stop();
      return 1000;
    }, 'corrections');
  }
  watch();
  return node;
}
