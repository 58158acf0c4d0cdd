// Building the page. Text only ever becomes a text node, so a name cannot be markup.

const SVG = "http://www.w3.org/2000/svg";
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+(?: [\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+)*/g;

/** Close each right-to-left name in a sentence, or it would change places with a number after it. */
export const inOrder = (child) => (typeof child === "string" ? child.replace(RIGHT_TO_LEFT, "$&\u200e") : child);

/** `h("p.note", {class: {wrong: true}, onclick}, ...children)`. The properties may be left out.
 * Empty children and attributes are dropped, but for `aria-` ones that are false. */
export function h(selector, ...children) {
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  const [tag, ...classes] = selector.split(".");
  const drawn = tag === "svg" || tag === "path";
  const node = drawn ? document.createElementNS(SVG, tag) : document.createElement(tag || "div");
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "class") node.classList.add(...Object.keys(value).filter((key) => value[key]));
    else if (name.startsWith("on")) node[name] = value || null;
    else if (value != null && (value !== false || name.startsWith("aria-"))) node.setAttribute(name, value);
  }
  const kept = children.flat(Infinity).filter((child) => child || child === 0);
  node.append(...(tag === "bdi" ? kept : kept.map(inOrder)));
  return node;
}

/** Make a node's children like these, keeping those that stay so that no tap or scroll is lost. */
export function patch(parent, children) {
  children.forEach((fresh, place) => {
    const old = parent.childNodes[place];
    if (!old) parent.append(fresh);
    else if (old.nodeName !== fresh.nodeName || old.dataset?.key !== fresh.dataset?.key) {
      old.replaceWith(fresh);
    } else if (old.nodeType === Node.TEXT_NODE) {
      if (old.data !== fresh.data) old.data = fresh.data;
    } else {
      for (const { name } of [...old.attributes]) {
        if (!fresh.hasAttribute(name)) old.removeAttribute(name);
      }
      for (const { name, value } of fresh.attributes) {
        if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      }
      old.onclick = fresh.onclick;
      old.oninput = fresh.oninput;
      if (old.nodeName === "INPUT") old.value = fresh.getAttribute("value");
      patch(old, [...fresh.childNodes]);
    }
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

export const redraw = () => dispatchEvent(new Event("redraw"));
