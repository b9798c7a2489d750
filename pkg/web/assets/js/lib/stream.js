// A browser opens at most six connections to a host, so a stream for each tab
// would starve the seventh. The tab that was looked at last holds the one
// stream, and passes what it hears to the others.

/** @typedef {{event: string, data: any}} News */

/** The server speaks every 5 s even when nothing happens. */
const SILENCE_MS = 12_000;
const RETRY_MS = 1000;

/**
 * Calls hear with each batch of events, and with null when the server is lost.
 * @param {(batch: News[] | null) => void} hear
 */
export function subscribe(hear) {
  if (!navigator.locks) {
    follow(hear, new AbortController().signal);
    return;
  }
  const channel = new BroadcastChannel("arbor.events");
  channel.onmessage = (message) => hear(message.data);
  /** @param {News[] | null} batch */
  const relay = (batch) => {
    channel.postMessage(batch);
    hear(batch);
  };

  let claim = new AbortController();
  let leading = false;
  /** @param {boolean} steal */
  const lead = (steal) => {
    claim.abort();
    const mine = new AbortController();
    claim = mine;
    const hold = () => {
      leading = true;
      return follow(relay, mine.signal);
    };
    navigator.locks
      .request("arbor.events", steal ? { steal } : { signal: mine.signal }, hold)
      .catch(() => {
        if (claim !== mine) return;
        leading = false;
        lead(false);
      });
  };
  // A new stream begins with everything, which is what a new or woken tab lacks.
  lead(true);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && !leading) lead(true);
  });
}

/**
 * @param {(batch: News[] | null) => void} hear
 * @param {AbortSignal} stop
 */
async function follow(hear, stop) {
  while (!stop.aborted) {
    await readStream(hear, stop).catch(() => {});
    if (stop.aborted) return;
    hear(null);
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

/**
 * EventSource is not used because it hears only the events that are named to
 * it beforehand.
 * @param {(batch: News[]) => void} hear
 * @param {AbortSignal} stop
 */
async function readStream(hear, stop) {
  const silence = new AbortController();
  const watch = () => setTimeout(() => silence.abort(), SILENCE_MS);
  let watchdog = watch();
  const response = await fetch("/api/events", { signal: AbortSignal.any([stop, silence.signal]) });
  if (!response.ok || !response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();

  /** @type {News[]} */
  let batch = [];
  let event = "";
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    clearTimeout(watchdog);
    watchdog = watch();
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("event: ")) event = line.slice("event: ".length);
      if (!line.startsWith("data: ")) continue;
      if (event === "synced") {
        hear(batch);
        batch = [];
      } else {
        batch.push({ event, data: JSON.parse(line.slice("data: ".length)) });
      }
    }
  }
}
