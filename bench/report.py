"""Rows of named figures, as Markdown and JSON. `tgc-bench -o` writes the same JSON."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def cell(value: Any) -> str:
    """A count in full, any other number to three digits, and nothing for a missing figure."""
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,.0f}" if value == round(value) or abs(value) >= 1000 else f"{value:.3g}"


def line(cells: Iterable[Any]) -> str:
    return "| " + " | ".join(map(cell, cells)) + " |"


def heading(columns: Sequence[str]) -> str:
    return line(columns) + "\n" + "|---" * len(columns) + "|"


def markdown(rows: Sequence[Row]) -> str:
    """A table with every column that some row has."""
    columns = list(dict.fromkeys(name for row in rows for name in row))
    return "\n".join([heading(columns), *(line(map(row.get, columns)) for row in rows)])


def publish(rows: Iterable[Row], output: Path | None = None) -> list[Row]:
    """Prints each row as it is measured, then saves them all. They must have the same columns."""
    seen: list[Row] = []
    for row in rows:
        if not seen:
            print(heading(list(row)))
        print(line(row.values()), flush=True)
        seen.append(row)
    if output:
        output.write_text(json.dumps({"rows": seen}, indent=2) + "\n")
    return seen
