// Elixir and HEEx. Modules are found by their full names, so all files form one package.
import { directoryOf } from "../../base/paths";
import type { ModuleLookup, Role } from "../../facts/rules";
import type { FileView } from "../../repository/types";
import type { Language } from "../language";
import { isOneOf } from "../word-list";
import { TEMPLATE_OWNER, TEMPLATES } from "./names";

function modules(view: FileView): ModuleLookup {
  const helpers = new Set(view.paths.filter((path) => path.endsWith("test_helper.exs")));
  const owners = new Map<string, string>();
  const templates = new Map<string, string[]>();
  for (const path of view.paths.filter((each) => each.endsWith(".heex"))) {
    const directory = directoryOf(path);
    const places = [
      path.replace(/\.\w+\.heex$/, ".ex"),
      `${directory}.ex`,
      `${directory.replace("/templates/", "/views/")}_view.ex`,
    ];
    const owner = places.find((place) => view.has(place));
    if (owner === undefined) continue;
    owners.set(path, owner);
    templates.set(owner, [...(templates.get(owner) ?? []), path]);
  }
  return {
    resolve(specifier, from) {
      if (specifier === TEMPLATES) return { files: templates.get(from) ?? [] };
      return specifier === TEMPLATE_OWNER && owners.has(from) ? { files: [owners.get(from)!] } : "foreign";
    },
    packageOf: () => "",
    alsoLoads: (path) =>
      path.endsWith("_test.exs")
        ? [path.replace(/(^|\/)test\/.*/, "$1test/test_helper.exs")].filter((helper) => helpers.has(helper))
        : [],
  };
}

/** The functions and macros of `Kernel`, which every module imports. */
const isBuiltIn = isOneOf(`
  abs apply binary_part binary_slice bit_size byte_size ceil dbg div elem exit floor function_exported? get_and_update_in
  get_in hd inspect is_atom is_binary is_bitstring is_boolean is_exception is_float is_function is_integer is_list is_map
  is_map_key is_nil is_non_struct_map is_number is_pid is_port is_reference is_struct is_tuple length macro_exported?
  make_ref map_size match? max min node pop_in put_elem put_in raise rem reraise round self send spawn spawn_link
  spawn_monitor struct struct! tap then throw tl to_charlist to_string to_timeout trunc tuple_size update_in`);

const roleOf = (path: string): Role =>
  path.endsWith("_test.exs") ? "test" : /(^|\/)test\//.test(path) ? "support" : "source";

export const elixir: Language = {
  name: "Elixir",
  family: "elixir",
  extensions: [".ex", ".exs", ".heex"],
  extractor: () => import("./extract"),
  modules,
  files: {
    roleOf,
    isEntryPoint: (path) => /\.exs$|(^|\/)mix\/tasks\//.test(path),
    isConfiguration: (path) => /(^|\/)(config\/[^/]+|priv\/repo\/migrations\/[^/]+)\.exs$/.test(path),
  },
  names: { isBuiltIn },
  types: { unseenInstances: "anywhere" },
  calls: {},
};
