// Starts the table, and draws the screen that its address names.
import { h, render } from "preact";

import { addWords, direction, language, preferred, setLanguage, t } from "../ui/language.js";
import { keep, recall } from "../ui/memory.js";
import { tableAr } from "../ui/words/table-ar.js";
import { tableEn } from "../ui/words/table-en.js";
import { call, startWorker } from "./background.js";
import { prepareDevice } from "./device.js";
import { routeOf } from "./routes.js";
import { Game } from "./views/game.js";
import { Home } from "./views/home.js";
import { Adopt, Invited, NewGame } from "./views/joining.js";
import { Lobby } from "./views/lobby.js";

function screen() {
  const route = routeOf(location.hash);
  const key = location.hash;
  switch (route.screen) {
    case "game":
      return h(Game, { key, id: route.id });
    case "lobby":
      return h(Lobby, { key, lobby: route.lobby, operator: route.operator });
    case "invite":
      return h(Invited, { key, link: route.link });
    case "copy":
      return h(Adopt, { key, text: route.text });
    case "home":
      return h(Home, {});
    default:
      return h(NewGame, { key, local: route.screen === "local" });
  }
}

function draw() {
  Object.assign(document.documentElement, { lang: language(), dir: direction() });
  document.title = t("game");
  render(screen(), /** @type {HTMLElement} */ (document.getElementById("page")));
}

export function start() {
  addWords({ en: tableEn, ar: tableAr });
  setLanguage(preferred([...recall("language"), ...navigator.languages]));
  startWorker();
  prepareDevice(draw);
  addEventListener("popstate", () => {
    draw();
    scrollTo(0, 0);
  });
  addEventListener("switch-language", () => {
    setLanguage(language() === "ar" ? "en" : "ar");
    keep("language", [language()]);
    draw();
  });
  for (const change of ["online", "offline"]) addEventListener(change, () => call("wake"));
  document.addEventListener("visibilitychange", () => document.hidden || call("wake"));
  draw();
}
