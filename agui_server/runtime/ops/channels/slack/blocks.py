"""Lays an approval out in Slack's Block Kit.

Text from a model or a user goes only into the `text` elements of rich text. Slack reads no markup in those: a
mention or a link would need an element of another type, and none is ever made. Each has the style `unlink`,
so that Slack's apps leave a bare address as text. Addresses are broken up as well, except in the values that people
approve, which must stay exact.
"""

import json
from html import escape

from agui_server.core.base.text import Json, dump_json
from agui_server.core.ops.notices import Line, unlinked
from agui_server.runtime.ops.channels.approvals import Standing

APPROVE, DECLINE, OPEN, REASON = "approve", "decline", "open", "reason"
"""The ids of the buttons, and of the field in which someone gives their reason."""

CALL_LENGTH = 7_500
"""The most characters of JSON for the call. Slack refuses a message whose blocks have about 13,000 in all."""
TEXT_LENGTH = 3_000
_BRIEF_LENGTH = 900
_TITLE_LENGTH = 150

DELETED: Json = {
    "text": "This request has been deleted.",
    "blocks": [{"type": "section", "text": {"type": "plain_text", "text": "This request has been deleted."}}],
}


def card(approval: Standing) -> Json:
    """The `text` and `blocks` of an approval's message."""
    notice, call = approval.notice, _whole_call(approval)
    too_long = "This call is too long to show here in full. Open it to read it."
    shown = call or [
        _paragraph(_text(_brief(notice.origin))),
        *(_warning(_brief(each)) for each in notice.warnings),
        _paragraph(_text(too_long, italic=True)),
    ]
    outcome = [_paragraph(_text(_brief(notice.status), bold=not notice.open))]
    if notice.remark:
        outcome.append(_quote(_brief(notice.remark)))
    if notice.fate:
        outcome.append(_paragraph(_text("The call: "), _text(notice.fate, bold=True)))
    value = dump_json({"tenant": approval.asked.tenant, "interrupt": approval.asked.id})
    buttons = [
        *([_button(APPROVE, notice.approve, value=value, style="primary")] if notice.open and call else []),
        *([_button(DECLINE, "Decline", value=value, style="danger")] if notice.open else []),
        _button(OPEN, "Open in the console", url=approval.url),
    ]
    title = _title(approval)
    return {
        "text": _escaped(f"{'Approval needed' if notice.open else 'Settled'}: {title}"),
        "blocks": [
            {"type": "header", "text": _plain(title)},
            _rich(shown),
            {"type": "divider"},
            _rich(outcome),
            {"type": "actions", "elements": buttons},
        ],
    }


def shows_whole(approval: Standing) -> bool:
    return _whole_call(approval) is not None


def note(text: str, summary: str | None = None) -> Json:
    """A message of one paragraph. Notifications show its `summary`, if it has one."""
    return {"text": _escaped(summary or text), "blocks": [_rich([_paragraph(_text(_brief(text)))])]}


def decline_form(approval: Standing, metadata: str) -> Json:
    reason = {"type": "plain_text_input", "action_id": REASON, "multiline": True, "max_length": TEXT_LENGTH}
    return {
        "type": "modal",
        "callback_id": DECLINE,
        "private_metadata": metadata,
        "title": _plain("Decline this call"),
        "submit": _plain("Decline"),
        "close": _plain("Cancel"),
        "blocks": [
            {"type": "header", "text": _plain(_title(approval))},
            {
                "type": "input",
                "block_id": REASON,
                "optional": True,
                "label": _plain("Reason"),
                "hint": _plain("The agent, and whoever asked, will read it."),
                "element": reason,
            },
        ],
    }


def _title(approval: Standing) -> str:
    """A remote agent or a caller can choose a tool's name, and a header takes no style."""
    return _brief(unlinked(approval.notice.title), _TITLE_LENGTH)


def _whole_call(approval: Standing) -> list[Json] | None:
    """None if Slack cannot show all of it."""
    notice = approval.notice
    lines = [line for section in notice.sections for line in section.lines]
    if any(len(text) > TEXT_LENGTH for text in (notice.reason, *(line.text for line in lines))):
        return None
    parts = [_paragraph(_text(notice.origin))]
    if notice.reason:
        parts.append(_quote(notice.reason))
    parts += map(_warning, notice.warnings)
    for section in notice.sections:
        if section.heading:
            parts.append(_paragraph(_text(section.heading, italic=True)))
        for line in section.lines:
            parts += _line(line)
    if approval.caller_reason:
        parts += [
            _paragraph(_text("The caller's reason", italic=True)),
            _quote(_brief(approval.caller_reason)),
        ]
    return parts if len(json.dumps(parts)) <= CALL_LENGTH else None


def _line(line: Line) -> list[Json]:
    """A value is set as code, so that it cannot pass for another line of the card."""
    label = _text(f"{' '.join(line.label.split())}: ", bold=True)
    if "\n" in line.text:
        return [_paragraph(label), {"type": "rich_text_preformatted", "elements": [_text(line.text)]}]
    return [_paragraph(label, _text(line.text, code=True))]


def _brief(text: str, length: int = _BRIEF_LENGTH) -> str:
    """The start of the text, measured as JSON, in which a character outside ASCII takes six or twelve."""
    kept = text[:length]
    while len(json.dumps(kept)) > length:
        kept = kept[: len(kept) * 9 // 10]
    return text if kept == text else f"{kept}…"


def _escaped(text: str) -> str:
    """For a message's own `text`, which notifications show. It is the one place where Slack reads `<…>`."""
    return escape(unlinked(text), quote=False)


def _text(text: str, **style: bool) -> Json:
    return {"type": "text", "text": text or " ", "style": {**style, "unlink": True}}


def _paragraph(*elements: Json) -> Json:
    return {"type": "rich_text_section", "elements": list(elements)}


def _quote(text: str) -> Json:
    return {"type": "rich_text_quote", "elements": [_text(unlinked(text))]}


def _warning(text: str) -> Json:
    return _paragraph({"type": "emoji", "name": "warning"}, _text(f" {unlinked(text)}", bold=True))


def _rich(elements: list[Json]) -> Json:
    return {"type": "rich_text", "elements": elements}


def _plain(text: str) -> Json:
    return {"type": "plain_text", "text": text, "emoji": False}


def _button(action: str, label: str, **more: str) -> Json:
    return {"type": "button", "action_id": action, "text": _plain(label), **more}
