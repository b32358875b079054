"""Strangers' text, made safe for a terminal or a spreadsheet: names, phrases, reasons, operators and file names.

Rich reads `[red]` and `:smile:` in any `str` that it is handed, so hand it a `Text`.
"""

import re
from unicodedata import bidirectional, category

LEFT_TO_RIGHT_MARK = "\u200e"

_UNSAFE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
"""Controls, invisible formatting such as overrides and isolates, half characters, and line and paragraph breaks."""
_JOINERS = "\u200c\u200d"
"""Persian spelling and emoji need these two, and they move nothing."""
_LEFT_TO_RIGHT_OR_NEUTRAL = {"L", "EN", "ES", "ET", "CS", "NSM", "BN", "WS", "ON"}

_TRUTH_VALUES = "true false صواب صحيح خطأ خاطئ vrai faux wahr falsch verdadero falso"
_UNITS = "e t z a p am pm ص م هـ آب ذو ر س د إ ك ب ق ع ج sar aed kwd bhd qar omr egp usd eur gbp 年 月 日"
_CALENDAR = """
    january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday
    يناير فبراير مارس أبريل إبريل ابريل مايو يونيو يونيه يوليو يوليه أغسطس اغسطس سبتمبر أكتوبر اكتوبر نوفمبر ديسمبر
    كانون شباط آذار نيسان أيار حزيران تموز أيلول تشرين الأول الثاني
    محرم صفر ربيع الآخر جمادى الأولى الآخرة الثانية رجب شعبان رمضان شوال القعدة الحجة
    الأحد الاثنين الإثنين الثلاثاء الأربعاء الخميس الجمعة السبت
    janvier février mars avril mai juin juillet août septembre octobre novembre décembre
    januar februar märz mrz juni juli oktober dezember
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
"""
"""In English, Arabic, French, German and Spanish. A spreadsheet knows the names in its user's language."""


def safe(text: str) -> str:
    """The text on one line, with whatever could command a terminal spelled out as its escape.

    Right-to-left text stays as it is, between two marks that keep it from pulling in the figures beside it.
    Marks do that with no state to leave open when a line wraps, and in terminals that do not know isolates.
    What is already between such marks keeps them, so a message that quotes safe text can be made safe as a whole.
    """
    pieces = re.split(f"({LEFT_TO_RIGHT_MARK}[^{LEFT_TO_RIGHT_MARK}]*{LEFT_TO_RIGHT_MARK})", text)
    return "".join(piece if piece == _escaped(piece[1:-1]) else _escaped(piece) for piece in pieces)


def _escaped(text: str) -> str:
    shown = "".join(ascii(char)[1:-1] if category(char) in _UNSAFE and char not in _JOINERS else char for char in text)
    if set(map(bidirectional, shown)) <= _LEFT_TO_RIGHT_OR_NEUTRAL:
        return shown
    return f"{LEFT_TO_RIGHT_MARK}{shown}{LEFT_TO_RIGHT_MARK}"


def quoted(text: str) -> str:
    """Safe text in quotation marks that it cannot close, so that it cannot pass for the sentence around it."""
    return '"' + safe(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def cell(text: str) -> str:
    """Text for a CSV cell. An apostrophe goes before what a spreadsheet would run, or take for anything but text."""
    return f"'{text}" if text and (not text[0].isalnum() or _is_value(text)) else text


def _is_value(text: str) -> bool:
    """Digits of any script with no word but those of a number, date, time or price; or a truth value."""
    if re.fullmatch("[1-9][0-9]{0,10}", text):  # shown and saved again as it is
        return False
    if not re.search(r"\d", text):
        return text.strip().lower() in _TRUTH_VALUES.split()
    return all(_is_part_of_value(word) for word in re.findall(r"[^\W\d]+", text.lower()))


def _is_part_of_value(word: str) -> bool:
    """A month or a day may be cut down to three letters."""
    return word in _UNITS.split() or (len(word) > 2 and f" {word}" in _CALENDAR)
