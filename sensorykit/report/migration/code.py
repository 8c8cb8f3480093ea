"""What a cell's code defines, needs and calls. The code is read, and never run or changed."""

import ast
import inspect
import re
from collections.abc import Iterator
from pkgutil import resolve_name

# The names under which every template has imported parts of the package.
_PARTS = {"sk": "sensorykit"} | {p: f"sensorykit.{p}" for p in ("plots", "report", "show", "words")}


def defined(source: str) -> set[str]:
    """The variables that the code assigns or imports."""
    return _stored(_parsed(source))


def needed(source: str) -> set[str]:
    """The variables that the code uses before it has defined them.

    >>> sorted(needed("means = means.round(digits)\\nfor row in means: row"))
    ['digits', 'means']
    """
    names: set[str] = set()
    known: set[str] = set()
    for statement in _parsed(source).body:
        is_assignment = isinstance(statement, ast.Assign | ast.AugAssign)
        loaded = {
            node.id
            for node in ast.walk(statement)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
        }
        names |= loaded - known - (set() if is_assignment else _stored(statement))
        known |= _stored(statement)
    return names


def broken_calls(source: str) -> Iterator[str]:
    """Each function of ours that the code names, and that is gone or takes other arguments now.

    >>> list(broken_calls("show.text(words.no_such(1)); show.heading(1, 2, 3, 4, 5)"))
    ['show.heading', 'words.no_such']
    """
    tree = _parsed(source)
    calls = {node.func: node for node in ast.walk(tree) if isinstance(node, ast.Call)}
    inner = {node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    for node in ast.walk(tree):
        if not isinstance(node, ast.Attribute) or node in inner:
            continue
        name = ast.unparse(node)
        part, _, rest = name.partition(".")
        if part not in _PARTS or not re.fullmatch(r"[\w.]+", rest):
            continue
        try:
            helper = resolve_name(f"{_PARTS[part]}:{rest}")
        except AttributeError:
            yield name
        else:
            if node in calls and not _fits(calls[node], helper):
                yield name


def _fits(call: ast.Call, function: object) -> bool:
    keywords = {keyword.arg: None for keyword in call.keywords if keyword.arg}
    arguments = [argument for argument in call.args if not isinstance(argument, ast.Starred)]
    is_unpacked = len(keywords) + len(arguments) < len(call.keywords) + len(call.args)
    if not inspect.isfunction(function):
        return True
    signature = inspect.signature(function)
    try:
        (signature.bind_partial if is_unpacked else signature.bind)(*arguments, **keywords)
    except TypeError:
        return False
    return True


def _stored(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
    return names


def _parsed(source: str) -> ast.Module:
    """Code that is not Python counts as empty here. Running it will say what is wrong."""
    for text in (source, re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", source)):
        try:
            return ast.parse(text)
        except (SyntaxError, ValueError):
            continue
    return ast.parse("")
