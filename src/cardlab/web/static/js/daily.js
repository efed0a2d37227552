// The daily challenge's page: the day's terms, one's own try, and the leaderboard.
import { button, capital, h, link, number, put, share, signed } from "./dom.js";
import { gameNamed, nameField, openTable } from "./lobby.js";
import { api, sharedAddress } from "./net.js";
import { header } from "./game_screen.js";

const DAY_MS = 86_400_000;

/** Returns what the leaderboard ranks by: a column's heading, a sentence, and a score in words. */
function measure({ unit }, meaning, bot) {
  const rival = capital(bot);
  const lead = (score) =>
    score
      ? `${number(Math.abs(score))} ${unit} ${score > 0 ? "ahead of" : "behind"} ${rival}`
      : `Level with ${rival}`;
  return {
    score: {
      heading: capital(unit),
      about: `Players are ranked by their own ${unit}, the most first.`,
      words: (score) => `${signed(score)} ${unit}`,
    },
    penalty: {
      heading: "Penalty",
      about: `Players are ranked by their penalty ${unit}, the fewest first.`,
      words: (score) => `${number(-score)} penalty ${unit}`,
      cell: (score) => number(-score),
    },
    lead: {
      heading: "Lead",
      about: `Players are ranked by their lead: the ${unit} by which they finished ahead of ${rival}, or behind.`,
      words: lead,
    },
    payoff: {
      heading: "Payoff",
      about: "Players are ranked by their payoff: the number in which the game’s rules sum up a result. More is better.",
      words: (score) => `Payoff ${signed(score)}`,
    },
  }[meaning];
}

/** Returns the scores as the table last showed them, the player's own first. */
function finalScores([own, ...rivals], bot) {
  const theirs = rivals.length ? ` · ${capital(bot)} ${rivals.map(number).join(", ")}` : "";
  return `You ${number(own)}${theirs}`;
}

function leaderboard(game, { leaders, own, meaning }, bot) {
  if (!leaders.length) {
    return h("p.muted", null, "Nobody has finished it.");
  }
  const { heading, about, cell = signed } = measure(game, meaning, bot);
  const rows = own && !leaders.some(({ you }) => you) ? [...leaders, own] : leaders;
  const row = ({ place, name, score, you }) =>
    h(
      `tr.${you ? "you" : ""}`,
      null,
      h("td", null, place),
      h("th", { scope: "row" }, h("bdi", null, name), you && h("span.tag", null, "you")),
      h("td", null, cell(score)),
    );
  const headings = ["Place", "Name", heading].map((text) => h("th", { scope: "col" }, text));
  return h(
    "table.leaders",
    null,
    h("caption.muted", null, about),
    h("thead", null, h("tr", null, headings)),
    h("tbody", null, rows.map(row)),
  );
}

function ownTry(game, standings, address) {
  const { own, table, day, today, players, meaning, bot } = standings;
  if (own) {
    const details = [own.scores && finalScores(own.scores, bot), `Place ${own.place} of ${players}`];
    return [
      h("p.big", null, measure(game, meaning, bot).words(own.score)),
      h("p", null, details.filter(Boolean).join(". "), "."),
      h("p.copy", null, standings.share),
      h(
        "div.inline",
        null,
        button("Share", () => share(`${standings.share}\n${address}`), "primary"),
        !standings.old_rules && link("Replay", `#/replay/${table}`),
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
          standings.old_rules && h("p.muted", null, "It was played under earlier rules."),
          ownTry(game, standings, sharedAddress(menu, route)),
        ),
        h("section.panel", null, h("h2", null, "Leaderboard"), leaderboard(game, standings, bot)),
        standings.earlier.map((board) =>
          h(
            "section.panel",
            { "aria-label": "Under earlier rules" },
            h("h2", null, "Under earlier rules"),
            leaderboard(game, board, bot),
          ),
        ),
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
