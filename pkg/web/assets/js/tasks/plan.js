import { h } from "../lib/dom.js";
import { href } from "../lib/route.js";
import { canManage } from "../lib/session.js";
import { count } from "../lib/words.js";
import { command } from "../ui/copy.js";
import { icon } from "../ui/icon.js";
import { markdown } from "../ui/markdown.js";
import { section } from "../ui/page.js";

/** @import { Question, Shown } from "./types.js" */

/** @param {Shown} shown */
export function questionsSection(shown) {
  const open = shown.questions.filter((question) => !question.checked);
  return (
    open.length > 0 &&
    section(
      { title: "Questions" },
      open.map((question) => questionCard(shown, question)),
    )
  );
}

/** @param {Shown} shown */
export function planSection(shown) {
  return section(
    { title: "Plan", note: "ARBOR.md" },
    shown.planHtml
      ? h("div.task-plan", { onclick: enlargeImage }, markdown(shown.planHtml))
      : h("p.panel.quiet-panel", "It has no plan."),
    shown.planProblems.length > 0 &&
      h(
        "details.task-fine",
        h("summary", `${count(shown.planProblems.length, "remark")} on the plan’s shape`),
        h(
          "ul",
          shown.planProblems.map((problem) => h("li", problem)),
        ),
      ),
  );
}

/**
 * The questions that the agent has checked off.
 * @param {Shown} shown
 */
export function settledSection(shown) {
  const settled = shown.questions.filter((question) => question.checked);
  return (
    settled.length > 0 &&
    section(
      { title: "Settled questions" },
      settled.map((question) => questionCard(shown, question)),
    )
  );
}

/**
 * @param {Shown} shown
 * @param {Question} question
 */
function questionCard(shown, question) {
  return h(
    "article.task-question",
    {
      key: question.number,
      class: { answered: question.answer || question.checked },
      onclick: enlargeImage,
    },
    h("header", h("span.muted", `${question.number}.`), markdown(question.textHtml)),
    question.bodyHtml && markdown(question.bodyHtml),
    question.choices.length > 0 &&
      h(
        "ul.task-choices",
        question.choices.map(({ key, text }) => h("li", h("kbd", key), text)),
      ),
    question.answer
      ? h("div.notice.good", icon("check"), h("p", question.answer))
      : !question.checked && wayToAnswer(shown.task, question.number),
  );
}

/**
 * @param {string} task
 * @param {number} number
 */
const wayToAnswer = (task, number) =>
  canManage()
    ? h("a.btn.primary", { href: href("inbox", task) }, "Answer")
    : command(`git arbor answer ${task} ${number} <text>`);

/**
 * A screenshot is too small to read at a dialog's width.
 * @param {MouseEvent} event
 */
function enlargeImage({ target }) {
  if (target instanceof HTMLImageElement && !target.closest("a"))
    open(target.src, "_blank", "noopener");
}
