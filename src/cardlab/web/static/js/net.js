// Talking to the server. Addresses are relative, so that a proxy may put it under any path.

const CLOSED_FOR_GOOD = 4000;
const LONGEST_RETRY_MS = 5000;

export async function api(path, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!response?.ok || !answer) {
    throw new Error(answer?.reason ?? "the server cannot be reached");
  }
  return answer;
}

export const pageAddress = (route) => new URL(`#/${route}`, location.href).href;

/** Stays connected to a table until `signal` aborts. Returns the function that sends. */
export function connect(table, signal, onFrame, onLost) {
  const address = new URL(`api/tables/${encodeURIComponent(table)}/socket`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  let socket;
  let delay = 250;

  function open() {
    if (signal.aborted) {
      return;
    }
    socket = new WebSocket(address);
    socket.onmessage = (event) => {
      delay = 250;
      if (!signal.aborted) {
        onFrame(JSON.parse(event.data));
      }
    };
    socket.onclose = (event) => {
      if (!signal.aborted && event.code !== CLOSED_FOR_GOOD) {
        onLost();
        setTimeout(open, delay);
        delay = Math.min(2 * delay, LONGEST_RETRY_MS);
      }
    };
  }

  open();
  signal.addEventListener("abort", () => socket?.close());
  return (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
}
