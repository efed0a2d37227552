// A table's page: the waiting room until the game starts, and then the game.
import { button, capital, h, put, share, toast } from "./dom.js";
import { nameField, notice, playerName } from "./lobby.js";
import { connect, pageAddress } from "./net.js";
import { Play } from "./play.js";
import { header, loadGameScript } from "./game_screen.js";
import { rulesButton } from "./rules.js";

const LOOPBACK = /^(localhost|127\..*|\[::1\])$/;

function waitingRoom(root, table, game, send) {
  const address = pageAddress(`table/${table}`);
  const seats = h("ol.seats", { "aria-live": "polite" });
  const controls = h("div");
  const sit = (event) => {
    event.preventDefault();
    send({ type: "sit", name: playerName() });
  };
  const joining = h(
    "form",
    { onsubmit: sit },
    nameField(),
    h("button.button.primary", null, "Take a seat"),
  );
  const invitation = h("input", {
    value: address,
    readonly: true,
    onfocus: (event) => event.target.select(),
  });
  const start = button("", () => send({ type: "start" }), "primary");
  const hosting = h(
    "div.stack",
    null,
    h(
      "div.inline",
      null,
      h("label", null, "Send this link to your friends", invitation),
      button("Share", () => share(address)),
    ),
    LOOPBACK.test(location.hostname) &&
      h(
        "small.muted",
        null,
        "This address works only on this computer. To let others in, run cardlab serve with --host 0.0.0.0, and open it by this computer’s address.",
      ),
    start,
  );
  put(
    root,
    header(
      game.title,
      rulesButton(game, () => ({ table })),
    ),
    h(
      "main.page.narrow",
      null,
      h("section.panel", null, h("h2", null, "Who is playing"), seats, controls),
    ),
  );
  return ({ people, seat, bot }) => {
    const row = (person, at) =>
      person
        ? h(
            "li",
            null,
            h("bdi", null, person.name),
            h("span.tag.quiet", null, at === seat ? "you" : person.here ? "here" : "away"),
          )
        : h("li.vacant", null, "Empty", h("span", null, `${capital(bot)} will play here`));
    put(seats, people.map(row));
    const full = people.every(Boolean);
    start.textContent = full ? "Start" : "Fill with bots and start";
    const wanted = seat !== null ? hosting : full ? h("p", null, "Every seat is taken.") : joining;
    if (controls.firstChild !== wanted) {
      put(controls, wanted);
    }
  };
}

export function tablePage(root, menu, signal, table) {
  let play, waiting;
  let handled = Promise.resolve();

  async function handle(frame) {
    if (frame.type === "closed") {
      notice(root, frame.reason);
    } else if (frame.type === "refused") {
      (play ? play.refused.bind(play) : toast)(frame.reason);
    } else if (frame.type === "hint") {
      play.showHint(frame);
    } else {
      const game = menu.games.find(({ name }) => name === frame.game);
      const script = await loadGameScript(game);
      if (signal.aborted) {
        return;
      }
      if (frame.started) {
        play ??= new Play(root, table, game, script, send, signal);
        play.show(frame);
      } else {
        waiting ??= waitingRoom(root, table, game, send);
        waiting(frame);
      }
    }
  }

  // Frames wait their turn while the game's script loads.
  const onFrame = (frame) => {
    handled = handled.then(() => handle(frame)).catch(reportError);
  };
  const onLost = () =>
    play ? play.disconnected() : toast("no connection to the table; trying again");
  const send = connect(table, signal, onFrame, onLost);
  put(root, header("cardlab"), h("main.page", null, h("p.muted", null, "Finding the table…")));
}
