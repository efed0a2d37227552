// The cards that show for a moment, because this seat or another has just looked at them.
import { HIDDEN } from "./cards.js";

const LOOK_MS = 3000;

const shows = (look) => Boolean(look?.card) && look.card !== HIDDEN;

export class Looks {
  /** By place, a look: its `card` is the face, if this seat saw it. */
  places = new Map();

  /** A look's time does not run out while the page is out of sight. */
  constructor(onEnd, signal) {
    Object.assign(this, { onEnd, signal });
    const restart = () => this.places.forEach((look) => this.time(look));
    document.addEventListener("visibilitychange", restart, { signal });
  }

  /** A look goes with its card, and another player's look at that card does not cut it short. */
  follow({ flights, looks, summary }) {
    const carried = flights.map(([source, target]) => [target, this.places.get(source)]);
    flights.forEach((flight) => flight.slice(0, 2).forEach((end) => this.places.delete(end)));
    carried.filter(([, look]) => shows(look)).forEach((entry) => this.places.set(...entry));
    for (const [place, card] of looks) {
      const look = { card };
      if (shows(look) || !shows(this.places.get(place))) {
        this.places.set(place, look);
        this.time(look);
      }
    }
    if (summary) {
      this.places.clear();
    }
  }

  time(look) {
    clearTimeout(look.timer);
    look.timer = setTimeout(() => {
      const [place] = [...this.places].find(([, each]) => each === look) ?? [];
      if (place && !document.hidden && !this.signal.aborted) {
        this.places.delete(place);
        this.onEnd();
      }
    }, LOOK_MS);
  }
}
