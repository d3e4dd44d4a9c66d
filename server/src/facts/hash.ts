// A quick 32-bit hash. It only ever compares two versions of one definition, so 32 bits are enough.

export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return (((product << 13) | (product >>> 19)) + 0x6b43a9b5) | 0;
}

const CARRIAGE_RETURN = 13;

/** Carriage returns are left out, so that line ends change nothing. */
export function mixText(hash: number, text: string, start = 0, end = text.length): number {
  for (let at = start; at < end; at++) {
    const unit = text.charCodeAt(at);
    if (unit !== CARRIAGE_RETURN) hash = mix(hash, unit);
  }
  return mix(hash, -1);
}
