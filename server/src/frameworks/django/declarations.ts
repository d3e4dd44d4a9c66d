// What the ORM's queries give, and which of a model's methods Django calls. `Library` is declared nowhere, so a class
// that extends it may have any other member too.
import { each } from "../../languages/word-list";

const returning = (type: string, names: string): string =>
  each(names, (name) => `    def ${name}(self) -> ${type}: ...`);
const relation = (names: string, type: string): string =>
  each(names, (name) => `def django__${name}[T](to: Callable[[], T] | django__QuerySet[T]) -> ${type}: ...`);

export const DECLARATIONS = `
@final
class django__QuerySet[T](Iterator[T]):
${returning("Self", "all none filter exclude order_by reverse distinct annotate alias select_related prefetch_related defer only using select_for_update union intersection difference extra raw get_queryset __or__ __and__")}
${returning("T", "get first last latest earliest create aget afirst alast acreate")}
${returning("T | Self", "__getitem__")}
${returning("tuple[T, int]", "get_or_create update_or_create aget_or_create aupdate_or_create")}
${returning("list[T]", "bulk_create iterator aiterator")}
${returning("dict[int, T]", "in_bulk")}
${returning("int", "count exists contains update bulk_update")}
@final
class django__Manager[T](django__QuerySet[T]): ...
@final
class django__Model:
${each("objects _default_manager _base_manager", (name) => `    @classmethod\n    @property\n    def ${name}(cls) -> django__Manager[Self]: ...`)}
${returning("None", "save asave save_base delete adelete clean clean_fields full_clean validate_unique validate_constraints refresh_from_db from_db check natural_key unique_error_message")}
${relation("ForeignKey OneToOneField get_object_or_404 aget_object_or_404", "T")}
${relation("ManyToManyField", "django__Manager[T]")}
${relation("get_list_or_404", "list[T]")}
class django__Client(Library):
${returning("Any", "get post put patch delete head options generic login logout force_login")}
class django__TestCase(Library):
    client: django__Client
${each("django__SimpleTestCase django__TransactionTestCase rest_framework__APITestCase", (name) => `class ${name}(django__TestCase): ...`)}
`;
