import { h } from "../lib/dom.js";
import { canManage, rememberToken, session } from "../lib/session.js";
import { icon } from "./icon.js";

/**
 * Nothing if this page may manage tasks; otherwise what it would take.
 * @param {string} deed completes "To …", such as "answer"
 */
export function manageNotice(deed) {
  if (canManage()) return null;
  if (!session.manage) {
    const text = [`To ${deed} here, start the server with `, h("code", "git arbor dev --manage")];
    return h("div.notice", icon("lock"), h("p", text, "."));
  }
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    rememberToken(String(form.get("token")).trim());
  };
  return h(
    "form.notice.token-form",
    { onsubmit },
    icon("lock"),
    h("p", `To ${deed} here, open the link that the server printed, or enter its token.`),
    h("input.input", {
      name: "token",
      type: "password",
      required: true,
      autocomplete: "off",
      "aria-label": "Token",
      placeholder: "Token",
    }),
    h("button.btn", "Unlock"),
  );
}
