import { each } from "../../languages/word-list";
import type { Framework } from "../framework";

export const pydantic: Framework = {
  name: "pydantic",
  families: ["python"],
  plugins: { python: () => import("./plugin") },
  declarations: `
@final
class pydantic__BaseModel:
${each("model_validate model_validate_json model_construct parse_obj parse_raw from_orm", (name) => `    @classmethod\n    def ${name}(cls) -> Self: ...`)}
${each("model_copy copy", (name) => `    def ${name}(self) -> Self: ...`)}
${each("model_post_init model_dump model_dump_json model_json_schema dict json", (name) => `    def ${name}(self): ...`)}
`,
};
