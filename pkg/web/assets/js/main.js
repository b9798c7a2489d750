import { refetchAll } from "./lib/api.js";
import { mount, redraw } from "./lib/dom.js";
import { connect } from "./lib/live.js";
import { adoptTokenFromLink } from "./lib/session.js";
import { shell } from "./shell.js";

const AGE_TICK_MS = 30_000;

adoptTokenFromLink();
connect();
mount(/** @type {Element} */ (document.getElementById("app")), shell);

addEventListener("hashchange", () => {
  adoptTokenFromLink();
  redraw();
});
// Some answers depend on files that nothing watches, such as uncommitted work.
document.addEventListener("visibilitychange", () => document.hidden || refetchAll());
setInterval(redraw, AGE_TICK_MS);
