// The state of one walk over a C or C++ file, and where a name is looked up: locals, classes, then namespaces.
import { Flag, Kind } from "../../facts/facts";
import { qualifiedKey } from "../../facts/rules";
import { type Expression, firstOf, foreign, ifHas, member, moduleNamed } from "../../syntax/expressions";
import { type DefinitionSpec, type Draft, FactsBuilder } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { isCLibraryName, isFoundByArgument, isInStd } from "./library-names";
import { OPENS_STD, PRELUDE_MARK, PROGRAM, SOURCE_EXTENSIONS } from "./names";

type Path = readonly string[];

export class Walk extends FactsBuilder {
  namespace: Path = [];
  /** The receivers of the classes around the code, innermost first. */
  classes: readonly Expression[] = [];
  /** The namespaces of the `using namespace` directives in force. */
  opened: readonly Path[] = [];
  opensStd = false;
  /** Inside a namespace with no name. */
  isAnonymous = false;
  /** Inside an `#if` that is no include guard. */
  isConditional = false;
  /** It includes a source file, and so sees what is private to that. */
  includesSource = false;
  /** The parameters of the `template` that heads the next definition. */
  template: { node: SyntaxNode; parameters: Expression[] } | undefined = undefined;
  readonly isSource: boolean;
  readonly namespaceAliases = new Map<string, Path>();

  private readonly isC: boolean;
  private readonly isPrelude: boolean;
  private readonly privateKeys = new Set<string>();
  private readonly program = moduleNamed(PROGRAM);
  private readonly outermost = this.scope;

  constructor(source: string, extension: string) {
    super(source);
    this.isSource = SOURCE_EXTENSIONS.includes(extension);
    this.isC = extension === ".c";
    this.isPrelude = source.startsWith(PRELUDE_MARK);
  }

  /** Defines something with its linkage. All that a header holds is there for whoever includes it. */
  declare(spec: DefinitionSpec, isInternal: boolean): Draft {
    const parent = spec.parent ?? this.current;
    const key = qualifiedKey(parent === this.file ? [spec.name] : [...this.namespace, spec.name], true);
    const isPrivate =
      this.isSource && parent.kind === Kind.Module && (isInternal || this.isAnonymous || this.privateKeys.has(key));
    if (isPrivate) this.privateKeys.add(key);
    const traits = (isPrivate ? Flag.Private : 0) | (this.isConditional ? Flag.Conditional : 0);
    return this.define({ ...spec, flags: (spec.flags ?? 0) | Flag.Exported | traits });
  }

  /** Visits the inside of `a::b`, relative to the current namespace. */
  inNamespace(path: Path, at: SyntaxNode, visit: () => void): void {
    const [name, ...rest] = path;
    if (name === undefined) return visit();
    const module = this.define({ name, kind: Kind.Module, at });
    const outer = this.namespace;
    this.namespace = [...outer, name];
    this.within(module, () => this.inNamespace(rest, at, visit));
    this.namespace = outer;
  }

  /** The current namespace and those around it, innermost first. */
  get namespaces(): Path[] {
    return [...this.namespace.map((_, up) => this.namespace.slice(0, this.namespace.length - up)), []];
  }

  private inNamespaces(path: Path): Expression[] {
    const isAbsolute = path[0] === "";
    const written = isAbsolute
      ? path.slice(1)
      : [...(this.namespaceAliases.get(path[0]!) ?? [path[0]!]), ...path.slice(1)];
    return (isAbsolute ? [[]] : [...this.namespaces, ...this.opened]).flatMap((namespace) => {
      const full = [...namespace, ...written];
      const [own, shared] = [qualifiedKey(full, true), member(this.program, qualifiedKey(full))];
      return this.includesSource || this.privateKeys.has(own)
        ? [member(this.definition(this.file), own), shared]
        : [shared];
    });
  }

  /** `LIB_BEGIN_NAMESPACE` is masked, so where that macro exists, `lib::name` is defined as plain `name`. */
  private inMacroNamespace(path: Path): Expression[] {
    if (path.length < 2 || path[0] === "") return [];
    const opener = qualifiedKey([`${path[0]!.toUpperCase()}_BEGIN_NAMESPACE`]);
    return [ifHas(this.program, opener, member(this.program, qualifiedKey(path.slice(1))))];
  }

  /** What a name goes on to mean when the project's own stand-in for it is removed. */
  private inLibrary(path: Path): Expression[] {
    const name = path.at(-1)!;
    if (path.length > 1 && path.at(-2) !== "") return [];
    if (isCLibraryName(name) || (!this.isC && isFoundByArgument(name))) return [foreign(name)];
    if (this.isC || !isInStd(name)) return [];
    return [this.opensStd ? foreign(name) : ifHas(this.program, qualifiedKey([OPENS_STD]), foreign(name))];
  }

  /** What `a::b::name` denotes. A path that starts with "" is absolute. */
  lookUp(path: Path, isType = false): Expression {
    const name = path.at(-1)!;
    if (path.length === 1 && (this.isPrelude || this.scope.find(name, isType)))
      return isType ? this.typeName(name) : this.name(name);
    const outside = this.name(name);
    outside.scope = this.outermost;
    // The prelude has what is known of `std`. Unlike a name that was not found, this means nothing in the repository.
    if (path[0] === "std" && path.length > 1) return firstOf([outside]);
    const qualifier = path.slice(0, -1);
    const holders = path.length === 1 ? this.classes : qualifier.at(-1) ? [this.lookUp(qualifier, true)] : [];
    const members = holders.map((holder) => ifHas(holder, name, member(holder, name)));
    const included = this.isSource ? [member(this.definition(this.file), qualifiedKey(path, true))] : [];
    return firstOf(
      [
        ...members,
        ...this.inNamespaces(path),
        ...this.inMacroNamespace(path),
        ...included,
        outside,
        ...this.inLibrary(path),
      ],
      name,
    );
  }
}
