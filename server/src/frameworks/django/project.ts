// What Django finds by its place: the settings, each application's modules, migrations, commands and templates.
import { directoryOf, stemOf } from "../../base/paths";
import { FOR_A_LIBRARY, MIDDLEWARE } from "../../facts/channels";
import { type Definition, Kind } from "../../facts/facts";
import type { ModuleLookup, PlacedEnd, Role } from "../../facts/rules";
import type { FileView } from "../../repository/types";
import type { LookupExtension } from "../framework";
import { ADMIN, COMMAND, LOGIN, PROJECT, SETTINGS, START } from "./channels";

/** A test runner's own settings come first, since they decide which module the tests use. */
const NAMES_SETTINGS = [
  /(^|\/)(pytest\.ini|pyproject\.toml|setup\.cfg|tox\.ini|runtests\.py)$/,
  /(^|\/)(manage|wsgi)\.py$/,
];
const SETTINGS_MODULE = /(?:DJANGO_SETTINGS_MODULE\W{1,12}|--ds[= ])([a-z_][\w.]*)/gi;
const LOADED_AT_START = /(^|\/)((models|admin|apps)(\/__init__)?|templatetags\/\w+)\.py$/;
const MADE_AT_START = /(^|\/)(apps|migrations\/\w+)\.py$/;
const IS_COMMAND = /(^|\/)management\/commands\/[a-z]\w*\.py$/;
/** Django's own views choose these. */
const SHOWN_UNASKED =
  /(^|\/)templates\/(40[034](_csrf)?|500|(registration|account|rest_framework|django\/forms)\/.+)\.(html|txt)$/;

const READ_FOR_A_REQUEST = /^(MIDDLEWARE|REST_FRAMEWORK|AUTHENTICATION_BACKENDS)$/;
/** Django's, and those of common libraries. They count for every test, even where the project reads them too. */
const READ_AT_START = new RegExp(
  "^(ADMINS|ALLOWED_HOSTS|APPEND_SLASH|CACHES|DATABASES|DEBUG|INSTALLED_APPS|LANGUAGES|LOGGING|MAILERS|MANAGERS|" +
    "PASSWORD_HASHERS|ROOT_URLCONF|SERVER_EMAIL|STORAGES|TASKS|TEMPLATES|TIME_ZONE|SITE_ID|FORCE_SCRIPT_NAME|USE_(TZ|I18N|X_\\w+))$|" +
    "^(AUTH|CSRF|DATA_UPLOAD|DATABASE|DEFAULT_(AUTO|FROM|CHARSET)|FILE_UPLOAD|FORM|LANGUAGE|LOCALE|LOGIN|LOGOUT|" +
    "MEDIA|MESSAGE|SECRET|SECURE|SESSION|STATIC|STATICFILES|TEST|CELERY|CORS|ACCOUNT|SOCIALACCOUNT)(_|$)|^EMAIL_(BACKEND|HOST|SUBJECT)",
);

function settingsModules(view: FileView, language: ModuleLookup): string[] | undefined {
  const texts = NAMES_SETTINGS.flatMap((pattern) => view.paths.filter((path) => pattern.test(path))).map(
    (path) => [path, view.text(path) ?? ""] as const,
  );
  if (!texts.some(([, text]) => /django/i.test(text))) return undefined;
  const named = texts.flatMap(([path, text]) =>
    [...text.matchAll(SETTINGS_MODULE)].flatMap(([, specifier]) => {
      const target = language.resolve(specifier!, path);
      return typeof target === "object" && "files" in target ? target.files : [];
    }),
  );
  // Settings are often split over the modules of a folder, or over `settings.py` and `test_settings.py`.
  const isBeside = (path: string): boolean =>
    /settings[^/]*(\/\w+)?\.py$/.test(path) && named.some((each) => directoryOf(each) === directoryOf(path));
  return [...new Set([...named, ...view.paths.filter(isBeside)])];
}

export function readProject(view: FileView, language: ModuleLookup): LookupExtension | undefined {
  const settings = settingsModules(view, language);
  if (!settings) return undefined;
  // With no settings there is nothing to start, so what would start counts as run by whatever loads it.
  const start = settings.length > 0 ? START : FOR_A_LIBRARY;

  function endsOf(path: string, role: Role, definitions: readonly Definition[]): PlacedEnd[] {
    const end = (side: PlacedEnd["side"], definition: number, channel: string, key = ""): PlacedEnd => ({
      side,
      definition,
      channel,
      keys: [key],
    });
    const topLevel = (kind: Kind): number[] =>
      definitions.flatMap((each, index) => (each.parent === 0 && each.kind === kind ? [index] : []));
    if (settings!.includes(path)) {
      const values = topLevel(Kind.Value).filter((index) => /^[A-Z][A-Z\d_]*$/.test(definitions[index]!.name));
      const channelOf = (name: string): string =>
        READ_FOR_A_REQUEST.test(name) ? MIDDLEWARE : READ_AT_START.test(name) ? START : FOR_A_LIBRARY;
      return [
        end("provides", 0, PROJECT),
        end("consumes", 0, START),
        ...values
          .filter((index) => definitions[index]!.name === "AUTHENTICATION_BACKENDS")
          .map((index) => end("provides", index, LOGIN)),
        ...values.map((index) => end("provides", index, channelOf(definitions[index]!.name))),
      ];
    }
    if (role === "test") return [end("consumes", 0, PROJECT)];
    if (IS_COMMAND.test(path))
      return [0, ...topLevel(Kind.Type)].map((index) => end("provides", index, COMMAND, stemOf(path)));
    if (role !== "source") return [];
    if (MADE_AT_START.test(path)) return [0, ...topLevel(Kind.Type)].map((index) => end("provides", index, start));
    if (LOADED_AT_START.test(path)) return [end("provides", 0, START)];
    if (/(^|\/)templates\/admin\//.test(path)) return [end("provides", 0, ADMIN)];
    return SHOWN_UNASKED.test(path) ? [end("provides", 0, MIDDLEWARE)] : [];
  }

  return {
    resolve: (specifier) => (specifier === SETTINGS && settings.length > 0 ? { files: settings } : undefined),
    endsOf,
  };
}
