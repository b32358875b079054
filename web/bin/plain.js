// The report for a person. A stranger's text is escaped, and no figure comes straight after a name, which could reorder it.
import { printable } from "../src/messages/escaping.js";
import { Formatter } from "../src/messages/formatter.js";
import { brokenRule, hasFinding, isDeal, partiesOf } from "../src/verification/report.js";

/** @import { DealReport, Report } from "../src/verification/report.js" */

const HEADLINES = {
  verified: "VERIFIED: the whole game follows the rules, and a key that you named signed it.",
  deal_verified: "DEAL VERIFIED: the shuffles check out, and a key that you named signed them. No move or score was checked.",
  mismatch: "MISMATCH: the app's notes differ from the signed deal. Nobody signs notes, so this is proof only to whoever kept them.",
  unconfirmed: "UNCONFIRMED: nothing wrong was found, but not everything could be checked.",
  violation: "VIOLATION: something signed breaks the rules. It is proof against whoever holds the record's key.",
  tampered: "TAMPERED: this is not what the operator signed, or not the game asked about. It blames nobody.",
  unreadable: "UNREADABLE: nothing was checked.",
};

const LEDGER = {
  listed: "Ledger: this game is in the operator's public ledger, so it cannot be left out of an audit unnoticed. Only a --witness that has cosigned it shows that everyone sees the same ledger.",
  witnessed: "Ledger: this game is in the operator's public ledger, and a witness that you named has cosigned that ledger.",
  unproved: "Ledger: this file does not show that the game is in a public ledger. That blames nobody.",
};

const RULE_BROKEN = "UNCONFIRMED: a rule was visibly broken, in a round whose cards are still secret.";

const NOTHING_COMPARED = "Nothing shows that a player saw these cards. That takes an app's notes of a round that is over, given with --receipts.";

const DEAL_LIMITS = [
  "A deal proof does not show:",
  "- anything about moves, scores, computers or who went first, or that other seats played the hands listed;",
  "- that you were dealt these cards, unless the notes came from your own app;",
  "- that this is the right deck for the game, or that a reshuffle was due and held the discards;",
  "- that nobody chose the cards, unless one seat kept a fresh secret until it had stored this game's id;",
  "- that the studio kept the cards to itself, or did not stop early because of the cards to come.",
];

/**
 * @param {string} file
 * @param {Report | DealReport} report
 */
export function plainReport(file, report) {
  const { verdict, findings, notes, game, operator } = report;
  const words = new Formatter(partiesOf(report));
  const broken = brokenRule(report);
  const claimed = verdict === "tampered" ? " (as the file claims)" : "";
  const noted = notes.filter((note) => note !== broken).map((note) => words.note(note));
  const lines = [
    ...(broken ? [`${broken.facts.code}: ${words.note(broken)}`] : []),
    // Only a record that was read has seats to name.
    ...findings.map((finding) => `${finding.code}: ${game ? words.finding(finding) : finding.message}`),
    ...(hasFinding(report, "unpinned_key") ? ["Name the operator's key with --key."] : []),
    `File: ${file}`,
    ...(game ? [`Game${claimed}: ${game}`, `Operator${claimed}: ${operator}`] : []),
    ...(report.ledger ? [LEDGER[report.ledger]] : []),
    ...(isDeal(report) ? dealLines(report, noted) : gameLines(report, noted)),
  ];
  return [broken ? RULE_BROKEN : HEADLINES[verdict], ...lines.map((line) => `  ${printable(line)}`)].join("\n");
}

/**
 * @param {Report} report
 * @param {string[]} noted Its notes, in words.
 */
function gameLines({ game, seats, rounds, totals, winners }, noted) {
  const result = (/** @type {number} */ seat) => `, total ${totals[seat]}${winners.includes(seat) ? ", won" : ""}`;
  return [
    ...(game ? [`Rounds replayed: ${rounds.length}`] : []),
    ...seats.map(
      ({ seat, name, policy }) =>
        `Seat ${seat}, ${policy ? `computer ${policy}` : "player"}${rounds.length > 0 ? result(seat) : ""}: ${name}`,
    ),
    ...noted,
  ];
}

/**
 * Nothing proves that the table is right for the game, so the reader is always shown it.
 * @param {DealReport} report
 * @param {string[]} noted Its notes, in words.
 */
function dealLines({ verdict, title, deck, deck_name, hand, seats, rounds, notes }, noted) {
  if (title === null) return [];
  const committed = seats.flatMap((commitment, seat) => (commitment ? [seat] : []));
  const isSound = verdict === "deal_verified" || verdict === "unconfirmed";
  return [
    `Title: ${title}`,
    `Seats: ${seats.length}, counted from 0. Those that committed to a secret: ${committed.join(", ") || "none"}`,
    `Cards in each hand: ${hand}`,
    `Deck of ${deck.length} cards: ${deck_name ?? `no deck that has a name, but ${deck.join(" ")}`}`,
    `Rounds shuffled again: ${rounds.length}`,
    ...(isSound && !notes.some(({ code }) => code === "seen_checked") ? [NOTHING_COMPARED] : []),
    ...noted,
    ...DEAL_LIMITS,
  ];
}
