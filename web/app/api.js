// Calls to the app's server, under the token of its launch.

const TOKEN_KEY = 'rowcall token';
/** A browser sends no more than 64 KB after its page has gone. */
const KEEPALIVE_CHARACTERS = 16_000;
let apiToken = '';

/** Says `answering`, `silent` or `refused` after each call, and `connection` when what is connected changes. */
const appEvents = new EventTarget();

/**
 * Rejects with a Problem.
 * @param {string} name
 * @param {object} [body]
 * @return {Promise<any>}
 */
async function api(name, body = {}) {
  const json = JSON.stringify(body);
  let response, reply;
  try {
    response = await fetch('/api/' + name, {
      method: 'POST',
      headers: {'Authorization': 'Bearer ' + apiToken, 'Content-Type': 'application/json', 'Accept-Language': language},
      body: json,
      keepalive: document.hidden && json.length < KEEPALIVE_CHARACTERS, // a draft is sent as the page closes
    });
    reply = await response.json();
  } catch {
    appEvents.dispatchEvent(new Event('silent'));
    throw {code: 'unavailable', message: appText.silent};
  }
  appEvents.dispatchEvent(new Event(response.status === 401 ? 'refused' : 'answering'));
  if (!response.ok) throw {...reply.error, connect: reply.connect, relocate: reply.relocate};
  return reply;
}

/**
 * Trades the token in the address, which works once, for one that outlasts a reload.
 * @return {Promise<{start: Target|null}>} what the command named, on the launch's first visit
 */
async function beginSession() {
  const handed = new URLSearchParams(location.hash.slice(1)).get('token');
  const kept = localStorage.getItem(TOKEN_KEY) ?? '';
  if (handed) history.replaceState(null, '', '/');
  apiToken = handed ?? kept;
  const session = await api('session').catch((problem) => {
    if (!handed || !kept) throw problem;
    apiToken = kept; // the link was followed a second time
    return api('session');
  });
  localStorage.setItem(TOKEN_KEY, apiToken = session.token);
  return {start: handed ? session.start : null};
}

/**
 * Does some work now, and again after each pause that it returns, until it is stopped. Two rounds never overlap.
 * @param {() => Promise<number>} work
 * @param {string} topic as for `attempt`
 */
function polling(work, topic) {
  let stopped = false;
  let hurried = false;
  let wake = () => {};
  (async () => {
    while (!stopped) {
      let ms = 2000;
      hurried = false;
      await attempt(() => work().then((next) => ms = next, (problem) => {
        if (!stopped && problem.message !== appText.silent) throw problem; // silence has a banner of its own
      }), topic);
      if (!hurried) await new Promise((resolve) => setTimeout(wake = () => resolve(null), ms));
    }
  })();
  return {
    now() {
      hurried = true;
      wake();
    },
    stop() {
      stopped = true;
    },
  };
}
