// As much of the standard library as it takes to follow a value through wrappers, collections and iterators.
// `__output` is what `?` gives, and `__awaited` what `.await` gives. Slices and arrays are read as `Vec`.
import { each } from "../word-list";

/** Other names for a type that is declared below. */
const SPELLINGS: Record<string, string> = {
  Box: "Peekable Rev Fuse Rc Arc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard ManuallyDrop Lazy LazyLock LazyCell",
  Vec: "VecDeque LinkedList BinaryHeap HashSet BTreeSet IndexSet FxHashSet",
  HashMap: "BTreeMap IndexMap FxHashMap",
  Mutex: "RwLock",
  Iterator: "IntoIterator DoubleEndedIterator ExactSizeIterator Iter IterMut IntoIter Drain",
  OnceCell: "OnceLock",
};
const DECLARED = "Box Vec HashMap Mutex Iterator OnceCell Option Result RefCell Cell Weak Future String Into AsRef";
const aliases = Object.entries(SPELLINGS).flatMap(([type, names]) =>
  names.split(" ").map((name) => [name, type] as const),
);
const spellings = [...aliases, ...DECLARED.split(" ").map((name) => [name, name] as const)];

export const STANDARD_TYPES: ReadonlySet<string> = new Set(spellings.map(([name]) => name));
/** A name for the prelude's type that no import hides. */
export const preludeName = (name: string): string => `__${name}`;

const methods = (names: string, rest: string): string => each(names, (name) => `fn ${name}${rest} {}`);
const returning = (type: string, names: string): string => methods(names, `(self) -> ${type}`);

const unwrapping = (type: (inner: string) => string): string => `
  ${returning("T", "unwrap expect unwrap_or unwrap_or_else unwrap_or_default unwrap_unchecked")}
  ${returning(type("T"), "as_ref as_mut as_deref as_deref_mut cloned copied or")}
  ${returning("Result<T>", "ok_or ok_or_else context with_context wrap_err wrap_err_with")}
  ${returning("Iterator<T>", "iter iter_mut into_iter")}
  ${methods("filter inspect is_some_and is_none_or is_ok_and", `(self, f: fn(T)) -> ${type("T")}`)}
  fn map<U>(self, f: fn(T) -> U) -> ${type("U")} {}
  fn and_then<U>(self, f: fn(T) -> U) -> U {}
  ${methods("map_or map_or_else", "<U>(self, fallback: (), f: fn(T) -> U) -> U")}`;

export const PRELUDE = `
${spellings.map(([name, type]) => `use ${type} as ${preludeName(name)};`).join("\n")}
use Iterator as IntoIterator;
use Iterator as DoubleEndedIterator;
use Iterator as ExactSizeIterator;

struct Option<T> { __output: T }
fn Some<T>(value: T) -> Option<T> {}
impl<T> Option<T> {
  ${unwrapping((inner) => `Option<${inner}>`)}
  ${returning("Option<T>", "take replace or_else xor")}
  ${returning("T", "insert get_or_insert get_or_insert_with or_insert or_insert_with or_default")}
}
struct Result<T, E> { __output: T, __error: E }
fn Ok<T>(value: T) -> Result<T> {}
impl<T, E> Result<T, E> {
  ${unwrapping((inner) => `Result<${inner}, E>`)}
  ${returning("Option<T>", "ok")}
  ${returning("Option<E>", "err")}
  ${returning("E", "unwrap_err expect_err")}
  ${methods("map_err or_else inspect_err", "<F>(self, f: fn(E) -> F) -> Result<T, F>")}
}

struct Box<T>;
impl<T> Deref for Box<T> { type Target = T; }
impl<T> Box<T> {
  ${methods("new pin", "<U>(value: U) -> Box<U>")}
  ${returning("T", "as_ref as_mut deref deref_mut")}
}
struct Weak<T>;
impl<T> Weak<T> { fn upgrade(self) -> Option<T> {} }
struct Cell<T>;
impl<T> Cell<T> { fn new<U>(value: U) -> Cell<U> {} ${returning("T", "get take replace into_inner")} }
struct RefCell<T>;
impl<T> RefCell<T> { fn new<U>(value: U) -> RefCell<U> {} ${returning("T", "borrow borrow_mut get_mut take replace into_inner")} }
struct OnceCell<T>;
impl<T> OnceCell<T> { fn get(self) -> Option<T> {} fn get_or_init(self) -> T {} }
// Some libraries return the guard itself, some a result, and some a future.
struct Locked<T> { __output: T, __awaited: T }
impl<T> Deref for Locked<T> { type Target = T; }
impl<T> Locked<T> { ${returning("T", "unwrap expect unwrap_or_else")} ${returning("Result<T>", "map_err")} }
struct Mutex<T>;
impl<T> Mutex<T> { fn new<U>(value: U) -> Mutex<U> {} ${returning("Locked<T>", "lock try_lock read write get_mut into_inner")} }
struct Future<T> { __awaited: T }
trait Into<T> { fn into(self) -> T; }
trait AsRef<T> { fn as_ref(self) -> T; }

trait Iterator<T> {
  ${returning("Option<T>", "next next_back peek last nth min max")}
  ${returning("Iterator<T>", "into_iter rev skip take step_by chain cloned copied peekable fuse by_ref cycle")}
  ${methods("filter take_while skip_while inspect", "(self, f: fn(T)) -> Iterator<T>")}
  ${methods("find min_by_key max_by_key", "(self, f: fn(T)) -> Option<T>")}
  ${methods("min_by max_by reduce", "(self, f: fn(T, T)) -> Option<T>")}
  ${methods("for_each try_for_each any all position partition flat_map", "(self, f: fn(T)) -> _")}
  ${methods("filter_map map_while", "<U>(self, f: fn(T) -> Option<U>) -> Iterator<U>")}
  fn map<U>(self, f: fn(T) -> U) -> Iterator<U>;
  fn find_map<U>(self, f: fn(T) -> U) -> U;
  fn fold<U>(self, start: U, f: fn(U, T)) -> U;
  fn enumerate(self) -> Iterator<(usize, T)>;
  fn zip<U>(self, other: Iterator<U>) -> Iterator<(T, U)>;
  fn collect<U>(self) -> U;
}
struct Vec<T>;
impl<T> Vec<T> {
  ${methods("new with_capacity", "() -> Vec<T>")}
  ${returning("Iterator<T>", "iter iter_mut into_iter drain")}
  ${returning("Iterator<Vec<T>>", "chunks chunks_exact windows")}
  ${returning("Option<T>", "get get_mut first first_mut last last_mut pop pop_front pop_back front back peek")}
  ${returning("T", "index swap_remove get_unchecked get_unchecked_mut")}
  ${returning("Vec<T>", "to_vec as_slice as_mut_slice as_ref split_off")}
  ${methods("retain retain_mut sort_by_key sort_unstable_by_key binary_search_by", "(self, f: fn(T))")}
  ${methods("sort_by sort_unstable_by dedup_by", "(self, f: fn(T, T))")}
}
struct HashMap<K, V>;
impl<K, V> HashMap<K, V> {
  ${methods("new with_capacity", "() -> HashMap<K, V>")}
  ${returning("Iterator<(K, V)>", "iter iter_mut into_iter drain")}
  ${returning("Iterator<K>", "keys into_keys")}
  ${returning("Iterator<V>", "values values_mut into_values")}
  ${returning("Option<V>", "get get_mut remove insert entry")}
  ${returning("V", "index")}
  fn retain(self, f: fn(K, V)) {}
}
struct str;
impl str {
  ${returning("str", "trim trim_start trim_end as_str as_ref deref")}
  ${returning("String", "to_string to_lowercase to_uppercase replace repeat")}
  ${returning("Iterator<str>", "lines split split_whitespace")}
  ${returning("Iterator<char>", "chars")}
  ${returning("Vec<u8>", "as_bytes into_bytes")}
  fn parse<T>(self) -> Result<T> {}
}
struct String;
impl Deref for String { type Target = str; }
impl String { ${methods("new with_capacity", "() -> String")} }
`;
