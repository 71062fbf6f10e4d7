"""Takes from a table the columns that the library's readers would take from a file.

What a file lacks is an index, so this decides only whether that counts among the columns.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._arrays import Array, comes_from
from ._errors import InputError, UsageError, warn
from ._matching import Keys
from ._native import core
from ._nodes import SIDES, Nodes, is_missing, text
from ._reading import TableOptions
from ._tables import Table

_ROLES = "source", "target", "weight", "node", "label"  # In the order of ColumnRole.
_KINDS = "edges", "labels", "points"  # In the order of TableKind.
_WIDEST_EDGE_LIST = 4  # Its ends, a weight and a time.
_PREVIEW_CELLS = 20_000  # Spelling more would take longer than searching a small wide frame.
_FEWEST_PREVIEW_ROWS = 10  # Fewer whole numbers could look like ids by chance.


def place_of(role: str, titles: Sequence[Any]) -> int | None:
    return core.find_column([text(title) for title in titles], _ROLES.index(role))


def _as_utf8(cell: str) -> str:
    return cell.encode(errors="replace").decode()


def _cells(column: Array, kind: str) -> list[str]:
    """As a file would spell them."""
    if column.dtype == bool and kind != "labels":
        column = column.view(np.int8)
    if column.dtype.kind in "iu":
        return list(map(str, column.tolist()))
    spell = str if kind == "points" else text
    return [
        "" if np.ndim(value) == 0 and is_missing(value) else _as_utf8(spell(value))
        for value in (column.tolist() if column.dtype.kind == "f" else column)
    ]


def _is_untitled(table: Table) -> bool:
    """Whether the titles are those that pandas gives to columns that have none."""
    return table.spelled(table.columns) == list(map(str, table.columns))


def _ask(
    table: Table,
    places: Sequence[int],
    kind: str,
    options: TableOptions,
    nodes: Nodes | None = None,
    weighted: bool = False,
) -> tuple[list[int | None], list[str]]:
    """The library's choice among some places, and its warnings.

    With `weighted` the weights are settled, so a column of ones stands in for them.
    """
    titles = table.spelled(places)
    shown = min(core.PREVIEW_ROWS, max(_PREVIEW_CELLS // (len(places) + 1), _FEWEST_PREVIEW_ROWS))
    columns = [_cells(column, kind) for column in table.read(places, shown)]
    if not columns:
        raise InputError(f"{table.source}: there are no columns")
    own = all(at in table.columns for at in places)
    if own and (options.header is False or (_is_untitled(table) and not options.columns)):
        titles = []
    elif weighted:
        titles = [*(f"other {t}" if place_of("weight", [t]) == 0 else t for t in titles), "weight"]
        columns.append(["1"] * len(columns[0]))
    rows = [list(row) for row in zip(*columns, strict=True)]
    request = _numbered(options, [table.title(at) for at in places]).request()
    names = None if nodes is None else nodes.names
    chosen, warnings = core.choose_columns(
        table.source, titles, rows, _KINDS.index(kind), request, names
    )
    if weighted:
        warnings = [warning.replace(',weight"', '"') for warning in warnings]
    first = None if chosen[0] is None else table.title(places[chosen[0]])
    doubtful = kind != "points" and options == TableOptions() and not _is_untitled(table)
    if doubtful and isinstance(first, str) and first.isdecimal():
        warnings.append(
            f"{table.source}: the title {first!r} looks like a node; if the table was read from a "
            "file with no header, its first row is lost"
        )
    return [None if at is None or at >= len(places) else places[at] for at in chosen], warnings


def _choose(*arguments: Any) -> list[int | None]:
    chosen, warnings = _ask(*arguments)
    warn(warnings)
    return chosen


def _numbered(options: TableOptions, titles: list[Any]) -> TableOptions:
    """With numbers from 1 in place of titles that are no text, which a file cannot have.

    Numbers are titles if all of them are, and digits in a string only if one is "0".
    """
    spelled = list(map(text, titles))
    asked = [
        column
        for column in options.columns
        if column is not None
        and (not isinstance(column, str) or ("0" in options.columns and column.isdecimal()))
    ]
    if not all(text(column) in spelled for column in asked):
        return options
    columns = [spelled.index(text(c)) + 1 if c in asked else c for c in options.columns]
    return options._replace(columns=tuple(columns))


def _offered(table: Table, options: TableOptions, with_index: bool) -> list[int]:
    """Numbers count the columns, so an index that is asked for by its name comes after them."""
    if not options.columns:
        return [*(table.index if with_index else ()), *table.columns]
    asked = set(options.request()["columns"]) - {"", *table.spelled(table.columns)}
    return [*table.columns, *(at for at in table.index if table.spelled([at])[0] in asked)]


def _repeats(column: Array) -> bool:
    return len(set(_cells(column, "labels"))) < len(column)


def _warn_of_index(table: Table, read: Sequence[int], keyword: str) -> None:
    columns, levels = (
        " and ".join(map(repr, table.spelled(places))) for places in (read, table.index)
    )
    warn(
        [
            f"{table.source}: the nodes are read from {columns}, and not from the index {levels}; "
            f"choose with {keyword}="
        ]
    )


def _index_holds_ends(table: Table, weight_at: int | None) -> bool:
    titles = table.spelled(table.columns)
    weights = place_of("weight", titles) if weight_at is None else weight_at
    places = [at for at in table.columns if at != weights]
    named = None not in table.levels
    if all(place_of(role, titles) is not None for role in SIDES):
        return False
    if named and set(table.levels) <= set(table.titles):
        return False
    if any(place_of(role, table.spelled(table.index)) is not None for role in SIDES):
        return True
    index, *columns = table.read([table.index[0], *places[:2]], core.PREVIEW_ROWS)
    if table.levels == [None] and index.dtype.kind in "iu":  # It may only number the rows.
        return False
    if len(columns) < 2 or not all(map(_may_be_ids, columns)):
        return True
    if named and (len(table.levels) > 1 or _repeats(index)):
        _warn_of_index(table, places[:2], "columns")
    return False


def edge_columns(table: Table, weight: object, options: TableOptions) -> list[Array]:
    """The sources, the targets, and the weights if there are any."""
    width = len(table.titles)
    if width > 1 and not options.columns:
        labels = table.read(table.index[:1], width + 1)[0]
        if (
            len(table.levels) == 1
            and comes_from(table.data, "pandas")
            and labels.tolist() == table.titles
        ):
            raise InputError(
                "a square frame may be edges or a matrix; use Graph.from_edges or Graph.from_matrix"
            )
    if weight != "weight" and len(options.columns) > 2:
        raise UsageError("columns names the weights, and so does weight; pass only one")
    weight_at = None
    if weight not in (None, "weight"):
        if weight not in table.titles:
            raise InputError(f"there is no column {weight!r} among {table.spelled(table.columns)}")
        weight_at = table.titles.index(weight)
    places = _offered(table, options, _index_holds_ends(table, weight_at))
    settled = weight != "weight" and not options.columns
    if settled:
        unused = _ask(table, places, "edges", options)[0][2] if weight is None else weight_at
        places = [at for at in places if at != unused]
    source, target, weights = _choose(table, places, "edges", options, None, settled)
    chosen = source, target, weights if weight == "weight" else weight_at
    return table.read([at for at in chosen if at is not None])


def check_first_edge(columns: Sequence[Any]) -> None:
    """Rows that were read from a file without their header may have it among them."""
    if len(columns[0]) and all(isinstance(column[0], str) for column in columns):
        starts = [map(text, column[: core.PREVIEW_ROWS]) for column in columns]
        rows = [[_as_utf8(cell) for cell in row] for row in zip(*starts, strict=True)]
        warn(core.check_first_edge(rows))


def _may_be_ids(column: Array) -> bool:
    kind = column.dtype.kind
    return kind != "b" and (kind != "f" or not np.any(column > np.floor(column)))


def _holds_nodes(column: Array, nodes: Nodes | None) -> bool:
    """Whether most of the first rows of a column name a node of their own."""
    if not _may_be_ids(column):
        return False
    found = column if nodes is None else column[nodes.locate(column, "labels") >= 0]
    return 2 * len(set(_cells(found, "labels"))) > len(column)


def _index_holds_nodes(table: Table, nodes: Nodes | None) -> bool:
    sided = nodes is not None and nodes.bipartite
    places = [at for at in table.columns if not sided or table.title(at) != "side"]
    titles = table.spelled(places)
    if len(places) < 2:
        return True
    if table.levels[0] is not None and table.levels[0] in table.titles:
        return False
    if (named := place_of("node", [*table.spelled(table.index), *titles])) is not None:
        return named < len(table.levels)
    rival = places[place_of("label", titles) == 0]
    column, index = table.read([rival, table.index[0]], core.PREVIEW_ROWS)
    if table.levels == [None] and index.dtype.kind in "iu":  # It may only number the rows.
        return not _may_be_ids(column)
    if not _holds_nodes(column, nodes):
        return True
    if _holds_nodes(index, nodes) and table.levels != [None]:
        _warn_of_index(table, [rival], "label_columns")
    return False


def _index_rivals_column(table: Table, nodes: Nodes | None) -> bool:
    """Whether an index of numbers and the first column both name nodes. The library then warns."""
    if nodes is None or table.levels != [None] or not table.has_index:
        return False
    first = table.columns[place_of("label", table.titles) == 0]
    index, column = table.read([table.index[0], first], core.PREVIEW_ROWS)
    if index.dtype.kind not in "iu" or np.array_equal(index, np.arange(len(index))):
        return False
    return _holds_nodes(index, nodes) and _holds_nodes(column, nodes)


def targets_in(table: Table, nodes: Nodes | None) -> Array | None:
    """Whether each row is a target's, if a column `side` says so."""
    sides = None if nodes is not None and not nodes.bipartite else table.named("side")
    if sides is None:
        return None
    words = [SIDES[0] if is_missing(side) else text(side).lower() for side in sides.tolist()]
    if strays := [side for side in dict.fromkeys(words) if side not in SIDES]:
        if nodes is None:
            return None
        raise InputError(f"{table.source}: the side {strays[0]!r} is not 'source' or 'target'")
    return np.array([side == SIDES[1] for side in words], bool)


def _index_keys(table: Table, targets: Array | None) -> Keys:
    levels = [at for at in table.index if targets is None or table.title(at) != "side"]
    title = table.title(levels[0]) if len(levels) == 1 else None
    return Keys(table.row_labels(levels), "index", title, targets)


def label_columns(table: Table, options: TableOptions, nodes: Nodes | None) -> tuple[Keys, Array]:
    """The nodes and their labels. One column alone has the labels of the index."""
    targets = targets_in(table, nodes)
    asked = options.columns
    if len(asked) == 1 or (len(asked) == 2 and asked[0] in ("", None)):
        index = len(table.titles) + 1
        named = _numbered(options._replace(columns=asked[-1:]), table.titles).columns
        options = options._replace(columns=(str(index), text(named[0])))
        places = [*table.columns, table.index[0]]
    elif asked:
        places = _offered(table, options, False)
    else:
        places = [at for at in table.columns if targets is None or table.title(at) != "side"]
        titles = table.spelled([*table.index, *places])
        if len(places) == 1 and (
            titles[-1] == "name" or place_of("node", titles) != len(titles) - 1
        ):
            values = table.read(places)[0]
            if (
                not table.has_index
                and nodes is not None
                and len(values) < len(nodes)
                and not nodes.bipartite
            ):
                raise InputError(
                    f"{table.source}: a single column needs a row for each of the {len(nodes)} "
                    f"nodes, but has {len(values)}; give rows of node,label"
                )
            return _index_keys(table, targets), values
        if _index_holds_nodes(table, nodes) or _index_rivals_column(table, nodes):
            places = [table.index[0], *places]
    node, label = _choose(table, places, "labels", options, nodes)
    if label is None or (label in table.index and not asked):
        raise InputError(f"{table.source}: no column holds the labels; pass label_columns=")
    if node is None or (node in table.index and (len(table.levels) == 1 or len(asked) < 2)):
        return _index_keys(table, targets), table.read([label])[0]
    ids, values = table.read([node, label])
    return Keys(ids, targets=targets), values


def node_columns(table: Table, nodes: Nodes) -> tuple[Keys, dict[str, Array]]:
    """The ids, and every other column by its name."""
    targets = targets_in(table, nodes)
    columns = dict(zip(table.spelled(table.columns), table.read(table.columns), strict=True))
    if _index_holds_nodes(table, nodes):
        return _index_keys(table, targets), columns
    key = place_of("node", table.titles)
    if key is None:
        key = _choose(table, table.columns, "labels", TableOptions(), nodes)[0] or 0
    return Keys(columns.pop(table.spelled([key])[0]), targets=targets), columns


def _counts_words(table: Table) -> bool:
    """Whether titles that would mean ids or edges are rather words, with their counts below."""
    key = place_of("node", table.titles)
    if key is None:
        ends = [place_of(role, table.titles) for role in SIDES]
        return None not in ends and len(table.titles) > _WIDEST_EDGE_LIST
    column = table.read([key], core.PREVIEW_ROWS)[0]
    is_repeated = 2 * len(set(_cells(column, "points"))) <= len(column)
    return column.dtype.kind in "biuf" and (is_repeated or not _may_be_ids(column))


def point_columns(table: Table, options: TableOptions) -> tuple[int | None, list[int]]:
    """The place of the ids unless the index has them, and the places of the coordinates."""
    if not options.columns and _counts_words(table):
        options = options._replace(columns=("",))
    ids, *coordinates = _choose(table, _offered(table, options, False), "points", options)
    in_column = ids is not None and ids in table.columns
    return ids if in_column else None, [at for at in coordinates if at is not None]
