import { redraw } from "../lib/dom.js";

/** How much of a long list is drawn. It grows after each paint, so the top shows at once. */
export class Portion {
  growing = false;

  /**
   * @param {number} step
   * @param {() => boolean} [givesWay] whether something more urgent is under way, whose end redraws
   */
  constructor(step, givesWay = () => false) {
    this.givesWay = givesWay;
    this.step = step;
    this.size = step;
  }

  /**
   * @template T
   * @param {T[]} list
   */
  of(list) {
    if (list.length > this.size && !this.growing && !this.givesWay()) {
      this.growing = true;
      requestAnimationFrame(() => setTimeout(() => this.grow()));
    }
    return list.slice(0, this.size);
  }

  grow() {
    this.growing = false;
    this.size += this.step;
    redraw();
  }

  /** @param {number} index */
  include(index) {
    this.size = Math.max(this.size, index + this.step);
  }

  reset() {
    this.size = this.step;
  }
}
