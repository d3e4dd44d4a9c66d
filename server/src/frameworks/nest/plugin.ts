// NestJS: what its decorators make of classes and methods, and the calls that set an application up.
import { Entry, Flag, Kind, Use } from "../../facts/facts";
import {
  argumentsOf,
  type ClassContext,
  type Decorator,
  expression,
  namedBy,
  namesFrom,
  noteProvider,
  optionOf,
  type TypeScriptHooks,
  type TypeScriptPlugin,
  use,
  type Walk,
} from "../../languages/typescript/plugin";
import { runsWith } from "../../syntax/channels";
import { type Expression, instance, spread, UNKNOWN } from "../../syntax/expressions";
import type { Draft } from "../../syntax/facts-builder";
import type { SyntaxNode } from "../../syntax/tree";
import { enhance, enhanceEveryRequest, methodFor } from "./enhancers";
import { listenToEvents, noteSent, processQueue } from "./messages";
import { mountControllers, mountModules, notePrefix, ROUTE_DECORATOR, serveMethod } from "./routes";

const CONCERNS_NEST = /["'](@nestjs\/|class-(validator|transformer)["']|eventemitter2["'])|\.setGlobalPrefix\(/;
const MADE_BY_A_MODULE = /^(Injectable|Controller|Module|Catch|Resolver|WebSocketGateway|Processor|\w+Handler)$/;
const LIFECYCLE =
  /^(onModule(Init|Destroy)|onApplication(Bootstrap|Shutdown)|beforeApplicationShutdown|configure|afterInit|handle(Connection|Disconnect))$/;
const ENHANCES = /^(canActivate|intercept|catch|transform|use)$/;
const KNOWN_INTERFACE =
  /^(CanActivate|NestInterceptor|ExceptionFilter|PipeTransform|NestMiddleware|NestModule|(On|Before)(Module|Application|Gateway)\w+|I(Command|Query|Event)Handler)$/;
const HANDLES_CLASS = /^(Command|Query|Events)Handler$/;
const TAKES_PIPES = /^(Body|Param|Query|Args|Payload|MessageBody|UploadedFiles?)$/;

class Nest implements TypeScriptHooks {
  private readonly own: ReadonlyMap<string, string>;
  private readonly validators: ReadonlyMap<string, string>;
  /** By the name of the field that holds each. */
  private readonly queues = new Map<string, SyntaxNode>();

  constructor(private readonly w: Walk) {
    this.own = namesFrom(w, /^@nestjs\//);
    this.validators = namesFrom(w, /^class-(validator|transformer)$/);
  }

  /** Those of Nest, under its own names. */
  private among(decorators: readonly Decorator[]): Decorator[] {
    return decorators.flatMap((each) => {
      const name = each.callee.type === "identifier" ? this.own.get(each.name) : each.name;
      return name === undefined ? [] : [{ ...each, name }];
    });
  }

  knowsInterface(name: string): boolean {
    return KNOWN_INTERFACE.test(this.own.get(name) ?? "");
  }

  type(draft: Draft, decorators: readonly Decorator[]): boolean {
    const own = this.among(decorators);
    for (const each of own) if (each.name === "Module") mountControllers(this.w, draft, each);
    // The others, such as GraphQL's types, register the class when its file loads.
    if (own.length > 0 && !own.some(({ name }) => MADE_BY_A_MODULE.test(name))) draft.flags |= Flag.MayRunOnLoad;
    return own.length > 0 || decorators.some(({ name }) => this.validators.has(name));
  }

  member(draft: Draft, decorators: readonly Decorator[], context: ClassContext): boolean {
    const { w } = this;
    const [own, ofClass] = [this.among(decorators), this.among(context.decorators)];
    // A pipe makes and checks the class that a handler's parameter has as its type.
    if (decorators.some(({ name }) => this.validators.has(name))) context.type.entry |= Entry.Mention;
    if (draft.kind !== Kind.Function) return false;
    const classDecorator = (name: RegExp): Decorator | undefined => ofClass.find((each) => name.test(each.name));
    const routes = own.filter(({ name }) => ROUTE_DECORATOR.test(name));
    const events = own.filter(({ name }) => name === "OnEvent");
    const isForJobs =
      draft.name === "process" || own.some(({ name }) => /^(Process|OnWorkerEvent|OnQueue\w+)$/.test(name));
    const processor = isForJobs ? classDecorator(/^Processor$/) : undefined;
    const handled = /^(execute|handle)$/.test(draft.name) ? classDecorator(HANDLES_CLASS) : undefined;

    for (const route of routes) serveMethod(w, draft, route, classDecorator(/^Controller$/));
    for (const event of events) listenToEvents(w, draft, event);
    if (processor) processQueue(w, draft, processor);
    for (const message of handled?.given ?? []) runsWith(w, draft, namedBy(w, message), message);
    for (const { name, given } of own.length > 0 ? [...ofClass, ...own] : []) {
      const method = methodFor(name);
      if (method) enhance(w, draft, method, given);
    }
    // Where nothing is seen to apply it, it may be applied in a way that cannot be read.
    if (ENHANCES.test(draft.name)) w.decorateUnexplained(draft, UNKNOWN, draft.at);
    // A schedule, a resolver or a message's handler may run at any time once its class is made.
    const isJoined = routes.length + events.length > 0 || processor !== undefined;
    const isValidator = /^(validate|defaultMessage)$/.test(draft.name) && this.validators.size > 0;
    if (LIFECYCLE.test(draft.name) || isValidator || (own.length > 0 && !isJoined)) draft.flags |= Flag.Implicit;
    return own.length > 0;
  }

  object(node: SyntaxNode): void {
    noteProvider(this.w, node);
    mountModules(this.w, node);
    const token = optionOf(node, "provide");
    const method = methodFor(this.own.get(token?.text ?? "") ?? "");
    const given = ["useClass", "useExisting", "useValue", "useFactory"].flatMap((key) => optionOf(node, key) ?? []);
    if (method) enhanceEveryRequest(this.w, method, given, token!);
  }

  /** Visits a call whose arguments are only kept for later. */
  private keeping(node: SyntaxNode, callee: SyntaxNode): Expression {
    const { w } = this;
    use(w, callee, Use.Call, [spread(UNKNOWN)]);
    w.using({ runsOnLoad: false, stores: false }, () => argumentsOf(node).forEach((each) => expression(w, each)));
    return UNKNOWN;
  }

  private ownCall(name: string, node: SyntaxNode, callee: SyntaxNode): Expression | undefined {
    const { w } = this;
    const given = argumentsOf(node);
    const decorated = node.parent?.type === "decorator" ? node.parent.parent : undefined;
    const method = methodFor(name);
    // `applyDecorators(UseGuards(Staff))` in a decorator of the project's own.
    if (method && !decorated) enhance(w, w.owner, method, given);
    if (TAKES_PIPES.test(name) && decorated?.type.endsWith("_parameter")) enhance(w, w.owner, "transform", given);
    if (name === "InjectQueue" && given[0]) this.queues.set(decorated?.get("pattern")?.text ?? "", given[0]);
    if (HANDLES_CLASS.test(name)) {
      for (const message of given) w.refer(Use.Type, namedBy(w, message), message);
      return UNKNOWN;
    }
    return (method && decorated) || /^(Module|createParamDecorator)$/.test(name)
      ? this.keeping(node, callee)
      : undefined;
  }

  call(node: SyntaxNode, callee: SyntaxNode): Expression | undefined {
    const { w } = this;
    if (callee.type === "identifier") {
      if (this.validators.has(callee.text) && node.parent?.type === "decorator") return this.keeping(node, callee);
      return this.ownCall(this.own.get(callee.text) ?? "", node, callee);
    }
    const [at, given] = [callee.get("property"), argumentsOf(node)];
    if (!at) return undefined;
    noteSent(w, node, callee, this.queues);
    notePrefix(w, at.text, given, at);
    const method = methodFor(at.text);
    if (method) enhanceEveryRequest(w, method, given, at);
    if (at.text === "apply" && w.owner.name === "configure") {
      use(w, callee, Use.Call, [spread(UNKNOWN)]);
      for (const each of given) if (namedBy(w, each) === UNKNOWN) expression(w, each);
      enhanceEveryRequest(w, "use", given, at);
      return UNKNOWN;
    }
    // `module.get(Stock)`
    if (at.text !== "get" || given.length !== 1 || !/^[A-Z]\w*[a-z]\w*$/.test(given[0]!.text)) return undefined;
    if (!/module|app|ref$/i.test(callee.get("object")?.text ?? "")) return undefined;
    use(w, callee, Use.Call, [UNKNOWN]);
    return instance(use(w, given[0]!, Use.Value));
  }
}

export const plugin: TypeScriptPlugin = (w) => (CONCERNS_NEST.test(w.source) ? new Nest(w) : undefined);
