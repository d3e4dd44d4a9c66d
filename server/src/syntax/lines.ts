/** Turns offsets into 1-based lines and 0-based columns. Lines end as in LSP: at LF, CRLF or CR. */
export class Lines {
  private readonly starts = [0];

  constructor(text: string) {
    if (text.includes("\r")) {
      for (const end of text.matchAll(/\r\n?|\n/g)) this.starts.push(end.index + end[0].length);
    } else {
      for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.starts.push(at + 1);
    }
  }

  get count(): number {
    return this.starts.length;
  }

  lineOf(offset: number): number {
    let low = 0;
    let high = this.starts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.starts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  startOf(line: number): number {
    return this.starts[line - 1]!;
  }
}
