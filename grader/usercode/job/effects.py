"""Which of a notebook's variables a statement reads and changes, judged from its text."""

import ast
import re
import symtable
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

# Methods that start like this leave their object as it was.
_USES = ("transform", "predict", "decision_function", "score", "get_")
_FITS = ("fit", "partial_fit")
# These change their object even where their result is used.
_CHANGES = ("set_params", "set_output", "pop", "setdefault")
_CHANGE_ARGUMENT = ("setattr", "shuffle")
_CHANGE_LIBRARY = ("seed", "set_config", "setrecursionlimit")

Import = ast.Import | ast.ImportFrom
Origins = Mapping[str, ast.stmt]
"""The statement that last gave each variable a value."""


@dataclass(frozen=True)
class Effects:
    reads: set[str] = field(default_factory=set)
    reads_later: set[str] = field(default_factory=set)
    """By its functions, when they are called."""
    binds: set[str] = field(default_factory=set)
    always_binds: bool = False
    """If so, their earlier values no longer matter."""
    alters: set[str] = field(default_factory=set)
    """The object stays, and is changed."""
    part_of: str | None = None
    """For `step = model[-1]`, the variable that changes along with `step`."""
    is_setup: bool = False
    """It acts on the libraries, so any model may depend on it."""

    @property
    def passes_on(self) -> bool:
        """Whether it can carry one variable's value into another, as `df.head()` cannot."""
        return bool(self.binds or self.reads - self.alters)


def effects_of(statement: ast.stmt, origins: Origins, refitted: bool = False) -> Effects:
    """A fit changes nothing of a model that is `refitted` afterwards."""
    # Jupyter allows these words outside a function. symtable does not, and they name nothing.
    source = re.sub(r"\b(async|await) ", "", ast.unparse(statement))
    scope = symtable.symtable(source, "statement", "exec")
    reads = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_referenced()}
    binds = {s.get_name() for s in scope.get_symbols() if s.is_assigned() or s.is_imported()}
    inner = set(_inner_globals(scope))
    names_lambda = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Lambda)
    registers = set(_decorated_into(statement, origins))
    if isinstance(statement, ast.FunctionDef) or (names_lambda and binds):
        return Effects(reads, inner, binds, always_binds=True, alters=registers)
    if isinstance(statement, ast.ClassDef):
        body = [part for part in statement.body if not isinstance(part, ast.FunctionDef)]
        methods = [part for part in statement.body if isinstance(part, ast.FunctionDef)]
        now = _names_in(*body).union(*(effects_of(method, origins).reads for method in methods))
        return Effects(reads | (now & inner), inner, binds, always_binds=True, alters=registers)
    alters = set(_altered(statement, origins, _USES + _FITS if refitted else _USES))
    return Effects(
        reads | inner | alters,
        inner,
        binds,
        _always_binds(statement),
        alters,
        _root(statement.value) if isinstance(statement, ast.Assign) else None,
        _is_setup(statement),
    )


def _decorated_into(statement: ast.stmt, origins: Origins) -> Iterator[str]:
    """What the file's own decorators change, such as a table that they add a function to."""
    for decorator in getattr(statement, "decorator_list", ()):
        call = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator)
        yield from _altered(ast.Expr(call), origins, _USES)


def _inner_globals(scope: symtable.SymbolTable) -> Iterator[str]:
    for child in scope.get_children():
        yield from (symbol.get_name() for symbol in child.get_symbols() if symbol.is_global())
        yield from _inner_globals(child)


def _names_in(*trees: ast.AST) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _always_binds(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Import):
        # "import a.b" adds to what "import a.c" brought.
        return all(alias.asname for alias in statement.names)
    has_value = isinstance(statement, ast.AnnAssign) and statement.value is not None
    return has_value or isinstance(statement, ast.Assign | ast.ImportFrom)


def _is_setup(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call() as call):
            return _called(call) in _CHANGE_LIBRARY
        case ast.ImportFrom(names=[ast.alias(name="*")]):
            return True
    return isinstance(statement, Import) and "sklearn.experimental" in ast.unparse(statement)


def _altered(tree: ast.AST, origins: Origins, uses: tuple[str, ...]) -> Iterator[str]:
    for node in ast.walk(tree):
        if name := _set_by(node):
            yield name
        match node:
            # A method whose result is dropped was called for what it does to its object.
            case ast.Expr(
                ast.Call(func=ast.Attribute(value=owner, attr=method))
                | ast.ListComp(ast.Call(func=ast.Attribute(value=owner, attr=method)))
            ):
                name = None if method.startswith(uses) else _root(owner)
                if name and not isinstance(origins.get(name), Import):
                    yield name
            case ast.Call(func=ast.Name(id=called)):
                if isinstance(function := origins.get(called), ast.FunctionDef):
                    yield from _altered_through(node, function, origins, uses)
            case ast.For(target=target, iter=items):
                if _names_in(target) & set(map(_set_by, ast.walk(node))):
                    yield from _names_in(items)


def _set_by(node: ast.AST) -> str | None:
    """The variable that this node plainly changes."""
    match node:
        case ast.Attribute(ctx=context) | ast.Subscript(ctx=context):
            return None if isinstance(context, ast.Load) else _root(node)
        case ast.AugAssign(target=target):
            return _root(target)
        case ast.Call(args=[first, *_]) if _called(node) in _CHANGE_ARGUMENT:
            return _root(first)
        case ast.Call():
            return _root(node)
    return None


def _altered_through(
    call: ast.Call, function: ast.FunctionDef, origins: Origins, uses: tuple[str, ...]
) -> Iterator[str]:
    """What a call changes by way of the notebook's own function: globals and arguments."""
    positional = (parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args))
    given = dict(zip(positional, call.args, strict=False))
    given |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    shared = effects_of(function, origins).reads_later
    # Without the function itself, or a recursive one would be followed for ever.
    others = {name: origin for name, origin in origins.items() if origin is not function}
    for name in _altered(function, others, uses):
        if name in shared:
            yield name
        elif name in given and (root := _root(given[name])):
            yield root
    for node in ast.walk(function):
        if isinstance(node, ast.Global):
            yield from node.names


def _root(node: ast.AST) -> str | None:
    """The variable that an expression such as a.b[0].set_params() reaches into."""
    match node:
        case ast.Name(id=name):
            return name
        # What was learnt, such as coef_, does not outlast the next fit.
        case ast.Attribute(value=inner, attr=attribute) if not attribute.endswith("_"):
            return _root(inner)
        case ast.Subscript(value=inner):
            return _root(inner)
        case ast.Call(func=ast.Attribute(value=inner, attr=method)) if method in _CHANGES:
            return _root(inner)
    return None


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))
