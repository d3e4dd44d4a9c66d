// What C, POSIX, the common C libraries and `std` provide, as far as projects write stand-ins for it.
import { isOneOf } from "../word-list";

/** The standards keep these forms for the implementation. */
const RESERVED =
  /^(_[A-Z_]|(posix|pthread|atomic|thrd|mtx|cnd|tss|stdc|ckd|va|inet)_|(PRI|SCN)[a-zX]|U?INT\w*_(MIN|MAX|C)$|u?_?int\w+_t$|S_I[A-Z]+$|O_[A-Z]+$|SIG[A-Z]{3,5}$)/;
const FAMILIES = [
  /^_?(str|wcs|stp)[nlr]?(case|i)?(len|cpy|cat|cmp|dupa?|chr(nul)?|str|c?spn|pbrk|tok|sep|coll|xfrm|error|signal|verscmp|[fp]time|mode|lwr|upr|rev|to(u?ll?|l?d|f|[iu]max|num))(_[rsl])?$/,
  /^w?mem(p?cpy|ccpy|move|set|cmp|r?chr|mem|align)(_s|_explicit)?$/,
  /^_?v?(f|s|sn|as|d)?w?(printf|scanf)(_s)?$/,
  /^(a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p|b)?|pow|sqrt|cbrt|hypot|erfc?|[lt]gamma|ceil|floor|trunc|l{0,2}(round|rint)|nearbyint|f(abs|mod|min|max|dim|ma)|remainder|copysign|nan|nextafter|frexp|ldexp|modf|scalbn)[fl]?$/,
  /^(isw?(alnum|alpha|ascii|blank|cntrl|digit|graph|lower|print|punct|space|upper|xdigit)|tow?(lower|upper))$/,
  /^(hto(n[sl]|[bl]e\d+)|ntoh[sl]|[bl]e\d+toh|bswap_?\d+|ffsl{0,2}|flsl{0,2})$/,
];
const isListed = isOneOf(`
  malloc calloc realloc reallocarray recallocarray free freezero aligned_alloc alloca abort exit atexit quick_exit
  abs labs llabs div atoi atol atoll atof itoa qsort qsort_r qsort_s bsearch rand rand_r srand random srandom drand48
  srand48 lrand48 arc4random arc4random_buf arc4random_uniform getrandom getentropy getenv secure_getenv setenv unsetenv
  putenv clearenv system realpath basename dirname mkstemp mkstemps mkostemp mkdtemp mktemp tmpfile bzero bcopy bcmp
  explicit_bzero timingsafe_bcmp timingsafe_memcmp index rindex isnan isinf isfinite signbit fpclassify
  fopen fopen_s fdopen freopen fmemopen open_memstream fopencookie funopen fclose fflush fread fwrite fseek fseeko ftell
  ftello fileno fgets fgetc fgetln fputs fputc getc putc getchar putchar puts perror getline getdelim popen pclose remove
  rename renameat flockfile funlockfile open openat close closefrom read write pread pwrite readv writev preadv pwritev
  lseek dup dup2 dup3 pipe pipe2 fcntl ioctl flock fsync fdatasync ftruncate truncate fallocate sendfile stat fstat lstat
  fstatat access chmod fchmod chown fchown lchown link symlink readlink unlink unlinkat mkdir mkdirat rmdir chdir getcwd
  utime utimes futimes futimens utimensat opendir fdopendir readdir closedir dirfd scandir alphasort glob globfree fnmatch
  nftw mmap munmap mprotect madvise msync getpagesize sysconf isatty fork waitpid kill raise signal sigaction daemon getpid
  getuid geteuid gethostname getpass getprogname setprogname setproctitle getopt getopt_long getsubopt optarg optind opterr
  optopt option err errx verr verrx warn warnx vwarn vwarnx error syslog vsyslog backtrace dlopen dlsym dlclose dlerror
  time clock difftime mktime timegm gmtime gmtime_r localtime localtime_r asctime_r ctime_r gettimeofday timespec_get
  timespec timeval timeradd timersub timercmp sleep usleep nanosleep socket socketpair accept accept4 bind connect listen
  send recv poll ppoll select pselect getaddrinfo freeaddrinfo getnameinfo gai_strerror getifaddrs freeifaddrs iovec
  regcomp regexec regfree iconv mbrtowc wcrtomb mbstowcs wcstombs wcwidth wcswidth setlocale nl_langinfo gettext
  assert static_assert offsetof alignof alignas noreturn unreachable thread_local bool true false NULL nullptr
  size_t ssize_t ptrdiff_t off_t pid_t mode_t uid_t gid_t time_t socklen_t max_align_t wchar_t errno environ
  MIN MAX howmany roundup PATH_MAX NAME_MAX MAXPATHLEN SIZE_MAX SSIZE_MAX LLONG_MIN LLONG_MAX ULLONG_MAX INFINITY NAN M_PI
  STDIN_FILENO STDOUT_FILENO STDERR_FILENO EXIT_SUCCESS EXIT_FAILURE MAP_ANONYMOUS
  EOVERFLOW ENOTSUP EILSEQ ECANCELED ETIMEDOUT EWOULDBLOCK EINPROGRESS ECONNRESET EAFNOSUPPORT CLOCK_MONOTONIC CLOCK_REALTIME
  clock_gettime clock_getres clock_nanosleep sched_yield sem_init sem_wait sem_timedwait sem_post sem_destroy`);

export const isCLibraryName = (name: string): boolean =>
  isListed(name) || RESERVED.test(name) || FAMILIES.some((family) => family.test(name));

/** Functions of `std` that an argument from `std` brings into scope. */
export const isFoundByArgument = isOneOf(`
  swap exchange as_const addressof invoke apply visit begin end cbegin cend rbegin rend size ssize data empty next prev
  advance distance quoted erase erase_if sort stable_sort is_sorted find find_if find_if_not count count_if all_of any_of
  none_of for_each copy copy_if copy_n fill transform accumulate reduce iota reverse rotate shuffle sample unique equal
  remove_if lower_bound upper_bound binary_search min_element max_element stoi stol stoll stoul stoull stof stod`);

/** The rest of `std`, which takes `using namespace std`. */
export const isInStd = isOneOf(`
  min max minmax clamp gcd lcm lerp midpoint to_underlying launder make_pair make_tuple make_optional to_array to_string
  to_chars from_chars format print println bit_cast byteswap popcount countl_zero countr_zero bit_width bit_ceil bit_floor
  has_single_bit rotl rotr nullopt variant any expected string_view byte function mutex lock_guard scoped_lock thread
  void_t index_sequence`);
