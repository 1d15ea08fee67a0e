"""A request's bytes."""

import json
import random
from base64 import b64encode

import pytest

from agui_server.models.exact_json import SLICE_BYTES, Base64, Body, Verbatim


@pytest.mark.parametrize("size", [0, 1, 2, 3, SLICE_BYTES - 1, SLICE_BYTES, 5 * SLICE_BYTES + 1])
def test_files_are_sent_whole_in_small_pieces_under_the_right_length(size):
    data = random.Random(size).randbytes(size)
    body = Body({"parts": [Base64(data, 'data:"é";'), Verbatim('{"é": 1}'), Base64(data), "é"]})
    pieces, text = list(body), b64encode(data).decode()
    assert json.loads(b"".join(pieces)) == {"parts": [f'data:"é";{text}', {"é": 1}, text, "é"]}
    assert sum(map(len, pieces)) == body.length
    assert max(map(len, pieces)) <= SLICE_BYTES * 4 // 3
