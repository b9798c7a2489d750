import { h, redraw } from "../lib/dom.js";
import { icon } from "./icon.js";

/** Something the person asked for: whether it is under way, and why it was refused. */
export class Action {
  busy = false;
  /** @type {import("../lib/api.js").Refusal | null} */
  refusal = null;

  /**
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T | undefined>} undefined if it was refused
   */
  async run(work) {
    this.busy = true;
    this.refusal = null;
    redraw();
    try {
      return await work();
    } catch (error) {
      this.refusal = /** @type {any} */ (error);
      return undefined;
    } finally {
      this.busy = false;
      redraw();
    }
  }

  /** The refusal, to be shown beside whatever was refused. */
  notice() {
    const dismiss = () => {
      this.refusal = null;
    };
    return this.refusal && refusalNotice(this.refusal.message, dismiss);
  }
}

/**
 * @param {string} message
 * @param {() => void} [dismiss]
 */
export function refusalNotice(message, dismiss) {
  return h(
    "div.notice.bad",
    { role: "alert" },
    icon("alert"),
    h("p", message),
    dismiss &&
      h(
        "button.icon-btn",
        { type: "button", "aria-label": "Dismiss", onclick: dismiss },
        icon("x"),
      ),
  );
}
