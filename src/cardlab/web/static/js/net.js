// Talking to the server. Addresses are relative, so that a proxy may put it under any path.

const CLOSED_FOR_GOOD = 4000;
const LONGEST_RETRY_MS = 5000;
// A connection can die without closing. Silence is counted in ticks and not by the clock, so that
// a page which has itself been asleep does not blame the network.
const TICK_MS = 1000;
const TICKS_TO_PING = 2;
const TICKS_TO_GIVE_UP = 6;
const LOCAL = /^(localhost|127\..*|0\.0\.0\.0|\[::1?\])$/;

export async function api(path, body, method = body && "POST") {
  const options = { method, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!response?.ok || !answer) {
    throw new Error(answer?.reason ?? "the server cannot be reached");
  }
  return answer;
}

export const isLocal = (address) => LOCAL.test(new URL(address).hostname);

/** Returns a page's address for other people. It is this page's own, if they can open that. */
export function sharedAddress({ addresses: { shared, origins } }, route) {
  const own = origins.length ? origins.includes(location.origin) : !isLocal(location.href);
  return new URL(`#/${route}`, own || !shared ? location.href : shared).href;
}

/** Stays connected to a table until `signal` aborts. Returns the function that sends. */
export function connect(table, signal, onFrame, onLost) {
  const address = new URL(`api/tables/${encodeURIComponent(table)}/socket`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  let socket, timer, silence;
  let delay = 250;

  const send = (message) =>
    socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));

  function drop() {
    clearTimeout(timer);
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function retry() {
    drop();
    onLost();
    timer = setTimeout(open, delay);
    delay = Math.min(2 * delay, LONGEST_RETRY_MS);
  }

  function tick() {
    silence += 1;
    // A slow network gets longer to connect, each time that it has failed to.
    if (silence >= TICKS_TO_GIVE_UP + Math.floor(delay / TICK_MS)) {
      retry();
      return;
    }
    if (silence >= TICKS_TO_PING) {
      send({ type: "ping" });
    }
    timer = setTimeout(tick, TICK_MS);
  }

  function open() {
    socket = new WebSocket(address);
    silence = 0;
    timer = setTimeout(tick, TICK_MS);
    socket.onmessage = (event) => {
      [delay, silence] = [250, 0];
      const frame = JSON.parse(event.data);
      if (frame.type === "closed") {
        drop();
      }
      if (frame.type !== "pong") {
        onFrame(frame);
      }
    };
    socket.onclose = (event) => (event.code === CLOSED_FOR_GOOD ? drop() : retry());
  }

  open();
  signal.addEventListener("abort", drop);
  return send;
}
