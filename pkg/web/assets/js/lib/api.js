import { redraw } from "./dom.js";
import { forgetToken, token } from "./session.js";

/** The server's answer when it will not do something, or "offline" when there was none. */
export class Refusal extends Error {
  /** @param {{reason: string, message?: string} & Record<string, any>} fields */
  constructor(fields) {
    super(fields.message ?? fields.reason);
    this.reason = fields.reason;
    this.fields = fields;
  }
}

/**
 * Sends JSON, or a form with files, and returns the JSON that comes back.
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
export async function send(method, path, body) {
  /** @type {Record<string, string>} */
  const headers = token() ? { Authorization: `Bearer ${token()}` } : {};
  const isJson = body !== undefined && !(body instanceof FormData);
  if (isJson) headers["Content-Type"] = "application/json";

  let response;
  let answer;
  try {
    response = await fetch(path, {
      method,
      headers,
      body: isJson ? JSON.stringify(body) : /** @type {FormData | undefined} */ (body),
    });
    answer = await response.json();
  } catch {
    throw new Refusal({ reason: "offline", message: "The server did not answer. Try again." });
  }
  if (response.status === 401) forgetToken();
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** @typedef {{data?: any, error?: Refusal, stamp?: unknown, loading: boolean, used: boolean}} Fetched */

/** @type {Map<string, Fetched>} */
const cache = new Map();

/**
 * What GET path answers, for use while rendering. It is fetched when first
 * asked for and again when the stamp is another value; the old answer stays
 * on screen meanwhile.
 * @param {string} path
 * @param {unknown} [stamp]
 * @returns {{data?: any, error?: Refusal, loading: boolean}}
 */
export function fetched(path, stamp) {
  const known = cache.get(path);
  const entry = known ?? { loading: false, used: true };
  cache.set(path, entry);
  entry.used = true;
  if (!entry.loading && (!known || entry.stamp !== stamp)) {
    Object.assign(entry, { stamp, loading: true });
    send("GET", path)
      .then(
        (data) => Object.assign(entry, { data, error: undefined, loading: false }),
        (error) => Object.assign(entry, { error, loading: false }),
      )
      .then(redraw);
  }
  return entry;
}

/** Drops the answers that no view has asked for since the last call. */
export function sweepFetched() {
  for (const [path, entry] of cache) {
    if (!entry.used) cache.delete(path);
    entry.used = false;
  }
}

/** Makes every answer on screen be fetched again. */
export function refetchAll() {
  for (const entry of cache.values()) entry.stamp = Symbol("stale");
  redraw();
}
