"""Play at the table as a person does: by finding what can be pressed, and pressing it."""

import random

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 390}}

# Returns the middle of each thing to press, or "over". It waits while there is neither.
CHOICES = """() => {
  if (document.querySelector(".screen")?.dataset.state === "over") return "over";
  const nodes = [...document.querySelectorAll("main [data-pick]:not(.chosen), main .proceed")];
  return nodes.length > 0 && nodes.map((node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    const spot = [x + width / 2, y + height / 2];
    const reachable = node.contains(document.elementFromPoint(...spot));
    return { spot, reachable, pick: node.dataset.pick ?? "proceed", size: Math.min(width, height) };
  });
}"""

# Returns the cards, texts and buttons that are off the screen, scrolled away or cut short.
OUT_OF_VIEW = """() => {
  const wanted = ".card:not(.ghost), .plate, .plate .name, .top h1, .top h1 small, .button, " +
    ".prompt:not(:empty), .coach:not(:empty)";
  const inside = (box, frame) =>
    ["left", "top"].every((side) => box[side] >= frame[side] - 1) &&
    ["right", "bottom"].every((side) => box[side] <= frame[side] + 1);
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  return [...document.querySelectorAll(`.screen :is(${wanted})`)].filter((node) => {
    const box = node.getBoundingClientRect();
    const frames = [".board", ".bar", ".actions"].flatMap((name) => node.closest(name) ?? []);
    const cut = getComputedStyle(node).overflowX !== "visible" &&
      (node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight + 2);
    const edges = [screen, ...frames.map((frame) => frame.getBoundingClientRect())];
    return box.height > 0 && (cut || !edges.every((frame) => inside(box, frame)));
  }).map((node) => node.getAttribute("aria-label") ?? node.textContent);
}"""

_LISTENER = """window.announced = [];
new MutationObserver((changes) => {
  const live = changes.filter(({ target }) => target.closest?.("[aria-live]"));
  announced.push(...live.map(({ target }) => target.textContent));
}).observe(document, { childList: true, subtree: true });"""

# A script presses faster than a person, and the page would take that for a double tap. So presses
# are stamped a second apart, or `hurry` ms apart if that is set, however busy the machine is.
_PRESS_CLOCK = """{
  let now = 0;
  const advance = () => {
    now = window.hurry ? now + hurry : Math.max(now + 1000, performance.now());
    window.hurry = 0;
  };
  ["pointerdown", "keydown"].forEach((type) => addEventListener(type, advance, true));
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
}"""


class Visitor:
    """A browser of one's own. Script errors, and requests to anywhere else, are its `problems`."""

    def __init__(self, browser, server, device=DESKTOP, **options):
        self.server, self.touches = server, "has_touch" in device
        # Painting is most of a browser's work, and a coarse picture leaves the layout as it is.
        cheap = {"reduced_motion": "reduce", "device_scale_factor": 0.25}
        options = cheap | {"service_workers": "block"} | options
        self.context = browser.new_context(**device, **options)
        self.context.set_default_timeout(90_000)
        self.context.add_init_script(_LISTENER)
        self.context.add_init_script(_PRESS_CLOCK)
        self.page = self.context.new_page()
        self.problems, self.random = [], random.Random(0)
        self.page.on("pageerror", self._note)
        self.page.on("console", self._read_console)

    def _note(self, problem):
        self.problems.append(problem)

    def _read_console(self, message):
        if "Content Security Policy" in message.text:
            self._note(message.text)

    def go(self, route=""):
        self.page.goto(f"{self.server.address}/#/{route}")

    @property
    def table(self):
        return self.page.url.rpartition("/")[2]

    def announced(self):
        """Return all that a screen reader has been given to read out since the page loaded."""
        return self.page.evaluate("announced")

    def press(self, name, role="button", within=None):
        control = (within or self.page).get_by_role(role, name=name, exact=True)
        control.tap() if self.touches else control.click()

    def hurry(self, ms=200):
        """Let the next press follow the last one by so many ms, as far as the page can tell."""
        self.page.evaluate("ms => { window.hurry = ms }", ms)

    def touch(self, spot):
        (self.page.touchscreen.tap if self.touches else self.page.mouse.click)(*spot)

    def set_up(self, game, *options, name=None):
        self.go(f"play/{game}")
        for option in options:
            self.page.get_by_role("radio", name=option).first.check()
        self.page.get_by_label("Your name").wait_for()
        if name:
            self.page.get_by_label("Your name").fill(name)

    def choices(self, wait=True):
        if wait:
            return self.page.wait_for_function(CHOICES, polling=20).json_value()
        return self.page.evaluate(CHOICES) or []

    def hit(self, choice):
        assert choice["reachable"], f"{choice['pick']} is hidden, or off the screen"
        assert choice["size"] >= 24, f"{choice['pick']} is too small to touch"
        self.touch(choice["spot"])

    def step(self, wait=True):
        """Press something, mostly passing in a race. Return False once the game is over."""
        choices = self.choices(wait)
        if choices and choices != "over":
            passes = [choice for choice in choices if choice["pick"] == "!Pass"]
            self.hit(self.random.choice(passes * 3 * len(choices) + choices))
        return choices != "over"

    def play_out(self):
        while self.step():
            pass

    def fits(self):
        width = self.page.viewport_size["width"]
        return self.page.evaluate("document.documentElement.scrollWidth") <= width

    def out_of_view(self):
        return self.page.evaluate(OUT_OF_VIEW)

    def turn_to(self, device):
        """Give the page another device's size, and wait until it has been laid out anew."""
        self.page.set_viewport_size(device["viewport"])
        self.page.wait_for_function("w => innerWidth === w", arg=device["viewport"]["width"])
        self.page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
