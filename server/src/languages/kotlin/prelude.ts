// Java's prelude, with the extension functions of Kotlin's standard library as members. It is written in Java.
import { ARRAY, preludeText, returning } from "../jvm/prelude";
import { each } from "../word-list";

/** The member that a destructuring declaration takes for a position, from 1. */
export const component = (position: number): string => `$${position}`;

/** Each takes a lambda last, after anything. */
const visiting = (result: string, names: string, visitor = "Function<T, R>"): string =>
  each(names, (name) => `<R> ${result} ${name}(${visitor}... a);`);

const ELEMENTS = `
  int size, lastIndex; ${returning("T", "elementAt getOrNull getOrElse removeAt random max min maxOrNull minOrNull")}
  ${visiting("T", "first firstOrNull last lastOrNull single singleOrNull find findLast maxBy minBy maxByOrNull minByOrNull")}
  ${visiting("List<T>", "filter filterNot onEach sortedBy sortedByDescending distinctBy takeWhile dropWhile dropLastWhile")}
  ${returning("List<T>", "toList toMutableList asSequence asIterable asList asReversed reversed sorted sortedWith distinct take takeLast drop dropLast filterNotNull plus minus orEmpty ifEmpty")}
  ${returning("Set<T>", "toSet toMutableSet toSortedSet")} ${returning("T[]", "toTypedArray")}
  ${visiting("List<R>", "map mapNotNull")} ${visiting("R", "firstNotNullOf firstNotNullOfOrNull maxOf minOf maxOfOrNull sumOf")}
  ${visiting("List<R>", "flatMap", "Function<T, Iterable<R>>")} ${visiting("List<R>", "mapIndexed mapIndexedNotNull forEachIndexed", "BiFunction<Integer, T, R>")}
  ${visiting("boolean", "any all none")} ${visiting("int", "count indexOfFirst indexOfLast")} ${returning("boolean", "isNotEmpty isNullOrEmpty")}
  ${visiting("String", "joinToString joinTo")} ${visiting("Map<R, T>", "associateBy")} ${visiting("Map<T, R>", "associateWith")}
  ${visiting("Map<?, ?>", "associate")} ${visiting("Map<R, List<T>>", "groupBy")} ${visiting("Pair<List<T>, List<T>>", "partition")}
  ${each("mapTo mapNotNullTo flatMapTo filterTo", (name) => `<R> R ${name}(R a, Function<T, Object> b);`)}
  <R> R fold(R a, BiFunction<R, T, R> b); <R> List<R> filterIsInstance(); List<Pair<Integer, T>> withIndex();`;

const making = (type: string, names: string): string => each(names, (name) => `<U> ${type} ${name}(U... a);`);

export const PRELUDE = preludeText({
  Iterable: ELEMENTS,
  [ARRAY]: `${ELEMENTS} T get(int a); void forEach(Consumer<T> a);`,
  String: `int length;
    ${returning("String", "trimIndent trimMargin trimStart trimEnd lowercase uppercase removePrefix removeSuffix removeSurrounding substringBefore substringAfter substringBeforeLast substringAfterLast padStart padEnd take takeLast drop dropLast replaceFirstChar orEmpty plus")}
    ${returning("List<String>", "lines")} ${returning("boolean", "isNotEmpty isNotBlank")}`,
  Entry: `K key, ${component(1)}; V value, ${component(2)};`,
  Map: `Entry<K, V> $element; Set<K> keys; Collection<V> values; Set<Entry<K, V>> entries; int size;
    ${returning("V", "getValue getOrPut getOrElse")} ${returning("Map<K, V>", "toMap toMutableMap toSortedMap plus minus")}
    ${visiting("List<R>", "map mapNotNull", "Function<Entry<K, V>, R>")} ${visiting("Map<K, R>", "mapValues", "Function<Entry<K, V>, R>")}
    ${visiting("Map<K, V>", "filter", "Function<Entry<K, V>, R>")} ${visiting("Map<K, V>", "filterKeys", "Function<K, R>")}
    ${visiting("Map<K, V>", "filterValues", "Function<V, R>")}`,
  "": `
    class Pair<A, B> { Pair(A a, B b) {} A first, ${component(1)}; B second, ${component(2)}; }
    class Sequence<T> implements Iterable<T> {}
    class Lazy<T> { T value; T getValue(Object... a); }
    ${making("List<U>", "listOf mutableListOf arrayListOf listOfNotNull emptyList")} ${making("Sequence<U>", "sequenceOf")}
    ${making("Set<U>", "setOf mutableSetOf hashSetOf linkedSetOf sortedSetOf emptySet")} ${making("U[]", "arrayOf emptyArray")}
    ${each("mapOf mutableMapOf hashMapOf linkedMapOf sortedMapOf emptyMap", (name) => `<K, V> Map<K, V> ${name}(Pair<K, V>... a);`)}
    ${each("requireNotNull checkNotNull", (name) => `<U> U ${name}(U a, Object... b);`)}
    <U> Lazy<U> lazy(Supplier<U>... a); <U> U run(Supplier<U> a); String buildString(Object... a);`,
});

const OTHER_NAMES =
  "let also apply run use to get set add put contains invoke compareTo toInt toLong toDouble format print println emit collect";
let commonNames: Set<string> | undefined;

export function isCommonName(name: string): boolean {
  commonNames ??= new Set([...OTHER_NAMES.split(" "), ...(PRELUDE.match(/\w+(?=\()/g) ?? [])]);
  return commonNames.has(name);
}
