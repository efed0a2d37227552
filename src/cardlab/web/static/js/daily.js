// The daily challenge's page: the day's terms, one's own try, and the leaderboard.
import { button, capital, h, link, put, share, signed } from "./dom.js";
import { gameNamed, nameField, openTable } from "./lobby.js";
import { api, pageAddress } from "./net.js";
import { header } from "./game_screen.js";

const DAY_MS = 86_400_000;

function leaderboard(game, { leaders, own }) {
  if (!leaders.length) {
    return h("p.muted", null, "Nobody has finished it.");
  }
  const rows = own && !leaders.some(({ you }) => you) ? [...leaders, own] : leaders;
  const row = ({ place, name, score, you }) =>
    h(
      `tr.${you ? "you" : ""}`,
      null,
      h("td", null, place),
      h("th", { scope: "row" }, h("bdi", null, name), you && h("span.tag", null, "you")),
      h("td", null, signed(score)),
    );
  const headings = ["Place", "Name", capital(game.unit)].map((text) =>
    h("th", { scope: "col" }, text),
  );
  return h(
    "table.leaders",
    null,
    h("thead", null, h("tr", null, headings)),
    h("tbody", null, rows.map(row)),
  );
}

function ownTry(game, standings, route) {
  const { own, table, day, today, players } = standings;
  if (own) {
    return [
      h(
        "p.big",
        null,
        `${signed(own.score)} ${game.unit}`,
        h("small", null, `place ${own.place} of ${players}`),
      ),
      h("p.copy", null, standings.share),
      h(
        "div.inline",
        null,
        button("Share", () => share(`${standings.share}\n${pageAddress(route)}`), "primary"),
        link("Replay", `#/replay/${table}`),
      ),
    ];
  }
  if (table) {
    return link("Resume your try", `#/table/${table}`, "primary");
  }
  const onsubmit = (event) => {
    event.preventDefault();
    openTable(game, "daily");
  };
  return (
    day === today &&
    h("form", { onsubmit }, nameField(), h("button.button.primary", null, "Take your one try"))
  );
}

export async function dailyPage(root, menu, signal, name, wanted) {
  const game = gameNamed(menu, name);
  const standings = await api(
    `daily?${new URLSearchParams({ game: name, ...(wanted && { day: wanted }) })}`,
  );
  const { day, today, bot } = standings;
  const route = `daily/${encodeURIComponent(name)}`;
  const earlier = new Date(Date.parse(day) - DAY_MS).toISOString().slice(0, 10);
  const terms = `${game.lengths[game.length]} against ${capital(bot)}. Everyone gets the same cards, one try and no hints.`;
  if (!signal.aborted) {
    put(
      root,
      header([game.title, h("small", null, "Daily challenge")]),
      h(
        "main.page.narrow",
        null,
        h(
          "section.panel",
          null,
          h("h2", null, `${day} (UTC)`),
          h("p.muted", null, terms),
          ownTry(game, standings, route),
        ),
        h("section.panel", null, h("h2", null, "Leaderboard"), leaderboard(game, standings)),
        h(
          "div.inline",
          null,
          link("The day before", `#/${route}/${earlier}`, "quiet"),
          day !== today && link("Today", `#/${route}`, "quiet"),
        ),
      ),
    );
  }
}
