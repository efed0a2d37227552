// The frame around a game, shared by play and replay: a header, the board, a bar and the log.
import { button, capital, dialog, h, put } from "./dom.js";
import { animate, deal, flip, measurePlaces } from "./animation.js";
import defaultTable from "./default_table.js";
import { rulesButton } from "./rules.js";

const LINES_SHOWN = 120;
const FITS = [1, 0.9, 0.8, 0.7]; // a table that is too tall even so scrolls
const scripts = new Map();

/** Returns the script that draws a game, once its style sheet has loaded too. */
export async function loadGameScript(game) {
  if (game.designed && !scripts.has(game.name)) {
    const folder = new URL(`games/${encodeURIComponent(game.name)}/`, location.href);
    const styled = new Promise((done) => {
      const href = `${folder}table.css`;
      document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done }));
    });
    const [script] = await Promise.all([import(`${folder}table.js`), styled]);
    scripts.set(game.name, script.default);
  }
  return scripts.get(game.name) ?? defaultTable;
}

export const championOf = (game) => capital(game.champion.split(":")[0]);

export function header(title, ...tools) {
  const home = h("a.home", { href: "#/", "aria-label": "All games" }, "‹");
  return h("header.top", null, home, h("h1", { tabindex: -1 }, title), h("div.tools", null, tools));
}

export class GameScreen {
  constructor(root, game, table) {
    this.progress = h("small");
    this.tools = h("span.tools");
    this.help = h("span.tools");
    this.board = h("div.board");
    this.coach = h("p.coach", { "aria-live": "polite" });
    this.prompt = h("p.prompt", { "aria-live": "polite" });
    this.announcer = h("p.unseen", { "aria-live": "assertive" });
    this.timer = h("div.timer", { "aria-hidden": "true" });
    this.actions = h("div.actions", { role: "group", "aria-label": "Actions" });
    this.log = h("ol", { tabindex: 0, "aria-label": "What has happened" });
    const lines = () => this.log.cloneNode(true);
    const expand = () => dialog("What has happened", h("div.history", null, lines()));
    this.node = h(
      "div.screen",
      null,
      header(
        [game.title, this.progress],
        this.tools,
        rulesButton(game, () => ({ table })),
      ),
      h(
        "main",
        null,
        this.board,
        h("div.bar", null, this.timer, this.announcer, this.coach, this.prompt, this.actions),
      ),
      h(
        "aside.log",
        null,
        h("h2", null, "Log"),
        h("div", { role: "log" }, this.log),
        this.help,
        button("Log", expand, "small"),
      ),
    );
    put(root, this.node);
    new ResizeObserver(() => (this.log.scrollTop = this.log.scrollHeight)).observe(this.log);
    new ResizeObserver(() => this.fit()).observe(this.board, { box: "border-box" });
  }

  /** Shrinks the cards until the whole table is in view. */
  fit() {
    for (const fit of FITS) {
      this.board.style.setProperty("--fit", fit);
      if (this.board.scrollHeight <= this.board.clientHeight) {
        break;
      }
    }
  }

  draw(content, flights = [], dealt = false) {
    const before = measurePlaces(this.board);
    put(this.board, content);
    this.fit();
    if (dealt) {
      deal(this.board);
    } else {
      flip(this.board, before, flights);
      animate(this.board, before, flights);
    }
  }

  /** Changes a live region only if it would read otherwise, or it would be read out again. */
  say(region, ...content) {
    const fresh = h("span", null, content);
    if (!fresh.isEqualNode(region.firstChild)) {
      put(region, fresh.childNodes.length > 0 && fresh);
    }
  }

  write(ui, lines, clear) {
    if (clear) {
      put(this.log);
    }
    this.log.append(...lines.map((line) => h("li", null, ui.text(line))));
    [...this.log.children].slice(0, -LINES_SHOWN).forEach((line) => line.remove());
    this.log.scrollTop = this.log.scrollHeight;
  }
}
