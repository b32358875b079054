// What the page holds and shows, and everything that changes it. Only the latest check may change the screen.
import { BadInput, cleaned, unspaced } from "../src/inputs/text.js";
import { Background } from "./background.js";
import { check, withSitesCopy } from "./check.js";
import { readFiles } from "./files.js";
import { adding, hasRecord, keysAlone, NOTHING, removing } from "./given.js";
import { Problem } from "./problem.js";
import { sample } from "./samples.js";
import { served } from "./site.js";
import { SAMPLE_TRUST, trustIn } from "./trust.js";

/** @import { Given, Place, Thing } from "./given.js" */
/** @import { Input } from "./recognise.js" */
/**
 * @typedef {object} Screen At most one of these is set.
 * @property {{stage: "fetching" | "checking", fraction?: number}} [progress]
 * @property {Problem | BadInput} [problem]
 * @property {import("./types.js").AnyResult & {stale: boolean}} [result] Stale if the site was asked for a newer copy and gave none.
 */

/** @type {Place} */
const START = { round: null, step: null };

export const state = { given: NOTHING, screen: /** @type {Screen} */ ({}), place: START };

let draw = () => {};
/** @type {Background | null} */
let worker = null;

/** @param {() => void} listener */
export function onChange(listener) {
  draw = listener;
}

/** @param {Partial<typeof state>} [changes] */
export function update(changes) {
  Object.assign(state, changes);
  draw();
}

/** @param {Background} own @param {boolean} afresh Whether to ask the site again. @param {boolean} linkedElsewhere */
async function judge(own, afresh, linkedElsewhere = false) {
  const show = (/** @type {Partial<typeof state>} */ changes) => !own.stopped && update(changes);
  let { given } = state;
  let stale = false;
  async function fetchCopy() {
    show({ screen: { progress: { stage: "fetching" } } });
    try {
      given = await withSitesCopy(given, own);
    } catch (error) {
      stale = hasRecord(given);
      if (!stale) throw linkedElsewhere && error instanceof Problem && error.message === "noGame" ? new BadInput("other_site") : error;
    }
  }
  const hasOddFile = given.things.some(({ kind, game }) => kind === "record" && game === null);
  const fetchesFirst = given.game !== null && ((afresh && served) || !(hasRecord(given) || hasOddFile));
  if (fetchesFirst) await fetchCopy();
  if (!given.things.some(({ kind }) => kind === "record")) {
    if (given.things.length > 0) throw new Problem("damagedEvidence");
    return show({ screen: {} });
  }
  const trust = given.things[0].from === "sample" ? SAMPLE_TRUST : await trustIn(given.keys, afresh);
  // A file of this site's game is held against the site's copy, since that is what a link gives. No other game's id is sent.
  const isThisSites = given.things.some(({ operator }) => operator && trust.site?.includes(operator));
  if (!fetchesFirst && isThisSites && !given.things.some(({ from }) => from === "site")) await fetchCopy();
  show({ given, screen: { progress: { stage: "checking" } } });
  const result = await check(given, trust, own, (fraction) => show({ screen: { progress: { stage: "checking", fraction } } }));
  return show({ screen: { result: { ...result, stale } } });
}

/** Takes the verdict away, stops any check that is under way, and starts another. @param {(own: Background) => Promise<unknown>} work */
async function run(work) {
  worker?.stop();
  const own = (worker = new Background());
  update({ screen: { progress: { stage: "checking" } } });
  try {
    await work(own);
  } catch (error) {
    const isKnown = error instanceof Problem || error instanceof BadInput;
    if (!isKnown) console.error(error);
    if (!own.stopped) update({ screen: { problem: isKnown ? error : new Problem("failed") } });
  } finally {
    own.stop();
  }
}

/** Whether the text has a link, and none to this site. @param {Input} input */
function isForAnotherSite({ data, from }) {
  const text = from === "typed" && data.length < 20_000 ? unspaced(cleaned(String(data))).toLowerCase() : "";
  return text.includes("://") && !text.includes(`://${location.host}/`);
}

/** Things still being read, which a quick second drop must not lose. @type {Promise<Input[]>[]} */
let unread = [];

/** If any one thing is refused, none is taken. @param {Promise<Input[]>} reading @param {() => void} [onTaken] */
function take(reading, onTaken) {
  const batches = (unread = [...unread, reading]);
  return run(async (own) => {
    let { given, place } = state;
    let [afresh, elsewhere] = [false, false];
    try {
      for (const inputs of await Promise.all(batches)) {
        const found = [];
        for (const input of inputs) found.push(...(await own.run("recognise", input)));
        const link = found.find((each) => each.kind === "link");
        const before = given.game;
        given = adding(given, found);
        place = link?.place ?? (given.game === before ? place : START);
        afresh ||= Boolean(link);
        elsewhere = inputs.some(isForAnotherSite);
      }
    } finally {
      if (!own.stopped) unread = [];
    }
    if (own.stopped) return;
    update({ given, place });
    onTaken?.();
    await judge(own, afresh, elsewhere);
  });
}

/** @param {string} data @param {"typed" | "address"} from @param {() => void} [onTaken] */
export const takeText = (data, from, onTaken) => take(Promise.resolve([{ data, name: "", from }]), onTaken);

/** @param {File[]} files */
export const takeFiles = (files) => take(readFiles(files));

/** @param {Partial<Given>} changes @param {boolean} [afresh] */
export function recheck(changes = {}, afresh = false) {
  unread = [];
  state.given = { ...state.given, ...changes };
  return run((own) => judge(own, afresh));
}

/** @param {Thing} thing */
export const remove = (thing) => recheck(removing(state.given, thing));

/** Closes the game, and opens another. @param {Thing[]} things All of one game, or none. @param {Place} [place] */
export function open(things, place = START) {
  state.place = place;
  return recheck({ ...keysAlone(state.given), things, game: things[0]?.game ?? null });
}

/** @param {import("./samples.js").SampleName} name @param {Place} [place] */
export const openSample = (name, place) => open([sample(name)], place);

/** @param {number} round @param {number | null} [step] Opens the replay. */
export const showRound = (round, step = null) => update({ place: { round, step } });
