// What the people at a table should know besides the game. It is shown above the page.
import { button, capital, h, put } from "./dom.js";
import { freshStart } from "./table_list.js";

const SECOND_MS = 1000;

export const brokenEdit = (fault) => [
  "The latest edit is not in use, and new tables get the last rules that worked. ",
  h("code", null, capital(fault)),
];

function fallback([bot, weaker]) {
  return weaker
    ? `${capital(bot)} failed, so a weaker bot, ${capital(weaker)}, has moved in its place.`
    : `${capital(bot)} failed, and no other bot could take over. Simple legal moves are being made in its place.`;
}

export class Notices {
  node = h("div.notices");
  dismissed = new Set();

  constructor(root, table, send, signal) {
    Object.assign(this, { root, table, send });
    this.lasting = h("div", { role: "status" });
    this.countdowns = h("div.countdowns");
    put(this.node, this.lasting, this.countdowns);
    signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  /** Call it after the page has been put in `root`, and before the board is fitted to its space. */
  show(frame) {
    this.frame = frame;
    if (!this.node.isConnected) {
      this.root.prepend(this.node);
    }
    this.drawLasting();
    put(this.countdowns);
    clearTimeout(this.timer);
    const clocks = (frame.countdowns ?? []).map((countdown) => this.addCountdown(countdown));
    const tick = () => {
      clocks.forEach((clock) => clock());
      this.timer = clocks.length && setTimeout(tick, SECOND_MS / 4);
    };
    tick();
  }

  /** With no connection, the page cannot know whether a countdown still runs. */
  disconnected() {
    if (this.frame) {
      this.show({ ...this.frame, countdowns: [] });
    }
  }

  drawLasting() {
    const { frame } = this;
    const notices = [
      frame.old_rules && [
        "This table has the old rules: the game has since been edited.",
        freshStart({ ...frame, id: this.table }, "small.primary"),
      ],
      frame.broken_edit && [brokenEdit(frame.broken_edit)],
      ...frame.fallbacks.map((each) => [fallback(each)]),
    ];
    const fresh = h(
      "div",
      null,
      notices.filter(Boolean).map(([words, control]) => this.notice(words, control)),
    );
    if (!fresh.isEqualNode(this.lasting.firstChild)) {
      put(this.lasting, fresh);
    }
  }

  notice(words, control) {
    const node = h("div.notice", null, h("p", null, words), control);
    const text = node.textContent;
    const dismiss = () => {
      this.dismissed.add(text);
      this.drawLasting();
    };
    const close = button("✕", dismiss, "small.quiet");
    close.setAttribute("aria-label", "Dismiss");
    node.append(close);
    return !this.dismissed.has(text) && node;
  }

  /** Returns the function that brings its seconds up to date. */
  addCountdown({ seat, left_ms: left }) {
    const own = seat === this.frame.seat;
    const end = performance.now() + left;
    const seconds = h("b", { role: "timer" });
    const who = own ? "you" : h("bdi", null, this.frame.people[seat].name);
    this.countdowns.append(
      h(
        "div.notice",
        { role: own && "alert" },
        h("p", null, "A bot will play for ", who, " in ", seconds, "."),
        own && button("I’m here", () => this.send({ type: "back" }), "small.primary"),
      ),
    );
    return () => {
      seconds.textContent = `${Math.max(Math.ceil((end - performance.now()) / SECOND_MS), 0)} s`;
    };
  }
}
