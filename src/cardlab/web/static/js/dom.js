// Building pages from nodes, so that text is never read as markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) {
      node.addEventListener(name.slice(2), value);
    } else if (value !== false && value !== null && value !== undefined) {
      node.setAttribute(name, value === true ? "" : value);
    }
  }
  return put(node, children);
}

/** Replaces a node's children. Lists are flattened, and false, null and undefined left out. */
export function put(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** Makes an element from a tag with classes, such as "div.seat.own". */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = fill(document.createElement(tag), attributes, children);
  node.classList.add(...classes.filter(Boolean));
  return node;
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label, onclick, kind = "") {
  return h(`button.button.${kind}`, { type: "button", onclick }, label);
}

export function link(label, href, kind = "") {
  return h(`a.button.${kind}`, { href }, label);
}

export const range = (length) => Array.from({ length }, (_, index) => index);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const number = (value) => String(Math.round(value * 100) / 100).replace("-", "−");

export function signed(value, digits) {
  const text = digits ? value.toFixed(digits).replace("-", "−") : number(value);
  return value > 0 ? `+${text}` : text;
}

let toastTimer;

export function toast(text) {
  const node = document.getElementById("toast");
  node.textContent = `${capital(text)}.`;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => put(node), 4000);
}

/** Keys belong to a dialog while it is open, and not to the page behind it. */
export const dialogIsOpen = () => Boolean(document.querySelector("dialog[open]"));

export function dialog(title, ...content) {
  const close = button("Close", () => node.close());
  const node = h(
    "dialog",
    { "aria-label": title, onclose: () => node.remove() },
    h("header", null, h("h2", null, title), close),
    h("div.scroll", { tabindex: 0 }, content),
  );
  node.addEventListener("click", (event) => event.target === node && node.close());
  document.body.append(node);
  node.showModal();
}

/** Hands text to the phone's share sheet, or else to the clipboard. */
export async function share(text) {
  try {
    if (navigator.share && matchMedia("(pointer: coarse)").matches) {
      await navigator.share({ text });
    } else {
      await navigator.clipboard.writeText(text);
      toast("copied");
    }
  } catch (error) {
    if (error.name !== "AbortError") {
      dialog("Copy this", h("p.copy", null, text));
    }
  }
}

/** Small preferences. A browser may refuse to keep them, and they then last as long as the page. */
const unkept = new Map();

export function loadSetting(key) {
  try {
    return localStorage.getItem(`cardlab.${key}`) ?? unkept.get(key);
  } catch {
    return unkept.get(key);
  }
}

export function saveSetting(key, value) {
  try {
    localStorage.setItem(`cardlab.${key}`, value);
  } catch {
    unkept.set(key, value);
  }
}
