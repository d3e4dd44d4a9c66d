// Which methods a type gets from the standard traits that it implements, and from a collection that it derefs to.
import { isOneOf } from "../word-list";

export const isPlainTrait = isOneOf(`
  Add AddAssign AsMut AsRef Borrow BorrowMut Clone Copy Debug Default Deref DerefMut Display Div Drop Eq Extend From
  FromIterator FromStr Hash Index IndexMut Into LowerHex Mul Neg Not Ord PartialEq PartialOrd Send Sized Sub SubAssign
  Sync TryFrom Unpin UpperHex`);
const isOfPlainTraits = isOneOf(`
  add add_assign as_mut as_ref borrow borrow_mut clamp clone clone_from cmp default deref deref_mut div drop eq extend
  extend_one extend_reserve fmt from from_iter from_str ge gt hash hash_slice index index_mut le lt max min mul ne neg
  not partial_cmp sub sub_assign try_from`);

/** Those of blanket implementations and of the usual derives. */
export const everyTypeHas = isOneOf(`
  borrow borrow_mut clone cmp default eq from hash into ne partial_cmp to_owned to_string try_from try_into type_id`);

/** As the prelude names them. */
const isCollection = isOneOf("Vec HashMap String str");
/** The first two words of the methods of slices, `str` and the standard collections, as of Rust 1.95. */
const startsMethodOfCollection = isOneOf(`
  align_to allocator append array_windows as_array as_ascii as_bytes as_chunks as_mut as_non as_ptr as_rchunks as_simd
  as_slice as_slices as_str back back_mut binary_search bytes capacity ceil_char char_indices chars chunk_by chunks
  chunks_exact chunks_mut clear clone_from concat connect const_make contains contains_key copy_from copy_within
  cursor_back cursor_front dedup dedup_by difference drain drain_sorted element_offset encode_utf16 ends_with entry
  eq_ignore escape_debug escape_default escape_unicode extend_from extend_front extract_if fill fill_with find first
  first_chunk first_entry first_key first_mut floor_char from_fn from_parts from_raw from_utf16 from_utf16be
  from_utf16le from_utf8 front front_mut get get_disjoint get_key get_mut get_or get_unchecked hasher insert
  insert_mut insert_str intersection into_boxed into_bytes into_chars into_chunks into_flattened into_iter into_keys
  into_parts into_raw into_sorted into_values into_vec is_ascii is_char is_disjoint is_empty is_sorted is_subset
  is_superset iter iter_mut join keys last last_chunk last_entry last_key last_mut leak len lines lines_any
  lower_bound make_ascii make_contiguous match_indices matches merge new new_in parse partial_sort partition_dedup
  partition_point peek peek_mut pop pop_back pop_first pop_front pop_if pop_last prepend prepend_from push push_back
  push_front push_mut push_str push_within range range_mut rchunks rchunks_exact rchunks_mut recycle remove
  remove_entry remove_matches repeat replace replace_first replace_last replace_range replacen reserve reserve_exact
  resize resize_with retain retain_mut reverse rfind rmatch_indices rmatches rotate_left rotate_right rsplit
  rsplit_mut rsplit_once rsplit_terminator rsplitn rsplitn_mut select_nth set_len shift_left shift_right shrink_to
  slice_mut slice_unchecked sort sort_by sort_unstable spare_capacity splice split split_ascii split_at split_first
  split_inclusive split_last split_mut split_off split_once split_terminator split_whitespace splitn splitn_mut
  starts_with strip_circumfix strip_prefix strip_suffix subslice_range substr_range swap swap_remove swap_unchecked
  swap_with symmetric_difference take to_ascii to_lowercase to_uppercase to_vec trim trim_ascii trim_end trim_left
  trim_matches trim_prefix trim_right trim_start trim_suffix truncate truncate_front try_insert try_remove try_reserve
  try_shrink try_with union upper_bound values values_mut windows with_capacity with_hasher`);

const isOfIterators = isOneOf(`
  advance_back_by advance_by all any array_chunks by_ref chain cloned cmp cmp_by collect collect_into copied count
  cycle enumerate eq eq_by filter filter_map find find_map flat_map flatten fold for_each fuse ge gt inspect
  intersperse intersperse_with into_iter is_empty is_partitioned is_sorted is_sorted_by is_sorted_by_key last le len
  lt map map_while map_windows max max_by max_by_key min min_by min_by_key ne next next_back next_chunk nth nth_back
  partial_cmp partial_cmp_by partition partition_in_place peekable position product reduce rev rfind rfold rposition
  scan size_hint skip skip_while step_by sum take take_while try_collect try_find try_fold try_for_each try_reduce
  try_rfold unzip zip`);
/** Of `fmt` and of `io`. */
const isOfWriters = isOneOf(`
  by_ref flush is_write_vectored write write_all write_all_vectored write_char write_fmt write_str write_vectored`);

export function membersOfForeign(type: string): ((name: string) => boolean) | undefined {
  if (isCollection(type)) return (name) => startsMethodOfCollection(name.split("_", 2).join("_"));
  if (type === "Iterator") return isOfIterators;
  if (type === "Write") return isOfWriters;
  return isPlainTrait(type) ? isOfPlainTraits : undefined;
}
