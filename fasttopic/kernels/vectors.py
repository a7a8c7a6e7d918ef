"""Portable vectors of eight float32 or int32 lanes, for kernels that LLVM cannot vectorise alone.

Inside a kernel, vectors take Python's operators lane by lane. A comparison gives an int32 vector
that is -1 where it holds and 0 elsewhere. Nothing here names an instruction of one CPU: LLVM
lowers the vectors to whatever registers there are.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 8

#: Row i, loaded as a vector, is 1 in lane i and 0 elsewhere.
ONE_HOT = np.eye(LANES, dtype=np.int32)

# Type checkers would take the typing context, each intrinsic's first parameter, for an argument.
intrinsic: Any = extending.intrinsic

_CACHE_LINE = 64
_INT = ir.IntType(32)


def aligned_zeros(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """An array that starts on a cache line, so that no vector in it straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


class Vector(types.Type):
    def __init__(self, element: types.Type) -> None:
        self.element = element
        super().__init__(f"Vector({element})")


FLOATS, INTS = Vector(types.float32), Vector(types.int32)


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, LANES))


def _vector_of(scalar: types.Type) -> Vector:
    return FLOATS if isinstance(scalar, types.Float) else INTS


def _address(context: Any, builder: Any, signature: Any, args: Any, width: int = LANES) -> Any:
    """A pointer to `width` elements of the array args[0], from the flat position args[1]."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    if context.enable_boundscheck:
        for position in (args[1], builder.add(args[1], args[1].type(width - 1))):
            cgutils.do_boundscheck(context, builder, position, array.nitems)
    stored = ir.VectorType(context.get_data_type(signature.args[0].dtype), width)
    return builder.bitcast(builder.gep(array.data, [args[1]]), stored.as_pointer())


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    """The given lanes of `vector`; lane number LANES stands for a zero."""
    return builder.shuffle_vector(vector, vector.type(None), ir.VectorType(_INT, LANES)(lanes))


def _calling(name: str) -> Callable[..., Any]:
    """Generate a call to one of LLVM's own functions of float vectors."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        declared = ir.FunctionType(args[0].type, [arg.type for arg in args])
        function = cgutils.get_or_insert_function(builder.module, declared, f"{name}.v{LANES}f32")
        return builder.call(function, args)

    return generate


@intrinsic
def load(_: Any, array: Any, position: Any) -> Any:
    """Eight elements of a contiguous float32, int32 or uint16 array, from a flat position."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        stored = builder.load(_address(context, builder, signature, args), align=1)
        return builder.zext(stored, context.get_value_type(signature.return_type))

    return _vector_of(array.dtype)(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, position: Any, vector: Any) -> Any:
    """The reverse of `load`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args)
        builder.store(builder.trunc(args[2], address.type.pointee), address, align=1)

    return types.void(array, types.intp, _vector_of(array.dtype)), generate


@intrinsic
def add_to(_: Any, array: Any, position: Any, vector: Any) -> Any:
    """Add to eight elements of an int32 array, and return their new values.

    Use it even to change one of them: loading a vector just after storing part of it stalls.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature, args)
        changed = builder.add(builder.load(address, align=1), args[2])
        builder.store(changed, address, align=1)
        return changed

    return INTS(array, types.intp, INTS), generate


@intrinsic
def prefetch(_: Any, array: Any, position: Any) -> Any:
    """Start to bring the element at a flat position into the cache."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args, 1), cgutils.voidptr_t)
        declared = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, declared, "llvm.prefetch.p0")
        builder.call(function, [address, _INT(0), _INT(3), _INT(1)])  # read, keep, data

    return types.void(array, types.intp), generate


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """A number in every lane."""
    vector = _vector_of(value)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(context.get_value_type(vector)(None), args[0], _INT(0))
        return _shuffle(builder, first, [0] * LANES)

    return vector(vector.element), generate


@intrinsic
def lane(_: Any, vector: Any, index: Any) -> Any:
    """The number in one lane."""
    return vector.element(vector, types.intp), lambda c, builder, s, a: builder.extract_element(*a)


@intrinsic
def square_roots(_: Any, vector: Any) -> Any:
    """The square root of each lane."""
    return FLOATS(FLOATS), _calling("llvm.sqrt")


@intrinsic
def to_floats(_: Any, vector: Any) -> Any:
    """Convert each lane."""
    floats = ir.VectorType(ir.FloatType(), LANES)
    return FLOATS(INTS), lambda c, builder, s, args: builder.sitofp(args[0], floats)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, as one instruction where the CPU has one."""
    return FLOATS(FLOATS, FLOATS, FLOATS), _calling("llvm.fmuladd")


@intrinsic
def running_sums(_: Any, vector: Any) -> Any:
    """In each lane, the sum of the lanes up to and including it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = args[0]
        for step in (1, 2, 4):
            # The upper half of each group of 2 * step lanes takes the total of the lower half.
            lanes = [i // step * step - 1 if i & step else LANES for i in range(LANES)]
            sums = builder.fadd(sums, _shuffle(builder, sums, lanes))
        return sums

    return FLOATS(FLOATS), generate


@intrinsic
def first_true(_: Any, comparison: Any) -> Any:
    """The first lane where a comparison holds, or LANES if there is none."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        holds = builder.icmp_signed("<", args[0], args[0].type(None))
        zeros = builder.cttz(builder.bitcast(holds, ir.IntType(LANES)), cgutils.false_bit)
        return builder.zext(zeros, cgutils.intp_t)

    return types.intp(INTS), generate


def _define(operation: Any, operand: Vector, result: Vector, build: Callable[..., Any]) -> None:
    """Give a binary operator a meaning for two vectors of one type."""
    type_callable(operation)(lambda _: lambda a, b: result if a == b == operand else None)
    lower_builtin(operation, operand, operand)(lambda c, builder, s, args: build(builder, *args))


def _comparison(build: Callable[..., Any], symbol: str) -> Callable[..., Any]:
    mask = ir.VectorType(_INT, LANES)
    return lambda builder, a, b: builder.sext(build(builder, symbol, a, b), mask)


_define(operator.add, FLOATS, FLOATS, ir.IRBuilder.fadd)
_define(operator.mul, FLOATS, FLOATS, ir.IRBuilder.fmul)
_define(operator.truediv, FLOATS, FLOATS, ir.IRBuilder.fdiv)
_define(operator.lt, FLOATS, INTS, _comparison(ir.IRBuilder.fcmp_ordered, "<"))
_define(operator.add, INTS, INTS, ir.IRBuilder.add)
_define(operator.sub, INTS, INTS, ir.IRBuilder.sub)
_define(operator.xor, INTS, INTS, ir.IRBuilder.xor)
_define(operator.lshift, INTS, INTS, ir.IRBuilder.shl)
_define(operator.rshift, INTS, INTS, ir.IRBuilder.lshr)  # fills with zeros
_define(operator.eq, INTS, INTS, _comparison(ir.IRBuilder.icmp_signed, "=="))
