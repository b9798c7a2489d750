/** @import { VNode } from "../lib/dom.js" */

/** Keeps a drawing for as long as its inputs are the same, so that a keystroke redraws no diff. */
export class Memo {
  /** @type {unknown[]} */
  inputs = [];
  /** @type {VNode | undefined} */
  drawn;

  /**
   * @param {unknown[]} inputs
   * @param {() => VNode} draw
   */
  of(inputs, draw) {
    if (!this.drawn || inputs.some((input, at) => input !== this.inputs[at])) {
      this.inputs = inputs;
      this.drawn = draw();
    }
    return this.drawn;
  }
}
