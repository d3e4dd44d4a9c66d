// As much of the standard library as it takes to follow a value through collections and promises.
// `__element` is what a loop gets, and `__awaited` what `await` gives.
import { each } from "../word-list";

const callback = (result: string): string => `visit: (value: T, index: number) => ${result}`;

const SEQUENCE = `
  __element: T;
  forEach(${callback("void")}): void;
  find(${callback("boolean")}): T;
  some(${callback("boolean")}): boolean;
  every(${callback("boolean")}): boolean;
  filter(${callback("boolean")}): T[];
  map<U>(${callback("U")}): U[];
  flatMap<U>(${callback("U[]")}): U[];
  reduce<U>(step: (total: U, value: T) => U, start: U): U;`;

const returning = (type: string, names: string): string => each(names, (name) => `${name}(): ${type};`);

const alike = (base: string, parameters: string, names: string): string =>
  each(names, (name) => `type ${name}<${parameters}> = ${base};`);

export const PRELUDE = `
interface Iterable<T> { ${SEQUENCE} toArray(): T[]; next(): { value: T } }
interface Array<T> extends Iterable<T> {
  [index: number]: T;
  length: number;
  findLast(${callback("boolean")}): T;
  findIndex(${callback("boolean")}): number;
  findLastIndex(${callback("boolean")}): number;
  reduceRight<U>(step: (total: U, value: T) => U, start: U): U;
  sort(compare: (a: T, b: T) => number): T[];
  toSorted(compare: (a: T, b: T) => number): T[];
  push(...items: T[]): number;
  flat(): unknown[];
  entries(): Iterable<[number, T]>;
  ${returning("T", "at pop shift")}
  ${returning("T[]", "concat slice splice reverse toReversed toSpliced with fill values")}
  ${returning("string", "join toString")}
  ${returning("number", "indexOf lastIndexOf includes unshift keys")}
}
declare class Set<T> implements Iterable<T> {
  constructor(items: Iterable<T>);
  ${returning("Iterable<T>", "values keys")}
  add(): Set<T>;
}
declare class Map<K, V> implements Iterable<[K, V]> {
  get(): V;
  set(key: K, value: V): Map<K, V>;
  keys(): Iterable<K>;
  values(): Iterable<V>;
  entries(): Iterable<[K, V]>;
  forEach(visit: (value: V, key: K) => void): void;
}
declare class Promise<T> {
  __awaited: T;
  then<U>(next: (value: T) => U): Promise<Awaited<U>>;
  ${returning("Promise<T>", "catch finally")}
  static resolve<U>(value: U): Promise<Awaited<U>>;
  static all<U>(values: Iterable<U>): Promise<Awaited<U>[]>;
  static race<U>(values: Iterable<U>): Promise<Awaited<U>>;
}
interface Record<K, V> { [key: string]: V }
interface WeakRef<T> { deref(): T }
interface String {
  __element: string;
  length: number;
  split(): string[];
  ${returning("string", "trim trimStart trimEnd slice substring substr replace replaceAll toLowerCase toUpperCase padStart padEnd repeat charAt concat normalize toString")}
}
interface Number { ${returning("string", "toFixed toString")} }
interface Boolean {}
declare const Array: { from<U>(items: Iterable<U>): U[]; of<U>(item: U): U[]; new <U>(): U[] };
declare const Object: {
  keys(): string[];
  values<V>(holder: Record<string, V>): V[];
  entries<V>(holder: Record<string, V>): [string, V][];
};
declare const window: any, globalThis: any, self: any, global: any;
declare function String(): string;
declare function Number(): number;
${alike("T[]", "T", "ReadonlyArray ArrayLike")}
${alike("Iterable<T>", "T", "AsyncIterable Iterator IterableIterator AsyncIterator AsyncIterableIterator Generator AsyncGenerator")}
${alike("Set<T>", "T", "ReadonlySet WeakSet")}
${alike("Map<K, V>", "K, V", "ReadonlyMap WeakMap")}
${alike("Promise<T>", "T", "PromiseLike")}
${alike("T", "T", "Partial Required Readonly NonNullable NoInfer Omit Pick Exclude Extract")}
`;
