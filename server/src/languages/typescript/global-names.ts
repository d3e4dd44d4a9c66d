// The names that JavaScript can use with no declaration. They are listed, so that no answer depends on the Node.js
// that runs us.
import { isOneOf } from "../word-list";

/** What the global object has, or inherits, in Node.js 20. */
const isInNode = isOneOf(`
  AbortController AbortSignal AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Blob
  Boolean BroadcastChannel Buffer ByteLengthQueuingStrategy CompressionStream CountQueuingStrategy Crypto CryptoKey
  CustomEvent DOMException DataView Date DecompressionStream Error EvalError Event EventTarget File
  FinalizationRegistry Float32Array Float64Array FormData Function Headers Infinity Int16Array Int32Array Int8Array
  Intl JSON Map Math MessageChannel MessageEvent MessagePort NaN Number Object Performance PerformanceEntry
  PerformanceMark PerformanceMeasure PerformanceObserver PerformanceObserverEntryList PerformanceResourceTiming
  Promise Proxy RangeError ReadableByteStreamController ReadableStream ReadableStreamBYOBReader
  ReadableStreamBYOBRequest ReadableStreamDefaultController ReadableStreamDefaultReader ReferenceError Reflect RegExp
  Request Response Set SharedArrayBuffer String SubtleCrypto Symbol SyntaxError TextDecoder TextDecoderStream
  TextEncoder TextEncoderStream TransformStream TransformStreamDefaultController TypeError URIError URL
  URLSearchParams Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet WebAssembly
  WritableStream WritableStreamDefaultController WritableStreamDefaultWriter __defineGetter__ __defineSetter__
  __lookupGetter__ __lookupSetter__ __proto__ atob btoa clearImmediate clearInterval clearTimeout console constructor
  crypto decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval fetch global globalThis hasOwnProperty
  isFinite isNaN isPrototypeOf parseFloat parseInt performance process propertyIsEnumerable queueMicrotask
  setImmediate setInterval setTimeout structuredClone toLocaleString toString undefined unescape valueOf`);

/** Those of a browser that a project is likely to declare too. */
const isInBrowser = isOneOf(`
  open close focus blur print alert confirm prompt stop scroll name status event location history document window
  navigator Node Element Text Image Option Range Selection`);

export const isGlobalName = (name: string): boolean => isInNode(name) || isInBrowser(name);
