"""What a luck report opens with: what was found, how sure that is, and what to do next."""

from collections.abc import Iterator
from math import ceil

from fairdeal.core import Json
from fairdeal_audit.luck.measures import ENOUGH_DEALS, FALSE_ALARMS, MEASURES
from fairdeal_audit.luck.words import LuckWords

Step = tuple[str, str | None]
"""Something to do, and any command that does it."""


def outcome(result: Json) -> str:
    """The `conclusion`, unless a measure is borderline and none is unusual."""
    return "borderline" if result["borderline"] and not result["unusual"] else str(result["conclusion"])


def headline(result: Json, say: LuckWords) -> str:
    """It quotes the measures that stand out, or else the jokers."""
    named = [_figures(name, result, say) for name in result["unusual"] or result["borderline"] or ["jokers"]]
    what = say.formatter.join(named, say("found.between"))
    return say(f"found.{outcome(result)}", what=what, enough=ENOUGH_DEALS)


def how_sure(result: Json, say: LuckWords) -> str:
    chances = [result[name]["p"] for name in MEASURES if result[name]]
    bound = FALSE_ALARMS if result["unusual"] else min(chances) * len(chances)
    return say(f"sure.{outcome(result)}", share=say("share.figure", figure=ceil(round(100 * bound, 6))))


def findings(result: Json, say: LuckWords) -> Iterator[str]:
    """The headline, after any proof against the operator, and before what may make this someone else's luck."""
    if unsound := result["left_out"]["unsound_records"]:
        yield say("warning.unsound", records=unsound)
    yield headline(result, say)
    if bad_files := result["left_out"]["bad_files"]:
        yield say("warning.bad_files", bad_files=bad_files)
    if result["games_missing"]:
        yield say("warning.missing", games=result["games_missing"])
    if doubted := result["doubtful_names"]:
        yield say.formatter.join([*(_doubt(name, say) for name in doubted[:3]), say("warning.names")], " ")


def next_steps(result: Json, say: LuckWords, commands: dict[str, str]) -> Iterator[Step]:
    """`commands` has `scan`, and `again` for the player's later games."""
    found, is_unsound = outcome(result), bool(result["left_out"]["unsound_records"])
    is_partial = bool(result["games_missing"] or result["left_out"]["bad_files"])
    checks = {"names": bool(result["doubtful_names"]), "key": not result["keys"], "fetch": is_partial}
    steps = [step for step, is_needed in checks.items() if is_needed]
    if found == "unusual" or is_unsound:
        steps += ["keep", "scan", *(["again"] if found in ("unusual", "borderline") else []), "tell"]
    elif found == "borderline":
        steps += ["borderline", "scan", "again"]
    elif found == "too_few" or not steps:
        steps.append(found)
    return ((say(f"next.{step}", enough=ENOUGH_DEALS), commands.get(step)) for step in steps)


def banner(result: Json) -> str:
    """A class of templates/page.html. Only proof is `bad`, and only verified, ordinary luck is `good`."""
    if result["left_out"]["unsound_records"]:
        return "bad"
    is_doubtful = result["doubtful_names"] or result["games_missing"] or result["left_out"]["bad_files"]
    if is_doubtful or outcome(result) in ("unusual", "borderline"):
        return "warn"
    return "good" if result["keys"] and outcome(result) == "ordinary" else "calm"


def _figures(name: str, result: Json, say: LuckWords) -> str:
    measure = result[name]
    observed, deals = measure["observed"], measure.get("deals", result["deals"])
    if name == "jokerless_run":
        return say("found.jokerless_run", run=say.counted(observed, "deals"), deals=deals)
    return say(f"found.{name}", jokers=observed, n=observed, deals=deals, expected=measure["expected"])


def _doubt(doubted: Json, say: LuckWords) -> str:
    name, account = (say.formatter.name(doubted[member]) for member in ("name", "other_account"))
    if doubted["other_games"] < doubted["games"]:
        return say("warning.name_is_account", name=name)
    own, others = (say.counted(doubted[member], "games") for member in ("games", "other_games"))
    return say("warning.name", name=name, account=account, own=own, others=others)
