// As much of the standard library as it takes to follow a value through smart pointers, containers and iterators.
import { each } from "../word-list";
import { PRELUDE_MARK } from "./names";

const returning = (type: string, names: string): string => each(names, (name) => `${type} ${name}(...);`);
const ITERATORS = "begin end cbegin cend rbegin rend find lower_bound upper_bound";

export const PRELUDE = `${PRELUDE_MARK}
template <class T> struct __Pointer { T operator->(); T operator*(); };
${each("unique_ptr shared_ptr optional reference_wrapper", (name) => `template <class T> struct ${name} : __Pointer<T> { ${returning("T", "get release value value_or operator[]")} };`)}
template <class T> struct weak_ptr { shared_ptr<T> lock(); };
template <class T> struct atomic : __Pointer<T> { ${returning("T", "load exchange")} };
template <class T> struct __Sequence {
  ${returning("T", "operator[] at front back top data emplace_back")} ${returning("__Pointer<T>", ITERATORS)} size_t size();
};
${each("vector array deque list span set multiset unordered_set queue stack priority_queue initializer_list", (name) => `template <class T> struct ${name} : __Sequence<T> {};`)}
template <class K, class V> struct pair { K first; V second; };
${each("map multimap unordered_map", (name) => `template <class K, class V> struct ${name} { ${returning("V", "operator[] at")} ${returning("__Pointer<pair<K, V>>", ITERATORS)} };`)}
struct string { ${returning("char*", "c_str data")} ${returning("size_t", "size length")} string substr(...); char operator[](...); };
template <class T> unique_ptr<T> make_unique(...);
${each("make_shared static_pointer_cast dynamic_pointer_cast", (name) => `template <class T> shared_ptr<T> ${name}(...);`)}
${each("move forward", (name) => `template <class T> T ${name}(T value);`)}
`;
