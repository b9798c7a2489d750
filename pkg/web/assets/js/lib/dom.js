// Views describe the page with h(); redraw() changes only what differs. An
// element that is still described stays in the document, and with it the
// caret, the selection and the scroll position.

/**
 * Attributes, `on…` handlers, and: `key` (identity in a list), `class` (a
 * string, or names with booleans), `style` (properties with values), `html`
 * (only for what the server rendered), and the hooks `oncreate`, `onupdate`
 * and `onremove`, which get the element.
 * @typedef {Record<string, any>} Props
 * @typedef {VNode | string | number | boolean | null | undefined} Leaf
 * @typedef {Leaf | Leaf[] | any[]} Child
 */

export class VNode {
  /** @type {any} */
  el;

  /**
   * @param {string} selector a tag with classes, or "#text"
   * @param {Props} props
   * @param {Map<string, VNode>} children
   */
  constructor(selector, props, children) {
    this.selector = selector;
    this.props = props;
    this.children = children;
  }
}

/**
 * @param {string} selector such as "button.btn.primary"
 * @param {...(Props | Child)} rest props, if any, and then the children
 */
export function h(selector, ...rest) {
  const props = rest[0]?.constructor === Object ? rest.shift() : {};
  return new VNode(selector, /** @type {Props} */ (props), identify(rest));
}

/**
 * Names each child by its key, or else by its place. Absent children keep
 * their place, so a notice that appears does not displace the field below it.
 * @param {any[]} children
 * @param {Map<string, VNode>} named
 */
function identify(children, path = "", named = new Map()) {
  children.forEach((child, place) => {
    if (Array.isArray(child)) {
      identify(child, `${path}${place}/`, named);
    } else if (child instanceof VNode) {
      const name = child.props.key === undefined ? place : `=${child.props.key}`;
      named.set(`${path}${name} ${child.selector}`, child);
    } else if (typeof child === "number" || (typeof child === "string" && child)) {
      named.set(`${path}${place}`, new VNode("#text", { text: String(child) }, NONE));
    }
  });
  return named;
}

/** @type {Map<string, VNode>} */
const NONE = new Map();
const NOT_ATTRIBUTES = new Set(["key", "class", "oncreate", "onupdate", "onremove"]);
const PROPERTIES = new Set(["value", "defaultValue", "checked", "defaultChecked", "selected"]);
const SVG_TAGS = new Set(["svg", "path", "circle"]);

/** @type {(() => void)[]} */
let afterDraw = [];

/**
 * @param {Element} parent
 * @param {Map<string, VNode>} before
 * @param {Map<string, VNode>} after
 */
function patchChildren(parent, before, after) {
  for (const [name, old] of before) {
    if (after.has(name)) continue;
    retire(old);
    old.el.remove();
  }
  let next = parent.firstChild;
  for (const [name, node] of after) {
    patch(before.get(name), node);
    // When one child has gone further down, it alone is moved.
    if (node.el === next || node.el === next?.nextSibling) next = node.el.nextSibling;
    else parent.insertBefore(node.el, next);
  }
}

/** @param {VNode} node */
function retire(node) {
  node.props.onremove?.(node.el);
  node.children.forEach(retire);
}

/**
 * @param {VNode | undefined} old
 * @param {VNode} node
 */
function patch(old, node) {
  // A view may hand back what it described last time, to say that nothing changed.
  if (old === node) return;
  const { props } = node;
  if (node.selector === "#text") {
    node.el = old?.el ?? document.createTextNode("");
    if (old?.props.text !== props.text) node.el.data = props.text;
    return;
  }
  const [tag, ...classes] = node.selector.split(".");
  node.el = old?.el ?? create(tag);
  const className = [...classes, ...classNames(props.class)].join(" ");
  if (className !== (node.el.getAttribute("class") ?? "")) node.el.setAttribute("class", className);
  if (props.html === undefined) patchChildren(node.el, old?.children ?? NONE, node.children);

  node.el.props = props;
  for (const name of Object.keys({ ...old?.props, ...props })) {
    if (!NOT_ATTRIBUTES.has(name)) assign(node.el, name, old?.props[name], props[name]);
  }
  if (!old && props.oncreate) afterDraw.push(() => props.oncreate(node.el));
  if (props.onupdate) afterDraw.push(() => props.onupdate(node.el));
}

/** @param {string} tag */
function create(tag) {
  return SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
}

/** @param {string | Record<string, unknown> | undefined} value */
function classNames(value) {
  if (!value) return [];
  return typeof value === "string" ? [value] : Object.keys(value).filter((name) => value[name]);
}

/**
 * @param {any} el
 * @param {string} name
 * @param {any} old
 * @param {any} value
 */
function assign(el, name, old, value) {
  if (name === "checked") el.checked = Boolean(value);
  else if (name === "value" && el.value !== String(value ?? "")) el.value = value ?? "";
  else if (old === value) return;
  else if (name.startsWith("on")) el.addEventListener(name.slice(2), dispatch);
  else if (name === "html") el.innerHTML = value ?? "";
  else if (name === "style") {
    for (const property of Object.keys({ ...old, ...value })) {
      el.style.setProperty(property, value?.[property] ?? "");
    }
  } else if (PROPERTIES.has(name)) el[name] = value ?? "";
  else if (name.startsWith("aria-") && typeof value === "boolean") el.setAttribute(name, value);
  else if (value === false || value === null || value === undefined) el.removeAttribute(name);
  else el.setAttribute(name, value === true ? "" : value);
}

/** @param {Event} event */
function dispatch(event) {
  // Removing a focused field blurs it, which is not the person leaving it.
  if (drawing) return;
  const outcome = /** @type {any} */ (event.currentTarget).props[`on${event.type}`]?.(event);
  redraw();
  if (outcome instanceof Promise) outcome.finally(redraw);
}

/** @type {{root: Element, view: () => Child, drawn: Map<string, VNode>} | undefined} */
let mounted;
let scheduled = false;
let drawing = false;

/**
 * @param {Element} root
 * @param {() => Child} view
 */
export function mount(root, view) {
  root.replaceChildren();
  mounted = { root, view, drawn: NONE };
  redraw();
}

/** Draws the page again, once, before the browser handles the next event. */
export function redraw() {
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(draw);
}

/**
 * Does something once the page has been drawn again.
 * @param {() => void} work
 */
export function afterRedraw(work) {
  afterDraw.push(work);
  redraw();
}

/**
 * Moves the focus to the element with this id once the page has been drawn.
 * @param {string} id
 */
export function focusSoon(id) {
  afterRedraw(() => document.getElementById(id)?.focus());
}

/** @param {any} lost the element that had the focus, which may have been replaced */
function refocus(lost) {
  const heir = /** @type {any} */ (document.getElementById(lost.id));
  heir?.focus({ preventScroll: true });
  if (typeof lost.selectionStart === "number") {
    heir?.setSelectionRange?.(lost.selectionStart, lost.selectionEnd);
  }
}

function draw() {
  scheduled = false;
  if (!mounted) return;
  const focused = document.activeElement;
  const next = identify([mounted.view()]);
  drawing = true;
  try {
    patchChildren(mounted.root, mounted.drawn, next);
    mounted.drawn = next;
    // An element that moved has lost the focus; its id finds it again.
    if (focused?.id && document.activeElement === document.body) refocus(focused);
  } finally {
    drawing = false;
  }
  const hooks = afterDraw;
  afterDraw = [];
  for (const hook of hooks) hook();
}
