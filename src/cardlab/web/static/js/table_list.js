// A player's tables: the lists on the home page, and the page of one that cannot be continued.
import { button, capital, dialog, h, link, number, put, range, toast } from "./dom.js";
import { header } from "./game_screen.js";
import { api } from "./net.js";
import { oneAtATime } from "./presses.js";

const MODES = {
  solo: "against",
  room: "with",
  daily: "daily challenge against",
  lesson: "lesson with",
};
const DATE = { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };

const pathOf = (table) => `tables/${encodeURIComponent(table)}`;
const toastError = (error) => toast(error.message);

/** Leaves a waiting room, or takes a game off the player's list, and shows the home page. */
export const removeTable = oneAtATime((table) =>
  api(pathOf(table), undefined, "DELETE").then(() => {
    if (location.hash === "#/") {
      self.dispatchEvent(new self.Event("hashchange"));
    }
    location.hash = "#/";
  }, toastError),
);

const openRematch = oneAtATime((table) =>
  api(`${pathOf(table)}/rematch`, {}).then(({ id }) => {
    location.hash = `#/table/${id}`;
  }, toastError),
);

/** Returns the control that takes the people of a table under old rules to the new ones. */
export function freshStart({ id, game, day, sequel }, kind) {
  return day
    ? link("Today’s challenge", `#/daily/${encodeURIComponent(game)}`, kind)
    : button(sequel ? "Join the new game" : "Start afresh", () => openRematch(id), kind);
}

function nameAt({ people, seat, bot }, at) {
  return at === seat ? "You" : (people[at]?.name ?? capital(bot));
}

function outcome({ result, seat }) {
  const { ranks, payoffs, teams } = result;
  if (ranks.length === 1 || teams?.length === 1) {
    return `${teams ? "Together you" : "You"} scored ${number(payoffs[seat])}`;
  }
  const sides = teams?.map(([first]) => ranks[first]) ?? ranks;
  const place = 1 + sides.filter((rank) => rank < ranks[seat]).length;
  if (place > 1) {
    return sides.length === 2 ? "You lost" : `Place ${place} of ${sides.length}`;
  }
  return sides.filter((rank) => rank === ranks[seat]).length > 1 ? "You tied for first" : "You won";
}

function standing(table) {
  const { awaited, seat } = table;
  if (table.over) {
    return table.result ? outcome(table) : "Finished";
  }
  if (!table.playable) {
    return "Not finished";
  }
  if (!table.started) {
    return table.invited ? "A rematch is waiting for you" : "Not started";
  }
  if (awaited.includes(seat)) {
    return "Your turn";
  }
  const names = [...new Set(awaited.map((at) => nameAt(table, at)))];
  return names.length ? [h("bdi", null, names.join(", ")), "’s turn"] : "Stopped";
}

function confirmRemoval(table, title) {
  let effect = "The game will be deleted.";
  if (!table.started) {
    effect = "You will give up your seat.";
  } else if (table.day) {
    effect = "It will leave this list, and stay on the daily challenge’s page.";
  } else if (table.others.length) {
    effect = `It will leave your list${table.over ? "" : ". If the others play on, a bot will stand in for you"}.`;
  }
  dialog(
    `Remove this table of ${title}?`,
    h("p", null, effect),
    button("Remove it", () => removeTable(table.id), "primary"),
  );
}

function row(menu, table) {
  const { id, mode, over, started, playable, bot, others } = table;
  const { title } = menu.games.find(({ name }) => name === table.game) ?? { title: table.game };
  const company = others.join(", ") || (started ? capital(bot) : "nobody yet");
  const date = new Date(1000 * table.touched);
  const live = !over && playable;
  const remove = button("✕", () => confirmRemoval(table, title), "small.quiet");
  remove.setAttribute("aria-label", "Remove");
  return h(
    "li",
    null,
    h(
      "span.who",
      null,
      h("b", null, title),
      ` ${MODES[mode]} `,
      h("bdi", null, company),
      table.old_rules && h("span.tag", null, "old rules"),
      h(
        "small",
        null,
        standing(table),
        " · ",
        h("time", { datetime: date.toISOString() }, date.toLocaleString(undefined, DATE)),
      ),
    ),
    live
      ? link(started ? "Resume" : "Open", `#/table/${id}`, "small.primary")
      : link(over ? "Result" : "View", `#/table/${id}`, "small"),
    remove,
  );
}

/** Returns a panel of the tables that are still in play, or of all the others. */
export function tableList(menu, title, live) {
  const tables = menu.tables.filter(({ over, playable }) => live === (!over && playable));
  const rows = tables.map((table) => row(menu, table));
  return (
    rows.length > 0 &&
    h("section.panel", { "aria-label": title }, h("h2", null, title), h("ul.tables", null, rows))
  );
}

/** Shows a table whose moves can no longer be replayed, because its game has been edited. */
export function oldTablePage(root, menu, table) {
  const game = menu.games.find(({ name }) => name === table.game);
  const { result, people, over } = table;
  const score = (at) =>
    h("li", null, h("bdi", null, nameAt(table, at)), h("b", null, number(result.scores[at])));
  const loss = over ? "so it has no replay" : "so it cannot go on";
  put(
    root,
    header([game?.title ?? table.game, h("small", null, "Old rules")]),
    h(
      "main.page.narrow",
      null,
      h(
        "section.panel",
        null,
        h("h2", null, standing(table)),
        result && h("ol.seats", { "aria-label": "Scores" }, range(people.length).map(score)),
        h("p", null, `The rules have changed since this game was dealt, ${loss}.`),
        h("div.inline.wide", null, link("All games", "#/"), freshStart(table, "primary")),
      ),
    ),
  );
}
