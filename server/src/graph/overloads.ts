// Picks among functions of one name, by the number and then the types of the arguments.
import { Flag, Kind, LAST_ARGUMENT, Op, ParameterFlag, UNKNOWN_EXPRESSION } from "../facts/facts";
import { MAY_FIT } from "../facts/rules";
import { ArgumentCosts, inheritsUnseen, typesOfArgument } from "./argument-costs";
import type { Entity, SourceFile } from "./model";
import { argumentsIn, misfit, sameParameters, writtenType } from "./parameters";
import type { Resolver } from "./resolver";
import { type Bindings, type EntityValue, instanceValue, type Value, type Values } from "./values";

export interface Choice {
  values: Values;
  /** The arguments do not tell which of several it is. */
  ambiguous: boolean;
  /** The arguments surely fit none of them. */
  fitsNone?: boolean;
}

const VARIADIC_COST = 1000;

const isFunction = (value: Value): value is EntityValue =>
  value.kind === "entity" && value.entity.kind === Kind.Function;

/** Whether a name that is not called may mean any of several functions. */
export function isOverloadSet(targets: readonly EntityValue[], file: SourceFile): boolean {
  if (!file.rules?.overloads || targets.length < 2) return false;
  const live = targets.filter(
    (value) => isFunction(value) && !value.entity.isGone && !value.entity.has(Flag.Getter | Flag.Setter),
  );
  return live.some(({ entity }) => !sameParameters(entity, live[0]!.entity));
}

interface Argument {
  keyword: string | undefined;
  types: Values | undefined;
}

interface Score {
  candidate: EntityValue;
  total: number;
  /** What it wants wherever the fit is not known. */
  doubts: string[];
}

const restOf = ({ file: { facts }, definition }: Entity): number =>
  facts.items(definition.parameters).findIndex((row) => facts.extra(row) & ParameterFlag.Rest);

function scoreOf(resolver: Resolver, from: SourceFile, candidate: EntityValue, given: readonly Argument[]): Score[] {
  const { file, definition } = candidate.entity;
  const { facts } = file;
  const costs = new ArgumentCosts(resolver, from);
  const parameters = facts.items(definition.parameters);
  const rest = restOf(candidate.entity);
  // One that needs no default values wins a tie.
  let total = rest >= 0 ? VARIADIC_COST : (parameters.length - given.length) / 100;
  const doubts: string[] = [];
  for (const [position, { keyword, types }] of given.entries()) {
    const byPosition = rest >= 0 ? Math.min(position, rest) : position;
    const byKeyword =
      keyword === LAST_ARGUMENT ? parameters.length - 1 : parameters.findIndex((row) => facts.name(row) === keyword);
    const at = keyword ? byKeyword : byPosition;
    if (parameters[at] === undefined) continue;
    const wanted = resolver.contentsOf(file, parameters[at], undefined);
    const [first] = types ?? [];
    const isWholeArray =
      at === rest &&
      given.length === parameters.length &&
      first?.kind === "instance" &&
      first.type.name === from.rules?.overloads?.arrays?.type;
    const asArray = isWholeArray ? costs.of([first], [instanceValue(first.type, [() => wanted])]) : undefined;
    if (asArray !== undefined) total -= VARIADIC_COST;
    const cost = asArray ?? (types ? costs.of(types, wanted) : MAY_FIT);
    if (cost === undefined) return [];
    if (cost === MAY_FIT) doubts.push(`${position}:${writtenType(facts, parameters[at])}`);
    else total += cost;
  }
  return [{ candidate, total, doubts }];
}

/** One beats another only if it fits whenever the other does. */
function bestOf(scores: readonly Score[]): EntityValue[] {
  const beats = (a: Score, b: Score): boolean =>
    a.doubts.every((doubt) => b.doubts.includes(doubt)) &&
    (a.total < b.total || (a.total === b.total && a.doubts.length < b.doubts.length));
  return scores.filter((score) => !scores.some((other) => beats(other, score))).map(({ candidate }) => candidate);
}

/** Declarations of one function, such as an interface's and a base class's, are no rivals. */
function areSeveral(values: readonly EntityValue[]): boolean {
  const live: Entity[] = values.map(({ entity }) => entity).filter(({ isGone }) => !isGone);
  const [first] = live;
  return live.some(
    (entity) => entity !== first && (entity.parent === first!.parent || !sameParameters(entity, first!)),
  );
}

/** Implementations of several interfaces, or of one with several type arguments, by a single type. */
function areRivals(callees: Values, { rules }: SourceFile): boolean {
  const [first] = callees;
  if (!rules?.types.implementInExtensions || !first || !isFunction(first)) return false;
  return callees.every(
    (each) => isFunction(each) && each.entity.has(Flag.Override) && each.receiver === first.receiver,
  );
}

/** `isStrict` checks the arguments of a lone function too. */
export function chooseOverload(
  resolver: Resolver,
  callees: Values,
  file: SourceFile,
  list: number,
  bindings?: Bindings,
  isStrict = false,
): Choice {
  if (!file.rules?.names.separateDeclarations)
    return chooseByArguments(resolver, callees, file, list, bindings, isStrict);
  const functions = callees.filter(isFunction);
  // A call that never fitted is meant for an overload that cannot be seen.
  const given = argumentsIn(file.facts, list);
  const neverFitted = ({ entity }: EntityValue): boolean =>
    !entity.has(Flag.LooseSignature) && Boolean(misfit(entity, given) && misfit(entity.before ?? entity, given));
  if (functions.length > 0 && functions.every(neverFitted)) return { values: callees, ambiguous: true };
  if (functions.length < 2) return { values: callees, ambiguous: false };
  const chosen = isOverloadSet(functions, file)
    ? chooseByArguments(resolver, callees, file, list, bindings, isStrict).values.filter(isFunction)
    : functions;
  // Only a declaration has the default values, so its definition is chosen with it.
  // While only one of the two has been edited, they still belong together.
  const isJoined = (entity: Entity, other: Entity): boolean =>
    sameParameters(entity, other) || sameParameters(entity.before ?? entity, other.before ?? other);
  const joined = functions.filter(({ entity }) => chosen.some((other) => isJoined(entity, other.entity)));
  // Each program of a repository may define the same function.
  const isOwn = ({ entity }: EntityValue): boolean =>
    entity.file === file && entity.parent!.kind === Kind.Module && !entity.has(Flag.Abstract);
  const values = joined.some(isOwn)
    ? joined.filter(({ entity }) => entity.file.path === file.path || entity.has(Flag.Abstract))
    : joined;
  return {
    values,
    ambiguous: isOverloadSet(
      values.filter((value) => chosen.includes(value)),
      file,
    ),
  };
}

function chooseByArguments(
  resolver: Resolver,
  callees: Values,
  file: SourceFile,
  list: number,
  bindings: Bindings | undefined,
  isStrict: boolean,
): Choice {
  const all = file.rules?.overloads || areRivals(callees, file) ? callees.filter(isFunction) : [];
  const receiver = all[0]?.receiver;
  // A foreign supertype may have the overload that is meant.
  const isChecked =
    all.length > 1 ||
    (all.length > 0 && isStrict) ||
    (receiver && file.rules?.overloads && inheritsUnseen(resolver, instanceValue(receiver)));
  if (!isChecked) return { values: callees, ambiguous: false };
  const visible = all.filter(({ entity }) => !entity.has(Flag.Private) || entity.file.path === file.path);
  const functions = visible.length > 0 ? visible : all;
  const counts = argumentsIn(file.facts, list);
  let byCount = functions.filter(
    ({ entity }) =>
      !misfit(entity, counts) &&
      (counts.types === undefined || entity.file.facts.lists[entity.definition.typeParameters] === counts.types),
  );
  if (byCount.length === 0) return { values: functions, ambiguous: true, fitsNone: true };
  if (counts.spread) {
    // An array can only be spread into a variadic parameter.
    const isArray =
      file.rules?.overloads?.arrays?.type &&
      file.facts
        .items(list)
        .some((item) => file.facts.op(item) === Op.Spread && file.facts.operand(item) !== UNKNOWN_EXPRESSION);
    byCount = isArray ? functions.filter(({ entity }) => restOf(entity) >= 0) : [];
    if (byCount.length === 0) return { values: functions, ambiguous: areSeveral(functions) };
  }
  if (byCount.length === 1 && all.length > 1 && !isStrict) return { values: byCount, ambiguous: false };

  const given = file.facts
    .items(list)
    .slice(0, counts.positional + counts.keywords.length)
    .map((item) => ({
      keyword: file.facts.op(item) === Op.Named ? file.facts.name(item) : undefined,
      types: typesOfArgument(resolver.contentsOf(file, item, bindings)),
    }));
  const scores = byCount.flatMap((candidate) => scoreOf(resolver, file, candidate, given));
  if (scores.length === 0) return { values: byCount, ambiguous: true, fitsNone: true };
  const values = bestOf(scores);
  return { values, ambiguous: areSeveral(values) };
}
