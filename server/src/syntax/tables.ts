// Turns an extractor's expressions into rows: locals are substituted, and equal expressions share a row.
import { EMPTY_LIST, EXPRESSION_WIDTH, GENERIC_BIT, Op, UNKNOWN_EXPRESSION } from "../facts/facts";
import { mix, mixText } from "../facts/hash";
import { content, type Expression, NOTHING, union, UNKNOWN } from "./expressions";
import type { Local } from "./scope";

/** Locals can chain without nesting in the source, so the nesting limit does not bound this recursion. */
const MAX_DEPTH = 400;
const IN_PROGRESS = -2;

/** The local that a name stands for, if any. A name written as a type has `extra` 1. */
export function localOf(expression: Expression): Local | undefined {
  return expression.scope?.find(expression.name, expression.extra === 1);
}

/** Encoded facts part their strings with it. */
export const withoutNul = (name: string): string => (name.includes("\0") ? name.replaceAll("\0", "") : name);

const listsTypes = (op: Op): boolean => op === Op.Call || op === Op.New || op === Op.Function;

export class Tables {
  readonly strings = [""];
  readonly expressions: number[] = Array<number>(EXPRESSION_WIDTH).fill(0);
  readonly lists = [0];
  private readonly stringRows = new Map<string, number>();
  private readonly stringHashes = [0];
  /** By a hash of the row. A collision only costs a duplicate row. */
  private readonly expressionRows = new Map<number, number>();
  private readonly listRows = new Map<number, number>();
  /** Hashes of structure, which unlike rows stay the same when the rest of the file changes. */
  private readonly hashes = [0];
  private depth = 0;

  /** `identities` are hashes of the definitions' qualified names. */
  constructor(private readonly identities: readonly number[]) {}

  row(expression: Expression | undefined): number {
    if (expression === undefined || expression === UNKNOWN) return UNKNOWN_EXPRESSION;
    if (expression.tables !== this) {
      expression.tables = this;
      expression.row = -1;
    }
    // A value that is defined through itself adds nothing to its other values.
    if (expression === NOTHING || expression.row === IN_PROGRESS) return this.intern(Op.Nothing, "", 0, EMPTY_LIST, 0);
    if (expression.row >= 0) return expression.row;
    if (this.depth >= MAX_DEPTH) return UNKNOWN_EXPRESSION;
    expression.row = IN_PROGRESS;
    this.depth++;
    expression.row = this.build(expression);
    this.depth--;
    return expression.row;
  }

  list(items: readonly Expression[]): number {
    if (items.length === 0) return EMPTY_LIST;
    const rows: number[] = [];
    let key = 0;
    for (const item of items) {
      const row = this.row(item);
      rows.push(row);
      key = mix(key, row);
    }
    const { lists } = this;
    let list = this.listRows.get((key >>= 2));
    let isSame = list !== undefined && lists[list] === rows.length;
    for (let at = 0; isSame && at < rows.length; at++) isSame = lists[list! + 1 + at] === rows[at];
    if (isSame) return list!;
    this.listRows.set(key, (list = lists.length));
    lists.push(rows.length);
    for (const row of rows) lists.push(row);
    return list;
  }

  hashOf(row: number): number {
    return this.hashes[row]!;
  }

  hashOfList(list: number): number {
    let hash = this.lists[list]!;
    for (let at = list + 1, end = at + hash; at < end; at++) hash = mix(hash, this.hashes[this.lists[at]!]!);
    return hash;
  }

  private build(expression: Expression): number {
    const { op, name } = expression;
    if (op === Op.Free) {
      const local = localOf(expression);
      if (!local) return this.intern(op, name, 0, EMPTY_LIST, expression.scope?.container ?? 0);
      if (!local.merged) {
        const merged = local.values.length === 0 ? UNKNOWN : union(local.values);
        local.merged = local.alias || local.type || !mayName(merged) ? merged : content(merged);
      }
      return this.row(local.merged);
    }
    const operand = this.row(expression.operand);
    const isInvocation = op === Op.Call || op === Op.New;
    const passesUnknownOn = isInvocation || op === Op.Content || op === Op.Unwrap || op === Op.Instance;
    if (operand === UNKNOWN_EXPRESSION && passesUnknownOn) return UNKNOWN_EXPRESSION;
    const extra = listsTypes(op) ? this.list(expression.typeArguments) : expression.extra;
    return this.intern(op, name, operand, this.list(expression.list), extra);
  }

  private intern(op: Op, name: string, operand: number, list: number, extra: number): number {
    let nameRow = name === "" ? 0 : this.stringRows.get(name);
    if (nameRow === undefined) {
      this.stringRows.set(name, (nameRow = this.strings.push(withoutNul(name)) - 1));
      this.stringHashes.push(mixText(0, name));
    }
    const key = mix(Math.imul(nameRow * 32 + op, 0x10001) + operand * 613, list * 4099 + extra) >> 2;
    let row = this.expressionRows.get(key);
    if (row !== undefined) {
      const { expressions } = this;
      const at = row * EXPRESSION_WIDTH;
      const hasSameOperands =
        expressions[at + 2] === operand && expressions[at + 3] === list && expressions[at + 4] === extra;
      if (
        hasSameOperands &&
        expressions[at + 1] === nameRow &&
        (expressions[at]! & (GENERIC_BIT - 1)) === (op as number)
      )
        return row;
    }
    this.expressionRows.set(key, (row = this.hashes.length));

    const namesDefinition = op === Op.Definition || op === Op.Free || op === Op.This || op === Op.Super;
    const extraHash = namesDefinition ? this.identities[extra]! : listsTypes(op) ? this.hashOfList(extra) : extra;
    this.hashes.push(
      mix(mix(mix(mix(op, this.stringHashes[nameRow]!), this.hashes[operand]!), this.hashOfList(list)), extraHash),
    );
    const generic =
      op === Op.TypeParameter ||
      op === Op.This ||
      this.isGeneric(operand) ||
      this.holdsGeneric(list) ||
      (listsTypes(op) && this.holdsGeneric(extra));
    this.expressions.push(op | (generic ? GENERIC_BIT : 0), nameRow, operand, list, extra);
    return row;
  }

  private isGeneric(row: number): boolean {
    return (this.expressions[row * EXPRESSION_WIDTH]! & GENERIC_BIT) !== 0;
  }

  private holdsGeneric(list: number): boolean {
    for (let at = list + 1, end = at + this.lists[list]!; at < end; at++) {
      if (this.isGeneric(this.lists[at]!)) return true;
    }
    return false;
  }
}

function mayName({ op }: Expression): boolean {
  return op === Op.Free || op === Op.Member || op === Op.Definition || op === Op.Union;
}
