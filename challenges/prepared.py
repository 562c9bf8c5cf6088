"""Querysets that are turned into SQL once, for what a whole room asks at the same time.

Building a queryset costs five to ten times what running it does. No result is kept, so a prepared
query is as fresh as any other.

    @prepared
    def _members(team_id: Slot) -> QuerySet[Member]:
        return Member.objects.filter(team=team_id)

    _members(team.pk).count()
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from operator import itemgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import FETCH_ONE, Expression, Field, Model, QuerySet, sql
from django.db.models.query import (
    FlatValuesListIterable,
    ModelIterable,
    get_related_populators,
)

Value = int | float | str | datetime | None
# Stands for a value while the query is built, so it can be passed on but not looked at.
type Slot = Any
Build = Callable[..., QuerySet[Any, Any]]


def prepared[T](build: Callable[..., QuerySet[Any, T]]) -> Callable[..., Prepared[T]]:
    """For a queryset of models or a `values_list`, that depends on nothing but its arguments."""
    return lambda *values: Prepared(build, values)


@dataclass(frozen=True)
class Prepared[T]:
    build: Build
    values: tuple[Value, ...]

    def all(self, offset: int = 0, limit: int | None = None) -> list[T]:
        statement, convert = _select(self.build, len(self.values), offset, limit)
        return convert(statement.rows(self.values))

    def first(self) -> T | None:
        """In the queryset's own order, if it has one."""
        return next(iter(self.all(limit=1)), None)

    def prefetch(self, into: Model, relation: str) -> None:
        """As `prefetch_related`: these rows are what `into.relation.all()` gives from now on."""
        related = getattr(into, relation).all()
        related._result_cache, related._prefetch_done = self.all(), True
        vars(into).setdefault("_prefetched_objects_cache", {})[relation] = related

    def count(self) -> int:
        rows = _count(self.build, len(self.values)).rows(self.values)
        return int(rows[0][0]) if rows else 0

    def update(self, **changes: Value) -> int:
        statement = _update(self.build, len(self.values), tuple(changes), ())
        return statement.change([*self.values, *changes.values()])

    def compute(self, **changes: Hashable) -> int:
        """As `update`, with expressions that are the same each time."""
        statement = _update(self.build, len(self.values), (), tuple(changes.items()))
        return statement.change(self.values)

    def delete(self) -> int:
        """Without cascades or signals, so only for rows to which nothing refers."""
        return _delete(self.build, len(self.values)).change(self.values)


class _Slot(Expression):
    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: object, connection: object) -> tuple[str, tuple[Any]]:
        return "%s", (self,)


@dataclass(frozen=True)
class _Statement:
    text: str
    parameters: Sequence[object]

    def rows(self, values: Sequence[Value]) -> list[Any]:
        # Nothing stored holds one, and PostgreSQL would not even look.
        if any(isinstance(value, str) and "\0" in value for value in values):
            return []
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            try:
                cursor.execute(self.text, self._filled(values, cursor.db.ops))
            except OverflowError:  # an id from an address, which is too large to be anything's
                return []
            return list(cursor.fetchall())

    def change(self, values: Sequence[Value]) -> int:
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.execute(self.text, self._filled(values, cursor.db.ops))
            return int(cursor.rowcount)

    def _filled(self, values: Sequence[Value], operations: Any) -> list[Any]:
        adapt = operations.adapt_datetimefield_value
        given = [adapt(value) if isinstance(value, datetime) else value for value in values]
        return [given[p.position] if isinstance(p, _Slot) else p for p in self.parameters]


def _queryset(build: Build, slots: int) -> Any:
    return build(*map(_Slot, range(slots)))


@lru_cache(maxsize=512)
def _select(
    build: Build, slots: int, offset: int, limit: int | None
) -> tuple[_Statement, Callable[[list[Any]], list[Any]]]:
    queryset = _queryset(build, slots)[offset : None if limit is None else offset + limit]
    compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
    statement = _Statement(*compiler.as_sql())
    converters = compiler.get_converters([column for column, *_ in compiler.select])
    shape: Callable[[list[Any]], Any] = tuple
    if queryset._iterable_class is ModelIterable:
        shape = _as_model(compiler)
    elif queryset._iterable_class is FlatValuesListIterable:
        shape = itemgetter(0)
    return statement, lambda rows: list(map(shape, compiler.apply_converters(rows, converters)))


def _as_model(compiler: Any) -> Callable[[list[Any]], Any]:
    """As Django's `ModelIterable`, with `select_related` and without annotations."""
    model, columns = compiler.klass_info["model"], compiler.klass_info["select_fields"]
    names = [compiler.select[column][0].target.attname for column in columns]
    related = get_related_populators(
        compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS, FETCH_ONE
    )

    def instance(row: list[Any]) -> Any:
        made = model.from_db(DEFAULT_DB_ALIAS, names, row[columns[0] : columns[-1] + 1])
        for each in related:
            each.populate(row, made)
        return made

    return instance


@lru_cache
def _count(build: Build, slots: int) -> _Statement:
    text, parameters = _queryset(build, slots).order_by().values("pk").query.sql_with_params()
    return _Statement(f"SELECT COUNT(*) FROM ({text}) AS counted", parameters)


@lru_cache
def _update(
    build: Build, slots: int, given: tuple[str, ...], computed: tuple[tuple[str, Hashable], ...]
) -> _Statement:
    query = _queryset(build, slots).query.chain(sql.UpdateQuery)
    query.add_update_values(
        {name: _Slot(n) for n, name in enumerate(given, slots)} | dict(computed)
    )
    return _Statement(*query.sql_with_params())


@lru_cache
def _delete(build: Build, slots: int) -> _Statement:
    return _Statement(*_queryset(build, slots).query.chain(sql.DeleteQuery).sql_with_params())
