// As much of the standard library as it takes to follow a value through collections and lambdas, and to know the
// types of common arguments. Parameters matter only where a lambda takes its types from them.
// A `sealed` type here has no methods to override but those that annotations.ts lists.
import { each } from "../word-list";

/** The type of arrays. No source can name it. */
export const ARRAY = "$Array";
/** What a loop gets from a collection. */
export const ELEMENT = "$element";
/** The member that gives a functional interface's signature. */
export const CALL_SIGNATURE = "()";

/** Declares methods that take anything. */
export const returning = (type: string, names: string): string =>
  each(names, (name) => `${type} ${name}(Object... a);`);

const alike = (kind: string, parameters: string, base: string, names: string): string =>
  each(names, (name) => `${kind} ${name}${parameters} extends ${base}${parameters} {}`);

const box = (name: string, type: string, base: string, parser: string): string => `
class ${name} extends ${base} {
  ${type} MAX_VALUE, MIN_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY; ${name} TRUE, FALSE;
  ${returning(name, "valueOf decode")} ${returning(type, `${parser} ${type}Value`)} ${returning("int", "compare")}
  ${returning("boolean", "isNaN isInfinite isFinite")} ${returning("String", "toHexString toBinaryString")}
}`;

const exact = (name: string): string => `
class ${name} extends Number {
  ${name} ZERO, ONE, TEN;
  ${returning(name, "valueOf add subtract multiply divide negate abs pow setScale stripTrailingZeros")}
  ${returning("BigInteger", "toBigInteger toBigIntegerExact")}
}`;

/** `extra` has more members for some types, by their names, and under "" more types. */
export const preludeText = (extra: Readonly<Record<string, string>> = {}): string => `
sealed class Object { ${returning("String", "toString")} }
sealed interface Serializable {}
sealed interface Cloneable {}
sealed interface AutoCloseable {}
sealed interface Closeable extends AutoCloseable {}
sealed interface Comparable<T> {}
sealed class Enum<E> implements Comparable<E>, Serializable {
  E[] values(); E valueOf(Object a); List<E> entries; String name(); int ordinal(); String name; int ordinal;
}
class Class<T> { ${returning("T", "cast newInstance")} ${returning("String", "getName getSimpleName")} }
class ${ARRAY}<T> implements Serializable { T ${ELEMENT}; int length; T[] clone(); ${extra[ARRAY] ?? ""} }

interface CharSequence { ${returning("int", "length")} ${returning("char", "charAt")} ${returning("boolean", "isEmpty")} }
class String implements CharSequence, Comparable<String>, Serializable {
  ${returning("String", "substring trim strip toLowerCase toUpperCase replace replaceAll replaceFirst concat repeat format formatted valueOf join intern")}
  ${returning("int", "indexOf lastIndexOf codePointAt")} ${returning("String[]", "split")}
  ${returning("boolean", "startsWith endsWith contains equalsIgnoreCase matches isBlank")}
  char[] toCharArray(); byte[] getBytes(Object... a); ${extra["String"] ?? ""}
}
interface Appendable {}
class StringBuilder implements CharSequence, Appendable { ${returning("StringBuilder", "append insert reverse")} ${returning("String", "substring")} }
class Number implements Serializable {
  int intValue(); long longValue(); float floatValue(); double doubleValue(); short shortValue(); byte byteValue();
}
${box("Integer", "int", "Number", "parseInt")} ${box("Long", "long", "Number", "parseLong")}
${box("Double", "double", "Number", "parseDouble")} ${box("Float", "float", "Number", "parseFloat")}
${box("Short", "short", "Number", "parseShort")} ${box("Byte", "byte", "Number", "parseByte")}
${box("Boolean", "boolean", "Serializable", "parseBoolean")} ${box("Character", "char", "Serializable", "forDigit")}
${exact("BigDecimal")} ${exact("BigInteger")}
${alike("class", "", "Number", "AtomicInteger AtomicLong")}
sealed class Throwable implements Serializable { ${returning("String", "getMessage")} ${returning("Throwable", "getCause")} }
${alike("sealed class", "", "Throwable", "Exception Error")}
${alike("sealed class", "", "Exception", "RuntimeException IOException")}
${alike("sealed class", "", "RuntimeException", "IllegalArgumentException IllegalStateException")}

sealed interface Runnable { void run(); }
sealed interface Callable<T> { T call(); }
sealed interface Supplier<T> { T get(); }
sealed interface Consumer<T> { void accept(T a); }
sealed interface BiConsumer<T, U> { void accept(T a, U b); }
sealed interface Predicate<T> { boolean test(T a); }
sealed interface BiPredicate<T, U> { boolean test(T a, U b); }
sealed interface Function<T, R> { R apply(T a); }
sealed interface BiFunction<T, U, R> { R apply(T a, U b); }
sealed interface UnaryOperator<T> extends Function<T, T> {}
sealed interface BinaryOperator<T> extends BiFunction<T, T, T> {}
sealed interface Comparator<T> { int compare(T a, T b); }

sealed interface Iterator<T> { T next(); boolean hasNext(); }
${alike("interface", "<T>", "Iterator", "ListIterator")}
sealed interface Iterable<T> { T ${ELEMENT}; Iterator<T> iterator(); void forEach(Consumer<T> a); ${extra["Iterable"] ?? ""} }
interface Collection<T> extends Iterable<T> {
  ${returning("Stream<T>", "stream parallelStream")} ${returning("int", "size")}
  ${returning("boolean", "isEmpty contains add addAll")} boolean removeIf(Predicate<T> a); <U> U toArray(U a);
}
interface List<T> extends Collection<T> {
  ${returning("T", "get set remove getFirst getLast removeFirst removeLast")} ${returning("int", "indexOf lastIndexOf")}
  ${returning("List<T>", "subList reversed")} ListIterator<T> listIterator(Object... a); void sort(Comparator<T> a);
  <U> List<U> of(U... a); <U> List<U> copyOf(Iterable<U> a);
}
interface Set<T> extends Collection<T> { <U> Set<U> of(U... a); <U> Set<U> copyOf(Iterable<U> a); }
interface Queue<T> extends Collection<T> { ${returning("T", "peek poll remove element take")} }
interface Deque<T> extends Queue<T> {
  ${returning("T", "pop getFirst getLast peekFirst peekLast pollFirst pollLast removeFirst removeLast")}
}
class LinkedList<T> implements List<T>, Deque<T> {}
class Stack<T> implements List<T> { ${returning("T", "push pop peek")} }
${alike("class", "<T>", "List", "ArrayList AbstractList Vector CopyOnWriteArrayList")}
${alike("class", "<T>", "Set", "HashSet LinkedHashSet TreeSet SortedSet NavigableSet EnumSet AbstractSet")}
${alike("class", "<T>", "Deque", "ArrayDeque BlockingQueue PriorityQueue")}
interface Entry<K, V> { K getKey(); V getValue(); ${extra["Entry"] ?? ""} }
interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); ${extra["Entry"] ?? ""} }
  ${returning("V", "get getOrDefault put putIfAbsent remove")} ${returning("int", "size")}
  ${returning("boolean", "isEmpty containsKey containsValue")} V computeIfAbsent(K a, Function<K, V> b);
  Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet(); void forEach(BiConsumer<K, V> a);
  ${extra["Map"] ?? ""}
}
${alike("class", "<K, V>", "Map", "HashMap LinkedHashMap TreeMap SortedMap NavigableMap EnumMap IdentityHashMap WeakHashMap ConcurrentMap ConcurrentHashMap AbstractMap Hashtable")}
class Optional<T> {
  ${returning("T", "get orElse orElseGet orElseThrow")} ${returning("boolean", "isPresent isEmpty")} Stream<T> stream();
  void ifPresent(Consumer<T> a); void ifPresentOrElse(Consumer<T> a, Runnable b); Optional<T> filter(Predicate<T> a);
  <R> Optional<R> map(Function<T, R> a); <R> Optional<R> flatMap(Function<T, Optional<R>> a);
  <U> Optional<U> of(U a); <U> Optional<U> ofNullable(U a);
}
interface Stream<T> {
  ${returning("Stream<T>", "distinct limit skip parallel sequential")} ${returning("Optional<T>", "findFirst findAny min max")}
  Stream<T> filter(Predicate<T> a); Stream<T> peek(Consumer<T> a); Stream<T> sorted(Comparator<T>... a); List<T> toList();
  boolean anyMatch(Predicate<T> a); boolean allMatch(Predicate<T> a); boolean noneMatch(Predicate<T> a);
  <R> Stream<R> map(Function<T, R> a); <R> Stream<R> flatMap(Function<T, Stream<R>> a); void forEach(Consumer<T> a);
  IntStream mapToInt(Function<T, Object> a); LongStream mapToLong(Function<T, Object> a);
  DoubleStream mapToDouble(Function<T, Object> a); <U> Stream<U> of(U... a);
}
class Future<T> { ${returning("T", "get join")} }
class CompletableFuture<T> extends Future<T> {
  <R> CompletableFuture<R> thenApply(Function<T, R> a); CompletableFuture<T> thenAccept(Consumer<T> a);
}
class Reference<T> { ${returning("T", "get getAndSet")} }
${alike("class", "<T>", "Reference", "WeakReference SoftReference AtomicReference ThreadLocal")}
class Arrays { <U> List<U> asList(U... a); <U> Stream<U> stream(U[] a); <U> U copyOf(U a, int b); }
class Objects { <U> U requireNonNull(U a, Object... b); }
class Collections {
  <U> List<U> singletonList(U a); <U> Set<U> singleton(U a); <U> List<U> emptyList(); <U> Set<U> emptySet();
  <K, V> Map<K, V> emptyMap(); <K, V> Map<K, V> singletonMap(K a, V b);
  <U> U unmodifiableList(U a); <U> U unmodifiableSet(U a); <U> U unmodifiableMap(U a);
}
${extra[""] ?? ""}
`;
