"""A scan's last step: the statistics over all its games of Hand. docs/operators/leads.md has each method."""

from collections.abc import Mapping

from fairdeal.core import Json
from fairdeal_audit.scan import aborts, hidden_cards, timeouts
from fairdeal_audit.scan.deal_tests import DealTests
from fairdeal_audit.scan.facts import hands
from fairdeal_audit.scan.identities import Identities
from fairdeal_audit.scan.lead_words import lead_sentence, outcome_sentence
from fairdeal_audit.scan.player_words import player_words
from fairdeal_audit.scan.players import player_table
from fairdeal_audit.scan.rows import PEOPLE_SIDE, GameRows
from fairdeal_audit.scan.trials import Finding, Lead, judged

LEADS = (
    Lead("aborts_follow_the_deal", 0.001, aborts.following_the_deal, "aborts", is_of_tables=True),
    Lead("timeouts_on_one_player", 0.00025, timeouts.on_one_player, "games, or too many timeouts all round,"),
    Lead("feeding_pair", 0.0005, hidden_cards.feeding, "games with the same neighbours"),
    Lead("discards_too_good", 0.0005, hidden_cards.discards),
    Lead("draws_too_good", 0.0005, hidden_cards.draws),
    Lead("timeouts_follow_the_cards", 0.0005, timeouts.following_the_cards, "timeouts"),
    Lead("timeouts_follow_a_player", 0.00025, timeouts.following_a_player, "games with the same opponents"),
    Lead("aborts_before_the_deal", 0.003, aborts.before_the_deal, "such aborts", is_of_tables=True),
    Lead("aborts_follow_the_standings", 0.001, aborts.following_the_standings, "aborts", is_of_tables=True),
    Lead("aborts_follow_a_player", 0.0005, aborts.following_a_player, "games apart", is_of_tables=True),
)
"""With the four tests of the deal, their false alarms add up to 0.01."""
MOST_PLACES = 20


class Survey:
    def __init__(self) -> None:
        self._rows = GameRows()
        self._deal = DealTests()

    def add(self, facts: Json, accounts: Mapping[int, str]) -> None:
        """Give each game once, with its accounts by seat."""
        dealt = list(map(hands, facts["rounds"] + facts["unplayed"]))
        self._rows.add(facts, accounts, dealt)
        self._deal.add(facts, dealt)

    def results(self) -> Json:
        """`tests` says of each kind of lead whether it was `raised`, `clear` or had `too_few` games."""
        deal, identities = self._deal.results(), Identities(self._rows)
        rosters = identities.rosters()
        everyone = {player for player in rosters[0].players if player.known_by != "group"}
        leads, borderline, tests = [], [], []
        for lead in LEADS:
            tested, players, findings = judged(lead, rosters)
            untested = len(everyone - players) if lead.needs == "games" else 0
            raised = [self._lead(lead, finding, identities) for finding in findings if finding.p <= lead.false_alarms]
            nearly = [self._lead(lead, finding, identities) for finding in findings if finding.p > lead.false_alarms]
            tests.append(_test(lead, tested, untested, bool(raised), bool(nearly)))
            leads += raised
            borderline += nearly
        return {
            "leads": leads,
            "borderline": borderline,
            "tests": tests,
            "deal": deal,
            "players": player_table(rosters[0], identities),
            "warnings": identities.warnings(),
        }

    def _lead(self, lead: Lead, finding: Finding, identities: Identities) -> Json:
        trial, outcome, p = finding
        known = list(map(identities.of, trial.players))
        who = [
            player_words(identity) if identity["names"] else player.id
            for player, identity in zip(trial.players, known, strict=True)
        ]
        sentence = lead_sentence(trial.reason, who, outcome.facts)
        sureness = "This is a lead, and not proof." if p <= lead.false_alarms else "This is borderline, and not a lead."
        places = self._places(finding)
        return {
            "code": lead.code,
            "reason": trial.reason.partition(".")[0],
            "players": [player.id for player in trial.players],
            "known_by": [player.known_by for player in trial.players],
            "names": [identity["names"] for identity in known],
            "accounts": [identity["accounts"] for identity in known],
            "games": list(dict.fromkeys(place["game"] for place in places)),
            "places": places,
            "p": float(p),
            "most_p": lead.false_alarms,
            **outcome.facts,
            "message": f"{sentence} {sureness}",
        }

    def _places(self, finding: Finding) -> list[Json]:
        """Where a row has no event of its own, the abort is the one to look at, in the last round that was dealt."""
        seats, events, places = self._rows.seats, finding.outcome.events, []
        for index, row in enumerate(finding.outcome.shown[:MOST_PLACES]):
            last = seats[seats["game"].searchsorted(row["game"])]
            round, event = (last["round"], last["event"]) if events is None else (row["round"], events[index])
            seat = None if row["seat"] == PEOPLE_SIDE else int(row["seat"])
            game = self._rows.game_id(int(row["game"]))
            place = {"game": game, "seat": seat, "round": int(round) or None, "event": int(event)}
            if finding.trial.reason == "behind_at_aborts":
                place["behind"] = int(row["behind"][row["scored"] - 1])
            if place not in places:
                places.append(place)
        return places


def _test(lead: Lead, tested: int, untested: int, is_raised: bool, is_borderline: bool) -> Json:
    status = "raised" if is_raised else "clear" if tested else "too_few"
    is_borderline &= not is_raised
    outcome = "nearly_raised" if is_borderline else "partly_clear" if status == "clear" and untested else status
    message = outcome_sentence(lead.code, outcome, tested=tested, untested=untested, needs=lead.needs)
    return {"code": lead.code, "status": status, "borderline": is_borderline, "tested": tested, "message": message}
