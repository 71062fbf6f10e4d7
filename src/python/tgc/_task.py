"""Turns a task's description into a function's keywords, and runs the task."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

from ._arrays import vector
from ._native import core
from ._reading import READING_OPTIONS
from ._run import Run, Watcher, call

F = TypeVar("F", bound=Callable[..., Any])
Record = dict[str, Any]

_RUN_OPTIONS: list[Record] = [
    {"key": "threads", "value": None, "help": "CPU threads; by default all"},
    {
        "key": "progress",
        "value": False,
        "help": "True for a bar, or a function to call with each Progress",
    },
]


@cache
def description(task: str) -> Record:
    """The task's `options`, `columns` and `figures`. "points" has the options of a search."""
    return {"options": core.point_options()} if task == "points" else core.describe(task, False)


def keyword_options(task: str, function: Callable[..., Any]) -> list[Record]:
    """The options that reach the task untouched, through the function's `**options`."""
    own = function.__code__.co_varnames
    own = own[: function.__code__.co_argcount + function.__code__.co_kwonlyargcount]
    return [o for o in description(task)["options"] if o["kind"] != "input" and o["key"] not in own]


def takes_labels(function: Callable[..., Any]) -> bool:
    return "labels" in inspect.signature(function).parameters


def described(task: str | None = None, *, watched: bool = True) -> Callable[[F], F]:
    """Spells out a function's `**options` in its signature and its docstring.

    They are those of the task, if there is one, and those for reading labels, if it takes any.
    """

    def decorate(function: F) -> F:
        options = list(READING_OPTIONS) if takes_labels(function) else []
        if task is not None:
            options += keyword_options(task, function) + (_RUN_OPTIONS if watched else [])
        signature = inspect.signature(function)
        *own, rest = signature.parameters.values()
        kind = inspect.Parameter.KEYWORD_ONLY
        added = [inspect.Parameter(o["key"], kind, default=o["value"]) for o in options]
        vars(function)["__signature__"] = signature.replace(parameters=own + added)
        del function.__annotations__[rest.name]
        lines = [f"{o['key']}: {o['help']}." for o in options]
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", *lines])
        return function

    return decorate


def changed(task: str, options: Mapping[str, Any]) -> Record:
    """A default that is passed counts as not given, even where its option does not apply."""
    defaults = {o["key"]: o["value"] for o in description(task)["options"] if not o["required"]}
    return {
        key: value
        for key, value in options.items()
        if not (isinstance(value, int | float | str) and value == defaults.get(key))
    }


def checked(task: str, options: Mapping[str, Any]) -> tuple[Record, Run]:
    """The task's own keywords, and how its run is watched. A bad one fails before any reading."""
    keywords = changed(task, options)
    threads: int | None = keywords.pop("threads", None)
    progress: Watcher = keywords.pop("progress", False)
    for option in description(task)["options"]:
        given = keywords.get(option["key"])
        if option["kind"] == "numbers" and given is not None:
            keywords[option["key"]] = vector(given, option["key"])
    core.check(task, keywords)
    return keywords, Run(threads, progress)


def run_plain(task: str, keywords: Record, graph: Any = None) -> Record:
    """Runs a task that has no solver, and so cannot be stopped."""
    prepared, nodes = (None, None) if graph is None else (graph._prepared, graph._nodes)
    return call(lambda: core.run(task, keywords, prepared, nodes, core.Monitor()))
