"""`Row`, a Numba type that holds a whole row of a table in the processor's vector registers.

With it a kernel says `store(u, k, load(u, k) + step * h)`, and gets a few dozen instructions with
no loop. Numba can vectorise a plain loop too, but a row is so short that running the loop takes
longer than the arithmetic in it. The price is one compilation for each width of table.

Nothing here checks that a row number is within its table.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils
from numba.extending import models, overload, register_model
from numpy.typing import NDArray

LANES = 16  # floats in a cache line, and in the widest registers
Table = NDArray[np.void]  # one record for each row, since a record's width is part of its type

_FUSED = ("contract",)  # a product and a sum may be one instruction
compiled = njit(fastmath=set(_FUSED), error_model="numpy", nogil=True, cache=True)

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_LINE = ir.VectorType(_FLOAT, LANES)

# An intrinsic is written as a function from its arguments' types to a signature and an emitter of
# machine code. Kernels call it with the arguments themselves.
_Typed = tuple[Any, Callable[..., Any]]
intrinsic: Callable[[Callable[..., _Typed]], Callable[..., Any]] = extending.intrinsic


def as_table(X: NDArray[np.float32]) -> Table:
    """A copy of X whose rows fill whole cache lines. The added zeros change no dot product."""
    width = -(-X.shape[1] // LANES) * LANES
    memory = np.zeros(len(X) * width + LANES, np.float32)
    skip = -memory.ctypes.data // memory.itemsize % LANES
    table = memory[skip : skip + len(X) * width].view([("numbers", np.float32, (width,))])
    table["numbers"][:, : X.shape[1]] = X
    return table


def as_matrix(table: Table, dim: int) -> NDArray[np.float32]:
    return table["numbers"][:, :dim].copy()


class Row(types.Type):
    """Has +, -, * and /, element by element, with another row or with a number."""

    def __init__(self, lines: int) -> None:
        super().__init__(f"Row({lines})")
        self.lines = lines


@register_model(Row)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Row) -> None:
        super().__init__(manager, kind, ir.ArrayType(_LINE, kind.lines))


@intrinsic
def load(typing: Any, X: Any, i: Any) -> _Typed:
    """X[i]"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        addresses = _addresses(context, builder, signature, args)
        return cgutils.pack_array(builder, [builder.load(a, align=4) for a in addresses])

    return _row_of(X)(X, types.intp), emit


@intrinsic
def store(typing: Any, X: Any, i: Any, x: Any) -> _Typed:
    """X[i] = x"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        addresses = _addresses(context, builder, signature, args)
        for line, address in zip(cgutils.unpack_tuple(builder, args[2]), addresses, strict=True):
            builder.store(line, address, align=4)

    return types.void(X, types.intp, _row_of(X)), emit


@intrinsic
def fetch(typing: Any, X: Any, i: Any) -> _Typed:
    """Start to bring X[i] into the cache, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for_writing, keep_close, is_data = _INT(1), _INT(3), _INT(1)
        for address in _addresses(context, builder, signature, args):
            how = [builder.bitcast(address, cgutils.voidptr_t), for_writing, keep_close, is_data]
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), how)

    return types.void(X, types.intp), emit


@intrinsic
def total(typing: Any, x: Any) -> _Typed:
    """The sum of a row's numbers."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lines = cgutils.unpack_tuple(builder, args[0])
        while len(lines) > 1:  # as a tree, since in a chain each sum waits for the last
            lines = [*lines[2:], builder.fadd(*lines[:2], flags=_FUSED)]
        name = f"llvm.vector.reduce.fadd.v{LANES}f32"
        return _call(builder, name, _FLOAT, [_FLOAT(0), *lines], "reassoc", "nsz")

    return types.float32(x), emit


@intrinsic
def sqrt(typing: Any, x: Any) -> _Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lines = cgutils.unpack_tuple(builder, args[0])
        roots = [_call(builder, f"llvm.sqrt.v{LANES}f32", _LINE, [line]) for line in lines]
        return cgutils.pack_array(builder, roots)

    return x(x), emit


def _define(operation: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(typing: Any, x: Any, y: Any) -> _Typed:
        row = x if isinstance(x, Row) else y

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            left, right = (_lines(builder, value, row) for value in args)
            lines = [
                getattr(builder, instruction)(*pair, flags=_FUSED)
                for pair in zip(left, right, strict=True)
            ]
            return cgutils.pack_array(builder, lines)

        return row(*(row if kind == row else types.float32 for kind in (x, y))), emit

    @overload(operation, jit_options={"forceinline": True})
    def choose(x, y):  # type: ignore[no-untyped-def]  # Numba wants the lambda's very signature
        return (lambda x, y: apply(x, y)) if Row in (type(x), type(y)) else None


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def _row_of(table: Any) -> Row:
    return Row(table.dtype.size // (4 * LANES))


def _addresses(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """Where each cache line of X[i] is, for arguments that begin X, i."""
    kind = signature.args[0]
    table = context.make_array(kind)(context, builder, args[0])
    record = cgutils.get_item_pointer(context, builder, kind, table, [args[1]])
    first = builder.bitcast(record, _LINE.as_pointer())
    return [builder.gep(first, [_INT(n)]) for n in range(_row_of(kind).lines)]


def _lines(builder: Any, value: Any, row: Row) -> Iterable[Any]:
    """A row's lines, or a number repeated to fill as many."""
    if value.type != _FLOAT:
        return cgutils.unpack_tuple(builder, value)
    first = builder.insert_element(_LINE(None), value, _INT(0))
    return [builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))] * row.lines


def _call(builder: Any, name: str, result: Any, args: list[Any], *flags: str) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, args, fastmath=flags)
