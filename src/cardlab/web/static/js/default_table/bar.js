// What the bar asks at each step of a move, and the slider that stands in for many numbers.
import { capital, h } from "../dom.js";

const MOST_NUMBERS = 12;
const isButton = (pick) => pick?.startsWith("!");

export function prompt(ui) {
  const { chosen, next } = ui.picks;
  const { prompt: first, questions } = ui.facts;
  if (!chosen.length) {
    return first;
  }
  const offered = next.filter(isButton);
  const made = chosen.map((pick) =>
    isButton(pick) ? pick.slice(1).replace(/…$/, "") : pick.replace(/^seat\[(\d+)\]$|.*/, seatOf),
  );
  const sofar = made.filter(Boolean).join(" ");
  const question = questions[offered[0]];
  if (question || (sofar && offered.length > 1)) {
    return capital(`${sofar && `${sofar}: `}choose ${question ?? "one"}.`);
  }
  if (offered.length < next.length) {
    return offered.length ? "Pick more cards, or confirm these." : "Pick another card.";
  }
  return offered.length > 1 ? "What will you do with it?" : "Confirm, or pick another card.";
}

const seatOf = (_, seat) => (seat ? `{@${seat}}` : "");

/** Returns a slider and one button in place of a long list of numbers, or else nothing. */
export function buttons(ui, picks) {
  const numbers = picks.filter((pick) => /^!-?\d+$/.test(pick));
  if (numbers.length <= MOST_NUMBERS) {
    return { picks };
  }
  numbers.sort((a, b) => a.slice(1) - b.slice(1));
  const confirm = h("button.button.primary", { type: "button" });
  const slider = h("input", { type: "range", max: numbers.length - 1, "aria-label": "Amount" });
  const show = (at) => {
    slider.value = at;
    confirm.dataset.pick = numbers[slider.value];
    confirm.textContent = `Choose ${(slider.ariaValueText = confirm.dataset.pick.slice(1))}`;
  };
  const stepper = (label, said, by) =>
    h(
      "button.button.repeats",
      { type: "button", "aria-label": said, onclick: () => show(Number(slider.value) + by) },
      label,
    );
  slider.addEventListener("input", () => show(slider.value));
  slider.addEventListener("keydown", (event) => /^Arrow/.test(event.key) && event.stopPropagation());
  show(Math.max(numbers.findIndex((pick) => ui.picks.advised.includes(pick)), 0));
  const control = h("div.amount", null, stepper("−", "Less", -1), slider, stepper("+", "More", 1));
  return { control: [control, confirm], picks: picks.filter((pick) => !numbers.includes(pick)) };
}
