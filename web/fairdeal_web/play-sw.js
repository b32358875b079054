// Keeps the table's own files, so that it opens with no network. It never sees a game: those requests pass it by.
const worker = /** @type {any} */ (self);
const FILES = ["play", "play.webmanifest", "play-192.png", "play-512.png"];
const PREFIX = `fairdeal ${worker.registration.scope} `;
const TABLE_HASH = "sha256-Ch3WxJRlcr6jWiKRnvDN0qJmtgp95//Hh/p3gjxNO2k=";
const CACHE = PREFIX + TABLE_HASH;

worker.addEventListener("install", (/** @type {any} */ event) => {
  // During an upgrade another node may send the older table. Installing then fails, and the next visit tries again.
  const requests = FILES.map((name) => new Request(name, { integrity: name === "play" ? TABLE_HASH : "" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)).then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (/** @type {any} */ event) => {
  const isOld = (/** @type {string} */ name) => name.startsWith(PREFIX) && name !== CACHE;
  event.waitUntil(caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name)))));
});

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const file = FILES.find((name) => new URL(name, location.href).pathname === new URL(event.request.url).pathname);
  if (file) event.respondWith(caches.match(file, { cacheName: CACHE, ignoreVary: true }).then((kept) => kept ?? fetch(event.request)));
});
