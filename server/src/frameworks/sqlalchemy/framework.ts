import { each } from "../../languages/word-list";
import type { Framework } from "../framework";

const returning = (type: string, names: string): string =>
  each(names, (name) => `    def ${name}(self) -> ${type}: ...`);

export const sqlAlchemy: Framework = {
  name: "SQLAlchemy",
  families: ["python"],
  plugins: { python: () => import("./plugin") },
  declarations: `
class sqlalchemy__Query[T](Iterator[T]):
${returning("Self", "filter filter_by where order_by group_by having limit offset join outerjoin options distinct unique scalars with_for_update execution_options")}
${returning("T", "get first one one_or_none scalar scalar_one scalar_one_or_none")}
${returning("list[T]", "all fetchall")}
class sqlalchemy__Session:
    def query[T](self, model: Callable[[], T]) -> sqlalchemy__Query[T]: ...
    def get[T](self, model: Callable[[], T]) -> T: ...
    def scalar[T](self, statement: sqlalchemy__Query[T]) -> T: ...
${each("execute scalars exec", (name) => `    def ${name}[T](self, statement: sqlalchemy__Query[T]) -> sqlalchemy__Query[T]: ...`)}
${each("sqlalchemy__AsyncSession sqlmodel__Session sqlmodel__AsyncSession", (name) => `class ${name}(sqlalchemy__Session): ...`)}
${each("sqlalchemy sqlmodel", (library) => `def ${library}__select[T](model: Callable[[], T]) -> sqlalchemy__Query[T]: ...`)}
type sqlalchemy__Mapped[T] = T
`,
};
