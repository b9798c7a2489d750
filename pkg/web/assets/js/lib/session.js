// What this server allows, and the token that unlocks it.

const TOKEN_KEY = "arbor.token";

/** @param {string} name */
const meta = (name) => document.querySelector(`meta[name="${name}"]`)?.getAttribute("content");

export const session = {
  repository: meta("arbor-repository") ?? "",
  manage: meta("arbor-manage") === "true",
  /** Whether the server would now send another page than this. */
  stale: false,
};

/** @param {{page: string, manage: boolean}} server the one that answers now */
export function adoptServer({ page, manage }) {
  session.manage = manage;
  session.stale = page !== meta("arbor-page");
}

export const token = () => localStorage.getItem(TOKEN_KEY);

/** @param {string} value */
export const rememberToken = (value) => localStorage.setItem(TOKEN_KEY, value);

export const forgetToken = () => localStorage.removeItem(TOKEN_KEY);

export const canManage = () => session.manage && token() !== null;

/** Takes the token out of the address, where it would be copied along with any link. */
export function adoptTokenFromLink() {
  const value = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!value) return;
  rememberToken(value);
  history.replaceState(null, "", location.pathname);
}
