import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { canManage } from "../lib/session.js";
import { Draft, draftField } from "../review/composer.js";
import { taskApi, typed } from "../review/text.js";
import { toast } from "../ui/announce.js";
import { icon } from "../ui/icon.js";
import { markdown } from "../ui/markdown.js";

/** @import { InboxItem, Question } from "../review/types.js" */

/** An answer in the making. */
class Answer extends Draft {
  /** Each by its key and its text, so that a choice which is reworded is no longer picked. @type {Set<string>} */
  picks = new Set();
  /** The question as it read when the answer was begun. */
  begunOn = "";

  /** @param {InboxItem} item */
  constructor(item) {
    super();
    this.item = item;
  }

  get isBegun() {
    return this.picks.size > 0 || this.text.trim() !== "";
  }
}

/** @type {Map<string, Answer>} */
const answers = new Map();

/** @param {InboxItem} item */
export const keyOf = (item) => `${item.task} ${item.kind} ${item.question?.number ?? ""}`;

/**
 * The questions that left the inbox while they were being answered. They stay
 * on screen, so that what was typed is not lost.
 * @param {InboxItem[]} waiting
 */
export function leftBehind(waiting) {
  const keys = new Set(waiting.map(keyOf));
  for (const [key, answer] of answers) if (!keys.has(key) && !answer.isBegun) answers.delete(key);
  return [...answers].filter(([key]) => !keys.has(key)).map(([, answer]) => answer.item);
}

/**
 * @param {InboxItem} item
 * @param {Question} question
 * @param {{isWaiting: boolean, done: () => void}} options
 */
export function questionForm(item, question, { isWaiting, done }) {
  const answer = answers.get(keyOf(item)) ?? new Answer(item);
  answers.set(keyOf(item), answer);
  answer.item = item;
  const wording = JSON.stringify([question.text, question.body, question.choices]);
  if (!answer.isBegun) answer.begunOn = wording;

  const picked = question.choices.filter((choice) => answer.picks.has(choice.key + choice.text));
  const canSend = isWaiting && !answer.busy && (picked.length > 0 || answer.text.trim() !== "");
  const discard = () => {
    answers.delete(keyOf(item));
    done();
  };
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    if (!canSend) return;
    answer.run(async () => {
      await send("POST", taskApi(item.task, "answer"), {
        question: question.number,
        subject: question.text,
        choices: picked.map((choice) => choice.key),
        text: answer.text,
      });
      discard();
      toast(`Answered ${item.task}`);
    });
  };
  /** @param {string} text */
  const caution = (text) => h("div.notice.warn", { role: "alert" }, icon("alert"), h("p", text));
  const hasChoices = question.choices.length > 0;
  return h(
    "form.question",
    { onsubmit, "aria-labelledby": `${answer.id}-title` },
    h("h3.typed", { id: `${answer.id}-title` }, `${question.number}. `, typed(question.text)),
    question.body && markdown(item.bodyHtml),
    hasChoices && choices(answer, question),
    canManage() &&
      draftField(answer, hasChoices ? "Add a remark, or answer in your own words" : "Your answer", {
        rows: 2,
      }),
    !isWaiting && !answer.busy && caution("This question no longer waits for an answer."),
    isWaiting &&
      answer.begunOn !== wording &&
      caution("The question has changed since you began to answer."),
    answer.notice(),
    canManage() &&
      h(
        "div.form-buttons",
        !isWaiting && h("button.btn", { type: "button", onclick: discard }, "Discard"),
        isWaiting &&
          picked.length > 0 &&
          h("button.btn.quiet", { type: "button", onclick: () => answer.picks.clear() }, "Clear"),
        h("button.btn.primary", { disabled: !canSend }, "Answer"),
      ),
  );
}

/**
 * @param {Answer} answer
 * @param {Question} question
 */
function choices(answer, { choices: all, multiple }) {
  /** @param {Question["choices"][number]} choice */
  const option = ({ key, text }) =>
    h(
      "label.choice",
      { key },
      h("input", {
        type: multiple ? "checkbox" : "radio",
        name: answer.id,
        checked: answer.picks.has(key + text),
        disabled: !canManage(),
        onchange: (/** @type {any} */ { target }) => {
          if (!multiple) answer.picks.clear();
          if (target.checked) answer.picks.add(key + text);
          else answer.picks.delete(key + text);
        },
      }),
      h("span.typed", typed(text)),
      h("span.choice-key", { "aria-hidden": true }, key),
    );
  return h(
    "fieldset.choices",
    h(
      "legend",
      { class: multiple ? "muted" : "visually-hidden" },
      multiple ? "Pick any" : "Pick one",
    ),
    all.map(option),
  );
}
