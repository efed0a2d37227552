// The router. A page lives until its signal aborts.
import { dailyPage } from "./daily.js";
import { homePage, notice, setupPage } from "./lobby.js";
import { api } from "./net.js";
import { ignoreDoublePresses } from "./presses.js";
import { replayPage } from "./replay.js";
import { tablePage } from "./table_page.js";

const PAGES = new Map([
  ["play", setupPage],
  ["daily", dailyPage],
  ["table", tablePage],
  ["replay", replayPage],
]);
const root = document.getElementById("app");
let leaving;

async function route() {
  leaving?.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  document.querySelector("dialog")?.close();
  document.title = "cardlab";
  try {
    const [page, ...parts] = location.hash.split("/").slice(1).map(decodeURIComponent);
    root.inert = true; // the page that is being left stays in view until the menu comes
    const menu = await api("menu").finally(() => (root.inert = false));
    if (!signal.aborted) {
      await (PAGES.get(page) ?? homePage)(root, menu, signal, ...parts);
      scrollTo(0, 0);
      root.querySelector("h1")?.focus();
    }
  } catch (error) {
    if (!signal.aborted) {
      notice(root, error.message);
    }
  }
}

// Keys are shown on the cards only to those who use them.
addEventListener("keydown", () => document.body.classList.add("keyboard"));
addEventListener("pointerdown", () => document.body.classList.remove("keyboard"));
ignoreDoublePresses();
addEventListener("hashchange", route);
navigator.serviceWorker?.register("worker.js").catch(() => {});
route();
