"""Shows a cell's number as its format says: with its currency, its leading zeros, or as a date or a time.

Whatever Excel takes from the reader's own settings is written one way here: a point before decimals, English names,
and the default date as 2026-03-31.
"""

import calendar
import operator
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache, lru_cache

Formatter = Callable[[float], str]

_DATE = "yyyy-mm-dd"
_WHOLE, _CENTS = "#,##0;(#,##0)", "#,##0.00;(#,##0.00)"
_BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    48: "##0.0E+0",
    12: "# ?/?",
    13: "# ??/??",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    45: "mm:ss",
    46: "[h]:mm:ss",
    **dict.fromkeys((5, 6, 37, 38, 41, 42), _WHOLE),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), _CENTS),
    **dict.fromkeys((*range(27, 32), 34, 35, 36, *range(50, 59)), _DATE),
    32: "h:mm",
    33: "h:mm:ss",
    47: "mm:ss.0",
}
_LOCAL = {14: _DATE, 22: f"{_DATE} h:mm"}
_TOKEN = re.compile(
    r'"[^"]*"|\[[^]]*]|[\\_*].|general|am/pm|a/p|e[+-](?=[0#])|g*e+|bb+|aaa+|y+|m+|d+|h+|s+|.',
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?[0-9]*\.?[0-9]+)]")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_TIME_PART = re.compile(r"y+|m+|d+|h+|s+|\[(h+|m+|s+)]", re.IGNORECASE)
_OTHER_CALENDARS = {"g*e+|bb+": "yyyy", "aaa+": "ddd"}
"""The years and weekdays of Japanese, Chinese and Thai formats, and the parts that are written in their place."""
_FRACTION = re.compile(r"([0#?]+[ _]+)?[0#?]+/([0#?]+|[1-9][0-9]*)")
_DIGITS = ("0", "#", "?")
_MONTHS, _WEEKDAYS = list(calendar.month_name), list(calendar.day_name)
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def formatter(key: int, codes: Mapping[int, str | None], from_1904: bool) -> Formatter:
    """For the format with this key. `codes` holds the formats that the workbook defines."""
    return _formatter(_LOCAL.get(key) or codes.get(key) or _BUILT_IN.get(key, "General"), from_1904)


@cache
def _formatter(code: str, from_1904: bool) -> Formatter:
    if code.lower() in ("general", "@"):
        return _general
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    sections = [section for section in sections[:3] if "@" not in section] or [["General"]]
    writers = [_writer(section, from_1904) for section in sections]
    conditions = [next(filter(None, map(_CONDITION.fullmatch, section)), None) for section in sections]
    shown = [Counter(_literals(section)) for section in sections]
    # A section for negative numbers has its own sign, such as brackets. If that is only a colour, text needs a minus.
    if any(conditions):
        signed = [bool(set("-(") & set(each)) for each in shown]
    else:
        signed = [
            bool(set(each - shown[0]) - set("0#?,. ") or set(shown[0] - each) & set("-(")) for each in shown
        ]
    dated = _is_time(sections[0]) and any(token[0] in "yYdD" for token in sections[0])

    @lru_cache(4096)
    def write(value: float) -> str:
        if any(conditions):
            holds = (not each or _COMPARE[each[1]](value, float(each[2])) for each in conditions)
            index = next((index for index, held in enumerate(holds) if held), 0)
        else:
            index = 1 if value < 0 and len(writers) > 1 else 2 if value == 0 and len(writers) > 2 else 0
        try:
            # Other programs than Excel count days before 1900 backwards.
            text = (writers[0](value) if dated else writers[index](abs(value))).strip()
        except (ArithmeticError, ValueError):
            return _general(value)
        if value and not text:
            return f"{_general(value)} [hidden by its format]"
        minus = value < 0 and not dated and not signed[index] and re.search("[1-9]", text)
        return f"-{text}" if minus else text

    return write


def _general(value: float) -> str:
    """Excel keeps 15 digits."""
    return f"{value:.15g}".upper()


def _literal(token: str) -> str:
    """What a token that is no placeholder shows. Colours, conditions and padding show nothing."""
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token[1:2] == "$" else ""
    if len(token) > 1 and token[0] in '"\\_*':
        return {'"': token[1:-1], "\\": token[1]}.get(token[0], "")
    return token


def _literals(tokens: Sequence[str]) -> str:
    return "".join(map(_literal, tokens))


def _is_time(tokens: Sequence[str]) -> bool:
    """A time has digits only as decimals of its seconds, so the letters of "CHF 0.00" are text."""
    first = next((at for at, token in enumerate(tokens) if token in _DIGITS), None)
    if first is None:
        return any(map(_TIME_PART.fullmatch, tokens))
    return first > 1 and tokens[first - 1] in ".," and tokens[first - 2].strip("[]") in ("s", "ss", "S", "SS")


def _writer(tokens: Sequence[str], from_1904: bool) -> Formatter:
    lower = [token.lower() for token in tokens]
    if "general" in lower:
        at = lower.index("general")
        before, after = _literals(tokens[:at]), _literals(tokens[at + 1 :])
        return lambda value: before + _general(value) + after
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if _is_time(tokens):
        return _time_writer(tokens, from_1904)
    if not places:
        return lambda _: _literals(tokens)
    # Only a bare slash makes a fraction. A quoted one is a part of an invoice or tax number.
    if fraction := _FRACTION.search("".join(token if len(token) == 1 else "_" for token in tokens)):
        before, after = _literals(tokens[: fraction.start()]), _literals(tokens[fraction.end() :])
        return lambda value: before + _fraction(fraction, value).strip() + after
    for at, token in enumerate(lower):
        if token in ("e+", "e-"):
            decimals = sum(each in _DIGITS for each in tokens[lower.index(".") : at]) if "." in lower else 0
            before, after = _literals(tokens[: places[0]]), _literals(tokens[places[-1] + 1 :])
            return lambda value: f"{before}{value:.{decimals}E}{after}"
    return _decimal_writer(tokens, places)


def _decimal_writer(tokens: Sequence[str], places: Sequence[int]) -> Formatter:
    # A point that no digit follows is text, as in "Rs. 0" and "0.--".
    points = (at for at, token in enumerate(tokens) if token == "." and at + 1 in places)
    point = next(points, len(tokens))
    last_whole = max((at for at in places if at < point), default=-1)
    grouped = "," in tokens[places[0] : max(last_whole, 0)]
    # Each comma after the last digit divides by a thousand.
    commas = sum(
        token == "," and at > last_whole and _follows_digit(tokens, at) for at, token in enumerate(tokens)
    )
    shift = 2 * tokens.count("%") - 3 * commas
    whole = [token for token in tokens[:point] if token != ","]
    slots = [at for at, token in enumerate(whole) if token in _DIGITS]
    decimals = [token for token in tokens[point:] if token in _DIGITS]
    least_whole = len("".join(whole[at] for at in slots).lstrip("#?"))
    least_decimals = len("".join(decimals).rstrip("#?"))
    step = Decimal(1).scaleb(-len(decimals))
    after = "".join(_literal(token) for token in tokens[point + 1 :] if token not in (*_DIGITS, ","))
    texts = ["" if token in _DIGITS else _literal(token) for token in whole]
    slots = slots or [len(texts)]

    def write(value: float) -> str:
        # Excel rounds the 15 digits that it keeps, and halves go up.
        rounded = _EXACT.quantize(Decimal(f"{value:.15g}").scaleb(shift), step)
        digits, _, rest = f"{rounded:f}".partition(".")
        digits, rest = digits.lstrip("0").zfill(least_whole), rest.rstrip("0").ljust(least_decimals, "0")
        pieces = [*texts, ""]
        if grouped:
            pieces[slots[0]] = digits and f"{int(digits):0{len(digits) + (len(digits) - 1) // 3},}"
        else:
            # Digits fill their places from the right, and the first place takes all that are left.
            for at in reversed(slots[1:]):
                digits, pieces[at] = digits[:-1], digits[-1:]
            pieces[slots[0]] = digits
        return "".join(pieces) + (f".{rest}" if rest else "") + after

    return write


def _follows_digit(tokens: Sequence[str], at: int) -> bool:
    return next((token for token in reversed(tokens[:at]) if token != ","), "") in _DIGITS


def _fraction(pattern: re.Match[str], value: float) -> str:
    whole, rest = divmod(Fraction(value), 1) if pattern[1] else (0, Fraction(value))
    if pattern[2][0] in _DIGITS:
        above, below = rest.limit_denominator(10 ** len(pattern[2]) - 1).as_integer_ratio()
    else:
        above, below = round(rest * int(pattern[2])), int(pattern[2])
    if pattern[1] and above in (0, below):
        return str(whole + above // below)
    return f"{whole or ''} {above}/{below}"


def _time_writer(tokens: Sequence[str], from_1904: bool) -> Formatter:
    for pattern, part in _OTHER_CALENDARS.items():
        tokens = [part if re.fullmatch(pattern, token) else token for token in tokens]
    lower = [token.lower() for token in tokens]
    parts = [at for at, token in enumerate(tokens) if _TIME_PART.fullmatch(token)]
    kinds = ["", *(lower[at].strip("[")[0] for at in parts), ""]
    hour = "hour12" if "am/pm" in lower or "a/p" in lower else "t.hour"
    fields = [_literal(token).replace("{", "{{").replace("}", "}}") for token in tokens]
    for index, at in enumerate(parts, 1):
        kind, width = kinds[index], len(lower[at].strip("[]"))
        # "m" is the minute after an hour or before a second, and otherwise the month.
        minute = kind == "m" and width < 3 and (kinds[index - 1] == "h" or kinds[index + 1] == "s")
        if lower[at][0] == "[":
            fields[at] = f"{{elapsed[{kind}]:0{width}}}"
        elif kind == "y":
            fields[at] = "{t.year}" if width > 2 else "{t:%y}"
        elif kind in "md" and width > 2:
            cut = {3: ":.3", 5: ":.1"}.get(width, "")
            fields[at] = f"{{month{cut}}}" if kind == "m" else f"{{weekday{cut}}}"
        else:
            name = "t.minute" if minute else {"m": "t.month", "d": "day", "h": hour, "s": "t.second"}[kind]
            fields[at] = f"{{{name}:0{min(width, 2)}}}"
    decimals = lower.count("0")
    for at, token in enumerate(lower):
        if token in ("am/pm", "a/p"):
            fields[at] = "{half}" if token == "am/pm" else "{half:.1}"
        elif token == "0":
            fields[at] = f"{{decimals[{lower[:at].count('0')}]}}"
    template = "".join(fields)

    def write(value: float) -> str:
        seconds = round(value * 86_400, decimals)
        # Excel counts a 29 February 1900, which never was.
        start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if 0 <= value < 61 else 30)
        # A formula that refers to an empty date gives day 0, which must not pass for 31 December 1999.
        day_zero = not from_1904 and 0 <= seconds < 86_400
        moment = start + timedelta(days=day_zero, milliseconds=round(seconds * 1000))
        return template.format(
            t=moment,
            day=0 if day_zero else moment.day,
            hour12=moment.hour % 12 or 12,
            half="AM" if moment.hour < 12 else "PM",
            month=_MONTHS[moment.month],
            weekday=_WEEKDAYS[moment.weekday()],
            elapsed={"h": int(seconds // 3600), "m": int(seconds // 60), "s": int(seconds)},
            decimals=f"{moment.microsecond:06}".ljust(decimals, "0"),
        )

    return write
