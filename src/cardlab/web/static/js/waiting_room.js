// A table before its game: who sits where, the invitation, and the host's controls.
import { button, capital, h, put, range, share } from "./dom.js";
import { header } from "./game_screen.js";
import { nameField, playerName } from "./lobby.js";
import { isLocal, sharedAddress } from "./net.js";
import { rulesButton } from "./rules.js";
import { removeTable } from "./table_list.js";

function invitation(address) {
  const onfocus = (event) => event.target.select();
  const field = h("input", { value: address, readonly: true, onfocus });
  return h(
    "div.stack",
    null,
    h(
      "div.inline",
      null,
      h("label", null, "Send this link to your friends", field),
      button("Share", () => share(address)),
    ),
    isLocal(address) &&
      h(
        "small.muted",
        null,
        "This address works only on this computer. To let others in, run cardlab serve with --host 0.0.0.0.",
      ),
  );
}

function seatRow({ people, seat, bot, host, invited, seat_names: names }, at, send) {
  const person = people[at];
  const place = names?.[at] ?? `Seat ${at + 1}`;
  const control = (text, label, message) => {
    const node = button(text, () => send(message()), "small");
    node.setAttribute("aria-label", label);
    return node;
  };
  const sit = () => ({ type: "sit", name: playerName(), seat: at });
  const who = (...content) => h("span.who", null, h("small", null, capital(place)), content);
  if (!person) {
    return h(
      "li.vacant",
      null,
      who(`Empty, so ${capital(bot)} plays`),
      control("Sit here", `Sit here: ${place}`, sit),
    );
  }
  const presence = invited.includes(at) ? "has not accepted" : !person.here && "away";
  const tags = [at === seat && "you", at === host && "host", presence].filter(Boolean);
  return h(
    "li",
    null,
    who(
      h("bdi", null, person.name),
      tags.map((tag) => h("span.tag.quiet", null, tag)),
    ),
    seat === host &&
      at !== seat && [
        control("Swap", `Swap seats with ${person.name}`, sit),
        control("Free", `Free the seat of ${person.name}`, () => ({ type: "free", seat: at })),
      ],
  );
}

/** Partners are listed together, so that choosing a seat is choosing a partner. */
function seatList(frame, send) {
  const teams = frame.teams ?? [range(frame.people.length)];
  const heading = (team, at) => {
    if (teams.length === 1) {
      return "You all play as one team";
    }
    return team.includes(frame.seat) ? "Your team" : `Team ${at + 1}`;
  };
  return teams.map((team, at) => [
    frame.teams && h("h3", null, heading(team, at)),
    h(
      "ol.seats",
      { "aria-label": frame.teams && heading(team, at) },
      team.map((seat) => seatRow(frame, seat, send)),
    ),
  ]);
}

function status({ people, seat, host, invited, starts_itself: startsItself }, wasSeated) {
  const named = (at) => h("bdi", null, people[at].name);
  if (seat === null) {
    const room = people.every(Boolean) ? "Every seat is taken." : "Choose a seat, or take any.";
    return [wasSeated ? "The host has freed your seat. " : [named(host), " is the host. "], room];
  }
  if (invited.includes(seat)) {
    return [named(host), " asks for a rematch."];
  }
  if (startsItself) {
    return "The rematch starts when everyone has accepted, and is here.";
  }
  return seat === host ? "You are the host." : ["Waiting for ", named(host), " to start the game."];
}

/** Draws the room, and returns the function that shows each frame in it. */
export function waitingRoom(root, menu, table, game, send) {
  const sit = () => send({ type: "sit", name: playerName() });
  let seated = false;
  let wasSeated = false;
  const submit = h("button.button");
  const onsubmit = (event) => {
    event.preventDefault();
    send({ type: seated ? "rename" : "sit", name: field.value.trim() || "Guest" });
  };
  const naming = h("form.inline", { onsubmit }, nameField(), submit);
  const field = naming.querySelector("input");
  const inviting = invitation(sharedAddress(menu, `table/${table}`));
  const accept = button("Accept the rematch", sit, "primary");
  const start = button("", () => send({ type: "start" }), "primary");
  const leave = button("Leave", () => removeTable(table), "quiet");
  const words = h("p", { role: "status" });
  const seats = h("div.seating", { "aria-live": "polite" });
  const launch = h("div.inline.wide.launch", null, leave, accept, start);
  put(
    root,
    header(
      game.title,
      rulesButton(game, () => ({ table })),
    ),
    h(
      "main.page.waiting",
      null,
      h("section.panel", null, words, inviting, naming),
      h("section.panel", null, h("h2", null, "Who is playing"), seats),
      launch,
    ),
  );

  return (frame) => {
    const { people, seat, host, invited } = frame;
    const focused = seats.querySelector(":focus");
    put(seats, seatList(frame, send));
    if (focused) {
      const buttons = [...seats.querySelectorAll("button")];
      (buttons.find((each) => each.isEqualNode(focused)) ?? buttons[0])?.focus();
    }
    put(words, status(frame, wasSeated));
    const full = people.every(Boolean);
    seated = seat !== null;
    wasSeated ||= seated;
    if (seated && field.defaultValue !== people[seat].name) {
      field.value = field.defaultValue = people[seat].name; // which the server may have numbered
    }
    submit.textContent = seated ? "Rename" : "Take a seat";
    submit.classList.toggle("primary", !seated);
    naming.hidden = !seated && full;
    inviting.hidden = !seated || invited.includes(seat);
    launch.hidden = !seated;
    accept.hidden = !invited.includes(seat);
    start.hidden = seat !== host;
    start.textContent = full ? "Start" : "Fill with bots and start";
    if (invited.length) {
      start.textContent = "Start without the others";
    }
    start.classList.toggle("primary", !invited.length);
  };
}
