// The pages before a game: the list of games, and the choice of opponent.
import { HIDDEN, picturedCard } from "./cards.js";
import { button, capital, h, link, put, loadSetting, saveSetting, signed, toast } from "./dom.js";
import { api } from "./net.js";
import { brokenEdit } from "./notices.js";
import { oneAtATime } from "./presses.js";
import { header, loadGameScript } from "./game_screen.js";
import { rulesButton } from "./rules.js";
import { tableList } from "./table_list.js";

const LEVELS = ["Gentle", "Fair", "Strong"];

export const playerName = () => loadSetting("name")?.trim() || "Guest";

export function nameField() {
  const oninput = (event) => saveSetting("name", event.target.value);
  const attributes = { maxlength: 24, placeholder: "Guest", autocomplete: "nickname", oninput };
  return h("label", null, "Your name", h("input", { ...attributes, value: loadSetting("name") }));
}

export function notice(root, reason) {
  const words = h("p", { role: "alert" }, `${capital(reason)}.`);
  const ways = h(
    "div.inline",
    null,
    link("All games", "#/", "primary"),
    button("Try again", () => location.reload()),
  );
  put(root, header("cardlab"), h("main.page.narrow", null, h("section.panel", null, words, ways)));
}

export function gameNamed(menu, name) {
  const game = menu.games.find((each) => each.name === name);
  if (!game) {
    throw new Error("this server has no such game");
  }
  return game;
}

export const openTable = oneAtATime(async (game, mode, terms) => {
  try {
    const { id } = await api("tables", { game: game.name, mode, name: playerName(), ...terms });
    location.hash = `#/table/${id}`;
  } catch (error) {
    toast(error.message);
  }
});

const editFault = ({ broken_edit: fault }) =>
  fault && h("div.notice", { role: "alert" }, h("p", null, brokenEdit(fault)));

async function tile(game) {
  const { emblem = [HIDDEN, HIDDEN], pitch = capital(game.about) } = await loadGameScript(game);
  const name = encodeURIComponent(game.name);
  return h(
    `section.panel.tile.${game.designed ? "" : "modest"}`,
    { "aria-label": game.title },
    game.designed &&
      h(
        "div.fan",
        { "aria-hidden": "true" },
        emblem.map((card) => picturedCard(card)),
      ),
    h("h2", null, game.title),
    h("p.muted", null, pitch),
    editFault(game),
    h(
      "div.inline",
      null,
      link("Play", `#/play/${name}`, game.designed ? "primary" : ""),
      link("Daily", `#/daily/${name}`),
      game.lesson && button("Learn", () => openTable(game, "lesson")),
    ),
  );
}

export async function homePage(root, menu, signal) {
  const tiles = await Promise.all(menu.games.map(tile));
  if (!signal.aborted) {
    put(
      root,
      h(
        "main.page",
        null,
        h(
          "div.masthead",
          null,
          h("h1", { tabindex: -1 }, "cardlab"),
          h("p.muted", null, "Play the bots, or your friends."),
        ),
        tableList(menu, "Still in play", true),
        h("div.tiles", null, tiles),
        tableList(menu, "Finished", false),
      ),
    );
  }
}

function radio(name, value, checked, ...content) {
  return h("label.option", null, h("input", { type: "radio", name, value, checked }), content);
}

function segments(legend, name, options, usual) {
  const radios = options.map(([value, label]) => radio(name, value, value === usual, label));
  return h("fieldset.segments", { hidden: options.length < 2 }, h("legend", null, legend), radios);
}

/** The rated bots come weakest first, in thirds, and the champion stands apart. */
function opponents(game, usual) {
  const ranked = game.bots.filter(({ name, rating }) => rating && name !== game.champion);
  const levelOf = (bot) => {
    if (!bot.rating) {
      return "Not rated";
    }
    return LEVELS[Math.floor((LEVELS.length * ranked.indexOf(bot)) / ranked.length)] ?? "Champion";
  };
  return [...LEVELS, "Champion", "Not rated"].map((level) => {
    const rows = game.bots
      .filter((bot) => levelOf(bot) === level)
      .map(({ name, about, rating }) =>
        radio(
          "bot",
          name,
          name === usual,
          h("span.who", null, h("b", null, capital(name)), h("small", null, about)),
          rating &&
            h(
              "span.rating",
              null,
              h("b", null, game.elo ? Math.round(rating.value) : signed(rating.value, 2)),
              h("small", null, `± ${rating.margin.toFixed(game.elo ? 0 : 2)}`),
            ),
        ),
      );
    return rows.length > 0 && [h("h3", null, level), rows];
  });
}

function provenance({ ladders, elo, unit, house_rules: changed }) {
  if (!ladders.length) {
    return h(
      "p.muted",
      null,
      "This game’s bots have no rating: nobody has measured them for this table.",
    );
  }
  return h(
    "details.muted",
    null,
    h("summary", null, "How the ratings were measured"),
    h(
      "p",
      null,
      elo ? "They are Elo" : `They are the ${unit} won in a game, on average,`,
      " from play among the bots at two seats, with 95% intervals",
      changed ? ", under the default rules and not this table’s:" : ":",
    ),
    ladders.map((command) => h("code", null, command)),
  );
}

export function setupPage(root, menu, signal, name) {
  const game = gameNamed(menu, name);
  const kept = loadSetting(`bot.${name}`);
  const usual = game.bots.some((bot) => bot.name === kept) ? kept : game.bot;
  const onsubmit = (event) => {
    event.preventDefault();
    const { bot, seats, length } = Object.fromEntries(new FormData(event.target));
    saveSetting(`bot.${name}`, bot);
    openTable(game, event.submitter.value, { bot, seats: Number(seats), length: Number(length) });
  };
  const list = h("div.scroll", null, opponents(game, usual));
  const form = h(
    "form.setup",
    { onsubmit },
    h("fieldset.panel.opponents", null, h("legend", null, "Opponent"), list, provenance(game)),
    h(
      "section.panel",
      null,
      segments(
        "Seats",
        "seats",
        game.sizes.map((seats) => [seats, seats]),
        game.seats,
      ),
      segments("Length", "length", [...game.lengths.entries()], game.length),
      nameField(),
    ),
    h(
      "div.inline.launch",
      null,
      h("button.button.primary", { value: "solo" }, "Play the bots"),
      game.sizes.at(-1) > 1 && h("button.button", { value: "room" }, "Invite friends"),
    ),
  );
  put(
    root,
    header(
      game.title,
      rulesButton(game, () => Object.fromEntries(new FormData(form))),
    ),
    h("main.page", null, editFault(game), form),
  );
  list.scrollTop = list.querySelector(":checked").parentNode.offsetTop - list.clientHeight / 2;
}
