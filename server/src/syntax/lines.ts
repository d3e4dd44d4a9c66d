/** Turns offsets into 1-based lines and 0-based columns. Lines end as in LSP: at LF, CRLF or CR. */
export class Lines {
  private readonly starts = [0];
  /** Most questions are about the same line as the one before. */
  private recent = 1;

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
    const { starts, recent } = this;
    if (recent < starts.length && starts[recent - 1]! <= offset && offset < starts[recent]!) return recent;
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return (this.recent = low + 1);
  }

  startOf(line: number): number {
    return this.starts[line - 1]!;
  }
}
