// Django's ways of running code that a file's text shows. project.ts has those that its place does.
import { TEMPLATE_FUNCTION } from "../../facts/channels";
import { Flag, Kind, Use } from "../../facts/facts";
import {
  type Call,
  type Decorator,
  denoted,
  expression,
  keywordArgument,
  literalText,
  literalTexts,
  looksLikePath,
  positionalArguments,
  type PythonPlugin,
  textIn,
  use,
  type Walk,
} from "../../languages/python/plugin";
import { consume, provide, runsWith } from "../../syntax/channels";
import { type Expression, member, moduleNamed, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { methodOf, noteRedirect, pathOfRouteNamed } from "../routing/python";
import { request } from "../routing/routes";
import { ABSOLUTE_URL, ADMIN, COMMAND, CONVERTER, LOGIN, SETTINGS } from "./channels";
import { urlPattern, viewSet } from "./urls";

const IMPORTS = /\b(from|import) (django|rest_framework)|assertRedirects|login\(|has_perm|ROOT_URLCONF|INSTALLED_APPS/;
const URL_PATTERN = /^django\.(conf\.)?urls\.(path|re_path|url)$/;
const REVERSE = /^(django\.(urls|shortcuts)|rest_framework\.reverse)\.reverse(_lazy)?$/;
const REDIRECT = /^django\.(shortcuts\.redirect|http\.HttpResponse(Permanent)?Redirect)$/;
const ASKS_BACKENDS = /client\.a?(force_)?login$|^django\.contrib\.auth\.\w+$|\.a?(has_\w*perms?|get_\w+_permissions)$/;
const LINKS_TO_ROWS = /^django\.(views\.generic|contrib\.(sitemaps|syndication))\./;
const FOR_TEMPLATES = /^(filter|tag|simple_tag|simple_block_tag|inclusion_tag)$/;
/** The admin and serializers call the methods and properties that these list. */
const LISTS_MEMBERS = /^(list_display|readonly_fields|fields|read_only_fields|actions)$/;

function nameMembers(w: Walk, names: SyntaxNode | undefined): void {
  for (const [path, at] of literalTexts(names) ?? [])
    for (const name of path.split(".")) w.refer(Use.Value, member(UNKNOWN, name), at);
}

/** Registering runs nothing: the admin site's pages do. */
function registerWithAdmin(w: Walk, classes: readonly SyntaxNode[]): void {
  for (const at of classes) provide(w, { channel: ADMIN, keys: [""], at, subject: use(w, at, Use.Type) });
}

/** A receiver runs when its sender is made or used, or with no sender, when a signal of the project's own is. */
function receive(w: Walk, { node }: Decorator, draft: Draft): boolean {
  const sender = keywordArgument(node, "sender");
  const [signal] = positionalArguments(node);
  const isOwnSignal = signal?.type !== "list" && !w.qualified(signal).startsWith("django.");
  const holder = isOwnSignal ? signal : sender;
  if (!holder || !/^[\w.]+$/.test(holder.text) || /^(django|settings)\./.test(w.qualified(holder))) return false;
  runsWith(w, draft, denoted(w, holder), holder);
  return true;
}

function explain(w: Walk, decorator: Decorator, draft: Draft): boolean {
  const { node, callee } = decorator;
  const name = w.qualified(callee);
  if (name === "django.dispatch.receiver") return receive(w, decorator, draft);
  if (/^django\.contrib\.admin\.(decorators\.)?register$/.test(name)) {
    provide(w, { channel: ADMIN, keys: [""], at: callee, owner: draft });
    return true;
  }
  // What these mark is run with its class, or named in a list or a URL pattern.
  if (/^(django\.contrib\.admin\.(action|display)|rest_framework\.decorators\.\w+)$/.test(name)) return true;
  const method = methodOf(decorator);
  if (!FOR_TEMPLATES.test(method) || !w.source.includes("Library(")) return false;
  const given =
    keywordArgument(node, "name") ??
    (method === "filter" || method === "tag" ? positionalArguments(node)[0] : undefined);
  provide(w, { channel: TEMPLATE_FUNCTION, keys: [literalText(given) ?? draft.name], at: callee, owner: draft });
  w.registry = callee.children[0];
  return true;
}

/** The text of a template that is made from a string may be anywhere in the file. */
function noteInlineTemplates(w: Walk, at: SyntaxNode): void {
  for (const name of new Set(w.source.match(/(?<=\{%\s?|\w\|)\w+/g)))
    consume(w, { channel: TEMPLATE_FUNCTION, keys: [name], at });
}

function visitCall(w: Walk, call: Call): Expression | undefined {
  const { node, callee, name } = call;
  const given = positionalArguments(node);
  const [first, second] = given;
  if (URL_PATTERN.test(name)) return urlPattern(w, call);
  const included = /^django\.(conf\.)?urls\.include$/.test(name) && literalText(first);
  if (included) return w.load(included, first!);
  if (/router$/i.test(callee.children[0]?.text ?? "") && methodOf(call) === "register") return viewSet(w, call);
  if (name === "django.contrib.admin.site.register" && given.every(({ text }) => /^[\w.]+$/.test(text))) {
    registerWithAdmin(w, given);
    return UNKNOWN;
  }
  if (name === "django.template.Template" || methodOf(call) === "from_string") noteInlineTemplates(w, callee);
  if (name === "django.urls.register_converter" && first && second) {
    // Its `regex` decides which paths match at all, so it concerns every test. Its methods concern its own routes.
    const converter = use(w, first, Use.Value);
    for (const method of ["to_python", "to_url"])
      provide(w, {
        channel: CONVERTER,
        keys: [method === "to_url" ? "" : textIn(w, second)],
        at: first,
        subject: member(converter, method),
      });
    provide(w, { channel: TEMPLATE_FUNCTION, keys: ["url"], at: first, subject: member(converter, "to_url") });
    return UNKNOWN;
  }
  if (REVERSE.test(name)) consume(w, { channel: CONVERTER, keys: [""], at: callee });
  if (name.startsWith("rest_framework.")) nameMembers(w, keywordArgument(node, "source"));
  if (ASKS_BACKENDS.test(name)) consume(w, { channel: LOGIN, keys: [""], at: callee });
  if (name.endsWith(".call_command") && first) consume(w, { channel: COMMAND, keys: [textIn(w, first)], at: callee });
  if (REDIRECT.test(name) && first)
    noteRedirect(w, call, /^[\w:-]+$/.test(literalText(first) ?? "") ? pathOfRouteNamed(w, first) : textIn(w, first));
  if (REDIRECT.test(name) && first && first.type !== "string" && !looksLikePath(first))
    consume(w, { channel: ABSOLUTE_URL, keys: [""], at: callee });
  // It also fetches the page, unless it is told not to.
  if (methodOf(call) === "assertRedirects" && second && !keywordArgument(node, "fetch_redirect_response"))
    request(w, UNKNOWN, { method: "get", path: textIn(w, second), isGuess: true }, callee.lastNamed!);
  // A field keeps its model, its default and its validators for when its row or form is made.
  if (/^django\.db\.models\.|Field$/.test(name) && w.runsOnLoad && w.owner.parent?.kind === Kind.Type)
    return w.using({ runsOnLoad: false }, () => expression(w, node));
  return undefined;
}

function noteAssignment(w: Walk, draft: Draft, value: SyntaxNode): void {
  if (/^ROOT_URLCONF$|_APPS$/.test(draft.name)) w.moduleLists.add(draft);
  if (/^(TEMPLATES|STATIC(FILES_DIRS|_ROOT)|LOCALE_PATHS)$/.test(draft.name)) w.namesNoFiles.push(value);
  if (draft.parent?.kind !== Kind.Type) return;
  // `objects = BoatManager()`: whoever asks it for rows makes boats.
  if (value.type === "call" && /(Manager|as_manager|from_queryset\(.*\))$/.test(value.children[0]!.text))
    draft.flags |= Flag.CalledOnType;
  w.within(draft, () => {
    if (LISTS_MEMBERS.test(draft.name)) nameMembers(w, value);
    // A generic view shows `shop/boat_list.html` unless it is given another template.
    const model =
      /^(model|queryset)$/.test(draft.name) && draft.parent!.name !== "Meta"
        ? /\b[A-Z]\w*/.exec(value.text)?.[0]
        : undefined;
    if (model) w.nameFile(`${model.toLowerCase()}_*.html`);
  });
}

export const plugin: PythonPlugin = (w) =>
  IMPORTS.test(w.source)
    ? {
        call: (call) => visitCall(w, call),
        decorator: (decorator, draft) => explain(w, decorator, draft),
        assignment: (draft, value) => noteAssignment(w, draft, value),
        imported: (name) => (name === "django.conf.settings" ? moduleNamed(SETTINGS) : undefined),
        text({ node, name }) {
          const route = REVERSE.test(name)
            ? (positionalArguments(node)[0] ?? keywordArgument(node, "viewname"))
            : undefined;
          return route && pathOfRouteNamed(w, route);
        },
        method(draft) {
          if (draft.name === "get_absolute_url")
            for (const channel of [ABSOLUTE_URL, ADMIN])
              provide(w, { channel, keys: [""], at: draft.at, owner: draft });
        },
        type(draft, bases) {
          if (bases.some((base) => LINKS_TO_ROWS.test(base)))
            consume(w, { channel: ABSOLUTE_URL, keys: [""], at: draft.at });
          // A base class of the project's tests is test code wherever it lies.
          if (bases.some((base) => /^(django|rest_framework)\.test\.\w*TestCase$/.test(base)))
            draft.flags |= Flag.TestCode;
        },
      }
    : undefined;
