"""Which of a notebook's variables a statement reads and changes, judged from its text."""

import ast
import symtable
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

# The site fits the model again, so methods that start like this leave it as it was.
_USES = ("fit", "partial_fit", "transform", "predict", "decision_function", "score", "get_")
# These change their object even where their result is used.
_CHANGES = frozenset({"set_params", "set_output", "pop", "setdefault"})
_CHANGE_ARGUMENT = frozenset({"setattr", "shuffle"})
_CHANGE_EVERYTHING = frozenset({"seed", "set_config"})
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

Functions = Mapping[str, ast.FunctionDef]


@dataclass(frozen=True)
class Effects:
    reads: set[str] = field(default_factory=set)
    reads_later: set[str] = field(default_factory=set)
    """By its functions, when they are called."""
    replaces: set[str] = field(default_factory=set)
    may_replace: set[str] = field(default_factory=set)
    alters: set[str] = field(default_factory=set)
    """The object stays, and is changed."""
    is_setup: bool = False
    """It acts on the libraries, so any model may depend on it."""


def effects_of(statement: ast.stmt, functions: Functions) -> Effects:
    """`functions` are those that the notebook has defined so far."""
    scope = symtable.symtable(ast.unparse(statement), "statement", "exec")
    reads = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_referenced()}
    binds = {s.get_name() for s in scope.get_symbols() if s.is_assigned() or s.is_imported()}
    inner = {symbol.get_name() for symbol in _inner_globals(scope)}
    if isinstance(statement, ast.FunctionDef):
        return Effects(reads, inner, replaces=binds)

    alters = set(_altered(statement, functions))
    if isinstance(statement, ast.ClassDef):
        body = (part for part in statement.body if not isinstance(part, _DEFINITIONS))
        now = {node.id for part in body for node in ast.walk(part) if isinstance(node, ast.Name)}
        return Effects(reads | (now & inner), inner, replaces=binds)
    certain = _always_binds(statement)
    return Effects(
        reads | inner | alters,
        inner,
        replaces=binds if certain else set(),
        may_replace=set() if certain else binds,
        alters=alters,
        is_setup=_is_setup(statement),
    )


def root_of(node: ast.AST) -> str | None:
    """The variable that an expression such as a.b[0].set_params() reaches into."""
    match node:
        case ast.Name(id=name):
            return name
        case ast.Attribute(value=inner) | ast.Subscript(value=inner):
            return root_of(inner)
        case ast.Call(func=ast.Attribute(value=inner, attr=method)) if method in _CHANGES:
            return root_of(inner)
    return None


def _inner_globals(scope: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in scope.get_children():
        yield from (symbol for symbol in child.get_symbols() if symbol.is_global())
        yield from _inner_globals(child)


def _always_binds(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Import):
        # "import a.b" adds to what "import a.c" brought.
        return all(alias.asname for alias in statement.names)
    has_value = isinstance(statement, ast.AnnAssign) and statement.value is not None
    return has_value or isinstance(statement, ast.Assign | ast.ImportFrom)


def _altered(statement: ast.AST, functions: Functions) -> Iterator[str]:
    for node in ast.walk(statement):
        yield from filter(None, map(root_of, _altered_by(node)))
        if isinstance(node, ast.Call) and (name := _called(node)) in functions:
            others = {other: body for other, body in functions.items() if other != name}
            yield from _altered_through(node, functions[name], others)


def _altered_by(node: ast.AST) -> list[ast.expr]:
    match node:
        case (
            ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del())
        ):
            return [node]
        case ast.AugAssign(target=target):
            return [target]
        case ast.Global(names=names):
            return [ast.Name(name) for name in names]
        case ast.Call(args=[first, *_]) if _called(node) in _CHANGE_ARGUMENT:
            return [first]
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in _CHANGES:
            return [owner]
        # A method whose result is dropped was called for what it does to its object.
        case ast.Expr(ast.Call(func=ast.Attribute(value=owner, attr=method))) if (
            not method.startswith(_USES)
        ):
            return [owner]
    return []


def _altered_through(call: ast.Call, function: ast.FunctionDef, others: Functions) -> Iterator[str]:
    positional = (parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args))
    given = dict(zip(positional, call.args, strict=False))
    given |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    shared = effects_of(function, {}).reads_later
    for name in _altered(function, others):
        if name in shared:
            yield name
        elif name in given and (root := root_of(given[name])):
            yield root


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))


def _is_setup(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call() as call):
            return _called(call) in _CHANGE_EVERYTHING
        case ast.ImportFrom(names=[ast.alias(name="*")]) | ast.ImportFrom(module="__future__"):
            return True
    return isinstance(statement, ast.Import | ast.ImportFrom) and (
        "sklearn.experimental" in ast.unparse(statement)
    )
