// Every button that spends says how many rows, and about how much.

/** @type {(offer: Offer, grouped?: boolean) => string} */
const offerWords = ({rows, usd}, grouped = false) =>
  say(grouped ? spendText.groups : spendText.rows, {n: rows}) + ' · ' + (usd > 0 ? say(spendText.about, {usd: dollars(usd)}) : spendText.free);

/** A label with a price below it. @type {(label: string, price: string) => HTMLElement} */
const priced = (label, price) => element('span', 'priced', {}, element('span', '', {}, label), ' ', element('small', '', {}, price));
