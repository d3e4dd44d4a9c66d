// Finds the files and folders that a source file's strings name. It reads the text, so it serves every language.
//     (Path(__file__).parent / "sql" / "stock.sql").read_text()   names sql/stock.sql
//     render("emails/" + kind + "-body.html")                     names emails/*-body.html

/** Files of other kinds are never taken to be named, so a change to one still widens to its projects. */
const DATA_EXTENSION =
  "html?|jinja2?|j2|tmpl|tpl|gohtml|hbs|handlebars|ejs|pug|njk|mustache|liquid|ftlh?|mjml|txt|sql|graphql|gql|" +
  "json[5cl]?|ndjson|geojson|ya?ml|xml|xsd|xslt?|csv|tsv|golden|snap|s?css|sass|less|svg|png|jpe?g|gif|webp|ico|" +
  "woff2?|pdf|zip|xlsx?|docx|eml|ics|pem|crt|po|mo|ftl|properties|lua|bin|dat";
const NAMES_DATA = new RegExp(`\\.(${DATA_EXTENSION})$`);
/** Calls whose arguments are the parts of one path. */
const JOINS = /\b([jJ]oin(path)?|resolve|Path|Paths\.get|Path\.(of|Combine))\(/;
const LISTS_FOLDER =
  /\b(readdir(Sync)?|ReadDir|read_dir|listdir|scandir|iterdir|[gG]lob(Sync)?|Walk(Dir)?|iter_modules)\(/;
const WORTH_READING = /\.[a-z][a-z\d]{1,9}["'`]|__dirname|__file__|[dD]ir(Sync)?\(|[gG]lob(Sync)?\(|testdata|fixtures/g;
const KNOWS_ITS_PLACE = /__dirname|__file__|import\.meta|testdata|fixtures/;
const COMMENT = /^\s*(\/\/|\/?\*|#(?![[!])|<!--|\{#)/;
/** A string with no space outside its substitutions. */
const STRING = /(["'`])((?:[\w./@+*%-]|\$?\{[^{}\n]*\}|\(\w+\)s)+)\1/g;
const SUBSTITUTION = /\$?\{[^{}]*\}|%(\(\w+\))?[sdv]|\*+(\/\*+)*/g;
const LONGEST_LINE = 400;

/** The strings of one line, with those that are parts of one path put together. */
function pathsIn(line: string): string[] {
  const paths: string[] = [];
  let end = 0;
  for (const { 0: whole, 2: content, index } of line.matchAll(STRING)) {
    const [gap, after] = [line.slice(end, index).replace(/\b[frb]$/, ""), line.slice(index + whole.length)];
    const isNextPart = /^\s*\/\s*$/.test(gap) || (/^,\s*$/.test(gap) && JOINS.test(line.slice(0, index)));
    const glue = isNextPart ? "/" : /^\s*\+([^,;]*\+)?\s*$/.test(gap) ? "*" : undefined;
    const start = end > 0 && glue ? paths.pop()! + glue : /\+\s*$/.test(gap) ? "*" : "";
    paths.push(start + content + (/^\s*\+/.test(after) ? "*" : ""));
    end = index + whole.length;
  }
  return paths.map((path) =>
    path
      .replaceAll(SUBSTITUTION, "*")
      .replaceAll(/\*+/g, "*")
      .replace(/^(\*?\.{0,2}\/)+/, ""),
  );
}

/** Each pattern (see facts/file-patterns.ts) with an offset on its line. */
export function namedFilesIn(source: string): [pattern: string, offset: number][] {
  const found: [string, number][] = [];
  WORTH_READING.lastIndex = 0;
  for (let match; (match = WORTH_READING.exec(source));) {
    const lineEnd = source.indexOf("\n", match.index);
    const [start, end] = [source.lastIndexOf("\n", match.index) + 1, lineEnd < 0 ? source.length : lineEnd];
    WORTH_READING.lastIndex = end;
    const line = source.slice(start, end);
    if (line.length > LONGEST_LINE || COMMENT.test(line)) continue;
    const isAboutFolders = LISTS_FOLDER.test(line) || KNOWS_ITS_PLACE.test(line);
    for (const path of pathsIn(line)) {
      const folder = path.replace(/\/(\*[^/]*)?$/, "");
      if (NAMES_DATA.test(path)) found.push([path, match.index]);
      else if (isAboutFolders && /^[\w*/-]*\w$/.test(folder) && folder !== "__main__")
        found.push([`${folder}/`, match.index]);
    }
  }
  return found;
}
