// The page's address: it opens a game, and then holds the game and the round. Browsers share it, so it is a link to the result.
import { writeLink } from "../src/inputs/links.js";
import { showsFault } from "./faults.js";
import { placeIn } from "./recognise.js";
import { carriedBy } from "./sharing.js";
import { open, openSample, state, takeText } from "./state.js";

/** Safari refuses more than 100 changes in 30 seconds, which a slider would make. */
const STEP_PAUSE_MS = 400;
let timer = 0;

/** The parts of the address that name a game. Apps add queries and fragments of their own. */
const linkedText = () => [location.search, location.hash].filter((part) => /(game|\bseen|\bsaw)(=|%3d)|^#[0-9a-f]{64}/i.test(part)).join("");

export function followAddress() {
  const sample = /^#sample=(honest|cheat)\b/.exec(location.hash)?.[1];
  if (sample) openSample(/** @type {"honest" | "cheat"} */ (sample), placeIn(location.hash));
  else if (linkedText()) takeText(linkedText(), "address");
  else if (state.given.game !== null) open([]);
}

/** The fragment for what is on the screen, or null to leave the address as it is. @param {typeof state} state */
function fragmentOf({ given: { game, things, sawFault }, screen: { progress, problem, result }, place: { round, step } }) {
  const place = `${round === null ? "" : `&round=${round}`}${step === null ? "" : `&step=${step + 1}`}`;
  if (progress) return null;
  if (things[0]?.from === "sample") return `#sample=${things[0].name}${place}`;
  if (game === null) return problem ? null : "";
  if (result?.file) return writeLink("", { game, sawFault: showsFault(result.report), ...carriedBy(result) }) + place;
  // What the address says of this game must outlast a typo, a damaged file and a site in trouble.
  const saysEnough = linkedText().includes(game) && (!sawFault || linkedText().includes("saw=fault"));
  return saysEnough ? null : writeLink("", { game, sawFault }) + place;
}

export function writeAddress() {
  clearTimeout(timer);
  const fragment = fragmentOf(state);
  if (fragment === null || (fragment === location.hash && !linkedText().startsWith("?"))) return;
  const write = () => history.replaceState(null, "", location.href.split(/[?#]/)[0] + fragment);
  if (state.place.step === null) write();
  else timer = window.setTimeout(write, STEP_PAUSE_MS);
}
