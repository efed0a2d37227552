// Playing by keyboard: arrows move among the choices, and in a hurry each has a key of its own.
import { dialogIsOpen } from "./dom.js";

const ROWS = ["1234567890", "qwertyuiop", "asdfghjkl"];
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** A card keeps its key from move to move: digits for one's own row, and letters for the next. */
export function labelKeys(board) {
  const rows = [
    ...board.querySelectorAll(".own .keyed"),
    ...board.querySelectorAll(".rivals .keyed"),
  ];
  rows.slice(0, ROWS.length).forEach((row, number) => {
    [...row.querySelectorAll(".card")].slice(0, ROWS[number].length).forEach((card, at) => {
      if (card.dataset.pick) {
        card.setAttribute("aria-keyshortcuts", ROWS[number][at]);
      }
    });
  });
}

export function listenToKeys(screen, cancel, signal) {
  const onKey = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || dialogIsOpen()) {
      return;
    }
    const choices = [...screen.node.querySelectorAll("main button, main a")];
    const keyed = choices.find((node) => node.getAttribute("aria-keyshortcuts") === event.key);
    if (event.key in STEPS && choices.length && event.target !== screen.log) {
      const at = choices.indexOf(document.activeElement) + STEPS[event.key];
      choices.at(at % choices.length).focus();
      event.preventDefault();
    } else if (event.key === "Escape") {
      cancel();
    } else if (keyed && !event.repeat) {
      keyed.click();
    }
  };
  document.addEventListener("keydown", onKey, { signal });
}

/** Redraws, and keeps the focus on the same control or else gives it to the likeliest. */
export function keepingFocus(screen, redraw) {
  const old = document.activeElement;
  const idle =
    old === document.body || old.matches("h1") || screen.node.querySelector("main").contains(old);
  redraw();
  if ((idle || !old.isConnected) && !dialogIsOpen()) {
    const controls = [...screen.node.querySelectorAll("button, a")];
    const same = (node) =>
      node.dataset.pick === old.dataset.pick && node.textContent === old.textContent;
    const likeliest = (selector) => screen.node.querySelector(`main ${selector}:not(.chosen)`);
    const kept = controls.find((node) => same(node) && !node.matches(".chosen, :disabled"));
    (kept ?? likeliest(".primary") ?? likeliest("[data-pick]"))?.focus({ preventScroll: true });
  }
}
