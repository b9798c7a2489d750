// Runs in every page under test, before the page's own scripts.
window.probe = {
  find(selector) {
    const [css, text = ""] = selector.split(" >> ");
    const says = (el) => `${el.textContent} ${el.ariaLabel ?? ""}`.includes(text);
    return [...document.querySelectorAll(css)].filter((el) => el.checkVisibility() && says(el));
  },

  texts(selector) {
    const read = (el) => (el.matches("input, textarea, select") ? el.value : el.textContent);
    return probe.find(selector).map((el) => read(el).trim());
  },

  // A point of the element, once it is enabled and nothing covers it there.
  aim(selector, across, down) {
    const [el] = probe.find(selector);
    if (!el || el.disabled) return null;
    const reach = () => {
      const box = el.getBoundingClientRect();
      const point = { x: box.left + box.width * across, y: box.top + box.height * down };
      return el.contains(document.elementFromPoint(point.x, point.y)) ? point : null;
    };
    probe.isAimedAt = (target) => [el, ...probe.find(selector)].some((one) => one.contains(target));
    if (!reach()) el.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    return reach();
  },

  paste(name, type, base64) {
    const clipboardData = new DataTransfer();
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    clipboardData.items.add(new File([bytes], name, { type }));
    const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
    document.activeElement.dispatchEvent(event);
  },

  // What loads between the aim and the click can move something else under the pointer.
  guardClick() {
    const guard = new AbortController();
    let missed = false;
    const check = (event) => {
      missed = !probe.isAimedAt(event.target);
      if (!missed) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    addEventListener("click", check, { capture: true, once: true, signal: guard.signal });
    probe.missed = () => {
      guard.abort();
      return missed;
    };
  },

  missed: () => false, // on a page that the click has loaded

  awaitClick() {
    probe.click = new Promise((resolve) => {
      addEventListener("mouseup", () => resolve(true), { capture: true, once: true });
    });
  },

  clicked: () => Promise.race([probe.click, new Promise((end) => setTimeout(end, 3000, false))]),

  copied: "",
  toasts: [],
};

addEventListener(
  "beforetoggle",
  ({ target }) => target.matches(".toast") && probe.toasts.push(target.textContent),
  { capture: true },
);

// Tests that run side by side share the one real clipboard, so each page notes what it put there.
if (navigator.clipboard) {
  const write = navigator.clipboard.writeText.bind(navigator.clipboard);
  navigator.clipboard.writeText = async (text) => {
    await write(text);
    probe.copied = text;
  };
}
