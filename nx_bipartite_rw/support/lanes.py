"""Sixteen numbers side by side, for kernels. Importing it needs Numba.

Numba vectorises plain loops by itself, but cannot turn comparisons into bits or keep a vector in a
register between loops. These are LLVM's portable vectors, so they run on any processor. The second
operand of an operator may be a single number, and a comparison gives a word with a bit a lane.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

WIDTH = 16


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


def _model(manager: Any, lanes: Lanes) -> Any:
    vector = ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), WIDTH)
    return extending.models.PrimitiveModel(manager, lanes, vector)


extending.register_model(Lanes)(_model)


def _instruction(typer: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Kernels that call the function get the code that it builds. ``typer`` gives its type."""

    def register(build: Callable[..., Any]) -> Any:
        extending.type_callable(build)(lambda _: typer)
        extending.lower_builtin(build, types.VarArg(types.Any))(build)
        vars(build)["typer"] = typer  # where the cache looks for it
        return build

    return register


def _address(context: Any, builder: Any, signature: Any, values: Any, reach: int) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    at = context.cast(builder, values[1], signature.args[1], types.intp)
    if context.enable_boundscheck and reach:
        for index in at, builder.add(at, at.type(reach - 1)):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.gep(array.data, [at])


@_instruction(lambda array, at: Lanes(array.dtype))
def load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """``load(array, at)``: the lanes from ``at`` onwards, which must all lie in the array."""
    vector = context.get_value_type(signature.return_type).as_pointer()
    address = _address(context, builder, signature, values, WIDTH)
    return builder.load(builder.bitcast(address, vector), align=1)


@_instruction(lambda array, at, lanes: types.none)
def store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """``store(array, at, lanes)``, or one number in every lane."""
    lanes = _spread(context, builder, values[2], signature.args[2], signature.args[0].dtype)
    address = _address(context, builder, signature, values, WIDTH)
    builder.store(lanes, builder.bitcast(address, lanes.type.as_pointer()), align=1)
    return context.get_dummy_value()


@_instruction(lambda array, at: types.none)
def prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """``prefetch(array, at)``: start to bring a cell into the cache. It may lie past the end."""
    address = builder.bitcast(_address(context, builder, signature, values, 0), cgutils.voidptr_t)
    hints = [cgutils.int32_t(hint) for hint in (0, 3, 1)]  # to read, to keep near, data
    kind = ir.FunctionType(ir.VoidType(), [address.type, *(hint.type for hint in hints)])
    function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
    builder.call(function, [address, *hints])
    return context.get_dummy_value()


@_instruction(lambda new, old: old)
def larger(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """``larger(new, old)`` in each lane, and ``old`` where ``new`` is NaN."""
    return builder.select(builder.fcmp_ordered(">", *values), *values)


@_instruction(lambda word: word)
def bits_set(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.ctpop(values[0])


@_instruction(lambda word: word)
def lowest_bit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.cttz(values[0], cgutils.false_bit)


def _spread(context: Any, builder: Any, value: Any, given: Any, dtype: Any) -> Any:
    if isinstance(given, Lanes):
        return value
    empty = context.get_value_type(Lanes(dtype))(None)
    number = context.cast(builder, value, given, dtype)
    first = builder.insert_element(empty, number, cgutils.int32_t(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(cgutils.int32_t, WIDTH)(None))


# An operator's name, and LLVM's. Floats are multiplied and compared; the rest is for integers.
COMPARISONS = ("ge", ">="), ("gt", ">")
BITWISE = ("and_", "and_"), ("or_", "or_"), ("xor", "xor"), ("lshift", "shl"), ("rshift", "lshr")
ARITHMETIC = ("add", "add"), ("sub", "sub"), ("mul", "fmul")


def _operate(name: str, context: Any, builder: Any, signature: Any, values: Any) -> Any:
    dtype = signature.args[0].dtype
    operands = values[0], _spread(context, builder, values[1], signature.args[1], dtype)
    if isinstance(signature.return_type, Lanes):
        return getattr(builder, name)(*operands)
    bits = builder.bitcast(builder.fcmp_ordered(name, *operands), ir.IntType(WIDTH))
    return builder.zext(bits, ir.IntType(64))


def _define_operators() -> None:
    def same(a: Any, b: Any) -> Any:
        return a if isinstance(a, Lanes) else None

    def word(a: Any, b: Any) -> Any:
        return types.uint64 if isinstance(a, Lanes) else None

    for table, typer in (BITWISE + ARITHMETIC, same), (COMPARISONS, word):
        for ours, name in table:
            function = getattr(operator, ours)
            extending.type_callable(function)(lambda _, typer=typer: typer)
            extending.lower_builtin(function, Lanes, types.Any)(partial(_operate, name))


_define_operators()
# A kernel does not name the operators, so the cache finds them through what makes lanes.
vars(load)["operators"] = _define_operators
