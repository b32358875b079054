// Wires the form to the screen. Any change to an input clears the verdict.
import { readGame } from "../src/inputs/games.js";
import { readKeys } from "../src/inputs/keys.js";
import { byId, field } from "../ui/dom.js";
import { isolate, language, preferred, setLanguage, t } from "../ui/language.js";
import { requireSupport } from "./check.js";
import { splitNotes } from "../src/deal/link.js";
import { readText } from "./files.js";
import { keep, recall } from "./memory.js";
import { Problem } from "./problem.js";
import { clear, redraw, run, showProblem } from "./screen.js";
import { pageAddress, served } from "./site.js";
import { forgetKeys } from "./trust.js";

/** Some of an id, and none of the braces that any part of a record has. */
const NAMES_A_GAME = /^(?=[^{}]{0,20000}$).*[\p{Nd}a-f]{8}/isu;

/** @type {import("./types.js").Subject | null} */
let subject = null;
/** @type {File | null} */
let receipts = null;
/** They outlast their link, for when its game must be given as a file. @type {import("./types.js").LinkedNotes | null} */
let linked = null;

/** @param {string} id @param {string} type @param {(event: Event) => unknown} listener */
const on = (id, type, listener) => byId(id).addEventListener(type, listener);

function recheck() {
  if (subject) run({ subject, receipts, linked, key: field("key").value.trim(), remember: field("remember").checked });
  else clear();
}

/** Makes one input the thing to check, and empties the others. @param {typeof subject} next @param {string} [from] */
function choose(next, from = "") {
  subject = next;
  for (const id of ["game-id", "pasted"]) if (id !== from) field(id).value = "";
  byId("record-name").textContent = next?.kind === "file" && next.blob instanceof File ? isolate(next.blob.name) : "";
  if (from !== "game-id" || next === null) forgetLink();
  recheck();
}

/** Chooses the game that a text names, and takes any notes out of it. @param {string} text @param {string} from */
function chooseNamed(text, from) {
  const { rest, notes } = splitNotes(text);
  const game = gameIn(rest);
  linked = notes && { game, notes };
  choose({ kind: "id", typed: rest }, from);
  return game;
}

/** Empty if the text names none, and then the check says why. @param {string} text */
function gameIn(text) {
  try {
    return readGame(text);
  } catch {
    return "";
  }
}

/** The address must not go on naming a game that is no longer the one shown. */
function forgetLink() {
  if (linkedText()) history.replaceState(null, "", location.href.split(/[?#]/)[0]);
}

/** The parts of this page's address that name a game. Apps add queries and fragments of their own. */
const linkedText = () => [location.search, location.hash].filter((part) => /(game|\bseen)(=|%3d)|^#[0-9a-f]{64}/i.test(part)).join("");

function followLink() {
  const typed = linkedText();
  if (typed) field("game-id").value = chooseNamed(typed, "game-id");
  else {
    field("game-id").value = "";
    choose(null, "game-id");
  }
}

/** @param {File | null} file */
function setReceipts(file) {
  receipts = file;
  byId("receipts-name").textContent = file ? isolate(file.name) : "";
  byId("remove-receipts").hidden = !file;
  recheck();
}

/** The field is emptied, so that picking the same file again is a change. @param {string} id @param {(file: File) => unknown} use */
function onFile(id, use) {
  on(id, "change", () => {
    const file = field(id).files?.[0];
    field(id).value = "";
    if (file) use(file);
  });
}

/** @param {File} file */
async function useKeyFile(file) {
  clear();
  // Until the file is read, and if it is refused, no check may fall back on the site's keys.
  field("key").value = file.name;
  try {
    field("key").value = (await readKeys(await readText(file), { file: true })).join("\n");
    recheck();
  } catch (error) {
    showProblem(error);
  }
}

on("id-form", "submit", (event) => {
  event.preventDefault();
  // After a link the field shows only the id, and checking again must not lose the link's notes.
  if (linked && linkedText()) recheck();
  else chooseNamed(field("game-id").value, "game-id");
});
on("check-pasted", "click", () => {
  const typed = field("pasted").value;
  if (NAMES_A_GAME.test(splitNotes(typed).rest)) chooseNamed(typed, "pasted");
  else choose({ kind: "file", blob: new Blob([typed]) }, "pasted");
});
for (const id of ["game-id", "pasted"]) on(id, "input", () => choose(null, id));
onFile("record-file", (blob) => choose({ kind: "file", blob }));
onFile("receipts-file", setReceipts);
onFile("key-file", useKeyFile);
on("remove-receipts", "click", () => setReceipts(null));
on("key", "input", () => {
  if (subject?.kind === "sample") subject = null;
  clear();
});
on("use-key", "click", () => (subject ? recheck() : showProblem(new Problem("noSubject"))));
on("forget", "click", () => {
  forgetKeys();
  field("remember").checked = false;
  clear();
  byId("forgotten").textContent = t("forgotten");
});
on("sample-honest", "click", () => choose({ kind: "sample", name: "honest" }));
on("sample-cheat", "click", () => choose({ kind: "sample", name: "cheat" }));
on("language", "click", () => {
  setLanguage(language() === "ar" ? "en" : "ar");
  keep("language", [language()]);
  redraw();
});

addEventListener("hashchange", followLink);
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  const blob = event.dataTransfer?.files[0];
  if (!blob) return;
  event.preventDefault();
  choose({ kind: "file", blob });
});

setLanguage(preferred([...recall("language"), ...navigator.languages]));
byId("id-form").hidden = byId("save-copy").hidden = !served;
byId("offline-hint").hidden = served;
byId("key-box").toggleAttribute("open", !served);
if (served) byId("save-copy").setAttribute("href", pageAddress);
redraw();
requireSupport().catch(showProblem);
if (linkedText()) followLink();
