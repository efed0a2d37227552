// The Rules button and its dialog.
import { button, dialog, h, toast } from "./dom.js";
import { api } from "./net.js";
import { oneAtATime } from "./presses.js";

function showRules(title, { table, basics, rules }) {
  const list = (lines) =>
    h(
      "ul",
      null,
      lines.map((text) => h("li", null, text)),
    );
  const paragraphs = rules.map(({ heading, text }, at) => [
    heading && heading !== rules[at - 1]?.heading && h("h4", null, heading),
    h("p.rule", null, text),
  ]);
  dialog(
    `${title}: the rules`,
    h("h3", null, "At this table"),
    list(table),
    basics.length > 0 && [h("h3", null, "In brief"), list(basics)],
    h("h3", null, basics.length ? "In full" : "How to play"),
    rules.length ? paragraphs : h("p", null, "The game’s author has not written its rules down."),
  );
}

/** `terms()` says which table is meant: an open `table`, or the `seats` and `length` of a new one. */
export function rulesButton(game, terms) {
  const open = oneAtATime(async () => {
    try {
      const query = new URLSearchParams({ game: game.name, ...terms() });
      showRules(game.title, await api(`rules?${query}`));
    } catch (error) {
      toast(error.message);
    }
  });
  return button("Rules", open, "small");
}
