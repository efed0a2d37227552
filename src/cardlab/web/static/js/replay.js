// A finished game, scene by scene, marked where a move clearly cost something.
import { button, dialogIsOpen, h, put, range } from "./dom.js";
import { Renderer } from "./renderer.js";
import { api } from "./net.js";
import { GameScreen, championOf, header, loadGameScript } from "./game_screen.js";

const SCENES_LOGGED = 40;

export async function replayPage(root, menu, signal, id) {
  put(
    root,
    header("Replay"),
    h("main.page", null, h("p.muted", null, "The champion is going over your moves…")),
  );
  const { table, scenes, decisions, judged } = await api(`tables/${encodeURIComponent(id)}/replay`);
  const game = menu.games.find(({ name }) => name === table.game);
  const script = await loadGameScript(game);
  if (signal.aborted) {
    return;
  }
  const screen = new GameScreen(root, game, id);
  const marked = range(scenes.length).filter((at) => scenes[at].mark);
  const champion = championOf(game);
  const people = table.people.map((person) => person && { name: person.name, here: true });
  const last = scenes.length - 1;
  let current = 0;

  function go(wanted) {
    const at = Math.max(0, Math.min(wanted, last));
    const { mark, summary, flights } = scenes[at];
    const picks = { open: [], chosen: [], advised: mark?.path ?? [] };
    const ui = new Renderer({ ...table, people, ...scenes[at] }, picks, {
      looks: new Map(),
      aid: true,
    });
    screen.write(
      ui,
      scenes.slice(Math.max(at - SCENES_LOGGED, 0), at + 1).flatMap((s) => s.lines),
      true,
    );
    put(screen.progress, ["Replay", script.progress({ ...ui, ...summary })].filter(Boolean).join(" · "));
    screen.say(
      screen.coach,
      mark && [
        "You: ",
        ui.text(mark.played),
        ".",
        h("br"),
        `${champion} would `,
        ui.text(mark.would),
        `, which is better by about ${mark.cost_text}.`,
      ],
    );
    screen.draw(summary ? script.summary(ui) : script.board(ui), at === current + 1 ? flights : []);
    slider.value = current = at;
  }

  const slider = h("input", {
    type: "range",
    min: 0,
    max: last,
    "aria-label": "Position in the game",
  });
  slider.addEventListener("input", () => go(Number(slider.value)));
  const ticks = marked.map((at) => {
    const tick = h("i");
    tick.style.left = `${(100 * at) / Math.max(last, 1)}%`;
    return tick;
  });
  const verdict = `${champion} found a clearly better move for ${marked.length || "none"} of your ${decisions} decisions.`;
  screen.say(screen.prompt, judged ? verdict : `${champion} could not go over your moves.`);
  put(
    screen.actions,
    h("div.scrubber", null, h("div.ticks", { "aria-hidden": "true" }, ticks), slider),
    button("Back", () => go(current - 1), "repeats"),
    button("Forward", () => go(current + 1), "repeats"),
    marked.length > 0 &&
      button(
        "Next costly move",
        () => go(marked.find((at) => at > current) ?? marked[0]),
        "primary.repeats",
      ),
  );
  const onKey = ({ key, target }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step && target !== slider && !dialogIsOpen()) {
      go(current + step);
    }
  };
  document.addEventListener("keydown", onKey, { signal });
  go(0);
}
