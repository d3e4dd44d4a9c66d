// As much of the standard library as it takes to follow a value through collections, loops, `with` and `await`.
// `__0` is what unpacking gets first, and `__awaited` what `await` gives.
import { each } from "../word-list";

const SPELLINGS: Record<string, string> = {
  list: "list List Sequence MutableSequence Collection Reversible deque Deque",
  set: "set Set frozenset FrozenSet AbstractSet MutableSet WeakSet",
  tuple: "tuple Tuple",
  dict: "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict ChainMap MappingProxyType WeakKeyDictionary WeakValueDictionary",
  Iterator: "Iterable Iterator Generator AsyncIterable AsyncIterator AsyncGenerator KeysView ValuesView",
  Awaitable: "Awaitable Future Task",
  Coroutine: "Coroutine",
  ContextManager: "ContextManager AsyncContextManager AbstractContextManager AbstractAsyncContextManager",
  Queue: "Queue SimpleQueue LifoQueue PriorityQueue",
  IO: "IO TextIO BinaryIO",
};

/** The prelude's type for each name in an annotation. */
export const STANDARD_TYPES: ReadonlyMap<string, string> = new Map(
  Object.entries(SPELLINGS).flatMap(([type, names]) => names.split(" ").map((name) => [name, type] as const)),
);

const returning = (type: string, names: string): string =>
  each(names, (name) => `    def ${name}(self) -> ${type}: ...`);

export const PRELUDE = `
class Iterator[T]:
${[0, 1, 2, 3, 4, 5].map((position) => `    __${position}: T`).join("\n")}
${returning("Iterator[T]", "__iter__")}
${returning("T", "__next__")}
class list[T](Iterator[T]):
    def __init__(self, items: Iterator[T]): ...
${returning("T", "__getitem__ pop popleft")}
${returning("list[T]", "copy __add__ __mul__")}
class tuple[T](list[T]):
    def __init__(self, items: Iterator[T]): ...
class set[T](Iterator[T]):
    def __init__(self, items: Iterator[T]): ...
${returning("T", "pop")}
${returning("set[T]", "copy union difference intersection __or__ __and__ __sub__")}
class dict[K, V]:
    def __init__(self, items: dict[K, V]): ...
${returning("Iterator[K]", "__iter__ keys")}
${returning("Iterator[V]", "values")}
${returning("Iterator[tuple[K, V]]", "items")}
${returning("V", "__getitem__ get pop setdefault")}
${returning("dict[K, V]", "copy __or__")}
class Awaitable[T]:
    __awaited: T
${returning("T", "result")}
class Coroutine[Y, S, T](Awaitable[T]): ...
class ContextManager[T]:
${returning("T", "__enter__ __aenter__")}
class Queue[T]:
${returning("T", "get get_nowait")}
class int: ...
class str:
${returning("str", "__getitem__ __add__ __mul__ __mod__ strip lstrip rstrip lower upper title capitalize casefold replace format join encode decode ljust rjust center expandtabs removeprefix removesuffix")}
${returning("list[str]", "split rsplit splitlines partition rpartition __iter__")}
class IO:
${returning("IO", "__enter__")}
${returning("str", "read readline")}
${returning("list[str]", "readlines __iter__")}

def open() -> IO: ...
def repr() -> str: ...
def len() -> int: ...
def iter[T](items: Iterator[T]) -> Iterator[T]: ...
def next[T](items: Iterator[T]) -> T: ...
def min[T](items: Iterator[T]) -> T: ...
def max[T](items: Iterator[T]) -> T: ...
def sorted[T](items: Iterator[T]) -> list[T]: ...
def reversed[T](items: Iterator[T]) -> Iterator[T]: ...
def filter[T](test, items: Iterator[T]) -> Iterator[T]: ...
def map[T](change: Callable[[], T]) -> Iterator[T]: ...
def enumerate[T](items: Iterator[T]) -> Iterator[tuple[int, T]]: ...
def zip[A, B, C](a: Iterator[A], b: Iterator[B], c: Iterator[C]) -> Iterator[tuple[A, B, C]]: ...
`;
