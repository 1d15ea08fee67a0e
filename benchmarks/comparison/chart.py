"""The README's chart: agui-server beside its peers, in three panels of bars."""

from collections.abc import Sequence
from html import escape

from benchmarks.comparison.contenders import OURS
from benchmarks.comparison.measures import Entry
from benchmarks.comparison.report import MEASURES, number

PANELS = ("token", "run", "streams")
LABELS, PANEL, BAR, ROW, TOP = 215, 215, 150, 30, 66
COLOURS = {"ours": "#0b62d6", "peer": "#8c959f", "floor": "#d0d7de"}


def chart(entries: Sequence[Entry]) -> str:
    shown = [entry for entry in entries if entry.contender == OURS or entry.contender.kind != "ours"]
    width, height = LABELS + PANEL * len(PANELS), TOP + ROW * len(shown) + 36
    parts = [f'<rect width="{width}" height="{height}" rx="8" fill="#fff"/>']
    for row, entry in enumerate(shown):
        name, kind = entry.contender.name, entry.contender.kind
        style = 'text-anchor="end"' + (' font-weight="700"' if kind == "ours" else "")
        parts.append(
            _text(LABELS - 12, TOP + row * ROW + 15, name + (" (the floor)" * (kind == "floor")), style)
        )
    for column, measure in enumerate(each for each in MEASURES if each.key in PANELS):
        left, values = LABELS + column * PANEL, [entry.value(measure.key) or 0 for entry in shown]
        better = "more is better" if measure.more_is_better else f"{measure.unit}, less is better"
        parts += [_text(left, 30, measure.title, 'font-weight="700"'), _text(left, 48, better, _QUIET)]
        for row, (entry, value) in enumerate(zip(shown, values, strict=True)):
            top, length, kind = TOP + row * ROW, BAR * value / (max(values) or 1), entry.contender.kind
            parts.append(
                f'<rect x="{left}" y="{top}" width="{length:.1f}" height="20" fill="{COLOURS[kind]}"/>'
            )
            style = 'font-weight="700"' if kind == "ours" else ""
            parts.append(_text(left + length + 6, top + 15, number(value), style))
    note = "Same mock model and uvicorn settings. Streams: 50 tokens a second, p99 delay under 250 ms."
    parts.append(_text(LABELS, height - 16, note, _QUIET))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'role="img" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">\n'
        "<title>CPU a token, CPU a run and streams on one core, for agui-server and its peers</title>\n"
        + "\n".join(parts)
        + "\n</svg>\n"
    )


_QUIET = 'font-size="12" fill="#59636e"'


def _text(x: float, y: float, text: str, style: str) -> str:
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(text)}</text>'
