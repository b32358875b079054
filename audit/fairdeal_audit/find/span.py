"""Reads a day or a span of time as a person types it, in a time zone."""

import re
from argparse import ArgumentParser
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from difflib import get_close_matches
from typing import NamedTuple
from unicodedata import normalize
from zoneinfo import ZoneInfo, available_timezones

from fairdeal.inputs.names import folded
from fairdeal.inputs.text import BadInput, ascii_digits, visible
from fairdeal.inputs.times import read_time
from fairdeal.messages import quoted
from fairdeal_audit.command import CommandError
from fairdeal_audit.reports import clock

_DAYS_AGO = {
    folded(word): days
    for days, words in enumerate((("today", "اليوم"), ("yesterday", "أمس", "الأمس", "البارحة", "البارح", "امبارح")))
    for word in words
}
_MONTHS = {
    folded(word): number
    for number, words in enumerate(
        (
            *("january jan يناير", "february feb فبراير", "march mar مارس", "april apr أبريل", "may مايو"),
            *("june jun يونيو", "july jul يوليو", "august aug أغسطس", "september sep sept سبتمبر"),
            *("october oct أكتوبر", "november nov نوفمبر", "december dec ديسمبر"),
        ),
        1,
    )
    for word in words.split()
}
_PLACES = {
    folded(place): zone
    for zone, places in {
        "Asia/Riyadh": "KSA,Saudi,Saudi Arabia,Jeddah,Makkah,Mecca,السعودية,الرياض,جدة,مكة,مكة المكرمة,الدمام",
        "Asia/Dubai": "UAE,Abu Dhabi,الإمارات,دبي,أبوظبي",
        "Asia/Kuwait": "الكويت",
        "Asia/Qatar": "Doha,قطر,الدوحة",
        "Asia/Bahrain": "Manama,البحرين,المنامة",
        "Asia/Muscat": "Oman,مسقط",
        "Asia/Baghdad": "Iraq,العراق,بغداد",
        "Asia/Amman": "Jordan,الأردن",
        "Africa/Cairo": "Egypt,مصر,القاهرة",
    }.items()
    for place in places.split(",")
}
"""عمان is left out, since it spells both Oman and Amman."""
_ABBREVIATION = re.compile("[a-z]{1,4}t|msk", re.IGNORECASE)
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-]?) ?([0-9]{1,2})(?::?([0-5][0-9]))?", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r"(.+?)[T ,]+([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))? ?(am|pm|ص|م)?", re.IGNORECASE)
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—−"), "-")
_YEARS = range(1971, 9999)
_AHEAD = timedelta(30)
"""A day with no year is the latest that is no further ahead than this."""


class Span(NamedTuple):
    """Unix milliseconds, or None for no bound. `until` itself is left out."""

    since: int | None
    until: int | None
    zone: tzinfo

    def local(self, at: int) -> str:
        """A moment in this zone, with the offset that then applied."""
        try:
            return datetime.fromtimestamp(at // 1000, self.zone).isoformat(" ", "seconds")
        except (OverflowError, OSError, ValueError):
            return clock(at)


def add_zone_argument(parser: ArgumentParser, default: str | None = None) -> None:
    about = "the player's time zone, such as Asia/Riyadh, +03:00 or UTC-5 (default: UTC)"
    parser.add_argument("--tz", default=default, metavar="ZONE", help=about)
    parser._negative_number_matcher = re.compile(r"-\d[\d:]*$")  # so that -05:00 is an offset, and not a flag


def read_span(day: str | None, since: str | None, until: str | None, zone: tzinfo, now: datetime) -> Span:
    """A day that is given for `until` is included whole."""
    if day is not None and (since, until) != (None, None):
        raise CommandError("give --day, or --since and --until, but not both")
    today = now.astimezone(zone).date()
    if day is not None:
        first = _day("--day", _clean(day), today)
        return Span(_start(first, zone), _start(first + timedelta(1), zone), zone)
    start = None if since is None else _moment("--since", _clean(since), zone, today)
    end = None if until is None else _moment("--until", _clean(until), zone, today)
    span = Span(start, end, zone)
    if start is not None and end is not None and start >= end:
        raise CommandError(f"--since ({span.local(start)}) must come before --until ({span.local(end)})")
    return span


def read_zone(typed: str) -> tzinfo:
    """A name from the time zone database in any case, its city alone, one of `_PLACES`, or an offset from UTC."""
    text = _clean(typed)
    if text.upper() in ("UTC", "GMT", "Z"):
        return UTC
    if (offset := _OFFSET.fullmatch(text)) and int(offset[2]) <= 14:
        return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    zones = {name.lower(): name for name in sorted(available_timezones()) if "/" in name}
    cities = {key.rpartition("/")[2]: name for key, name in zones.items() if not key.startswith("etc/")}
    wanted = text.lower().replace(" ", "_")
    if name := zones.get(wanted) or cities.get(wanted) or _PLACES.get(folded(text.removeprefix("توقيت"))):
        return ZoneInfo(name)
    if _ABBREVIATION.fullmatch(text):
        raise CommandError(
            f"--tz {quoted(text)} is not one time zone, since such abbreviations are ambiguous: give a name such as "
            "Asia/Riyadh, or an offset such as +03:00"
        )
    close = [cities[city] for city in get_close_matches(wanted.rpartition("/")[2], cities, 1, 0.75)]
    raise CommandError(
        f"--tz {quoted(text[:80])} is not one time zone: give a name such as {(close or ['Asia/Riyadh'])[0]}, "
        "or an offset such as +03:00"
    )


def _clean(typed: str) -> str:
    return " ".join(normalize("NFKC", ascii_digits(visible(typed))).translate(_DASHES).split()).strip("\"'“”«».,،")


def _start(day: date, zone: tzinfo) -> int:
    """Where the clocks skip midnight, this is the moment at which they do."""
    return _milliseconds(datetime.combine(day, time(), zone))


def _milliseconds(moment: datetime) -> int:
    return round(1000 * moment.timestamp())


def _moment(flag: str, text: str, zone: tzinfo, today: date) -> int:
    if found := _TIME_OF_DAY.fullmatch(text):
        day, hour, half = _day(flag, found[1], today), int(found[2]), (found[5] or "").lower()
        if half and 1 <= hour <= 12:
            hour = hour % 12 + 12 * (half in ("pm", "م"))
        if (hour, int(found[3]), int(found[4] or 0)) == (24, 0, 0):
            return _start(day + timedelta(1), zone)
        try:
            return _in_zone(flag, datetime.combine(day, time(hour, int(found[3]), int(found[4] or 0))), zone)
        except ValueError:
            raise CommandError(f"{flag} {quoted(text[:80])} has no such time of day: write it as 21:30") from None
    if ":" in text:
        with suppress(ValueError):
            if (
                moment := datetime.fromisoformat(text.upper().removesuffix(" UTC") + "Z" * text.endswith(" UTC"))
            ).year in _YEARS:
                return _milliseconds(moment) if moment.tzinfo else _in_zone(flag, moment, zone)
    if re.fullmatch("[0-9]{10,}", text):
        try:
            return read_time(text)
        except BadInput as error:
            raise CommandError(f"{flag}: {error}") from None
    return _start(_day(flag, text, today) + timedelta(flag == "--until"), zone)


def _in_zone(flag: str, wall: datetime, zone: tzinfo) -> int:
    """A time that the clocks repeat or skip has two readings, and the span takes the wider."""
    readings = [_milliseconds(wall.replace(tzinfo=zone, fold=fold)) for fold in (0, 1)]
    return max(readings) if flag == "--until" else min(readings)


def _day(flag: str, text: str, today: date) -> date:
    if folded(text) in _DAYS_AGO:
        return today - timedelta(_DAYS_AGO[folded(text)])
    shown, readings = f"{flag} {quoted(text[:80])}", _readings(text, today)
    if any(1300 < year < 1600 for year, _, _ in readings):
        raise CommandError(f"{shown} looks like a Hijri date: give the Gregorian one, such as {today}")
    days = set()
    for year, month, day in readings:
        with suppress(ValueError):
            days |= {date(year, month, day)} if year in _YEARS else set()
    if len(days) > 1:
        choices = " or ".join(f"{day} for {day.day} {day:%B}" for day in sorted(days))
        raise CommandError(f"{shown} can be read in two ways: write {choices}")
    if not days:
        why = "is not in the calendar" if readings else "is not a day with its year"
        times = ". For part of a day, use --since and --until" if flag == "--day" else f', or "{today} 21:30"'
        raise CommandError(f"{shown} {why}: write today, yesterday or a date such as {today}{times}")
    return days.pop()


def _readings(text: str, today: date) -> list[tuple[int, int, int]]:
    """Each year, month and day that the text could mean."""
    plain = re.sub(r"(?<=[0-9])(st|nd|rd|th)\b|(?<=[0-9]) ?(م|هـ?)$", "", text, flags=re.IGNORECASE)
    parts = re.split(r"[-/\\., ،]+", re.sub("^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1-\2-\3", plain))
    months = [_MONTHS[folded(part)] for part in parts if folded(part) in _MONTHS]
    numbers = [part for part in parts if re.fullmatch("[0-9]{1,2}|[0-9]{4}", part)]
    years, rest = ([int(part) for part in numbers if (len(part) == 4) is is_year] for is_year in (True, False))
    if len(years) > 1 or len(parts) != 2 + len(years) or len(months) + len(rest) != 2 or not rest:
        return []
    first, second = *months, *rest
    orders = [(first, second)] if months or len(parts[0]) == 4 else [(first, second), (second, first)]
    last = today + _AHEAD
    return [(years[0] if years else last.year - (order > (last.month, last.day)), *order) for order in orders]
