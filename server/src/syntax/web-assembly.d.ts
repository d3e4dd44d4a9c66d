// Node has WebAssembly, but its types come only with those of the DOM.
declare namespace WebAssembly {
  const Module: new (bytes: Uint8Array) => Module;
  interface Module {}
  class Memory {
    constructor(limits: { initial: number; maximum: number });
    readonly buffer: ArrayBuffer;
  }
}
