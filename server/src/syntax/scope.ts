// Lexical scopes inside functions. Names are looked up when extraction ends, so a use may precede its declaration;
// a language in which a later declaration shadows an earlier one opens a new scope for it.
import type { Expression } from "./expressions";

export interface Local {
  values: Expression[];
  /** Later assignments add to `values`: nothing declared its type. */
  open: boolean;
  /** It is another name for a definition, like an import, so using it uses that definition. */
  alias: boolean;
  /** It can be named in a type. */
  type: boolean;
  /** What stands for it in the facts, once that is known. */
  merged?: Expression;
}

export class Scope {
  private locals: Map<string, Local> | undefined = undefined;

  constructor(
    readonly parent: Scope | undefined,
    /** The index of the nearest definition whose members are in scope. */
    readonly container: number,
  ) {}

  /** Declaring a name twice in one scope gives it both values. */
  declare(
    name: string,
    value: Expression | undefined,
    traits?: Partial<Pick<Local, "open" | "alias" | "type">>,
  ): Local {
    this.locals ??= new Map();
    let local = this.locals.get(name);
    if (!local) {
      local = { values: [], open: traits?.open ?? false, alias: traits?.alias ?? false, type: traits?.type ?? false };
      this.locals.set(name, local);
    }
    if (value) local.values.push(value);
    return local;
  }

  own(name: string): Local | undefined {
    return this.locals?.get(name);
  }

  find(name: string, asType = false): Local | undefined {
    let local = this.locals?.get(name);
    for (let scope = this.parent; ; scope = scope.parent) {
      if (local && (!asType || local.type || local.alias)) return local;
      if (!scope) return undefined;
      local = scope.locals?.get(name);
    }
  }
}
