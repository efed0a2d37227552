// Lets the installed app open without a connection, and say so. The network always comes first.
const CACHE = "cardlab";

async function fetchOrCached(request) {
  const cache = await caches.open(CACHE);
  try {
    const response = await fetch(request);
    if (response.ok) {
      cache.put(request, response.clone());
    }
    return response;
  } catch {
    return (await cache.match(request)) ?? Response.error();
  }
}

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && !event.request.url.includes("/api/")) {
    event.respondWith(fetchOrCached(event.request));
  }
});
