// Angular: components, directives, pipes and injection. A component or pipe that a template shows is named in an
// `imports` or `declarations` list, so whoever uses that list may make it.
import { Entry, Flag, Kind, Use } from "../../facts/facts";
import {
  argumentsOf,
  expression,
  namesFrom,
  noteProvider,
  type TypeScriptPlugin,
  use,
} from "../../languages/typescript/plugin";
import { ANY_ARGUMENTS, instance, named, record, spread, UNKNOWN } from "../../syntax/expressions";
import { visitTemplates } from "./templates";

const DECLARES_CLASS = /^(Component|Directive|Pipe|Injectable|NgModule)$/;
const LIFECYCLE_INTERFACE = /^(On(Init|Changes|Destroy)|DoCheck|After(Content|View)(Init|Checked)|PipeTransform)$/;
/** Angular calls these by name, whether or not the class says which interface it implements. */
const HOOK =
  /^(ng[A-Z]\w+|transform|can(Activate(Child)?|Deactivate|Match|Load)|resolve|intercept|handleError|validate|writeValue|registerOn\w+|setDisabledState)$/;

export const plugin: TypeScriptPlugin = (w) => {
  if (!w.source.includes("@angular/")) return undefined;
  const names = namesFrom(w, /^@angular\//);
  const nameOf = (written: string): string => names.get(written) ?? "";
  return {
    knowsInterface: (name) => LIFECYCLE_INTERFACE.test(nameOf(name)),
    type(draft, decorators) {
      // `constructor(private stock: Stock)` is all that it takes to have one made.
      if (decorators.some(({ name }) => nameOf(name) === "Injectable")) draft.entry |= Entry.Mention;
      return decorators.some(({ name }) => DECLARES_CLASS.test(nameOf(name)));
    },
    member(draft, decorators, context) {
      const isBound = decorators.some(({ name }) => names.has(name));
      if (isBound || (draft.kind === Kind.Function && context.decorators.length > 0 && HOOK.test(draft.name)))
        draft.flags |= Flag.Implicit;
      return isBound;
    },
    afterType(context) {
      const options = context.decorators.find(({ name }) => /^(Component|Directive)$/.test(nameOf(name)))?.given[0];
      if (options) w.using({ runsOnLoad: false }, () => visitTemplates(w, context, options));
    },
    object: (node) => noteProvider(w, node),
    call(node, callee) {
      const [first, ...others] = argumentsOf(node);
      const name = callee.type === "identifier" ? nameOf(callee.text) : callee.text;
      const isKept = DECLARES_CLASS.test(name);
      if (!first || (!isKept && !/^(inject|TestBed\.(inject|createComponent))$/.test(name))) return undefined;
      // The testing helper of that name takes a list and a callback.
      if (first.type === "array") return undefined;
      use(w, callee, Use.Call, ANY_ARGUMENTS);
      const value = w.using({ runsOnLoad: w.runsOnLoad && !isKept, stores: false }, () => expression(w, first));
      for (const other of others) expression(w, other);
      if (isKept || !/^[A-Z]\w*[a-z]\w*$/.test(first.text)) return UNKNOWN;
      const made = instance(value);
      return name.endsWith("Component") ? record([spread(UNKNOWN), named("componentInstance", made)]) : made;
    },
  };
};
