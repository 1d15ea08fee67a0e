"""What a tool may return, and the text and files that come of it."""

import io
import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pydantic import BaseModel, ConfigDict, Field, SecretStr

from agui_server import Attachment, Media
from agui_server.tools.returned import split, split_json
from tests.support.pdfs import png
from tests.support.pictures import data_url

PNG = png()


@dataclass
class Page:
    title: str
    shot: bytes


class Report(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    key: SecretStr = SecretStr("sesame")
    chart: Media | None = Field(None, serialization_alias="Chart")
    rows: pd.DataFrame | None = None
    draft: bytes = Field(png(9), exclude=True)


@pytest.mark.parametrize(
    ("value", "text", "names"),
    [
        (PNG, "", ["draw.png"]),
        (bytearray(PNG), "", ["draw.png"]),
        (io.BytesIO(PNG), "", ["draw.png"]),
        (data_url(PNG), "", ["draw.png"]),
        (Media("image/png", PNG, "../sales.png"), "", ["sales.png"]),
        (Attachment(id="", filename="a.png", media_type="image/png", data=PNG, text=""), "", ["a.png"]),
        (("Sales", {"total": 3}, PNG, PNG), 'Sales\n{"total":3}', ["draw.png", "draw-2.png"]),
        (
            {"pages": [Page("Home", PNG)]},
            '{"pages":[{"title":"Home","shot":"[file: draw.png]"}]}',
            ["draw.png"],
        ),
        (
            Report(chart=Media("image/png", PNG)),
            '{"key":"**********","rows":null,"Chart":"[file: draw.png]"}',
            ["draw.png"],
        ),
        ({"hash": b"\xff\xfb\x00"}, '{"hash":"__sA"}', []),
        (f'<img src="{data_url(PNG)}">', f'<img src="{data_url(PNG)}">', []),
        (["a", "b"], '["a","b"]', []),
    ],
)
def test_files_are_taken_out_wherever_they_stand(value, text, names):
    returned = split(value, "draw")
    assert (returned.text, [file.filename for file in returned.files]) == (text, names)
    assert all(file.data == PNG for file in returned.files)


def test_a_front_end_result_gives_up_only_data_urls_that_are_whole_strings():
    page = f'<img src="{data_url(PNG)}">'
    text, files = split_json(json.dumps({"shot": data_url(PNG), "html": page}), "result")
    assert (json.loads(text), [file.data for file in files]) == (
        {"shot": "[file: result.png]", "html": page},
        [PNG],
    )
    assert split_json(page, "result") == (page, ())


ROWS = {"columns": ["n", "name"], "rows": [[n, f"item {n}"] for n in range(200)]}
COLUMNS = {"n": range(200), "name": [f"item {n}" for n in range(200)]}


@pytest.mark.parametrize(
    ("table", "data"),
    [
        (pd.DataFrame(COLUMNS), ROWS),
        (pd.DataFrame(COLUMNS).set_index("n"), ROWS),
        (pd.DataFrame(COLUMNS).set_index("n")["name"], ROWS),
        (pl.DataFrame(COLUMNS), ROWS),
        (pl.Series(range(200)), list(range(200))),
        (pd.Index(range(200)), list(range(200))),
        (np.arange(3000).reshape(1500, 2), [[n, n + 1] for n in range(0, 3000, 2)]),
        (np.int64(7), 7),
        ([pd.NaT, pd.NA], [None, None]),
        (np.array(["2027-01-02"], "datetime64[ns]"), ["2027-01-02T00:00:00.000000000"]),
        (
            pd.DataFrame([[2**60 + 1, 0.5]], columns=["a", "a"]),
            {"columns": ["a", "a"], "rows": [[2**60 + 1, 0.5]]},
        ),
        (
            pd.DataFrame({"day": pd.to_datetime(["2027-01-02", None]), "n": pd.array([None, 1], "Int64")}),
            {"columns": ["day", "n"], "rows": [["2027-01-02T00:00:00", None], [None, 1]]},
        ),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_table_gives_all_its_data_alone_or_nested(table, data):
    assert json.loads(split(table, "t").text) == data
    assert json.loads(split({"found": [table]}, "t").text) == {"found": [data]}


def test_a_table_inside_a_model_gives_its_data():
    assert json.loads(split(Report(rows=pd.DataFrame(COLUMNS)), "t").text)["rows"] == ROWS


class QuerySet:
    def __len__(self):
        return 200

    def __iter__(self):
        return iter(range(200))

    def __repr__(self):
        return "<QuerySet [0, 1, '...(remaining elements truncated)...']>"


@pytest.mark.parametrize(
    "table",
    [QuerySet(), pl.DataFrame(COLUMNS).lazy(), pd.DataFrame(COLUMNS).groupby("n"), np.zeros((1000, 1000))],
    ids=["set", "lazy", "grouped", "huge"],
)
def test_a_table_without_data_says_what_to_return_and_spares_the_rest(table):
    result = json.loads(split({"order": "A1", "lines": table}, "t").text)
    assert result["order"] == "A1"
    assert result["lines"].startswith("Error: the call was carried out")
    assert "The tool must return" in result["lines"]
