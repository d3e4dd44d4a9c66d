// pytest's fixtures: a parameter of a test or of a fixture calls the nearest fixture of its name.
import { Flag, GLOBAL_PREFIX, Kind, Use } from "../../facts/facts";
import { ANY_ARGUMENTS, call, type Expression, member, moduleNamed, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { type Decorator, decoratorsOf } from "./decorators";
import { literalTexts } from "./imports";
import { OUTER_FIXTURES, OWN_FIXTURES } from "./specifiers";
import { keywordArgument, literalText, type Walk } from "./walk";

export const fixtureAmong = (decorators: readonly Decorator[]): Decorator | undefined =>
  decorators.find(({ name }) => name === "fixture" || name === "yield_fixture");

const givenName = ({ node }: Decorator): string | undefined => literalText(keywordArgument(node, "name"));

export function fixturesIn(body: SyntaxNode | undefined): Set<string> {
  const names = new Set<string>();
  for (const statement of body?.children ?? []) {
    const fixture =
      statement.type === "decorated_definition" ? fixtureAmong(decoratorsOf(undefined, statement)) : undefined;
    if (fixture) names.add(givenName(fixture) ?? statement.get("definition")?.get("name")?.text ?? "");
  }
  return names;
}

export function defineFixture(w: Walk, draft: Draft, fixture: Decorator): void {
  draft.flags |= Flag.Global;
  const isAutomatic = (keywordArgument(fixture.node, "autouse")?.type ?? "false") !== "false";
  if (isAutomatic) draft.flags |= Flag.Implicit;
  const name = givenName(fixture);
  if (name && name !== draft.name)
    w.define({ name, kind: Kind.Alias, at: draft.at, flags: draft.flags & Flag.Exported, value: w.definition(draft) });
}

/** Returns the fixture's value. A fixture that asks for its own name gets the one that it overrides. */
export function askForFixture(w: Walk, name: string, at: SyntaxNode): Expression {
  const isOverride = w.current.name === name;
  const holder = w.enclosingClass;
  const target =
    holder?.fixtures.has(name) && !isOverride
      ? member(w.receiver(holder.draft), name)
      : w.module.fixtures.has(name) && (!isOverride || holder)
        ? member(w.definition(w.file), name)
        : member(moduleNamed(OUTER_FIXTURES), name);
  w.refer(Use.Call, target, at, ANY_ARGUMENTS);
  if (w.importedAtTop.has(name)) w.refer(Use.Call, member(moduleNamed(OWN_FIXTURES), name), at, ANY_ARGUMENTS);
  // What a fixture asks for is looked up from the test, which may be nearer to another of that name.
  if (w.current.flags & Flag.Global) w.refer(Use.Value, member(UNKNOWN, GLOBAL_PREFIX + name), at);
  return call(target);
}

export function askForFixtures(w: Walk, nodes: readonly SyntaxNode[]): void {
  for (const [name, at] of nodes.flatMap((node) => literalTexts(node) ?? [])) askForFixture(w, name, at);
}

/** The fixtures of the modules in `pytest_plugins` are as good as the file's own. */
export function loadPlugins(w: Walk, list: SyntaxNode | undefined): void {
  for (const [specifier, at] of literalTexts(list) ?? [])
    w.alias("*", w.load(specifier, at), at, Flag.Exported | Flag.OutwardOnly);
}
