"""Checks what callers pass as arrays, and copies only what the library cannot read in place."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._native import extra

Array = NDArray[Any]
PathLike = str | os.PathLike[str]

_READ_IN_PLACE = [np.dtype(name) for name in ("int8", "int32", "int64", "float32", "float64")]
_DLPACK_CPU = 1
# NumPy reads these libraries' arrays wherever they lie, and in types that DLPack lacks.
_READ_BY_NUMPY = ("numpy", "pyarrow", "jax", "jaxlib")


def is_path(value: object) -> TypeGuard[PathLike]:
    return isinstance(value, str | os.PathLike)


def is_table(value: object) -> bool:
    return hasattr(value, "columns")


def existing(path: PathLike) -> PathLike:
    """The path itself, unless it deserves FileNotFoundError or the like."""
    os.stat(path)  # noqa: PTH116
    return path


def comes_from(value: object, package: str) -> bool:
    """Whether the value's type is that package's. This imports nothing."""
    return any(f"{kind.__module__}.".startswith(f"{package}.") for kind in type(value).__mro__)


def _from_torch(tensor: Any) -> Any:
    """DLPack refuses a tensor that is sparse or has a gradient, and NumPy one of bfloat16."""
    tensor = tensor.detach().cpu()
    dense = str(tensor.layout) == "torch.strided"
    kept = ("torch.float32", "torch.float64", *(["torch.float16"] if dense else []))
    if tensor.is_floating_point() and str(tensor.dtype) not in kept:
        tensor = tensor.float()
    if dense:
        return tensor.numpy(force=True)
    entries = tensor.to_sparse().coalesce()
    if entries.sparse_dim() != 2 or entries.dense_dim() != 0:
        return entries.to_dense().numpy()
    arrays = entries.values().numpy(), tuple(entries.indices().numpy())
    return extra("scipy.sparse", "scipy").coo_array(arrays, shape=tuple(entries.shape))


def on_host(values: Any) -> Any:
    """A tensor or another DLPack array as one that NumPy or SciPy reads. The rest pass through.

    What lies on a GPU is copied, and what lies in main memory is not.
    """
    if not hasattr(values, "__dlpack__") or any(comes_from(values, p) for p in _READ_BY_NUMPY):
        return values
    if comes_from(values, "torch"):
        return _from_torch(values)
    try:
        if values.__dlpack_device__()[0] != _DLPACK_CPU:
            return np.from_dlpack(values, device="cpu")
        return values if hasattr(values, "__array__") else np.from_dlpack(values)
    except (BufferError, RuntimeError, TypeError) as error:
        raise InputError(
            f"cannot read the {type(values).__name__} through DLPack, which for a GPU needs NumPy "
            f"2.1 and a library that copies to the host; pass a NumPy array ({error})"
        ) from error


def as_array(values: Any, what: str, ndim: int) -> Array:
    values = on_host(values)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"the rows of {what} differ in length") from error
    if array.ndim != ndim:
        found = f"the shape {array.shape}" if array.ndim else f"a {type(values).__name__}"
        raise InputError(f"{what} must be a {ndim}-D array, not {found}")
    if np.ma.is_masked(values):
        raise InputError(f"{what} must have no masked entry")
    return array.astype(np.float32) if array.dtype.name == "bfloat16" else array


def real(values: Any, what: str, ndim: int = 1) -> Array:
    """Real numbers of any width, aligned and in this machine's byte order."""
    array = as_array(values, what, ndim)
    if array.dtype == object:
        try:
            return array.astype(np.float64)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{what} must be real numbers: {error}") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} must be real numbers, not of the dtype {array.dtype}")
    if array.dtype == bool:
        return array.view(np.int8)
    native = array.dtype.newbyteorder("=") if array.itemsize <= 8 else np.dtype(np.float64)
    return np.require(array, native, "A")


def vector(values: Any, what: str) -> Array:
    """Real numbers of a width that the library converts as it reads."""
    array = real(values, what)
    return array if array.dtype in _READ_IN_PLACE else array.astype(np.float64)


def check_weights(weights: Array, place: Callable[[int], str]) -> None:
    """`place` puts an index into words."""
    if weights.size == 0 or (weights.min() >= 0 and np.isfinite(weights.max())):
        return
    bad = int(np.argmin(np.isfinite(weights) & (weights >= 0)))
    fault = "negative" if weights[bad] < 0 else "NaN" if np.isnan(weights[bad]) else "infinite"
    raise InputError(f"{place(bad)}: the weight {weights[bad]} is {fault}")


def objects(values: Iterable[object]) -> Array:
    """A vector of the very objects, even if they are tuples."""
    return np.fromiter(values, dtype=object)


def as_column(values: Any, what: str) -> Array:
    """A vector of ids or labels. NumPy would make text of numbers that a list has among words."""
    if isinstance(values, range):
        return np.arange(values.start, values.stop, values.step)
    values = on_host(values)
    whole = isinstance(values, str | bytes) or hasattr(values, "__array__")
    if isinstance(values, Iterable) and not whole:
        return tidy(list(values))
    return as_array(values, what, 1)


def tidy(values: Sequence[object]) -> Array:
    """An array of numbers if all are of one kind, and otherwise of objects."""
    kinds = set(map(type, values))
    if any(hasattr(kind, "__dlpack__") for kind in kinds):
        # Iterating over a tensor gives tensors of no dimension.
        values = [np.asarray(on_host(v))[()] if hasattr(v, "__dlpack__") else v for v in values]
        kinds = set(map(type, values))
    for family, dtype in (
        ((int, np.signedinteger), np.int64),
        ((float, np.floating), np.float64),
    ):
        if kinds.isdisjoint({bool, np.timedelta64}) and all(
            issubclass(kind, family) for kind in kinds
        ):
            try:
                return np.array(values, dtype)
            except OverflowError:
                break
    return np.array(values) if kinds <= {bool, np.bool_} else objects(values)
