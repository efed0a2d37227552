// A game in progress: the frames that arrive, and the picks that make a move.
import { HIDDEN, spoken } from "./cards.js";
import { aidSwitch, bar, hintButton } from "./controls.js";
import { put, loadSetting, saveSetting, toast } from "./dom.js";
import { keepingFocus, labelKeys, listenToKeys } from "./keys.js";
import { Looks } from "./looks.js";
import { afterPicking, freshStarts, orders } from "./picks.js";
import { Renderer } from "./renderer.js";
import { GameScreen, championOf } from "./game_screen.js";

const LATE_MS = 400;

export class Play {
  chosen = [];
  /** A press that was meant for a window that has just shut must not make another move. */
  ignoreClicksUntil = 0;
  /** The latest round whose deal the player has said that they have seen. */
  studied = loadSetting("studied");

  constructor(root, table, game, script, send, signal) {
    Object.assign(this, { table, game, script, send, signal });
    this.looks = new Looks(() => this.draw(), signal);
    this.screen = new GameScreen(root, game, table);
    this.screen.node.addEventListener("click", (event) => {
      const place = event.target.closest("[data-pick]")?.dataset.pick;
      if (place && event.timeStamp > this.ignoreClicksUntil) {
        this.pick(place);
      }
    });
    listenToKeys(this.screen, () => this.choose([]), signal);
  }

  show(frame) {
    const old = this.frame;
    if (frame.step !== old?.step) {
      Object.assign(this, { chosen: [], hint: null, openedAt: performance.now() });
    }
    if (old?.window && old.moves.length && !this.waiting && !frame.window) {
      this.ignoreClicksUntil = performance.now() + LATE_MS;
    }
    if (frame.log) {
      this.openedAt = null; // it cannot say how long ago a window opened, so the server will
    }
    Object.assign(this, { frame, waiting: false, lost: false });
    this.looks.follow(frame);
    this.screen.write(this.ui(), frame.log ?? frame.lines, Boolean(frame.log));
    this.draw(frame.flights);
    this.runTimer(frame.window);
    // A card that shows only for a moment is read out, but kept out of the log.
    const glimpsed = [...frame.looks, ...frame.flights].map((each) => each.at(-1));
    const faces = new Set(glimpsed.filter((card) => card && card !== HIDDEN));
    const logged = frame.lines.join();
    this.screen.say(
      this.screen.announcer,
      [...faces]
        .filter((card) => !logged.includes(`{${card}}`))
        .map(spoken)
        .join(", "),
    );
  }

  showHint(hint) {
    if (hint.step === this.frame.step) {
      this.hint = hint;
      this.choose([]);
    }
  }

  refused(reason) {
    toast(reason);
    Object.assign(this, { waiting: false, hint: null, wantsRematch: false });
    this.choose([]);
  }

  disconnected() {
    this.lost = true;
    if (!this.hint?.path.length) {
      this.hint = null; // one that was asked for will not come now
    }
    this.choose([]);
  }

  /** Returns the moves that the picks so far could lead to, each an action and then its path. */
  candidates() {
    const moves = this.waiting || this.lost || this.studying() ? [] : this.frame.moves;
    if (this.script.flexible) {
      return moves.flatMap((move) => orders(move, this.chosen));
    }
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
    const strictly = at < 0 ? [...this.chosen, place] : this.chosen.slice(0, at);
    this.choose(
      this.script.flexible ? afterPicking(this.frame.moves, this.chosen, place) : strictly,
    );
  }

  ui() {
    const { frame, chosen } = this;
    const next = [...new Set(this.candidates().map((move) => move[chosen.length + 1]))];
    const open = this.script.flexible && next[0] ? [...next, ...freshStarts(frame.moves)] : next;
    const advised = frame.coach && new Set(frame.moves.map(([action]) => action)).size === 1;
    const picks = {
      open,
      next,
      chosen: this.waiting && !frame.window ? [] : chosen,
      advised: advised ? open : (this.hint?.path ?? []),
    };
    return new Renderer(frame, picks, {
      looks: this.looks.places,
      studying: this.studying(),
      aid: loadSetting("aid") === "on",
    });
  }

  /** Whether a round's result is on show. In a game with a deal to study, that comes after it. */
  reading() {
    return Boolean(this.frame.summary) && this.read !== this.frame.step;
  }

  roundName() {
    return `${this.table} ${this.frame.deal} ${this.frame.round}`;
  }

  /** Whether the deal is on show. If the round has begun without the player, it still is. */
  studying() {
    const { frame } = this;
    const missed = this.script.study && frame.new_deal && this.studied !== this.roundName();
    return !this.reading() && (frame.unready.includes(frame.seat) || Boolean(missed));
  }

  endStudy() {
    this.studied = this.roundName();
    saveSetting("studied", this.studied);
    this.send({ type: "ready" });
    this.waiting = this.frame.unready.includes(this.frame.seat);
    this.draw();
  }

  draw(flights = []) {
    const { screen, script, frame } = this;
    const ui = this.ui();
    const reading = this.reading();
    const round = this.roundName();
    const dealt = !reading && round !== this.drawnRound && (this.drawnRound || frame.step === 0);
    this.drawnRound = reading ? "result" : round;
    keepingFocus(screen, () => {
      put(screen.progress, script.progress(reading ? { ...ui, ...frame.summary } : ui));
      put(screen.tools, script.memory && aidSwitch(this, ui.aid));
      put(screen.help, frame.hints && !frame.result && hintButton(this));
      const [prompt, ...actions] = bar(this, ui);
      const { hint } = this;
      const advice = hint
        ? [
            `${championOf(this.game)} ${hint.path.length ? "suggests: " : "is "}`,
            ui.text(hint.label),
          ]
        : ui.text(frame.coach ?? "");
      screen.say(screen.coach, advice);
      screen.say(screen.prompt, prompt);
      put(screen.actions, actions);
      screen.draw(reading ? script.summary(ui) : script.board(ui), flights, dealt);
      labelKeys(screen.board);
    });
    const mine = ui.picks.open.some(Boolean);
    screen.node.dataset.state = frame.result ? "over" : mine ? "choosing" : "waiting";
    screen.node.classList.toggle("racing", Boolean(frame.window) && mine);
    document.title = `${mine && !frame.window ? "Your turn · " : ""}${this.game.title}`;
  }

  runTimer(race) {
    this.countdown?.cancel();
    if (race?.left_ms && this.frame.moves.length) {
      const transform = [`scaleX(${race.left_ms / race.ms})`, "scaleX(0)"];
      this.countdown = this.screen.timer.animate({ transform }, race.left_ms);
    }
  }
}
