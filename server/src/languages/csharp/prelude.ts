// As much of the standard library as it takes to follow a value through collections, tasks, delegates and LINQ.
import { each } from "../word-list";
import { ARRAY, AWAITED, ELEMENT, GLOBAL_USINGS } from "./names";

const returning = (type: string, names: string): string => each(names, (name) => `${type} ${name}(params object[] a);`);
const filtering = (type: string, names: string): string =>
  each(names, (name) => `${type} ${name}(Func<T, bool> test = null);`);

function delegates(count: number): string {
  const types = Array.from({ length: count }, (_, at) => `T${at}`);
  const parameters = types.map((type) => `${type} a${type}`).join();
  return `delegate R Func<${[...types, "R"].join()}>(${parameters});\ndelegate void Action${count > 0 ? `<${types.join()}>` : ""}(${parameters});`;
}

export const PRELUDE = `
class ${GLOBAL_USINGS} {}
${[0, 1, 2, 3, 4, 5].map(delegates).join("\n")}
delegate bool Predicate<T>(T item);
interface IEnumerable<T> {
  T ${ELEMENT} { get; }
  ${filtering("T", "First FirstOrDefault Last LastOrDefault Single SingleOrDefault")}
  ${filtering("IEnumerable<T>", "Where TakeWhile SkipWhile")}
  ${filtering("bool", "Any All")}
  IEnumerable<R> Select<R>(Func<T, R> map);
  IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> map);
  ${each("OrderBy OrderByDescending ThenBy DistinctBy", (name) => `IEnumerable<T> ${name}<K>(Func<T, K> key);`)}
  ${each("OfType Cast", (name) => `IEnumerable<R> ${name}<R>();`)}
  ${returning("IEnumerable<T>", "Take Skip Concat Distinct Reverse Except Union AsEnumerable")}
  ${returning("T", "ElementAt")} List<T> ToList(); T[] ToArray();
}
${each("IQueryable IAsyncEnumerable ICollection IReadOnlyCollection", (name) => `interface ${name}<T> : IEnumerable<T> {}`)}
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int at] { get; } }
interface IList<T> : IReadOnlyList<T>, ICollection<T> {}
class List<T> : IList<T> { void ForEach(Action<T> visit); T Find(Predicate<T> test); }
${each(`${ARRAY} Span ReadOnlySpan Collection ImmutableArray ImmutableList`, (name) => `class ${name}<T> : IList<T> {}`)}
${each("HashSet ISet Queue Stack ConcurrentQueue ConcurrentBag", (name) => `class ${name}<T> : ICollection<T> { ${returning("T", "Dequeue Pop Peek")} }`)}
class KeyValuePair<K, V> { K Key; V Value; }
interface IReadOnlyDictionary<K, V> : IEnumerable<KeyValuePair<K, V>> {
  V this[K key] { get; } IEnumerable<K> Keys { get; } IEnumerable<V> Values { get; }
  bool TryGetValue(K key, out V value); ${returning("V", "GetValueOrDefault GetOrAdd")}
}
interface IDictionary<K, V> : IReadOnlyDictionary<K, V> {}
${each("Dictionary ConcurrentDictionary", (name) => `class ${name}<K, V> : IDictionary<K, V> {}`)}
${each("Task ValueTask", (name) => `class ${name}<T> { T ${AWAITED}; T Result; ${returning(`${name}<T>`, "ConfigureAwait AsTask")} }`)}
${each("Lazy Nullable IOptions", (name) => `class ${name}<T> { T Value; }`)}
sealed class String { int Length; string[] Split(params object[] a); ${returning("string", "Trim Substring Replace ToLower ToUpper Format Join ToString")} }
`;
