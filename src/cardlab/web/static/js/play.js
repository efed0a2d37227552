// A game in progress: the frames that arrive, the picks that make a move, and the bar below.
import { HIDDEN, spoken } from "./cards.js";
import { button, h, link, put, range, recall, remember, toast } from "./dom.js";
import { keepingFocus, labelKeys, listenToKeys } from "./keys.js";
import { Kit } from "./kit.js";
import { Stage, championOf } from "./stage.js";

const LOOK_MS = 3000;
const LATE_MS = 400;
const PLACES = ["first", "second", "third", "fourth", "fifth", "sixth"];

export class Play {
  chosen = [];
  /** A press that was meant for a window that has just shut must not make another move. */
  deafUntil = 0;
  /** The places that were looked at a moment ago, with the face that this seat saw. */
  looks = new Map();

  constructor(root, table, game, skin, send, signal) {
    Object.assign(this, { table, game, skin, send, signal });
    this.stage = new Stage(root, game);
    this.stage.node.addEventListener("click", (event) => {
      const place = event.target.closest("[data-pick]")?.dataset.pick;
      if (place && event.timeStamp > this.deafUntil) {
        this.pick(place);
      }
    });
    listenToKeys(this.stage, () => this.choose([]), signal);
  }

  show(frame) {
    const old = this.frame;
    if (frame.step !== old?.step) {
      Object.assign(this, { chosen: [], hint: null, openedAt: performance.now() });
    }
    if (old?.window && old.moves.length && !this.waiting && !frame.window) {
      this.deafUntil = performance.now() + LATE_MS;
    }
    if (frame.log) {
      this.openedAt = null; // it cannot say how long ago a window opened, so the server will
    }
    Object.assign(this, { frame, waiting: false, lost: false });
    frame.flights.forEach((flight) => flight.slice(0, 2).forEach((end) => this.looks.delete(end)));
    frame.looks.forEach(([place, card]) => this.look(place, card));
    if (frame.summary) {
      this.looks.clear();
    }
    this.stage.write(this.kit(), frame.log ?? frame.lines, Boolean(frame.log));
    this.draw(frame.flights);
    this.runTimer(frame.window);
    // A card that shows only for a moment is read out, but kept out of the log.
    const glimpsed = [...frame.looks, ...frame.flights].map((each) => each.at(-1));
    const faces = new Set(glimpsed.filter((card) => card && card !== HIDDEN));
    const logged = frame.lines.join();
    this.stage.say(
      this.stage.aloud,
      [...faces]
        .filter((card) => !logged.includes(`{${card}}`))
        .map(spoken)
        .join(", "),
    );
  }

  advise(hint) {
    if (hint.step === this.frame.step) {
      this.hint = hint;
      this.choose([]);
    }
  }

  refused(reason) {
    toast(reason);
    Object.assign(this, { waiting: false, hint: null });
    this.choose([]);
  }

  disconnected() {
    this.lost = true;
    this.choose([]);
  }

  look(place, card) {
    const look = { card };
    this.looks.set(place, look);
    setTimeout(() => {
      if (this.looks.get(place) === look && !this.signal.aborted) {
        this.looks.delete(place);
        this.draw();
      }
    }, LOOK_MS);
  }

  /** Returns the moves that the picks so far could lead to, each an action and then its path. */
  candidates() {
    const moves = this.waiting || this.lost ? [] : this.frame.moves;
    return moves.filter((move) => this.chosen.every((place, at) => move[at + 1] === place));
  }

  choose(places) {
    this.chosen = places;
    const move = this.candidates().find((each) => each.length === places.length + 1);
    if (move) {
      const ms = this.frame.window && this.openedAt ? performance.now() - this.openedAt : null;
      this.send({ type: "move", step: this.frame.step, action: move[0], ms });
      this.waiting = true;
    }
    this.draw();
  }

  pick(place) {
    const at = this.chosen.indexOf(place);
    this.choose(at < 0 ? [...this.chosen, place] : this.chosen.slice(0, at));
  }

  kit() {
    const { frame, chosen } = this;
    const open = [...new Set(this.candidates().map((move) => move[chosen.length + 1]))];
    const advised = frame.coach && new Set(frame.moves.map(([action]) => action)).size === 1;
    const picks = {
      open,
      chosen: this.waiting && !frame.window ? [] : chosen,
      advised: advised ? open : (this.hint?.path ?? []),
    };
    const studying = frame.unready.includes(frame.seat) && !this.reading();
    return new Kit(frame, picks, { looks: this.looks, studying, aid: recall("aid") === "on" });
  }

  /** Whether a round's result is on show. In a game with a deal to study, that comes after it. */
  reading() {
    return Boolean(this.frame.summary) && this.read !== this.frame.step;
  }

  draw(flights = []) {
    const { stage, skin, frame } = this;
    const kit = this.kit();
    const reading = this.reading();
    const round = `${frame.deal} ${frame.round}`;
    const dealt = !reading && round !== this.drawnRound && (this.drawnRound || frame.step === 0);
    this.drawnRound = reading ? "result" : round;
    keepingFocus(stage, () => {
      put(stage.progress, skin.progress(reading ? { ...kit, ...frame.summary } : kit));
      put(stage.tools, skin.memory && this.aidSwitch(kit.aid));
      put(stage.help, frame.hints && !frame.result && this.hintButton());
      const [prompt, ...actions] = this.bar(kit);
      const { hint } = this;
      const advice = hint
        ? [
            `${championOf(this.game)} ${hint.path.length ? "suggests: " : "is "}`,
            kit.text(hint.label),
          ]
        : kit.text(frame.coach ?? "");
      stage.say(stage.coach, advice);
      stage.say(stage.prompt, prompt);
      put(stage.actions, actions);
      stage.draw(reading ? skin.summary(kit) : skin.board(kit), flights, dealt);
      labelKeys(stage.board);
    });
    const mine = kit.picks.open.some(Boolean);
    stage.node.dataset.state = frame.result ? "over" : mine ? "choosing" : "waiting";
    stage.node.classList.toggle("racing", Boolean(frame.window) && mine);
    document.title = `${mine && !frame.window ? "Your turn · " : ""}${this.game.title}`;
  }

  hintButton() {
    const { frame } = this;
    const ask = () => {
      this.send({ type: "hint" });
      this.hint = { label: "thinking…", path: [] };
      this.draw();
    };
    const node = button("Hint", ask, "small");
    node.disabled = !frame.moves.length || Boolean(frame.window || this.hint);
    return node;
  }

  aidSwitch(on) {
    const flick = () => {
      remember("aid", on ? "off" : "on");
      this.draw();
    };
    const node = button("Memory aid", flick, "small");
    node.setAttribute("aria-pressed", on);
    return node;
  }

  /** Returns what the bar says, and then its buttons. */
  bar(kit) {
    const { frame, skin } = this;
    const signal = (type) => () => {
      this.send({ type });
      this.waiting = true;
      this.draw();
    };
    if (this.lost) {
      return ["The connection is lost. Trying again…"];
    }
    if (frame.fault) {
      return [`Play has stopped: ${frame.fault}.`, button("Try again", () => location.reload())];
    }
    if (frame.result) {
      return this.ending(kit);
    }
    if (this.waiting && !frame.moves.length) {
      return [""];
    }
    if (frame.people[frame.seat].covered) {
      return ["A bot is playing for you.", button("I’m back", signal("back"), "primary")];
    }
    if (this.reading() && frame.unready.includes(frame.seat)) {
      const study = () => {
        this.read = frame.step;
        this.draw();
      };
      return ["", button(skin.next, skin.study ? study : signal("ready"), "primary.proceed")];
    }
    if (kit.studying) {
      return [skin.study, button("Ready", signal("ready"), "primary.proceed")];
    }
    if (frame.unready.length) {
      return [kit.text(`Waiting for ${frame.unready.map((seat) => `{@${seat}}`).join(", ")}…`)];
    }
    if (!frame.moves.length) {
      return [frame.window ? "Any matches?" : kit.text(`Waiting for {@${frame.turn}}…`)];
    }
    return [
      kit.text(skin.prompt(kit)),
      kit.picks.open.filter((pick) => pick?.startsWith("!")).map((pick) => this.action(kit, pick)),
      this.chosen.length > 0 && !this.waiting && button("Cancel", () => this.choose([]), "quiet"),
    ];
  }

  action(kit, pick) {
    const [label, note] = pick.slice(1).split(" · ");
    const kinds = [
      kit.picks.advised.includes(pick) && "advised",
      this.skin.primary?.test(label) && "primary",
    ];
    const attributes = { type: "button", "data-pick": pick };
    const content = [h("span", null, kit.text(label)), note && h("small", null, note)];
    return h(`button.button.${kinds.filter(Boolean).join(".")}`, attributes, content);
  }

  ending(kit) {
    const { frame, game } = this;
    const { ranks } = frame.result;
    const rank = ranks[frame.seat];
    const winners = range(kit.seats).filter((seat) => ranks[seat] === 1);
    const named = winners.map((seat) => `{@${seat}}`).join(" and ");
    let verdict = `${named} ${winners.length > 1 ? "share first place" : "won the game"}`;
    verdict +=
      rank === 1 ? "!" : kit.seats > 2 ? `. You came ${PLACES[rank - 1] ?? `${rank}th`}.` : ".";
    const score = (seat) => [
      seat > 0 && " · ",
      h("bdi", null, kit.name(seat)),
      ` ${kit.number(frame.scores[seat])}`,
    ];
    const again = () => {
      this.wantsSequel = true;
      this.send({ type: "again" });
    };
    if (this.wantsSequel && frame.sequel) {
      location.hash = `#/table/${frame.sequel}`;
    }
    return [
      [
        h("strong.verdict", null, kit.seats > 1 ? kit.text(verdict) : "The game is over."),
        kit.seats <= 2 && range(kit.seats).map(score),
      ],
      frame.day
        ? link("Leaderboard", `#/daily/${encodeURIComponent(game.name)}/${frame.day}`, "primary")
        : button(frame.sequel ? "Join the rematch" : "Play again", again, "primary"),
      link("Replay", `#/replay/${this.table}`),
    ];
  }

  runTimer(race) {
    this.countdown?.cancel();
    if (race?.left_ms && this.frame.moves.length) {
      const transform = [`scaleX(${race.left_ms / race.ms})`, "scaleX(0)"];
      this.countdown = this.stage.timer.animate({ transform }, race.left_ms);
    }
  }
}
