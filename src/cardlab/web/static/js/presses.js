// One gesture makes one move. The page changes under a finger, so the second half of a double tap
// would land on a control that nobody has read. A press anywhere else is never held up.

const DOUBLE_MS = 500;
/** In a race it may be right to pick the same card again, and no bot claims this soon. */
const RACING_DOUBLE_MS = 400;
const DRIFT_PX = 24;
const CONTROLS = "button, a, label, summary, dialog";

/** Cards may overlap, so only a button counts as one spot from edge to edge. */
function sameSpot(first, { x, y }) {
  const { left, right, top, bottom } = first.box;
  const within = x >= left && x <= right && y >= top && y <= bottom;
  return (
    (within && first.control.matches(".button")) || Math.hypot(x - first.x, y - first.y) < DRIFT_PX
  );
}

function isSecondHalf(first, press, control) {
  const limit = control.closest(".racing .board") ? RACING_DOUBLE_MS : DOUBLE_MS;
  return (
    press.time - first.time < limit &&
    press.key === first.key &&
    (Boolean(press.key) || sameSpot(first, press)) &&
    !(control.matches(".repeats") && first.control.matches(".repeats"))
  );
}

/** Guards every page. A control that is meant to be pressed again and again has the class `repeats`. */
export function ignoreDoublePresses() {
  let press; // the latest, by key or by pointer
  let accepted; // the latest that worked a control

  const onPointer = ({ clientX: x, clientY: y, timeStamp: time }) => {
    press = { x, y, time };
  };
  const onKey = (event) => {
    if (!event.repeat) {
      press = { key: event.key, time: event.timeStamp };
      accepted = accepted?.key === event.key ? accepted : null; // another key came between
    } else if (event.key === "Enter" && !event.target.matches(".repeats")) {
      event.preventDefault();
    }
  };
  const onClick = (event) => {
    const control = event.target.closest(CONTROLS);
    // One press may click twice, as it does a label and then its field.
    if (!control || !press || press === accepted) {
      return;
    }
    if (accepted && isSecondHalf(accepted, press, control)) {
      event.preventDefault();
      event.stopPropagation();
      press = null;
    } else {
      const box = control.getBoundingClientRect();
      accepted = Object.assign(press, { control, box, time: event.timeStamp });
    }
  };
  addEventListener("pointerdown", onPointer, true);
  addEventListener("keydown", onKey, true);
  addEventListener("click", onClick, true);
}

/** Returns a function that does nothing while an earlier call of it is still at work. */
export function oneAtATime(work) {
  let busy = false;
  return async (...given) => {
    if (!busy) {
      busy = true;
      await work(...given).finally(() => (busy = false));
    }
  };
}
