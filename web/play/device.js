// What this browser offers: working offline, a place on the home screen, and storage that it will not clear.

export const device = {
  /** Whether the table is saved for use with no network. */
  offline: false,
  /** Whether the browser has promised to keep the stored games. */
  persists: false,
  /** @type {(() => void) | null} Asks to install, where a browser lets a page do that. */
  install: null,
};

let changed = () => {};

/** @param {Partial<typeof device>} news */
function learn(news) {
  Object.assign(device, news);
  changed();
}

/** Without TLS a browser has none of these. @param {() => void} onChange */
export function prepareDevice(onChange) {
  changed = onChange;
  navigator.serviceWorker?.register("play-sw.js", { scope: "play" }).catch(() => {});
  navigator.serviceWorker?.ready.then(() => learn({ offline: true }));
  navigator.storage?.persisted?.().then((persists) => learn({ persists }));
  addEventListener("beforeinstallprompt", (event) => {
    event.preventDefault();
    learn({ install: () => /** @type {any} */ (event).prompt().finally(() => learn({ install: null })) });
  });
}

/** Some browsers ask the player, so this waits until there is a seat to keep. */
export const askToPersist = () => void navigator.storage?.persist?.().then((persists) => learn({ persists }));
