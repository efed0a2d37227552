// The prompt and the buttons of a game in progress. Each function is given the `Play`.
import { button, h, link, range, saveSetting } from "./dom.js";

const PLACES = ["first", "second", "third", "fourth", "fifth", "sixth"];

export function hintButton(play) {
  const { frame } = play;
  const ask = () => {
    play.send({ type: "hint" });
    play.hint = { label: "thinking…", path: [] };
    play.draw();
  };
  play.hintsAreMoves ||= frame.moves.some(([, first]) => /^!Hint\b/.test(first));
  const node = button(play.hintsAreMoves ? "Advice" : "Hint", ask, "small");
  node.disabled = !play.candidates().length || Boolean(frame.window || play.hint);
  return node;
}

export function aidSwitch(play, on) {
  const toggle = () => {
    saveSetting("aid", on ? "off" : "on");
    play.draw();
  };
  const node = button("Memory aid", toggle, "small");
  node.setAttribute("aria-pressed", on);
  return node;
}

/** Returns what the bar says, and then its buttons. */
export function bar(play, ui) {
  const { frame, script } = play;
  const signal = (type) => () => {
    play.send({ type });
    play.waiting = true;
    play.draw();
  };
  if (play.lost) {
    return ["The connection is lost. Trying again…"];
  }
  if (frame.fault) {
    return [`Play has stopped: ${frame.fault}.`, button("Try again", () => location.reload())];
  }
  if (frame.result) {
    return ending(play, ui);
  }
  if (play.waiting && !frame.moves.length) {
    return [""];
  }
  if (frame.people[frame.seat].covered) {
    return ["A bot is playing for you.", button("I’m back", signal("back"), "primary")];
  }
  if (play.reading() && frame.unready.includes(frame.seat)) {
    const study = () => {
      play.read = frame.step;
      play.draw();
    };
    return ["", button(script.next, script.study ? study : signal("ready"), "primary.proceed")];
  }
  if (ui.studying) {
    return [script.study, button("Ready", () => play.endStudy(), "primary.proceed")];
  }
  const awaited = frame.choosing && !frame.moves.length ? frame.choosing : frame.unready;
  if (awaited.length) {
    return [ui.text(`Waiting for ${awaited.map((seat) => `{@${seat}}`).join(", ")}…`)];
  }
  if (!frame.moves.length) {
    return [frame.window ? "Any matches?" : ui.text(`Waiting for {@${frame.turn}}…`)];
  }
  const offered = ui.picks.open.filter((pick) => pick?.startsWith("!"));
  const { control, picks = offered } = script.buttons?.(ui, offered) ?? {};
  return [
    ui.text(script.prompt(ui)),
    control,
    picks.map((pick) => action(play, ui, pick)),
    play.chosen.length > 0 && !play.waiting && button("Cancel", () => play.choose([]), "quiet"),
  ];
}

function action(play, ui, pick) {
  const [label, note] = pick.slice(1).split(" · ");
  const kinds = [
    ui.picks.advised.includes(pick) && "advised",
    play.script.primary?.test(label) && "primary",
  ];
  const attributes = { type: "button", "data-pick": pick };
  const content = [h("span", null, ui.text(label)), note && h("small", null, note)];
  return h(`button.button.${kinds.filter(Boolean).join(".")}`, attributes, content);
}

function ending(play, ui) {
  const { frame, game } = play;
  const { ranks, payoffs, teams } = frame.result;
  const rank = ranks[frame.seat];
  const winners = range(ui.seats).filter((seat) => ranks[seat] === 1);
  const named = winners.map((seat) => `{@${seat}}`).join(" and ");
  const tied = teams ? teams.filter(([seat]) => ranks[seat] === 1) : winners;
  let verdict = `${named} ${tied.length > 1 ? "share first place" : "won the game"}`;
  const placed = ui.seats > 2 && !teams;
  verdict += rank === 1 ? "!" : placed ? `. You came ${PLACES[rank - 1] ?? `${rank}th`}.` : ".";
  if (teams?.length === 1) {
    verdict = `Together you scored ${ui.number(payoffs[frame.seat])}.`;
  }
  const own = play.script.verdict?.(ui);
  const score = (seat) => [
    seat > 0 && " · ",
    h("bdi", null, ui.name(seat)),
    ` ${ui.number(frame.scores[seat])}`,
  ];
  const again = () => {
    play.wantsRematch = true;
    play.send({ type: "again" });
  };
  if (play.wantsRematch && frame.sequel) {
    location.hash = `#/table/${frame.sequel}`;
  }
  return [
    [
      h("strong.verdict", null, ui.text(own ?? (ui.seats > 1 ? verdict : "The game is over."))),
      !own && ui.seats <= 2 && range(ui.seats).map(score),
    ],
    frame.day
      ? link("Leaderboard", `#/daily/${encodeURIComponent(game.name)}/${frame.day}`, "primary")
      : button(frame.sequel ? "Join the rematch" : "Play again", again, "primary"),
    link("Replay", `#/replay/${play.table}`),
  ];
}
